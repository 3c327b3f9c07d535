"""Reading a list of values whole: rows of any length, with or without a header."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from statistics import mode
from typing import NamedTuple

import pandas as pd

from dqs.columnar.cells import as_text
from dqs.columnar.column_names import find_column
from dqs.errors import InputError, quoted
from dqs.messages import Message, Option, Remedy
from dqs.system.urls import is_url
from dqs.tables.csv.layout import (
    DELIMITERS,
    HEAD_BYTES,
    Dialect,
    first_rows,
    is_spaced,
    stated_delimiter,
)
from dqs.tables.csv.printouts import as_delimited
from dqs.tables.csv.reader import strict_rows
from dqs.tables.csv.stray_quotes import StrayQuotes
from dqs.tables.excel.reader import as_texts, choose_sheet
from dqs.tables.files.header import SEARCHED_ROWS, width
from dqs.tables.parquet.parts import is_parquet_folder
from dqs.tables.places import Source
from dqs.tables.reading import open_file, open_table, table_of
from dqs.tables.table import Notes, Table, table_of_frame
from dqs.text.keys import key


class Row(NamedTuple):
    number: int
    cells: list[str]


@dataclass(frozen=True)
class Listing:
    """The rows that hold something. `heading` has the keys of the header's cells, if any."""

    name: str
    rows: list[Row]
    notes: Notes = field(default_factory=Notes)
    heading: Sequence[str] = ()

    def picking(self, *names: str) -> "Listing":
        """Only the columns under these keys, in this order, if the header has them all."""
        if not set(names) <= set(self.heading):
            return self
        places = [self.heading.index(name) for name in names]
        rows = [Row(n, ["".join(cells[at : at + 1]) for at in places]) for n, cells in self.rows]
        return Listing(self.name, [row for row in rows if width(row.cells)], self.notes, names)


def read_list(
    source: Source | pd.DataFrame,
    columns: Sequence[str],
    headings: Collection[str],
    header: bool | None,
) -> Listing:
    """The named columns, or else all. `headings` are first cells that mark a header as one."""
    if isinstance(source, pd.DataFrame):
        numbered = source.set_axis(pd.RangeIndex(1, len(source) + 1))
        return _from_table(table_of_frame(numbered), columns)
    if columns and header is False:
        raise InputError(
            Message(
                "Columns are named by a header, so ",
                Option("header", False),
                " cannot go with them.",
            )
        )
    if columns or is_url(source.location) or is_parquet_folder(source.location):
        with open_table(source, columns) as table:
            return _from_table(table, columns)
    keys = {key(heading) for heading in headings}
    with open_file(source) as file:
        if file.kind == "excel":
            sheet = choose_sheet(file.stream, source, list(headings), file.notes)
            grid = as_texts(sheet.rows(checked=True))
        elif file.kind != "delimited":
            return _from_table(table_of(file, source, columns), columns)
        elif source.is_text and not source.delimiter:
            grid = [[line.decode()] for line in b"".join(file.blocks).splitlines()]
            header = bool(header or source.header_row)
            if any(map(width, grid)) and all(
                "\t" in line.strip() for [line] in grid if line.strip()
            ):
                raise InputError(
                    f"Each line of {source.name} has a tab.",
                    remedy=Remedy("Give ", Option("delimiter", "tab"), "."),
                )
        else:
            blocks, source = as_delimited(file.blocks, source, file.notes)
            grid = _split(b"".join(blocks), source, keys)
    heading, rows = _body(grid, source, keys, header, file.notes)
    if heading and len(heading.cells) == 1 and file.kind != "excel" and not source.delimiter:
        _refuse_wider(rows, source.name)
    return Listing(source.name, rows, file.notes, [*map(key, heading.cells)] if heading else ())


def _from_table(table: Table, columns: Sequence[str]) -> Listing:
    positions = [find_column(name, table.names, table.name) for name in columns]
    rows = []
    for batch in table.batches:
        texts = [
            as_text(batch.iloc[:, position]).fill_null("").to_pylist()
            for position in positions or range(len(table.columns))
        ]
        rows += [
            Row(n, cells) for n, *cells in zip(batch.index, *texts, strict=True) if width(cells)
        ]
    return Listing(table.name, rows, table.notes, () if columns else [*map(key, table.names)])


