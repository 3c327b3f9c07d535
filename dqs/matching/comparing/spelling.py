"""Comparing short values by their spelling, and the building blocks of the other comparers.

A comparer is made once from a field's distinct values. Its `levels` takes pairs of codes of
values that are unequal and not blank.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from dqs.matching.arrays import Flags, Ints, Levels, Pairs, codes_of
from dqs.matching.comparing.letter_sets import LetterSets
from dqs.matching.comparing.levels import Level
from dqs.matching.preparing.words import extracted, without_spaces

_PAIRS_AT_ONCE = 10_000
_SHORTEST_WITH_A_TYPO = 3
_SHORTEST_WITH_TWO_TYPOS = 5
_ALIKE_FROM = 0.7  # the share of the characters that two values have in common, in order


class Comparer(Protocol):
    """Something that grades pairs of a field's values."""

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""


class Texts:
    """Texts that rapidfuzz compares in bulk."""

    def __init__(self, texts: pa.Array) -> None:
        self._texts = texts
        self.lengths: Ints = np.asarray(pc.utf8_length(texts)).astype(np.int64)

    @cached_property
    def strings(self) -> np.ndarray:
        """All the texts, as Python strings."""
        return np.asarray(self._texts.to_numpy(zero_copy_only=False))

    def scores(self, pairs: Pairs, scorer: Callable[..., Any]) -> np.ndarray:
        """Apply one of rapidfuzz's scorers to each pair.

        Making Python strings afresh, a few at a time, is faster than keeping all of them.
        """
        scores = np.empty(pairs.size, np.float32)
        for start in range(0, pairs.size, _PAIRS_AT_ONCE):
            chunk = slice(start, start + _PAIRS_AT_ONCE)
            first, second = (
                self._texts.take(codes).to_numpy(zero_copy_only=False).tolist()
                for codes in pairs.take(chunk)
            )
            scores[chunk] = process.cpdist(first, second, scorer=scorer, dtype=np.float32)
        return scores

    def edits(self, pairs: Pairs) -> np.ndarray:
        """Count the edits between each pair. Swapping two neighbours is one edit."""
        return self.scores(pairs, OSA.distance)

    def longer_lengths(self, pairs: Pairs) -> Ints:
        """Return the length of each pair's longer text."""
        return np.asarray(np.maximum(*pairs.through(self.lengths)))

    def shorter_lengths(self, pairs: Pairs) -> Ints:
        """Return the length of each pair's shorter text."""
        return np.asarray(np.minimum(*pairs.through(self.lengths)))


class Part:
    """One part of each value, such as its first word or its house number."""

    def __init__(self, parts: pa.Array) -> None:
        self.codes, self.values = codes_of(parts)

    def agrees(self, pairs: Pairs) -> Flags:
        """Tell where both values have the part, and it is the same."""
        first, second = pairs.through(self.codes)
        return np.asarray((first == second) & (first > 0))

    def conflicts(self, pairs: Pairs) -> Flags:
        """Tell where both values have the part, and it is not the same."""
        first, second = pairs.through(self.codes)
        return np.asarray((first != second) & (first > 0) & (second > 0))


class SpellingComparer:
    """Grades values by the edits between them. Spaces do not count."""

    def __init__(self, values: pa.Array) -> None:
        texts = without_spaces(values)
        self.texts = Texts(texts)
        self._letters = LetterSets(texts)

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""
        levels = np.full(pairs.size, Level.DIFFERENT, np.uint8)
        may_be_alike = np.flatnonzero(self._may_be_alike(pairs))
        levels[may_be_alike] = self.levels_by_edits(pairs.take(may_be_alike))
        return levels

    def _may_be_alike(self, pairs: Pairs) -> Flags:
        """Rule out the pairs whose letters alone show them to be DIFFERENT."""
        own_count, other_own_count = self._letters.own_counts(pairs)
        length, other_length = pairs.through(self.texts.lengths)
        most_in_common = np.minimum(length - own_count, other_length - other_own_count)
        may_share_enough = 2 * most_in_common >= np.floor(_ALIKE_FROM * (length + other_length))
        return np.asarray(may_share_enough | (np.maximum(own_count, other_own_count) <= 2))

    def levels_by_edits(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair, by counting the edits of every one."""
        edits = self.texts.edits(pairs)
        lengths = self.texts.longer_lengths(pairs)
        levels = np.full(pairs.size, Level.DIFFERENT, np.uint8)

        may_be_alike = np.flatnonzero((edits > 1) & (edits <= lengths / 2 + 1))
        likeness = self.texts.scores(pairs.take(may_be_alike), Indel.normalized_similarity)
        levels[may_be_alike[likeness >= _ALIKE_FROM]] = Level.ALIKE
        levels[(edits == 2) & (lengths >= _SHORTEST_WITH_TWO_TYPOS)] = Level.CLOSE
        levels[(edits == 1) & (lengths >= _SHORTEST_WITH_A_TYPO)] = Level.TYPO
        levels[edits == 0] = Level.VARIANT
        return levels


class NameComparer:
    """Grades surnames and categories, of which a word may be left out: `Lane-Mitchell`, `Lane`."""

    def __init__(self, values: pa.Array) -> None:
        self._spelling = SpellingComparer(values)
        self._first_words = _positions(extracted(values, r"^(?P<part>\S{3,}) "), values)
        self._last_words = _positions(extracted(values, r" (?P<part>\S{3,})$"), values)

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""
        levels = self._spelling.levels(pairs)
        for words in (self._first_words, self._last_words):
            is_shortened = (words[pairs.first] == pairs.second) | (
                words[pairs.second] == pairs.first
            )
            levels[is_shortened & (levels > Level.CLOSE)] = Level.CLOSE
        return levels


def _positions(words: pa.Array, values: pa.Array) -> Ints:
    """Return the code of the value that is just that word, or 0 if there is none."""
    return np.asarray(pc.index_in(words, values).fill_null(0)).astype(np.int64)
