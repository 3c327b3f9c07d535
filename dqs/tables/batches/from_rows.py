"""Gathering rows of Python objects into batches of a bounded size."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from operator import length_hint
from typing import Any

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of
from dqs.tables import limits

_MOST_CELLS_PER_BATCH = 250_000
_ARROW_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    date: pa.date32(),
}

NumberedRow = tuple[int, Sequence[Any]]  # its number in the source, and its cells
SizedRow = tuple[int, Sequence[Any], int]  # its number, its cells and about how many bytes


def batches_of_rows(rows: Iterable[NumberedRow], names: Sequence[str]) -> Iterator[pd.DataFrame]:
    """Gather numbered rows into batches. A row's size is the length of its texts and bytes."""
    sized = ((number, row, sum(map(length_hint, row))) for number, row in rows)
    return batches_of_sized_rows(sized, names)


def batches_of_sized_rows(rows: Iterable[SizedRow], names: Sequence[str]) -> Iterator[pd.DataFrame]:
    """Gather rows into batches, for a reader that knows each row's size.

    The size is checked after every row, since the next rows may be far longer than those so far.
    """
    most_rows = most_rows_per_batch(len(names))
    numbers: list[int] = []
    batch_rows: list[Sequence[Any]] = []
    batch_bytes = 0
    for number, row, size in rows:
        numbers.append(number)
        batch_rows.append(row)
        batch_bytes += size
        if batch_bytes >= limits.BATCH_BYTES or len(batch_rows) >= most_rows:
            yield _batch(numbers, batch_rows, names)
            numbers = []
            batch_rows = []
            batch_bytes = 0
    if batch_rows:
        yield _batch(numbers, batch_rows, names)


def most_rows_per_batch(column_count: int) -> int:
    """Say how many rows a batch may have, however short they are in the source."""
    return max(1, _MOST_CELLS_PER_BATCH // column_count)


def _batch(numbers: list[int], rows: list[Sequence[Any]], names: Sequence[str]) -> pd.DataFrame:
    index = pd.Index(numbers)
    return batch_of(
        names, [column_of_cells(cells, index) for cells in zip(*rows, strict=True)], index
    )


def column_of_cells(cells: Sequence[Any], index: pd.Index) -> object:
    """Make an Arrow array if that changes no cell, and otherwise keep the Python objects."""
    cell_types = set(map(type, cells)) - {type(None)}
    if not cell_types:
        return pa.nulls(len(cells))
    if len(cell_types) == 1:
        [cell_type] = cell_types
        if cell_type in _ARROW_TYPES:
            with suppress(OverflowError):
                return pa.array(cells, _ARROW_TYPES[cell_type])
    return pd.Series(cells, index, dtype=object)
