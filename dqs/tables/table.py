"""An open source, and the shape of a result."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from dqs.errors import InputError, counted, quoted
from dqs.messages import Message, Option, Remedy
from dqs.text.keys import key

_FRAME_ROWS = 20_000


@dataclass
class Notes:
    """What a reader passed over or decided, for the summary."""

    empty_rows: int = 0
    title_rows: int = 0
    encoding: str | None = None
    sheet: str | None = None
    heading: str | None = None
    printout: bool = False

    def lines(self) -> list[str]:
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
        if self.empty_rows:
            lines.append(f"Skipped {counted(self.empty_rows, 'empty row')}.")
        return lines


class NumberFormats:
    """The number formats down a workbook's column, kept as the rows at which they change."""

    def __init__(self) -> None:
        self._rows = array("I", [0])
        self._codes: list[str | None] = [None]

    def add(self, row: int, code: str) -> None:
        if code != self._codes[-1]:
            self._codes.append(code)  # first, since another thread may be asking
            self._rows.append(row)

    def at(self, row: int) -> str | None:
        return self._codes[bisect_right(self._rows, row) - 1]


class Column(NamedTuple):
    """`type` is what is known before any cell is read. `declared` is a dialect and its own type.

    A workbook offers `choices` in a list, for a column that someone is to fill in.
    A result's column is `cleansed` unless it is a plain copy of the source's.
    """

    name: str
    type: pa.DataType = pa.null()
    declared: tuple[str, Any] | None = None
    choices: tuple[str, ...] = ()
    cleansed: bool = False
    number_formats: NumberFormats | None = None  # filled as a workbook is read


@dataclass
class Table:
    """Each batch's index holds the numbers of its rows, as a spreadsheet would show them."""

    name: str
    columns: list[Column]
    batches: Iterator[pd.DataFrame]
    notes: Notes = field(default_factory=Notes)
    share_read: Callable[[], float | None] = lambda: None
    date_system: int = 1900  # the year from which a workbook counts its days

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def table_of_frame(frame: pd.DataFrame) -> Table:
    """Its batches keep the caller's index."""
    parts = (frame.iloc[at : at + _FRAME_ROWS] for at in range(0, len(frame), _FRAME_ROWS))
    return Table("the DataFrame", [Column(str(name)) for name in frame.columns], parts)


def distinct_names(
    columns: Sequence[Column], place: str, same: Callable[[str], str] = key
) -> list[str]:
    """The names, for a destination in which each column needs one of its own."""
    names = [column.name or f"Column {n}" for n, column in enumerate(columns, 1)]
    seen: set[str] = set()
    for name in names:
        if same(name) in seen:
            raise InputError(
                f"Two columns are named {quoted(name)}, which {place} cannot hold. Rename one,"
                " or write CSV or Excel."
            )
        seen.add(same(name))
    return names
