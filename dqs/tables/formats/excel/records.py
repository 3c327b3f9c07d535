"""Making batches of the records below a sheet's header."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of, render
from dqs.errors import InputError, counted
from dqs.tables import limits
from dqs.tables.batches.from_rows import column_of_cells
from dqs.tables.formats.excel.sheets import NO_FORMAT, Cells, Ints
from dqs.tables.table import Notes, NumberFormats

_BYTES_PER_CELL = 8  # what a cell takes in a batch, besides its text


def noting_formats(blocks: Iterable[Cells], formats: Sequence[NumberFormats]) -> Iterator[Cells]:
    """Pass the cells on, and add their number formats to those of their columns."""
    for cells in blocks:
        formatted = np.flatnonzero((cells.format != NO_FORMAT) & (cells.position < len(formats)))
        by_column = cells[formatted[np.argsort(cells.position[formatted], kind="stable")]]
        is_change = (np.diff(by_column.position, prepend=-1) != 0) | (
            np.diff(by_column.format, prepend=NO_FORMAT) != 0
        )
        changes = by_column[is_change]
        for row, position, code in np.column_stack(
            [changes.row, changes.position, changes.format]
        ).tolist():
            formats[position].add(row, cells.codes[code])
        yield cells


def batches_below(
    header_row: int, blocks: Iterable[Cells], names: Sequence[str], place: str, notes: Notes
) -> Iterator[pd.DataFrame]:
    """Fit each row to the header's width, and skip empty rows unless there is one column.

    Empty rows are part of the table only if a filled row follows.
    """
    last_row = header_row
    filled = (_in_filled_rows(cells.split(header_row + 1)[1]) for cells in blocks)
    for cells in _without_totals(filter(len, filled), notes):
        numbers = cells.row[np.diff(cells.row, prepend=0) != 0]
        if len(names) == 1:
            numbers = np.arange(last_row + 1, numbers[-1] + 1)
        notes.empty_rows += int(numbers[-1]) - last_row - len(numbers)
        last_row = int(numbers[-1])
        yield from _batches(_within(len(names), cells, place), numbers, names)


def _in_filled_rows(cells: Cells) -> Cells:
    """Leave out the rows that hold nothing but empty texts."""
    is_filled = cells.text_lengths() != 0
    return cells if is_filled.all() else cells[np.isin(cells.row, cells.row[is_filled])]


def _without_totals(blocks: Iterable[Cells], notes: Notes) -> Iterator[Cells]:
    """Leave out the last row, if it is the only one with a formula that adds up all the records."""
    first_record = 0
    total_count = 0
    held_back = None
    for cells in blocks:
        if held_back:
            yield held_back
        held_back = None
        first_record = first_record or int(cells.row[0])
        totals = [row for row, start in cells.sums.items() if start <= first_record < row]
        total_count += len(totals)
        if total_count == 1 and totals == [cells.row[-1]]:
            cells, held_back = cells.split(totals[0])
        if cells:
            yield cells
    if held_back:
        notes.totals_row = int(held_back.row[0])


def _within(column_count: int, cells: Cells, place: str) -> Cells:
    """Leave out blank cells to the right of the header, and refuse any other there."""
    is_outside = cells.position >= column_count
    if not is_outside.any():
        return cells
    outside = cells[is_outside]
    filled = outside[np.array([bool((render(value) or "").strip()) for value in outside.values()])]
    if filled:
        row = filled.row[0]
        raise InputError(
            f"{place}, row {row}: a cell in column {filled.position[filled.row == row][-1] + 1},"
            f" but the header has {counted(column_count, 'column')}. Give that column a heading."
        )
    return cells[~is_outside]


def _batches(cells: Cells, numbers: Ints, names: Sequence[str]) -> Iterator[pd.DataFrame]:
    """Make batches of a bounded size. A few cells may stand for long shared strings."""
    row_of_cell = np.searchsorted(numbers, cells.row)
    text_bytes = np.bincount(row_of_cell, np.maximum(cells.text_lengths(), 0), len(numbers))
    row_bytes = text_bytes + _BYTES_PER_CELL * len(names)
    batch_of_row = (row_bytes.cumsum() - row_bytes) // limits.BATCH_BYTES
    for batch_numbers in np.split(numbers, np.flatnonzero(np.diff(batch_of_row)) + 1):
        batch_cells, cells = cells.split(batch_numbers[-1] + 1)
        index = pd.Index(batch_numbers)
        # For each column and row, which of the cells stands there, or -1.
        grid = np.full((len(names), len(index)), -1)
        rows = np.searchsorted(batch_numbers, batch_cells.row)
        grid[batch_cells.position, rows] = np.arange(len(batch_cells))
        yield batch_of(names, [_column(batch_cells, column, index) for column in grid], index)


def _column(all_cells: Cells, chosen: Ints, index: pd.Index) -> object:
    is_filled = chosen >= 0
    if not is_filled.any():
        return pa.nulls(len(index))
    cells = all_cells[chosen[is_filled]]
    pool = cells.pools[cells.pool[0]]
    if isinstance(pool, pa.Array) and (cells.pool == cells.pool[0]).all():
        return pool.take(pa.array(all_cells.place[chosen], mask=~is_filled))
    values = np.full(len(index), None)
    values[is_filled] = cells.values()
    return column_of_cells(values.tolist(), index)
