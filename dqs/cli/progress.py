"""Showing how far a long job is: a bar on a terminal, a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dqs.cli.printing import tell
from dqs.jobs.progress import Progress as Report

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def showing_progress(noun: str) -> Iterator[Report]:
    if not sys.stderr.isatty():
        yield _logger(noun)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)

        def update(done: int, share: float | None) -> None:
            total = None if share is None else 1
            bar.update(task, description=f"{done:,} {noun}", total=total, completed=share)

        yield update


def _logger(noun: str) -> Report:
    last = time.monotonic()

    def log(done: int, share: float | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            tell(f"{done:,} {noun} done" + ("" if share is None else f" ({share:.0%})"))

    return log
