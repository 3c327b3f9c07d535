"""Turning many texts into NumPy arrays, so that they are hashed without a loop in Python."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Hashes = NDArray[np.uint64]

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 divided by the golden ratio


def code_points(texts: Sequence[str], separator: str) -> tuple[Hashes, Ints]:
    """Join the texts into one array of code points, with a separator before and after each.

    The second array says, for each text, where the separator before it starts.
    """
    joined = separator + separator.join(texts) + separator
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    spans = text_lengths(texts) + len(separator)
    return codes.astype(np.uint64), np.cumsum(spans) - spans


def text_lengths(texts: Sequence[str]) -> Ints:
    """Return the length of each text."""
    return np.fromiter(map(len, texts), np.int64, len(texts))


def extend_hashes(hashes: Hashes | np.uint64, codes: Hashes) -> Hashes:
    """Add one more character to each hash.

    Unlike those of `hash`, the results are the same in every process. Only their high bits are
    well mixed.
    """
    return np.asarray((hashes + codes) * HASH_MULTIPLIER)


def joined_ranges(starts: Ints, counts: Ints) -> Ints:
    """Concatenate `range(start, start + count)` for each start and its count."""
    offsets = np.cumsum(counts) - counts
    return np.asarray(np.arange(counts.sum()) + np.repeat(starts - offsets, counts))


def sorted_distinct(numbers: np.ndarray) -> np.ndarray:
    """Sort the numbers and drop repeats. `np.unique` does the same, several times more slowly."""
    ordered = np.sort(numbers, axis=None)
    return np.asarray(ordered[starts_a_run(ordered)])


def starts_a_run(ordered: np.ndarray) -> np.ndarray:
    """Mark each number of a sorted array that differs from the one before it."""
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first


def run_lengths(ordered: np.ndarray) -> tuple[np.ndarray, Ints]:
    """Return the distinct numbers of a sorted array, and how often each occurs."""
    starts = np.flatnonzero(starts_a_run(ordered))
    return ordered[starts], np.diff(starts, append=len(ordered))


def run_starts(ordered: Ints) -> Ints:
    """For each number of a sorted array, return the index at which its run of equals starts."""
    return np.asarray(np.searchsorted(ordered, ordered))
