"""Rows of Python objects as batches of a bounded size."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from operator import length_hint
from typing import Any

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of
from dqs.tables import limits

_MOST_CELLS = 250_000
_PLAIN_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    date: pa.date32(),
}

NumberedRow = tuple[int, Sequence[Any]]
SizedRow = tuple[int, Sequence[Any], int]  # its number, its cells and about how many bytes


def batches_of_rows(rows: Iterable[NumberedRow], names: Sequence[str]) -> Iterator[pd.DataFrame]:
    """Batch rows whose size is the length of their texts and bytes."""
    sized = ((number, row, sum(map(length_hint, row))) for number, row in rows)
    return batches_of_sized_rows(sized, names)


def batches_of_sized_rows(rows: Iterable[SizedRow], names: Sequence[str]) -> Iterator[pd.DataFrame]:
    """End each batch as soon as it is full, since the rows so far say nothing of the next."""
    most_rows = max(1, _MOST_CELLS // len(names))
    numbers: list[int] = []
    taken: list[Sequence[Any]] = []
    total = 0
    for number, row, size in rows:
        numbers.append(number)
        taken.append(row)
        total += size
        if total >= limits.BATCH_BYTES or len(taken) >= most_rows:
            yield _batch(numbers, taken, names)
            numbers, taken, total = [], [], 0
    if taken:
        yield _batch(numbers, taken, names)


def _batch(numbers: list[int], rows: list[Sequence[Any]], names: Sequence[str]) -> pd.DataFrame:
    index = pd.Index(numbers)
    return batch_of(names, [_column(cells, index) for cells in zip(*rows, strict=True)], index)


def _column(cells: Sequence[Any], index: pd.Index) -> object:
    """In Arrow where that changes no cell. A column of mixed types stays as Python objects."""
    kinds = set(map(type, cells)) - {type(None)}
    if not kinds:
        return pa.nulls(len(cells))
    if len(kinds) == 1 and (kind := kinds.pop()) in _PLAIN_TYPES:
        with suppress(OverflowError):
            return pa.array(cells, _PLAIN_TYPES[kind])
    return pd.Series(cells, index, dtype=object)
