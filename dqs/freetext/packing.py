"""Packing two numbers into one, so that NumPy can sort, count and look up pairs quickly."""

import numpy as np

HALF_BITS = 32
_LOW_HALF = (1 << HALF_BITS) - 1


def packed(high: np.ndarray, low: np.ndarray | int) -> np.ndarray:
    """Make one 64-bit number of each pair. They sort by `high`, and then by `low`."""
    return np.asarray(high.astype(np.int64, copy=False) << HALF_BITS | low)


def unpacked(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split packed pairs into their high and their low numbers."""
    return pairs >> HALF_BITS, pairs & _LOW_HALF
