"""Profiling all columns of a table in one pass over its batches."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import as_text, columns_of
from dqs.profiling.column_profiler import ColumnProfiler, ProfiledColumn

_MEGABYTE = 1 << 20
# The memory for exact counts. A column of 4 MB holds some 200,000 different short values.
_MOST_BYTES_PER_COLUMN = 4 * _MEGABYTE
_MOST_BYTES_PER_TABLE = 96 * _MEGABYTE
# A wide table's batches have few rows. They are joined, since each costs some time per column.
_ROWS_WORTH_A_STEP = 20_000
_MOST_BYTES_PER_STEP = 16 * _MEGABYTE
_THREADS = 2  # Arrow and NumPy release the GIL


def profile_columns(
    names: Sequence[str], batches: Iterable[pd.DataFrame], bytes_per_column: int | None = None
) -> Iterator[ProfiledColumn]:
    """Read all batches, and then yield what was found in each column.

    A column's figures are exact if its different values fit in `bytes_per_column`. By default,
    that is its part of a fixed amount for the table.
    """
    if bytes_per_column is None:
        bytes_per_column = min(_MOST_BYTES_PER_COLUMN, _MOST_BYTES_PER_TABLE // max(len(names), 1))
    profilers = [
        ColumnProfiler(name, position, bytes_per_column) for position, name in enumerate(names, 1)
    ]
    with ThreadPoolExecutor(_THREADS) as threads:
        adding: list[Future[None]] = []
        for columns in _joined_as_text(batches):
            _wait_for(adding)
            pairs = zip(profilers, columns, strict=True)
            adding = [threads.submit(profiler.add, cells) for profiler, cells in pairs]
        _wait_for(adding)
    while profilers:
        yield profilers.pop(0).finish()  # taken off the list, so that its counts are freed


def _wait_for(tasks: list[Future[None]]) -> None:
    for task in tasks:
        task.result()


def _joined_as_text(batches: Iterable[pd.DataFrame]) -> Iterator[list[pa.ChunkedArray]]:
    """Yield the columns of one or more batches at a time, as text."""
    waiting: list[list[pa.Array]] = []
    rows = size = 0
    for batch in batches:
        waiting.append([as_text(column) for column in columns_of(batch)])
        rows += len(batch)
        size += sum(column.nbytes for column in waiting[-1])
        if rows >= _ROWS_WORTH_A_STEP or size >= _MOST_BYTES_PER_STEP:
            yield _joined(waiting)
            waiting = []
            rows = size = 0
    if waiting:
        yield _joined(waiting)


def _joined(batches: list[list[pa.Array]]) -> list[pa.ChunkedArray]:
    return [pa.chunked_array(parts, pa.string()) for parts in zip(*batches, strict=True)]
