"""Summaries of a fixed size, which stand in for a column that has too many different values.

Each takes the column in parts. Within a part, every text occurs once.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.profiling.counts import Counts
from dqs.profiling.hashing import Hashes
from dqs.similarity.arrays import sorted_distinct

_HASH_RANGE = 2**64
_NO_TEXTS = pa.array([], pa.string())


class DistinctEstimate:
    """Estimates the number of different values from the `size` smallest of their hashes.

    This is the method known as "k minimum values". Its typical error is 1 / sqrt(size).
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._smallest: Hashes = np.empty(0, np.uint64)

    def add(self, hashes: Hashes) -> None:
        """Take the hashes of the next part."""
        if len(self._smallest) == self._size:
            hashes = hashes[hashes < self._smallest[-1]]
        in_order = sorted_distinct(np.concatenate([self._smallest, hashes]))
        self._smallest = in_order[: self._size].copy()

    def estimate(self) -> int:
        """Return about how many different values there were."""
        if len(self._smallest) < self._size:
            return len(self._smallest)
        return (self._size - 1) * _HASH_RANGE // int(self._smallest[-1])


class CommonValues:
    """Keeps the values that may be the commonest, by the method of Misra and Gries.

    A value that fills more than one cell in `size` is sure to be kept, wherever its cells are. Its
    count lacks at most one in `size` of all cells, and is never too high.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept = Counts(_NO_TEXTS, np.empty(0, np.int64))
        self._hashes: Hashes = np.empty(0, np.uint64)
        # A value's credit is its count, less what it has paid each time that others were dropped.
        self._credits = np.empty(0, np.int64)
        self._most_missed = 0  # of the cells of any one value

    def add(self, part: Counts, hashes: Hashes) -> None:
        """Take the next part, and the hashes of its texts."""
        places = pc.index_in(hashes, pa.array(self._hashes)).fill_null(-1).to_numpy()
        is_new = places < 0
        gains = np.zeros(len(self._kept), np.int64)
        gains[places[~is_new]] = part.counts[~is_new]
        newcomers = part.where(is_new)
        credits = np.concatenate([self._credits + gains, newcomers.counts])
        if len(credits) > self._size:
            payment = int(np.sort(credits)[-self._size - 1])
            credits -= payment
            self._most_missed += payment
        staying = np.flatnonzero(credits > 0)
        candidates = Counts(
            pa.concat_arrays([self._kept.texts, newcomers.texts]),
            np.concatenate([self._kept.counts + gains, newcomers.counts]),
        )
        self._kept = candidates.take(staying)
        self._hashes = np.concatenate([self._hashes, hashes[is_new]])[staying]
        self._credits = credits[staying]

    def outstanding(self) -> Counts:
        """Return the values that repeat, and are surely commoner than any that was dropped."""
        return self._kept.where(self._kept.counts > max(self._most_missed, 1))


class CellSample:
    """Keeps `size` cells, for which all cells of the column have the same chance.

    Each cell draws a lot, and those with the lowest stay. The draws are seeded.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._random = np.random.default_rng(0)
        self._cells = _NO_TEXTS
        self._lots = np.empty(0)

    def add(self, part: Counts) -> None:
        """Take the next part."""
        # Only a lot below this can win, so lots are drawn for just the cells that would get one.
        winning_lot = self._lots.max() if len(self._lots) == self._size else 1.0
        entrants = self._random.binomial(part.total, winning_lot)
        lots = self._lowest_lots(entrants) * winning_lot
        cell_numbers = self._random.choice(part.total, len(lots), replace=False)
        positions = np.searchsorted(np.cumsum(part.counts), cell_numbers, side="right")
        all_lots = np.concatenate([self._lots, lots])
        winners = np.argsort(all_lots)[: self._size]
        self._cells = pa.concat_arrays([self._cells, part.texts.take(positions)]).take(winners)
        self._lots = all_lots[winners]

    def counts(self) -> Counts:
        """Count the cells of the sample."""
        return Counts.of(self._cells)

    def _lowest_lots(self, entrants: int) -> np.ndarray:
        """Draw the lowest of so many lots from 0 to 1, in memory that does not grow with them."""
        if entrants <= self._size:
            return self._random.random(entrants)
        lowest_loser = self._random.beta(self._size + 1, entrants - self._size)
        return self._random.random(self._size) * lowest_loser
