"""The table behind both indexes: for each hash, the positions of the texts that have it."""

import numpy as np

from dqs.similarity.arrays import Hashes, Ints, joined_ranges, starts_a_run


def sorted_entries(hashes: Hashes, positions: Ints, text_count: int) -> Hashes:
    """Put the position of its text into the low bits of each hash, and sort the results.

    To save copies of a large array, this overwrites `hashes`.
    """
    hashes &= ~_position_mask(text_count)
    hashes |= positions.astype(np.uint64)
    entries = hashes.ravel()
    entries.sort()
    return entries


def _position_mask(text_count: int) -> np.uint64:
    return np.uint64((1 << max(text_count, 1).bit_length()) - 1)


class Postings:
    """Looks up many hashes at once, in the array that `sorted_entries` made.

    Two hashes can collide, so a look-up may name too many texts, but never too few.
    """

    def __init__(self, entries: Hashes, text_count: int) -> None:
        self._position_mask = _position_mask(text_count)
        self._entries = entries[starts_a_run(entries)]

    def find(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """Return where the entries of each hash start, and how many there are."""
        # Look-ups in order are several times faster, and so is finding an end just after its start.
        order = np.argsort(hashes, axis=None)
        ordered = hashes.ravel()[order]
        # No text has the highest position, so no entry equals an upper limit.
        limits = np.stack([ordered & ~self._position_mask, ordered | self._position_mask], axis=1)
        ranges = np.empty((hashes.size, 2), np.int64)
        ranges[order] = np.searchsorted(self._entries, limits)
        starts, ends = ranges.T
        return starts.reshape(hashes.shape), (ends - starts).reshape(hashes.shape)

    def positions(self, starts: Ints, counts: Ints) -> Ints:
        """Return the positions of the texts in the ranges of entries that `find` gave."""
        return self.positions_of(self._entries[joined_ranges(starts, counts)])

    def positions_of(self, entries: Hashes) -> Ints:
        """Return the position of each entry's text."""
        return np.asarray(entries & self._position_mask).view(np.int64)

    def hashes_of(self, entries: Hashes) -> Hashes:
        """Return the part of each entry that is its hash."""
        return np.asarray(entries & ~self._position_mask)
