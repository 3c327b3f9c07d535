"""Measuring how close a domain's own words lie to each other.

If one edit often turns a stored word into another stored word, it will also often lead to a real
value that the domain lacks. So in that domain the edit is weak evidence of a slip. The measure
needs no labelled examples.
"""

import random
from collections.abc import Sequence
from functools import cache
from math import log

import numpy as np

from dqs.similarity import Edit, EditIndex, name_edits
from dqs.similarity.arrays import text_lengths

_SAMPLE_SIZE = 2000
_MOST_INDEXED = 20_000
_MOST_NEIGHBOURS = 12
_LENGTH_SPREAD = 0.2  # in ln(length): how far from a length the words of like length lie
# A small domain shows few pairs or none, so each share starts from this many imagined words.
_PRIOR_WORDS = 30
_USUAL_SHARE = 0.002
_USUAL_SHARE_OF_NAMES = 0.02


class Crowding:
    """Knows, for a sample of one domain's words, which edits lead to them from another word."""

    def __init__(self, words: Sequence[str], are_names: bool) -> None:
        self._prior_share = _USUAL_SHARE_OF_NAMES if are_names else _USUAL_SHARE
        indexed = random.Random(0).sample(words, min(len(words), _MOST_INDEXED))
        sample = indexed[:_SAMPLE_SIZE]
        self._log_lengths = np.log(text_lengths(sample) + 1)
        # Where only some words are indexed, each neighbour that is found stands for this many.
        self._scale = len(words) / max(len(indexed), 1)
        self._reached_by: dict[Edit, set[int]] = {}  # positions in the sample
        all_neighbours = EditIndex(indexed).search(sample, _MOST_NEIGHBOURS)
        for sample_position, neighbours in enumerate(all_neighbours):
            for distance, position in neighbours:
                if distance == 1:
                    [edit] = name_edits(indexed[position], sample[sample_position], 1)
                    self._reached_by.setdefault(edit, set()).add(sample_position)
        self.of_edit = cache(self._of_edit)
        self._weights_for = cache(self._weights_for_length)

    def _of_edit(self, edit: Edit, length: int) -> float:
        """Say how often the edit joins two words of about this length, as ln(share / usual)."""
        weights = self._weights_for(length)
        reached = self._scale * weights[sorted(self._reached_by.get(edit, ()))].sum()
        share = (reached + self._prior_share * _PRIOR_WORDS) / (weights.sum() + _PRIOR_WORDS)
        return log(min(share, 1) / _USUAL_SHARE)

    def _weights_for_length(self, length: int) -> np.ndarray:
        """Weigh each word of the sample by how near its length is to this one."""
        gaps = (self._log_lengths - log(length + 1)) / _LENGTH_SPREAD
        return np.asarray(np.exp(-0.5 * gaps**2))
