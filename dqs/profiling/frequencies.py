"""Counting a column's values: exactly while they fit in its memory, and by estimates after that."""

from dataclasses import dataclass

import numpy as np

from dqs.profiling.counts import Counts
from dqs.profiling.hashing import hashes_of
from dqs.profiling.sketches import CellSample, CommonValues, DistinctEstimate

# The sketches get so many entries, or fewer in a table so wide that a column has little memory.
_MOST_HASHES = 65_536  # the number of distinct values is then typically off by 0.4%
_MOST_SAMPLED_CELLS = 20_000
_MOST_COMMON_VALUES = 2_000
_BYTES_PER_HASH = 32
_BYTES_PER_SAMPLED_CELL = 256
_BYTES_PER_COMMON_VALUE = 1024
_FEWEST_ENTRIES = 16


@dataclass(frozen=True)
class Frequencies:
    """How often a column's values occur.

    If they are exact, `sample` and `common` both count all cells. Otherwise `sample` counts a
    random part of the cells, and `common` has the values that were seen most often.
    """

    is_exact: bool
    distinct: int
    sample: Counts
    common: Counts


class FrequencyCounter:
    """Counts the values of one column, in about `most_bytes` of memory.

    The result is exact if all different values fit in that, however the column was cut into parts.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._parts: list[Counts] = []
        self._bytes_held = 0
        self._bytes_when_merged = 0
        self._sketches: _Sketches | None = None

    def add(self, part: Counts) -> None:
        """Take the counts of the next cells."""
        if self._sketches:
            self._sketches.add(part)
            return
        self._parts.append(part)
        self._bytes_held += part.size
        # Merging goes through all values again, so it waits until there is as much that is new.
        if self._bytes_held > 2 * self._bytes_when_merged:
            self._merge()

    def finish(self) -> Frequencies:
        """Return the frequencies of all that was added."""
        if not self._sketches:
            self._merge()
        if self._sketches:
            return self._sketches.frequencies()
        [counts] = self._parts
        return Frequencies(is_exact=True, distinct=len(counts), sample=counts, common=counts)

    def _merge(self) -> None:
        """Add the parts up, and change over to sketches if the sums are too large to keep."""
        counts = self._parts[0] if len(self._parts) == 1 else Counts.merged(self._parts)
        self._parts = [counts]
        self._bytes_held = self._bytes_when_merged = counts.size
        if self._bytes_held > self._most_bytes:
            self._parts = []
            self._sketches = _Sketches(self._most_bytes)
            self._sketches.add(counts)


class _Sketches:
    """The three sketches that together replace the exact counts."""

    def __init__(self, most_bytes: int) -> None:
        def entries(bytes_per_entry: int, most: int) -> int:
            return int(np.clip(most_bytes // bytes_per_entry, _FEWEST_ENTRIES, most))

        self._distinct = DistinctEstimate(entries(_BYTES_PER_HASH, _MOST_HASHES))
        self._sample = CellSample(entries(_BYTES_PER_SAMPLED_CELL, _MOST_SAMPLED_CELLS))
        self._common = CommonValues(entries(_BYTES_PER_COMMON_VALUE, _MOST_COMMON_VALUES))
        self._fewest_distinct = 0
        self._most_distinct = 0

    def add(self, part: Counts) -> None:
        hashes = hashes_of(part.texts)
        self._distinct.add(hashes)
        self._common.add(part, hashes)
        self._sample.add(part)
        self._fewest_distinct = max(self._fewest_distinct, len(part))
        self._most_distinct += len(part)

    def frequencies(self) -> Frequencies:
        distinct = np.clip(self._distinct.estimate(), self._fewest_distinct, self._most_distinct)
        return Frequencies(
            is_exact=False,
            distinct=int(distinct),
            sample=self._sample.counts(),
            common=self._common.outstanding(),
        )
