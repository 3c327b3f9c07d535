"""Finding whole words and phrases inside a text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dqs.text.keys import key

LETTERS = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]+"  # \w leaves out combining marks
# An apostrophe or a hyphen joins letters into one word: `Co` is not a word of `Co-op`.
_TOKEN = re.compile(rf"{LETTERS}(?:['’-](?=[^\W\d]){LETTERS})*|\S")


class Match(NamedTuple):
    """Where a phrase was found in a text, and the key of that phrase."""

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
        # For each token that starts a phrase, the lengths of those phrases in tokens.
        self._lengths = {token: sorted(lengths[token], reverse=True) for token in lengths}

    def find(self, text: str) -> Iterator[Match]:
        """Yield each place where the text has one of the phrases as whole words."""
        tokens = list(_TOKEN.finditer(text))
        key_of = str.lower if text.isascii() else key
        first_unmatched = 0
        for position, token in enumerate(tokens):
            lengths = self._lengths.get(key_of(token[0]))
            if lengths is None or position < first_unmatched:
                continue
            for length in lengths:
                if position + length > len(tokens):
                    continue
                start, end = token.start(), tokens[position + length - 1].end()
                phrase = key(text[start:end])
                if phrase in self._keys:
                    yield Match(start, end, phrase)
                    first_unmatched = position + length
                    break
