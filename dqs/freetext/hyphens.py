"""The ways of writing a term with hyphens or spaces: `hard disk`, `hard-disk`."""

import re
from collections.abc import Sequence
from itertools import product

# The hyphen of `2-3` or `A-1` stands for no space: `a 1 hour delay` has no A-1.
_HYPHEN = re.compile(r"-(?=[^\W\d])|(?<=\w[^\W\d])-")
_MOST_GAPS = 3  # beyond this, only all hyphens and all spaces are tried


def respellings(words: Sequence[str]) -> list[list[str]]:
    """The tokens of each other way to write these tokens."""
    if len(words) == 1 and "-" not in words[0]:
        return []
    if len(words) == 2 and words[0].isalpha() and words[1].isalpha():  # by far the commonest
        return [["-".join(words)]]
    parts = [part for word in words for part in (_HYPHEN.split(word) if "-" in word else [word])]
    gaps = len(parts) - 1
    layouts = product(" -", repeat=gaps) if gaps <= _MOST_GAPS else [" " * gaps, "-" * gaps]
    spellings: list[list[str]] = []
    for layout in layouts:
        spelling = [parts[0]]
        for sign, part in zip(layout, parts[1:], strict=True):
            if sign == "-" and _can_join(spelling[-1], part):
                spelling[-1] += f"-{part}"
            else:
                spelling.append(part)
        if spelling != words and spelling not in spellings:
            spellings.append(spelling)
    return spellings


def _can_join(before: str, after: str) -> bool:
    last, first = before[-1], after[0]
    return last.isalnum() and first.isalnum() and not (last.isdigit() and first.isdigit())
