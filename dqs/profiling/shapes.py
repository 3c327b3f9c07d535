"""Reducing values to their shapes, so that `555-0134` and `424-6200` are both `999-9999`."""

from string import ascii_lowercase, ascii_uppercase, digits
from unicodedata import category

import numpy as np
import pyarrow as pa

from dqs.columnar.cells import bytes_of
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
_ASCII_SIGNS = bytes.maketrans(
    (digits + ascii_uppercase + ascii_lowercase).encode(),
    ("9" * len(digits) + "A" * len(ascii_uppercase) + "a" * len(ascii_lowercase)).encode(),
)


class _Signs(dict[int, str]):
    """A table for `str.translate`, which looks each character up when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = _SIGN_BY_CATEGORY.get(category(character), character)
        return self[code]


def shapes_of(values: Counts) -> Counts:
    """Count the cells of each shape. A long shape is cut short, and ends in an ellipsis."""
    if not len(values):
        return values
    # With ASCII done for all texts at once, few different texts are left for Python to finish.
    values = Counts.merged([Counts(_with_ascii_as_signs(values.texts), values.counts)])
    signs = _Signs()
    shapes = [_cut_short(text.translate(signs)) for text in values.texts.to_pylist()]
    return Counts.merged([Counts(pa.array(shapes, pa.string()), values.counts)])


def _with_ascii_as_signs(texts: pa.Array) -> pa.Array:
    data, starts = bytes_of(texts)
    offsets = np.append(starts, len(data)).astype(np.int32)
    signs = data.to_pybytes().translate(_ASCII_SIGNS)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(signs))


def _cut_short(shape: str) -> str:
    return shape if len(shape) <= _LONGEST_SHAPE else f"{shape[:_LONGEST_SHAPE]}…"
