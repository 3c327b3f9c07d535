"""Reducing values to their shapes, so that `555-0134` and `424-6200` are both `999-9999`."""

from unicodedata import category

import pyarrow as pa

from dqs.profiling.counts import Counts

_LONGEST_SHAPE = 40
# `x` is a letter of a script without capitals. Accents and vowel signs belong to their letter.
_SIGN_BY_CATEGORY = {
    "Nd": "9",
    "Lu": "A",
    "Lt": "A",
    "Ll": "a",
    "Lo": "x",
    "Lm": "x",
    "Mn": "",
    "Mc": "",
    "Me": "",
}


class _Signs(dict[int, str]):
    """A table for `str.translate`, which looks each character up when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = _SIGN_BY_CATEGORY.get(category(character), character)
        return self[code]


def shapes_of(values: Counts) -> Counts:
    """Count the cells of each shape. A long shape is cut short, and ends in an ellipsis."""
    signs = _Signs()
    shapes = [_cut_short(text.translate(signs)) for text in values.texts.to_pylist()]
    return Counts.merged([Counts(pa.array(shapes, pa.string()), values.counts)])


def _cut_short(shape: str) -> str:
    return shape if len(shape) <= _LONGEST_SHAPE else f"{shape[:_LONGEST_SHAPE]}…"
