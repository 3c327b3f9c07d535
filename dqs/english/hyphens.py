"""Listing the ways to write a term with hyphens or spaces: `hard disk`, `hard-disk`."""

import re
from collections.abc import Iterable, Sequence
from itertools import product

# The hyphen of `2-3` or `A-1` stands for no space: `a 1 hour delay` has no A-1.
_HYPHEN_FOR_A_SPACE = re.compile(r"-(?=[^\W\d])|(?<=\w[^\W\d])-")
_MOST_GAPS = 3  # beyond this, only all hyphens and all spaces are tried


def respellings(words: Sequence[str]) -> list[list[str]]:
    """List the other ways to write these tokens, each as tokens again."""
    if len(words) == 1 and "-" not in words[0]:
        return []
    if len(words) == 2 and words[0].isalpha() and words[1].isalpha():  # by far the commonest
        return [["-".join(words)]]
    parts: list[str] = []
    for word in words:
        parts += _HYPHEN_FOR_A_SPACE.split(word) if "-" in word else [word]
    spellings: list[list[str]] = []
    for separators in _separator_choices(gaps=len(parts) - 1):
        spelling = [parts[0]]
        for separator, part in zip(separators, parts[1:], strict=True):
            if separator == "-" and _hyphen_joins(spelling[-1], part):
                spelling[-1] += f"-{part}"
            else:
                spelling.append(part)
        if spelling != words and spelling not in spellings:
            spellings.append(spelling)
    return spellings


def _separator_choices(gaps: int) -> Iterable[Sequence[str]]:
    """List the ways to fill so many gaps with spaces and hyphens."""
    if gaps <= _MOST_GAPS:
        return product(" -", repeat=gaps)
    return [" " * gaps, "-" * gaps]


def _hyphen_joins(before: str, after: str) -> bool:
    """Tell whether a hyphen can stand for the space between two parts. In `2-3` it cannot."""
    last = before[-1]
    first = after[0]
    return last.isalnum() and first.isalnum() and not (last.isdigit() and first.isdigit())
