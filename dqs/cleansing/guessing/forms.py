"""A text as guessing sees it: its letters, its words and its numbers."""

import re
from typing import NamedTuple

from dqs.text.keys import key, loose_key
from dqs.text.phrases import LETTERS

_WORD = re.compile(LETTERS)
# Numbers with their sign, separators and marks (`.5`, `12"`), and the symbols that tell `C#` from
# `C++`, `A+` from `A-`.
_FIGURE = re.compile(
    r"""(?<!\w)[-−](?=[.\d])|(?:(?<![\w.])[.,])?\d+(?:[.,:/]\d+)*(?:['"”′″°]+(?!s))?"""
    r"|[#%+<=>$£¥€½¼¾]|(?<=\b\w)-(?!\s*\w)"
)


class Form(NamedTuple):
    text: str
    words: list[str]
    figures: list[str]


def folded(text: str) -> str:
    return loose_key(key(text))


def words_of(folded_text: str) -> list[str]:
    return _WORD.findall(folded_text.replace("'", "").replace("&", " and "))


def form(folded_text: str) -> Form:
    return Form(folded_text, words_of(folded_text), _FIGURE.findall(folded_text))


def unshared(first: list[str], second: list[str]) -> tuple[list[str], list[str]]:
    """The words of each that the other lacks."""
    own, others = [], list(second)
    for word in first:
        if word in others:
            others.remove(word)
        else:
            own.append(word)
    return own, others
