"""Sharing independent pieces of work among the cores. NumPy, Arrow and rapidfuzz free the GIL."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from dqs.system.cores import usable_cores

Piece = TypeVar("Piece")
Result = TypeVar("Result")
OtherResult = TypeVar("OtherResult")

_THREAD_NAME = "dqs-matching"


def in_threads(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    """Do the work on each piece, several at a time, and return the results in order."""
    is_nested = threading.current_thread().name.startswith(_THREAD_NAME)
    if is_nested or len(pieces) < 2:
        return [work(piece) for piece in pieces]
    with ThreadPoolExecutor(usable_cores(), _THREAD_NAME) as threads:
        return list(threads.map(work, pieces))


def side_by_side(
    work: Callable[[], Result], other_work: Callable[[], OtherResult]
) -> tuple[Result, OtherResult]:
    """Do two pieces of work at once, so that each uses the cores that the other leaves idle."""
    with ThreadPoolExecutor(1) as thread:
        other_result = thread.submit(other_work)
        return work(), other_result.result()
