"""Many texts as NumPy arrays, and look-ups of many keys in a sorted array at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Hashes = NDArray[np.uint64]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def code_points(texts: Sequence[str], separator: str) -> tuple[Hashes, Ints]:
    """The texts in a row, each between separators, and where each one's first separator starts."""
    joined = separator + separator.join(texts) + separator
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    spans = lengths(texts) + len(separator)
    return codes.astype(np.uint64), np.cumsum(spans) - spans


def lengths(texts: Sequence[str]) -> Ints:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def extend(hashes: Hashes | np.uint64, codes: Hashes) -> Hashes:
    """Hashes of one more character. Unlike `hash`, they are alike in every process.

    Only their high bits are well mixed.
    """
    return np.asarray((hashes + codes) * _MULTIPLIER)


def spread(starts: Ints, counts: Ints) -> Ints:
    """All of `range(start, start + count)`, for each pair in turn."""
    before = np.cumsum(counts) - counts
    return np.asarray(np.arange(counts.sum()) + np.repeat(starts - before, counts))


def sorted_distinct(numbers: np.ndarray) -> np.ndarray:
    """`np.unique`, which hashes, is several times slower."""
    ordered = np.sort(numbers, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


class Postings:
    """For each hash, the numbers of the texts that have it, packed into one sorted array."""

    def __init__(self, hashes: Hashes, numbers: Ints, size: int) -> None:
        self._mask = np.uint64((1 << max(size, 1).bit_length()) - 1)
        self._entries = sorted_distinct(hashes & ~self._mask | numbers.astype(np.uint64))

    def find(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """Where each hash's entries start, and how many there are."""
        order = np.argsort(hashes, axis=None)  # look-ups in order are several times faster
        ordered = hashes.ravel()[order]
        starts, ends = np.empty((2, hashes.size), np.int64)
        starts[order] = np.searchsorted(self._entries, ordered & ~self._mask)
        ends[order] = np.searchsorted(self._entries, ordered | self._mask, "right")
        return starts.reshape(hashes.shape), (ends - starts).reshape(hashes.shape)

    def numbers(self, starts: Ints, counts: Ints) -> Ints:
        return np.asarray(self._entries[spread(starts, counts)] & self._mask, np.int64)
