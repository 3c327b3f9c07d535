"""Choosing a workbook's sheet, and reading it as a table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import IO, Any

from dqs.columnar.cells import render
from dqs.errors import InputError, counted, not_found
from dqs.tables.batches.from_rows import batches_of_rows
from dqs.tables.files.header import (
    SEARCHED_ROWS,
    Header,
    best_header,
    column_names,
    count_filled_rows,
    width,
)
from dqs.tables.formats.excel.sheets import Sheet, SheetRow
from dqs.tables.formats.excel.workbooks import open_sheets
from dqs.tables.formats.interface import OpenFile
from dqs.tables.places import Source
from dqs.tables.table import Column, Notes, NumberFormats, Table
from dqs.text.keys import key

_SHEETS_OF_A_RESULT = ["Result", "Summary"]  # a workbook that dqs wrote has only one table


def read_excel(file: OpenFile, source: Source, wanted: Sequence[str]) -> Table:
    """Read one sheet of a workbook as a table whose cells keep their types."""
    sheet = choose_sheet(file.seekable(), source, wanted, file.notes)
    head = _first_rows(sheet, source)
    header = best_header(head, wanted, source.header_row)
    names = column_names(head, header, source.name, source.header_row)
    # Unlike in a delimited file, a cell with no heading above it is clearly in a column.
    used_width = max(map(width, head[header.position :]))
    names += [""] * (used_width - len(names))
    file.notes.title_rows = count_filled_rows(head[: header.position])

    formats = [NumberFormats() for _ in names]
    rows_below_header = islice(_rows_noting_formats(sheet, formats), header.position + 1, None)
    records = _records(rows_below_header, len(names), source.name, file.notes)
    return Table(
        name=source.name,
        columns=[
            Column(name, number_formats=column_formats)
            for name, column_formats in zip(names, formats, strict=True)
        ],
        batches=batches_of_rows(records, names),
        notes=file.notes,
        date_system=sheet.date_system,
    )


def choose_sheet(stream: IO[bytes], source: Source, wanted: Sequence[str], notes: Notes) -> Sheet:
    """Choose the sheet that is named, or else the first visible one with most wanted columns."""
    sheets = open_sheets(stream, source.name)
    if source.sheet:
        for sheet in sheets:
            if key(sheet.name) == key(source.sheet):
                return sheet
        raise not_found("sheet", source.sheet, (sheet.name for sheet in sheets), source.name)
    filled = _filled_sheets(sheets, source, wanted)
    if not filled:
        raise InputError(f"{source.name} is empty.")
    most_wanted = max(header.wanted_count for _, header in filled)
    chosen = next(sheet for sheet, header in filled if header.wanted_count == most_wanted)
    names = [sheet.name for sheet, _ in filled]
    if len(names) > 1 and names != _SHEETS_OF_A_RESULT:
        notes.sheet = chosen.name
    return chosen


def filled_sheet_names(stream: IO[bytes], source: Source) -> list[str]:
    """List the names of a workbook's visible sheets that hold something."""
    sheets = open_sheets(stream, source.name)
    filled = _filled_sheets(sheets, replace(source, header_row=None), wanted=())
    return [sheet.name for sheet, _ in filled]


def _filled_sheets(
    sheets: Sequence[Sheet], source: Source, wanted: Sequence[str]
) -> list[tuple[Sheet, Header]]:
    """Return each visible sheet that holds something, with its header."""
    filled = []
    for sheet in sheets:
        if sheet.visible:
            header = best_header(_first_rows(sheet, source), wanted, source.header_row)
            if header.width:
                filled.append((sheet, header))
    return filled


def as_texts(rows: Iterable[SheetRow]) -> list[list[str]]:
    """Render every cell of these rows as text. An empty cell becomes empty text."""
    return [_texts(row.cells) for row in rows]


def _texts(cells: list[Any]) -> list[str]:
    return [render(cell) or "" for cell in cells]


def _first_rows(sheet: Sheet, source: Source) -> list[list[str]]:
    return as_texts(islice(sheet.rows(), SEARCHED_ROWS + (source.header_row or 0)))


def _rows_noting_formats(
    sheet: Sheet, formats: list[NumberFormats]
) -> Iterator[tuple[int, list[Any]]]:
    """Give the sheet's rows with their numbers, and add each cell's number format to `formats`."""
    for number, row in enumerate(sheet.rows(checked=True), 1):
        for position, code in row.formats.items():
            if position < len(formats):
                formats[position].add(number, code)
        yield number, row.cells


def _records(
    rows: Iterable[tuple[int, list[Any]]], column_count: int, name: str, notes: Notes
) -> Iterator[tuple[int, list[Any]]]:
    """Fit each row to the header's width, and skip empty rows unless there is one column."""
    empty_row_count = 0  # these are part of the table only if a filled row follows
    for number, row in rows:
        if all(cell in (None, "") for cell in row):
            empty_row_count += 1
            continue
        if column_count == 1:
            yield from ((blank, [None]) for blank in range(number - empty_row_count, number))
        else:
            notes.empty_rows += empty_row_count
        empty_row_count = 0
        if len(row) > column_count and (used_width := width(_texts(row))) > column_count:
            raise InputError(
                f"{name}, row {number}: a cell in column {used_width}, but the header has"
                f" {counted(column_count, 'column')}. Give that column a heading."
            )
        yield number, row[:column_count] + [None] * (column_count - len(row))
