"""Choosing a workbook's sheet, and reading it as a table."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import IO

from dqs.errors import InputError, not_found
from dqs.tables.files.header import (
    SEARCHED_ROWS,
    Header,
    best_header,
    column_names,
    count_filled_rows,
    width,
)
from dqs.tables.formats.excel.records import batches_below, noting_formats
from dqs.tables.formats.excel.sheets import SHEETS_OF_A_RESULT, Sheet
from dqs.tables.formats.excel.workbooks import open_sheets
from dqs.tables.formats.interface import OpenFile
from dqs.tables.places import Source
from dqs.tables.table import Column, Notes, NumberFormats, Table
from dqs.text.keys import key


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
    blocks = noting_formats(sheet.cells(checked=True), formats)
    return Table(
        name=source.name,
        columns=[
            Column(name, number_formats=column_formats)
            for name, column_formats in zip(names, formats, strict=True)
        ],
        batches=batches_below(header.position + 1, blocks, names, source.name, file.notes),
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
    if len(names) > 1 and names != SHEETS_OF_A_RESULT:  # which has only one table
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


def _first_rows(sheet: Sheet, source: Source) -> list[list[str]]:
    return list(islice(sheet.texts(), SEARCHED_ROWS + (source.header_row or 0)))
