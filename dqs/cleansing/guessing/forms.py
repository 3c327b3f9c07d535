"""A text as guessing sees it: its letters, its words and its numbers."""

import re
from typing import NamedTuple

from dqs.text.keys import key, loose_key
from dqs.text.phrases import LETTERS

LONGEST_CODE = 3

_WORD = re.compile(LETTERS)
# Numbers with their sign, separators and marks (`.5`, `12"`), and the symbols that tell `C#` from
# `C++`, `A+` from `A-`.
_FIGURE = re.compile(
    r"""(?<!\w)[-−](?=[.\d])|(?:(?<![\w.])[.,])?\d+(?:[.,:/]\d+)*(?:['"”′″°]+(?!s))?"""
    r"|[#%+<=>$£¥€½¼¾]|(?<=\b\w)-(?!\s*\w)"
)
_DIGIT_IN_WORD = re.compile(r"(?<=[^\W\d]{2})\d(?=[^\W\d]{2})")
_PERIOD_BEFORE_WORD = re.compile(r"(?<=[^\W\d_])\.(?=[^\W\d_]{3})")


class Form(NamedTuple):
    """`text` is folded, and `written` is the same with its capitals and periods."""

    text: str
    words: list[str]
    figures: list[str]
    written: str


def folded(text: str) -> str:
    """The text without case, accents or periods. The period of `S.Sudan` still ends a word."""
    if "." in text and "@" not in text:
        text = _PERIOD_BEFORE_WORD.sub(". ", text)
    return loose_key(key(text))


def words_of(folded_text: str) -> list[str]:
    return _WORD.findall(folded_text.replace("'", "").replace("_", " ").replace("&", " and "))


def form(folded_text: str, written: str = "") -> Form:
    return Form(folded_text, words_of(folded_text), _FIGURE.findall(folded_text), written)


def unshared(first: list[str], second: list[str]) -> tuple[list[str], list[str]]:
    """The words of each that the other lacks."""
    own, others = [], list(second)
    for word in first:
        if word in others:
            others.remove(word)
        else:
            own.append(word)
    return own, others


def figures_differ(cell: Form, value: Form) -> bool:
    """Whether a number or a symbol was changed, added or dropped."""
    if not value.figures and len(cell.figures) == 1 and _DIGIT_IN_WORD.search(cell.text):
        return False  # `Hartf0rd`
    return cell.figures != value.figures
