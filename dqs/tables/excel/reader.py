"""A workbook's sheet as a table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from dqs.columnar.cells import render
from dqs.errors import InputError, counted, not_found
from dqs.tables.excel.sheets import Sheet, SheetRow
from dqs.tables.excel.workbooks import open_sheets
from dqs.tables.files.header import SEARCHED_ROWS, Header, best_header, column_names, width
from dqs.tables.places import Source
from dqs.tables.rows import batches_of_rows
from dqs.tables.table import Column, Notes, NumberFormats, Table
from dqs.text.keys import key


def read_excel(stream: IO[bytes], source: Source, wanted: Sequence[str], notes: Notes) -> Table:
    sheet = choose_sheet(stream, source, wanted, notes)
    head = _head(sheet, source)
    header = best_header(head, wanted, source.header_row)
    names = column_names(head, header, source.name, source.header_row)
    # Unlike a delimited file's, a cell under no heading is in a column all the same.
    names += [""] * (max(map(width, head[header.position :])) - len(names))
    notes.title_rows = sum(bool(width(row)) for row in head[: header.position])
    formats = [NumberFormats() for _ in names]
    numbered = islice(_noting_formats(sheet, formats), header.position + 1, None)
    batches = batches_of_rows(_records(numbered, len(names), source.name, notes), names)
    columns = [Column(n, number_formats=noted) for n, noted in zip(names, formats, strict=True)]
    return Table(source.name, columns, batches, notes, date_system=sheet.date_system)


def choose_sheet(stream: IO[bytes], source: Source, wanted: Sequence[str], notes: Notes) -> Sheet:
    """The sheet named, or else the first visible one that has the most of the wanted columns."""
    sheets = open_sheets(stream, source.name)
    if source.sheet:
        found = [sheet for sheet in sheets if key(sheet.name) == key(source.sheet)]
        if not found:
            raise not_found("sheet", source.sheet, (sheet.name for sheet in sheets), source.name)
        chosen = found[0]
    else:
        if not (filled := filled_sheets(sheets, source, wanted)):
            raise InputError(f"{source.name} is empty.")
        chosen = max(filled, key=lambda pair: pair[1].found)[0]
        ours = [sheet.name for sheet, _ in filled] == ["Result", "Summary"]
        notes.sheet = chosen.name if len(filled) > 1 and not ours else None
    return chosen


def filled_sheets(
    sheets: Sequence[Sheet], source: Source, wanted: Sequence[str]
) -> list[tuple[Sheet, Header]]:
    visible = (sheet for sheet in sheets if sheet.visible)
    headed = ((s, best_header(_head(s, source), wanted, source.header_row)) for s in visible)
    return [(sheet, header) for sheet, header in headed if header.width]


def as_texts(rows: Iterable[SheetRow]) -> list[list[str]]:
    return [_texts(row.cells) for row in rows]


def _texts(cells: list[Any]) -> list[str]:
    return [render(cell) or "" for cell in cells]


def _head(sheet: Sheet, source: Source) -> list[list[str]]:
    return as_texts(islice(sheet.rows(), SEARCHED_ROWS + (source.header_row or 0)))


def _noting_formats(sheet: Sheet, formats: list[NumberFormats]) -> Iterator[tuple[int, list[Any]]]:
    """The sheet's rows with their numbers. Each column's formats are noted on the way."""
    for number, row in enumerate(sheet.rows(checked=True), 1):
        for position, code in row.formats.items():
            if position < len(formats):
                formats[position].add(number, code)
        yield number, row.cells


def _records(
    rows: Iterable[tuple[int, list[Any]]], columns: int, name: str, notes: Notes
) -> Iterator[tuple[int, list[Any]]]:
    waiting = 0  # empty rows, which are no part of the table unless a filled one follows
    for number, row in rows:
        if all(cell in (None, "") for cell in row):
            waiting += 1
            continue
        if columns == 1:
            yield from ((blank, [None]) for blank in range(number - waiting, number))
        else:
            notes.empty_rows += waiting
        waiting = 0
        if len(row) > columns and (used := width(_texts(row))) > columns:
            raise InputError(
                f"{name}, row {number}: a cell in column {used}, but the header has"
                f" {counted(columns, 'column')}. Give that column a heading."
            )
        yield number, row[:columns] + [None] * (columns - len(row))
