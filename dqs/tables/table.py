"""An open table: its columns, its batches of rows, and the notes on how it was read."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from dqs.columnar.snake_names import styled_names
from dqs.errors import InputError, counted, quoted
from dqs.messages import Message, Option, Remedy
from dqs.text.keys import key

_ROWS_PER_FRAME_BATCH = 20_000


@dataclass
class Notes:
    """What a reader skipped or decided by itself, which the job's summary tells the user."""

    empty_rows: int = 0
    title_rows: int = 0
    totals_row: int | None = None  # the number of a last row that adds up the records
    doubtful_totals_row: int | None = None  # that of one which only looks so, and was kept
    units_row: int | None = None  # the number of a first row that holds only units
    encoding: str | None = None  # the code page, if one had to be detected
    sheet: str | None = None  # the sheet that was read, if there were several to choose from
    heading: str | None = None  # a heading that might instead be the first text
    printout: bool = False  # the file was a query's result as a database client prints it

    def lines(self) -> list[str]:
        """Word the notes, one line for each."""
        lines: list[str] = []
        if self.encoding:
            remedy = Remedy("If that is wrong, give ", Option("encoding"), ".")
            lines.append(Message(f"Read as {self.encoding}. ", remedy))
        if self.sheet:
            remedy = Remedy("Choose another with ", Option("sheet"), ".")
            lines.append(Message(f"Read only the sheet {quoted(self.sheet)}. ", remedy))
        if self.heading:
            lines.append(f"Took {quoted(self.heading)} for the header. A .txt file has none.")
        if self.printout:
            lines.append("Read as a query's printout, whose rule and count of rows are no records.")
        if self.title_rows:
            lines.append(f"Skipped {counted(self.title_rows, 'row')} above the header.")
        if self.units_row:
            lines.append(f"Skipped row {self.units_row}, which holds units.")
        if self.totals_row:
            lines.append(f"Skipped row {self.totals_row}, which adds up the records.")
        if self.doubtful_totals_row:
            row = self.doubtful_totals_row
            lines.append(f"Row {row} looks like a row of totals, but was read as a record.")
        if self.empty_rows:
            lines.append(f"Skipped {counted(self.empty_rows, 'empty row')}.")
        return lines


class NumberFormats:
    """The number format of each cell in a workbook's column.

    Only the rows at which the format changes are stored.
    """

    def __init__(self) -> None:
        self._rows = array("I", [0])
        self._codes: list[str | None] = [None]

    def add(self, row: int, code: str) -> None:
        """Record the format of a row. Rows must be added from top to bottom."""
        if code != self._codes[-1]:
            self._codes.append(code)  # first, since another thread may be asking
            self._rows.append(row)

    def at(self, row: int) -> str | None:
        """Return the format of a row, or None if no row up to that one has any."""
        return self._codes[bisect_right(self._rows, row) - 1]

    def used_in(self, first_row: int, last_row: int) -> set[str | None]:
        """Return the formats of the rows from one to another."""
        start = bisect_right(self._rows, first_row) - 1
        return set(self._codes[start : bisect_right(self._rows, last_row)])


class Column(NamedTuple):
    """A column of a source or of a result."""

    name: str
    # The type that is known before any cell is read. The null type means that none is.
    type: pa.DataType = pa.null()
    # For a database's column: the kind of database, and the `ColumnType` that it has there.
    declared: tuple[str, Any] | None = None
    # The values that a workbook offers in a drop-down list, if someone is to fill the column in.
    choices: tuple[str, ...] = ()
    # Whether a job has made the cells, and not merely copied them from the source.
    cleansed: bool = False
    # For a workbook's column. They are filled in while the batches are read.
    number_formats: NumberFormats | None = None


@dataclass
class Table:
    """An open source, whose batches can be read once.

    Each batch's index holds the numbers of its rows, as a spreadsheet would show them.
    """

    name: str
    columns: list[Column]
    batches: Iterator[pd.DataFrame]
    notes: Notes = field(default_factory=Notes)
    share_read: Callable[[], float | None] = lambda: None  # from 0 to 1, to show progress
    date_system: int = 1900  # the year from which a workbook counts its days

    @property
    def names(self) -> list[str]:
        """The names of the columns, which may repeat."""
        return [column.name for column in self.columns]


def table_of_frame(frame: pd.DataFrame) -> Table:
    """Present a caller's DataFrame as a table. The batches keep the caller's index."""
    starts = range(0, len(frame), _ROWS_PER_FRAME_BATCH)
    batches = (frame.iloc[start : start + _ROWS_PER_FRAME_BATCH] for start in starts)
    return Table("the DataFrame", [Column(str(name)) for name in frame.columns], batches)


def styled_columns(columns: Sequence[Column], style: str | None) -> list[Column]:
    """Give a result's columns their names in the style that its job asks for."""
    names = styled_names([column.name for column in columns], style)
    return [column._replace(name=name) for column, name in zip(columns, names, strict=True)]


def distinct_names(
    columns: Sequence[Column], place: str, compare_by: Callable[[str], str] = key
) -> list[str]:
    """Return the columns' names for a destination that can hold no empty or repeated name.

    A column without a name gets one, and a repeated name is an error. By default, names that differ
    only in case or spacing count as the same. `place` is what the error calls the destination.
    """
    names = [column.name or f"Column {number}" for number, column in enumerate(columns, 1)]
    seen: set[str] = set()
    for name in names:
        if compare_by(name) in seen:
            raise InputError(
                f"Two columns are named {quoted(name)}, which {place} cannot hold. Rename one,"
                " or write CSV or Excel."
            )
        seen.add(compare_by(name))
    return names
