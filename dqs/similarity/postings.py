"""The table behind both indexes: for each hash, the positions of the texts that have it."""

import numpy as np

from dqs.similarity.arrays import Hashes, Ints, joined_ranges, sorted_distinct


class Postings:
    """Looks up many hashes at once.

    It is one sorted array, in which an entry has a hash in its high bits and the position of a
    text in its low bits. Two hashes can collide, so a look-up may name too many texts, but never
    too few.
    """

    def __init__(self, hashes: Hashes, positions: Ints, text_count: int) -> None:
        self._position_mask = np.uint64((1 << max(text_count, 1).bit_length()) - 1)
        self._entries = sorted_distinct(hashes & ~self._position_mask | positions.astype(np.uint64))

    def find(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """Return where the entries of each hash start, and how many there are."""
        order = np.argsort(hashes, axis=None)  # look-ups in order are several times faster
        ordered = hashes.ravel()[order]
        starts, ends = np.empty((2, hashes.size), np.int64)
        starts[order] = np.searchsorted(self._entries, ordered & ~self._position_mask)
        ends[order] = np.searchsorted(self._entries, ordered | self._position_mask, "right")
        return starts.reshape(hashes.shape), (ends - starts).reshape(hashes.shape)

    def positions(self, starts: Ints, counts: Ints) -> Ints:
        """Return the positions of the texts in the ranges of entries that `find` gave."""
        entries = self._entries[joined_ranges(starts, counts)]
        return np.asarray(entries & self._position_mask, np.int64)
