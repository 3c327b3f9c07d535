"""Sharing independent pieces of work among the cores. NumPy, Arrow and rapidfuzz free the GIL."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# Each thread holds working arrays of its own, and more of them mostly wait for the GIL.
_THREADS = min(os.cpu_count() or 1, 4)


def in_threads(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> list[Result]:
    """Do the work on each piece, several at a time, and return the results in order."""
    with ThreadPoolExecutor(_THREADS) as threads:
        return list(threads.map(work, pieces))
