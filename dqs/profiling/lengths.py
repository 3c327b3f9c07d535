"""Measuring how long a column's cells are, in characters."""

from math import ceil

import numpy as np
import pyarrow.compute as pc

from dqs.profiling.counts import Counts
from dqs.profiling.records import LengthRange, Lengths

_LONGEST_COUNTED_APART = 500  # longer cells all go into the histogram's last bar
_MOST_BARS = 20


class LengthCounter:
    """The running lengths of one column."""

    def __init__(self) -> None:
        self._cells_by_length = np.zeros(_LONGEST_COUNTED_APART + 1, np.int64)
        self._characters = 0
        self._extremes: list[int] = []

    def add(self, filled: Counts) -> None:
        """Take the next cells, none of which is blank."""
        if not len(filled):
            return
        lengths = pc.utf8_length(filled.texts).to_numpy()
        capped = np.minimum(lengths, _LONGEST_COUNTED_APART)
        cells = np.bincount(capped, filled.counts, minlength=len(self._cells_by_length))
        self._cells_by_length += cells.astype(np.int64)
        self._characters += int(lengths @ filled.counts)
        extremes = [*self._extremes, int(lengths.min()), int(lengths.max())]
        self._extremes = [min(extremes), max(extremes)]

    def finish(self) -> Lengths | None:
        """Return the lengths, or None if every cell was blank."""
        if not self._extremes:
            return None
        shortest, longest = self._extremes
        return Lengths(
            shortest=shortest,
            longest=longest,
            mean=round(self._characters / int(self._cells_by_length.sum()), 2),
            histogram=self._histogram(shortest, longest),
        )

    def _histogram(self, shortest: int, longest: int) -> tuple[LengthRange, ...]:
        first = min(shortest, _LONGEST_COUNTED_APART)
        last = min(longest, _LONGEST_COUNTED_APART)
        bar_width = ceil((last - first + 1) / _MOST_BARS)
        bars = []
        for start in range(first, last + 1, bar_width):
            end = start + bar_width - 1
            cells = int(self._cells_by_length[start : end + 1].sum())
            bars.append(LengthRange(max(start, shortest), longest if end >= last else end, cells))
        return tuple(bars)
