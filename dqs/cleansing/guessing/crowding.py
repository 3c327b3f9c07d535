"""How close a domain's own values lie to each other.

The share of them that a given edit turns into another estimates, with no labels, how often a real
value that the domain lacks would be taken for that slip.
"""

from collections.abc import Callable, Sequence
from functools import cache
from math import log

import numpy as np

from dqs.cleansing.guessing.arrays import lengths
from dqs.cleansing.guessing.edits import Edit, edits
from dqs.cleansing.guessing.forms import form
from dqs.cleansing.guessing.near import REACH, NearIndex

_SAMPLE = 2000
_NEIGHBOURS = 12
_LIKE_LENGTH = 0.2  # the spread, in ln(length), of the values that count as of like length
# A small domain shows few pairs or none, so each share starts from this many imagined values.
_PRIOR_VALUES = 30
_PRIOR_SHARE = {1: 0.01, 2: 0.04}
_PRIOR_EDIT_SHARE = 0.002


class Crowding:
    """Each figure is the logarithm of a share, less that of its prior."""

    def __init__(self, texts: Sequence[str], group: Callable[[int], str], index: NearIndex) -> None:
        positions = range(len(texts))[:: len(texts) // _SAMPLE + 1]
        sample = [texts[position] for position in positions]
        self._log_lengths = np.log(lengths(sample) + 1)
        self._within = {distance: np.zeros(len(sample)) for distance in _PRIOR_SHARE}
        self._by_edit: dict[Edit, np.ndarray] = {}
        for row, found in enumerate(index.search(sample, _NEIGHBOURS)):
            text, own = sample[row], group(positions[row])
            figures = form(text).figures
            for distance, other in found:
                # A changed number is never applied, so such neighbours are no danger.
                if group(other) == own or form(texts[other]).figures != figures:
                    continue
                for reach in range(max(distance, 1), REACH + 1):
                    self._within[reach][row] = 1
                if distance == 1:
                    [edit] = edits(texts[other], text, 1)
                    self._by_edit.setdefault(edit, np.zeros(len(sample)))[row] = 1
        self.within = cache(self._share_within)
        self.by_edit = cache(self._share_by_edit)

    def _share_within(self, distance: int, length: int) -> float:
        reach = min(max(distance, 1), REACH)
        return self._share(self._within[reach], length, _PRIOR_SHARE[reach])

    def _share_by_edit(self, edit: Edit, length: int) -> float:
        return self._share(self._by_edit.get(edit, np.zeros(1)), length, _PRIOR_EDIT_SHARE)

    def _share(self, crowded: np.ndarray, length: int, prior: float) -> float:
        weights = np.exp(-0.5 * ((self._log_lengths - log(length + 1)) / _LIKE_LENGTH) ** 2)
        share = ((weights * crowded).sum() + prior * _PRIOR_VALUES) / (
            weights.sum() + _PRIOR_VALUES
        )
        return log(share / prior)
