"""Working on several items at once, with a thread for each core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_MOST_CORES = 4  # each one in use adds to a job's memory


def usable_cores() -> int:
    """Return how many cores a job should use. Only Linux tells which ones a process may have."""
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _MOST_CORES)
    return min(os.cpu_count() or 1, _MOST_CORES)


def in_parallel(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Map `work` over the items in threads, keeping their order and reading only a few ahead.

    This helps work that releases the GIL, as NumPy and Arrow do. For pure Python, see `Workers`.
    """
    threads = usable_cores()
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Outcome]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
