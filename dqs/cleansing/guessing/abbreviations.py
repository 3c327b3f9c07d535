"""An abbreviation is a word, and may be the one that tells two values apart: `S. Sudan`."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA, LCSseq

from dqs.cleansing.guessing.forms import Form, unshared
from dqs.cleansing.values.codes import DOTTED_INITIALS

_LONGEST_IN_CAPITALS = 2
_LONGEST_WITH_PERIODS = 4
_DOTTED = re.compile(r"\b(?:\w\.)+\w\b|\b\w+\.")
_CAPITALS = re.compile(rf"\b[A-Z]{{{_LONGEST_IN_CAPITALS}}}\b")


def abbreviations(words: Sequence[str], text: Form) -> list[str]:
    """Those of a text's words that it writes like `S`, `U.K.`, `Rep.` or the `DR` of `DR Congo`."""
    short = [word for word in words if len(word) <= _LONGEST_WITH_PERIODS and word.isalpha()]
    if not short:
        return []
    marked = _DOTTED.findall(text.written)
    if not text.written.isupper():
        marked += _CAPITALS.findall(text.written)
    plain = {word.replace(".", "").casefold() for word in marked}
    # A lone letter is an initial only in a script that has capitals.
    return [word for word in short if word in plain or (len(word) == 1 and word.islower())]


def whole_word_differs(cell: Form, value: Form) -> bool:
    """Whether a word was added or dropped, or an abbreviation replaced. Neither is a slip."""
    if len(cell.words) + len(value.words) <= 2:
        return cell.words != value.words and bool(DOTTED_INITIALS.fullmatch(cell.written))
    typed, meant = unshared(cell.words, value.words)
    if bool(typed) != bool(meant):
        return True
    marked = abbreviations(typed, cell) + abbreviations(meant, value)
    if not marked:
        return False
    distance = OSA.distance("".join(typed), "".join(meant))
    rest_typed, rest_meant = (
        "".join(word for word in words if word not in marked and len(word) > _LONGEST_IN_CAPITALS)
        for words in (typed, meant)
    )
    if not (rest_typed and rest_meant):
        return distance > 0
    # The `W` of `W shington` is part of a word: without it, the two are further apart.
    return OSA.distance(rest_typed, rest_meant) < distance


def contradicts(cell: Form, extra: Sequence[str], missing: Sequence[str]) -> bool:
    """Whether the cell has an abbreviation in the place of words that it cannot stand for."""
    first_letters = "".join(word[0] for word in missing)
    return bool(missing) and any(word not in first_letters for word in abbreviations(extra, cell))


def is_abbreviation(word: str, other: str) -> bool:
    """Either way round: `neth` and `netherlands`, `islands` and `isds`."""
    if word[0] != other[0] or word[0].isdigit():
        return False
    short, long = (word, other) if len(word) < len(other) else (other, word)
    return long.startswith(short) or LCSseq.similarity(short, long) == len(short) <= 4
