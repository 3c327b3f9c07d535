"""Comparing the names of organisations, and other texts of several words."""

import numpy as np
import pyarrow as pa
from rapidfuzz import fuzz

from dqs.matching.arrays import Levels, Pairs
from dqs.matching.comparing.levels import Level
from dqs.matching.comparing.spelling import Part, Texts
from dqs.matching.comparing.trigrams import TrigramVectors
from dqs.matching.preparing.words import extracted, without_spaces

_LEVEL_FROM_COSINE = {Level.FAINT: 0.25, Level.ALIKE: 0.5, Level.CLOSE: 0.75}
_EQUAL = 100
_SHORTEST_WITH_A_TYPO = 4
_SHORTEST_WITH_TWO_TYPOS = 8


class TextComparer:
    """Grades texts by the trigrams that they share, and short ones by their edits too."""

    def __init__(self, values: pa.Array) -> None:
        self._vectors = TrigramVectors(values)
        self._texts = Texts(without_spaces(values))
        self._spaced_texts = Texts(values)
        self._numbers = Part(extracted(values, r"\b(?P<part>\d+|i{1,3}|iv)\b"))

    def levels(self, pairs: Pairs) -> Levels:
        """Return the `Level` of each pair."""
        levels = np.full(pairs.size, Level.DIFFERENT, np.uint8)
        cosines = self._vectors.cosines(pairs)
        for level, least_cosine in _LEVEL_FROM_COSINE.items():
            levels[cosines >= least_cosine] = level

        lengths = self._texts.longer_lengths(pairs)
        near = np.flatnonzero(lengths - self._texts.shorter_lengths(pairs) <= 2)
        edits = self._texts.edits(pairs.take(near))
        levels[near[(edits == 2) & (lengths[near] >= _SHORTEST_WITH_TWO_TYPOS)]] = Level.CLOSE
        levels[near[(edits == 1) & (lengths[near] >= _SHORTEST_WITH_A_TYPO)]] = Level.TYPO
        levels[self._numbers.conflicts(pairs) & (levels < Level.FAINT)] = Level.LOOKALIKE
        levels[near[edits == 0]] = Level.VARIANT

        # `Birds` and `Birds Rotisserie and Bar` have few trigrams in common, for their lengths.
        faint = np.flatnonzero(levels == Level.FAINT)
        as_sets = self._spaced_texts.scores(pairs.take(faint), fuzz.token_set_ratio)
        levels[faint[as_sets == _EQUAL]] = Level.ALIKE

        alike = near[np.isin(levels[near], [Level.CLOSE, Level.ALIKE, Level.FAINT])]
        in_sorted_order = self._spaced_texts.scores(pairs.take(alike), fuzz.token_sort_ratio)
        levels[alike[in_sorted_order == _EQUAL]] = Level.VARIANT
        return levels
