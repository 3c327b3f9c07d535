"""An account of how a stored value could have become a cell, and what forbids applying it."""

import re
from typing import NamedTuple

from dqs.cleansing.guessing.forms import Form
from dqs.cleansing.guessing.language import Language, Standing
from dqs.errors import quoted

LONGEST_CODE = 3

_ROMAN = re.compile(r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})")
_DIGIT_IN_WORD = re.compile(r"(?<=[^\W\d]{2})\d(?=[^\W\d]{2})")


class Evidence(NamedTuple):
    """`features` are what the model weighs. A `veto` says why it may only be suggested."""

    features: dict[str, float]
    summary: str
    veto: str | None


class Account(NamedTuple):
    """The evidence for the value at a position. Only a spelling account has a distance."""

    position: int
    features: dict[str, float]
    summary: str
    veto: str | None
    distance: int | None = None


def figures_differ(cell: Form, value: Form) -> bool:
    if not value.figures and len(cell.figures) == 1 and _DIGIT_IN_WORD.search(cell.text):
        return False  # `Hartf0rd`
    return cell.figures != value.figures


def word_veto(typed: list[str], meant: list[str], language: Language) -> tuple[str, str] | None:
    """The feature and the reason, if the words that differ are not plainly misspellings."""
    for word in typed:
        if len(word) >= LONGEST_CODE and language.standing(word) is Standing.REAL:
            return "real word", f"{quoted(word)} is a real word, so it may be what was meant."
    for word in typed + meant:
        short = len(word) < LONGEST_CODE or _ROMAN.fullmatch(word)
        if short or (word in meant and len(word) == LONGEST_CODE and not language.is_english(word)):
            return (
                "short word",
                f"{quoted(word)} may be a code or an initial, where each letter counts.",
            )
    return None