def _split(data: bytes, source: Source, headings: set[str]) -> list[list[str]]:
    delimiter, skipped = stated_delimiter(data, source)
    head = data[skipped : skipped + HEAD_BYTES].splitlines(keepends=True)
    samples = {
        candidate: [
            row
            for row, _ in first_rows(head, Dialect(candidate, source.quotes), len(head))
            if width(row)
        ]
        for candidate in ([delimiter] if delimiter else DELIMITERS)
    }
    delimiter = delimiter or _delimiter(samples, headings, source.name)
    dialect = Dialect(delimiter, source.quotes, is_spaced(samples[delimiter], delimiter))
    lines, first_line = data[skipped:].splitlines(keepends=True), 1 + bool(skipped)
    rows = list(strict_rows(lines, source.name, first_line, True, dialect))
    if source.quotes is None and len(rows) < len(lines):
        _refuse_stray_quotes(rows, dialect, source.name, first_line)
    return [row for row, _ in rows]


def _refuse_stray_quotes(
    rows: list[tuple[list[str], int]], dialect: Dialect, name: str, first_line: int
) -> None:
    """A list's rows may be of any length, so a whole record is one of the commonest length."""
    usual = mode([len(row) for row, _ in rows if row])
    strays = StrayQuotes(
        dialect.delimiter, range(usual, usual + 1), dialect.spaced, (row for row, _ in rows)
    )
    start = 0
    for row, end in rows:
        if end > start + 1:
            strays.refuse(row, name, first_line + start, first_line + end - 1)
        start = end


def _delimiter(samples: dict[str, list[list[str]]], headings: set[str], name: str) -> str:
    def split(delimiter: str) -> int:
        return sum(len(row) > 1 for row in samples[delimiter])

    headed = {
        delimiter: row
        for delimiter, rows in samples.items()
        for row in rows[:SEARCHED_ROWS][::-1]
        if key(row[0]) in headings
    }
    for delimiter, row in headed.items():
        if len(row) > 1:
            return delimiter
    best = max(samples, key=split)
    if best == "," or 2 * split(best) > len(samples[best]):
        return best
    if headed:  # one column, and a few of its values hold the character
        return ","
    raise InputError(
        f"Only some rows of {name} hold {best!r}, so it may or may not separate synonyms.",
        remedy=Remedy(
            "Give ",
            Option("delimiter", repr(best)),
            " if it does, or ",
            Option("delimiter", "','"),
            " if not.",
        ),
    )


def _body(
    grid: list[list[str]], source: Source, headings: set[str], header: bool | None, notes: Notes
) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows after it."""
    rows = [Row(number, cells) for number, cells in enumerate(grid, 1) if width(cells)]
    if not rows:
        raise InputError(f"{source.name} is empty.")
    if header is False:
        return None, rows
    if source.header_row:
        position = sum(row.number <= source.header_row for row in rows) - 1
    else:
        position = _header_position(rows, headings)
        if position < 0 and not header:
            raise InputError(
                f"Is the first row of {source.name}, {quoted(', '.join(rows[0].cells))}, a header?",
                remedy=Remedy(
                    "Say so with ", Option("header", True), " or ", Option("header", False), "."
                ),
            )
    notes.title_rows = position = max(position, 0)
    return rows[position], rows[position + 1 :]


def _header_position(rows: list[Row], headings: set[str]) -> int:
    """The row whose first cell says that it is a header, if only titles stand above it."""
    for position, row in enumerate(rows[:SEARCHED_ROWS]):
        if key(row.cells[0]) in headings:
            above = rows[:position]
            apart = not above or above[-1].number < row.number - 1
            narrower = width(row.cells) > 1 and all(width(title.cells) == 1 for title in above)
            return position if apart or narrower else -1
    return -1


def _refuse_wider(rows: list[Row], name: str) -> None:
    if wide := next((row for row in rows if width(row.cells) > 1), None):
        raise InputError(
            f"{name}, row {wide.number}: {width(wide.cells)} cells, but the header has 1 column."
            f" If {quoted(wide.cells[1].strip())} is a synonym, add a heading for it; if it is part"
            " of the value, put the value in quotes."
        )
