"""Reading a whole list of values, from any source, and finding out whether it has a header."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from dqs.columnar.cells import as_text
from dqs.columnar.column_names import find_column
from dqs.errors import InputError, quoted
from dqs.messages import Message, Option, Remedy
from dqs.system.urls import is_url
from dqs.tables import formats
from dqs.tables.files.header import SEARCHED_ROWS, width
from dqs.tables.formats.csv.printouts import as_delimited
from dqs.tables.formats.excel.reader import choose_sheet
from dqs.tables.formats.interface import OpenFile
from dqs.tables.formats.parquet.parts import is_parquet_folder
from dqs.tables.lists.splitting import split_rows
from dqs.tables.places import Source
from dqs.tables.reading import open_file, open_table, table_of
from dqs.tables.table import Notes, Table, table_of_frame
from dqs.text.keys import key


class Row(NamedTuple):
    """A row of a list, with the number that a spreadsheet would show for it."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Listing:
    """A list as it was read: the rows that hold something, without the header.

    `heading` has the keys of the header's cells. It is empty if there is no header.
    """

    name: str
    rows: list[Row]
    notes: Notes = field(default_factory=Notes)
    heading: Sequence[str] = ()

    def picking(self, *names: str) -> "Listing":
        """Keep only the columns with these headings, in this order, if the header has them all."""
        if not set(names) <= set(self.heading):
            return self
        positions = [self.heading.index(name) for name in names]
        rows = []
        for number, cells in self.rows:
            picked = [cells[position] if position < len(cells) else "" for position in positions]
            if width(picked):
                rows.append(Row(number, picked))
        return Listing(self.name, rows, self.notes, names)


def read_list(
    source: Source | pd.DataFrame,
    columns: Sequence[str],
    headings: Collection[str],
    header: bool | None,
    optional: Sequence[str] = (),
) -> Listing:
    """Read the named columns of a list, or all its columns if none is named.

    `header` says whether the list has one. With None, a row that starts with one of `headings` is
    the header, and if no row does, the user is asked. Those `optional` columns that the list has
    follow the named ones.
    """
    if isinstance(source, pd.DataFrame):
        numbered = source.set_axis(pd.RangeIndex(1, len(source) + 1))
        return _from_table(table_of_frame(numbered), columns, optional)
    if columns and header is False:
        no_header = Option("header", False)
        raise InputError(
            Message("Columns are named by a header, so ", no_header, " cannot go with them.")
        )
    if columns or is_url(source.location) or is_parquet_folder(source.location):
        with open_table(source, columns) as table:
            return _from_table(table, columns, optional)
    with open_file(source) as file:
        if file.format in (formats.CSV, formats.EXCEL):
            return _from_grid(file, source, headings, header)
        return _from_table(table_of(file, source, columns), columns)


def _from_grid(
    file: OpenFile, source: Source, headings: Collection[str], has_header: bool | None
) -> Listing:
    """Read a sheet or a text, in which nothing marks the header as different from the rows."""
    heading_keys = {key(heading) for heading in headings}
    if file.format is formats.EXCEL:
        sheet = choose_sheet(file.seekable(), source, list(headings), file.notes)
        grid = list(sheet.texts(checked=True))
    elif source.is_text and not source.delimiter:
        grid = [[line] for line in _lines_of_text(file, source.name)]
        has_header = bool(has_header or source.header_row)
    else:
        blocks, source = as_delimited(file.blocks, source, file.notes)
        grid = split_rows(b"".join(blocks), source, heading_keys)
    header, rows = _header_and_rows(grid, source, heading_keys, has_header, file.notes)
    if header is None:
        return Listing(source.name, rows, file.notes)
    if len(header.cells) == 1 and file.format is formats.CSV and not source.delimiter:
        _refuse_wider_rows(rows, source.name)
    return Listing(source.name, rows, file.notes, heading=[key(cell) for cell in header.cells])


def _lines_of_text(file: OpenFile, name: str) -> list[str]:
    """Read a .txt file, in which each line is one value, unless it looks tab-separated."""
    lines = [line.decode() for line in b"".join(file.blocks).splitlines()]
    filled_lines = [line.strip() for line in lines if line.strip()]
    if filled_lines and all("\t" in line for line in filled_lines):
        raise InputError(
            f"Each line of {name} has a tab.",
            remedy=Remedy("Give ", Option("delimiter", "tab"), "."),
        )
    return lines


def _from_table(table: Table, columns: Sequence[str], optional: Sequence[str] = ()) -> Listing:
    """Read the named columns of a table as text, or all its columns if none is named."""
    positions = [find_column(name, table.names, table.name) for name in columns]
    positions += [table.names.index(name) for name in optional if name in table.names]
    rows = []
    for batch in table.batches:
        texts = [
            as_text(batch.iloc[:, position]).fill_null("").to_pylist()
            for position in positions or range(len(table.columns))
        ]
        for number, *cells in zip(batch.index, *texts, strict=True):
            if width(cells):
                rows.append(Row(number, cells))
    heading = () if columns else [key(name) for name in table.names]
    return Listing(table.name, rows, table.notes, heading)


def _header_and_rows(
    grid: list[list[str]],
    source: Source,
    heading_keys: set[str],
    has_header: bool | None,
    notes: Notes,
) -> tuple[Row | None, list[Row]]:
    """Return the header, if there is one, and the rows after it that hold something."""
    rows = [Row(number, cells) for number, cells in enumerate(grid, 1) if width(cells)]
    if not rows:
        raise InputError(f"{source.name} is empty.")
    if has_header is False:
        return None, rows
    if source.header_row:
        rows_up_to_header = sum(1 for row in rows if row.number <= source.header_row)
        position = max(rows_up_to_header - 1, 0)
    elif (recognised := _header_position(rows, heading_keys)) is not None:
        position = recognised
    elif has_header:
        position = 0
    else:
        raise InputError(
            f"Is the first row of {source.name}, {quoted(', '.join(rows[0].cells))}, a header?",
            remedy=Remedy(
                "Say so with ", Option("header", True), " or ", Option("header", False), "."
            ),
        )
    notes.title_rows = position
    return rows[position], rows[position + 1 :]


def _header_position(rows: list[Row], heading_keys: set[str]) -> int | None:
    """Find the first row that starts with a heading, provided that only titles stand above it."""
    for position, row in enumerate(rows[:SEARCHED_ROWS]):
        if key(row.cells[0]) in heading_keys:
            above = rows[:position]
            is_set_apart = not above or above[-1].number < row.number - 1
            is_wider = width(row.cells) > 1 and all(width(title.cells) == 1 for title in above)
            return position if is_set_apart or is_wider else None
    return None


def _refuse_wider_rows(rows: list[Row], name: str) -> None:
    """Refuse a row of several cells under one heading, since its comma may be part of a value."""
    if wide := next((row for row in rows if width(row.cells) > 1), None):
        raise InputError(
            f"{name}, row {wide.number}: {width(wide.cells)} cells, but the header has 1 column."
            f" If {quoted(wide.cells[1].strip())} is a synonym, add a heading for it; if it is part"
            " of the value, put the value in quotes."
        )
