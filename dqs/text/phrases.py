"""Finding whole words and phrases inside a text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dqs.text.keys import key

LETTERS = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]+"  # \w leaves out combining marks
# An apostrophe or a hyphen joins letters into one word: `Co` is not a word of `Co-op`.
_TOKEN = re.compile(rf"{LETTERS}(?:['’-](?=[^\W\d]){LETTERS})*|\S")


class Match(NamedTuple):
    start: int
    end: int
    key: str


class PhraseFinder:
    """Finds phrases in any case, left to right, longest first, never overlapping."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._keys = {key(phrase) for phrase in phrases}
        lengths: dict[str, set[int]] = {}
        for phrase in self._keys:
            tokens = _TOKEN.findall(phrase)
            lengths.setdefault(tokens[0], set()).add(len(tokens))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}

    def find(self, text: str) -> Iterator[Match]:
        tokens = list(_TOKEN.finditer(text))
        fold = str.lower if text.isascii() else key
        free = 0
        for position, token in enumerate(tokens):
            lengths = self._lengths.get(fold(token[0]))
            if lengths is None or position < free:
                continue
            for length in lengths:
                if position + length > len(tokens):
                    continue
                start, end = token.start(), tokens[position + length - 1].end()
                if (found := key(text[start:end])) in self._keys:
                    yield Match(start, end, found)
                    free = position + length
                    break
