"""Reading the sheets of an .xls workbook, Excel's format before 2007."""

from collections.abc import Iterator
from functools import partial
from io import StringIO
from typing import IO, Any

import xlrd

from dqs.tables.formats.excel import number_formats
from dqs.tables.formats.excel.number_formats import Calendar, NumberFormat
from dqs.tables.formats.excel.sheets import Sheet, SheetRow

_FIRST_CUSTOM_FORMAT = 164


def sheets_of(stream: IO[bytes]) -> list[Sheet]:
    """Read the whole workbook, and list its sheets."""
    book = xlrd.open_workbook(file_contents=stream.read(), formatting_info=True, logfile=StringIO())
    defined = {
        number: layout.format_str
        for number, layout in book.format_map.items()
        # For the others, xlrd has put in its own spelling of the built-in format.
        if number >= _FIRST_CUSTOM_FORMAT or layout in book.format_list
    }
    styles = [number_formats.numbered(style.format_key, defined) for style in book.xf_list]
    calendar = Calendar(1904 if book.datemode else 1900)
    return [
        Sheet(
            name=sheet.name,
            visible=sheet.visibility == 0,
            rows=partial(_rows, sheet, styles, calendar),
            date_system=calendar.year,
        )
        for sheet in book.sheets()
    ]


def _rows(
    sheet: Any, styles: list[NumberFormat], calendar: Calendar, checked: bool = False
) -> Iterator[SheetRow]:
    for cells in sheet.get_rows():
        row = SheetRow([], {})
        for position, cell in enumerate(cells):
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                style = styles[cell.xf_index]
                row.cells.append(style.value(cell.value, calendar))
                row.formats[position] = style.code
            else:
                row.cells.append(_value_of_non_number(cell))
        yield row


def _value_of_non_number(cell: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return cell.value if cell.ctype == xlrd.XL_CELL_TEXT else None
