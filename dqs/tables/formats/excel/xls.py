"""Reading the sheets of an .xls workbook, Excel's format before 2007."""

from collections.abc import Iterator
from functools import partial
from io import StringIO
from typing import IO, Any

import numpy as np
import xlrd

from dqs.tables.formats.excel import number_formats
from dqs.tables.formats.excel.number_formats import FIRST_CUSTOM_FORMAT, Calendar, NumberFormat
from dqs.tables.formats.excel.sheets import NO_FORMAT, Cells, Sheet, objects

_ROWS_AT_ONCE = 2000


def sheets_of(stream: IO[bytes]) -> list[Sheet]:
    """Read the whole workbook, and list its sheets."""
    book = xlrd.open_workbook(file_contents=stream.read(), formatting_info=True, logfile=StringIO())
    defined = {
        number: layout.format_str
        for number, layout in book.format_map.items()
        # For the others, xlrd has put in its own spelling of the built-in format.
        if number >= FIRST_CUSTOM_FORMAT or layout in book.format_list
    }
    styles = [number_formats.numbered(style.format_key, defined) for style in book.xf_list]
    calendar = Calendar(1904 if book.datemode else 1900)
    return [
        Sheet(
            name=sheet.name,
            visible=sheet.visibility == 0,
            cells=partial(_cells, sheet, styles, calendar),
            date_system=calendar.year,
        )
        for sheet in book.sheets()
    ]


def _cells(
    sheet: Any, styles: list[NumberFormat], calendar: Calendar, checked: bool = False
) -> Iterator[Cells]:
    codes = [style.code for style in styles]
    for start in range(0, sheet.nrows, _ROWS_AT_ONCE):
        values = []
        facts = []  # for each value its row, its position and its format
        for row in range(start, min(start + _ROWS_AT_ONCE, sheet.nrows)):
            for position, cell in enumerate(sheet.row(row)):
                if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                    values.append(styles[cell.xf_index].value(cell.value, calendar))
                    facts.append((row + 1, position, cell.xf_index))
                elif (value := _value_of_non_number(cell)) is not None:
                    values.append(value)
                    facts.append((row + 1, position, NO_FORMAT))
        rows, positions, formats = np.array(facts, np.int64).reshape(-1, 3).T
        yield Cells(
            row=rows,
            position=positions,
            pool=np.zeros(len(values), np.int64),
            place=np.arange(len(values)),
            format=formats,
            pools=[objects(values)],
            codes=codes,
        )


def _value_of_non_number(cell: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return cell.value if cell.ctype == xlrd.XL_CELL_TEXT else None
