"""How close a domain's own words lie to each other.

The share of them that a given edit turns into another estimates, with no labels, how often a real
value that the domain lacks would be taken for that slip.
"""

import random
from collections.abc import Sequence
from functools import cache
from math import log

import numpy as np

from dqs.similarity import Edit, EditIndex, name_edits
from dqs.similarity.arrays import text_lengths

_SAMPLE = 2000
_MOST_INDEXED = 20_000
_NEIGHBOURS = 12
_LIKE_LENGTH = 0.2  # the spread, in ln(length), of the words that count as of like length
# A small domain shows few pairs or none, so each share starts from this many imagined words.
_PRIOR_WORDS = 30
_USUAL_SHARE = 0.002
_USUAL_SHARE_OF_NAMES = 0.02


class Crowding:
    def __init__(self, words: Sequence[str], are_names: bool) -> None:
        self._prior_share = _USUAL_SHARE_OF_NAMES if are_names else _USUAL_SHARE
        rng = random.Random(0)
        indexed = rng.sample(words, min(len(words), _MOST_INDEXED))
        sample = indexed[:_SAMPLE]
        self._log_lengths = np.log(text_lengths(sample) + 1)
        # Each neighbour that is found stands for this many, where only some words are indexed.
        self._scale = len(words) / max(len(indexed), 1)
        self._rows: dict[Edit, set[int]] = {}
        for row, near in enumerate(EditIndex(indexed).search(sample, _NEIGHBOURS)):
            for distance, position in near:
                if distance == 1:
                    [edit] = name_edits(indexed[position], sample[row], 1)
                    self._rows.setdefault(edit, set()).add(row)
        self.by_edit = cache(self._by_edit)

    def _by_edit(self, edit: Edit, length: int) -> float:
        """How often this edit joins two words of about this length: ln(share / usual share)."""
        weights = np.exp(-0.5 * ((self._log_lengths - log(length + 1)) / _LIKE_LENGTH) ** 2)
        crowded = self._scale * weights[sorted(self._rows.get(edit, ()))].sum()
        share = (crowded + self._prior_share * _PRIOR_WORDS) / (weights.sum() + _PRIOR_WORDS)
        return log(min(share, 1) / _USUAL_SHARE)
