"""Sharing independent pieces of work among the cores. NumPy, Arrow and rapidfuzz free the GIL."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# Each thread holds working arrays of its own, and more of them mostly wait for the GIL.
_THREADS = min(os.cpu_count() or 1, 4)
_THREAD_NAME = "dqs-matching"


def in_threads(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """Do the work on each piece, several at a time, and return the results in order."""
    is_nested = threading.current_thread().name.startswith(_THREAD_NAME)
    if is_nested or len(pieces) < 2:
        return [work(piece) for piece in pieces]
    with ThreadPoolExecutor(_THREADS, _THREAD_NAME) as threads:
        return list(threads.map(work, pieces))
