"""Showing how far a long job has come: a bar on a terminal, or a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dqs.cli.terminal.printing import tell
from dqs.jobs.progress import Progress

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def showing_progress(noun: str) -> Iterator[Progress]:
    """Yield the callback to give a job. `noun` is what the job counts, such as "records"."""
    if not sys.stderr.isatty():
        yield _progress_in_lines(noun)
        return
    from rich import progress as rich_progress
    from rich.console import Console

    bar = rich_progress.Progress(
        "{task.description}",
        rich_progress.BarColumn(),
        rich_progress.TaskProgressColumn(),
        rich_progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    with bar:
        task = bar.add_task("Starting", total=None)

        def update(rows: int, share: float | None) -> None:
            total = None if share is None else 1
            bar.update(task, description=f"{rows:,} {noun}", total=total, completed=share)

        yield update


def _progress_in_lines(noun: str) -> Progress:
    """Return a callback that prints a line, unless it printed one a few seconds ago."""
    last_printed = time.monotonic()

    def log(rows: int, share: float | None) -> None:
        nonlocal last_printed
        if time.monotonic() - last_printed >= _SECONDS_BETWEEN_LINES:
            last_printed = time.monotonic()
            percentage = "" if share is None else f" ({share:.0%})"
            tell(f"{rows:,} {noun} done{percentage}")

    return log
