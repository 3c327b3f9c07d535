"""Writing a workbook that is ready to use. Text always goes in as a string, never as a formula."""

import re
import tempfile
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from math import isfinite
from typing import IO, Any

import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from dqs.columnar.cells import cells_of, columns_of, render
from dqs.errors import InputError, quoted
from dqs.tables.excel.escapes import escaped
from dqs.tables.excel.number_formats import BUILT_IN, parsed
from dqs.tables.files.opening import close_quietly
from dqs.tables.table import Column

MOST_RECORDS = 1_048_575
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767

_DIGITS = 15  # what Excel keeps of a number
_FIRST_DATE = date(1900, 3, 1)  # Excel has no earlier year, and a 29 February in this one
_LAST_MILLISECOND = 999_500
_MEASURED_ROWS = 1000
_WIDEST = 50
_FILLS = {"Corrected": "#D9EFD9", "New": "#DCE9F9", "Suggested": "#FFF0C2", "Invalid": "#F8D4D4"}


_BUILT_IN_NUMBERS = {code: number for number, code in BUILT_IN.items()}


class _Worksheet(Worksheet):  # type: ignore[misc]
    @staticmethod
    def _escape_control_characters(text: object) -> object:
        """XlsxWriter misses an escape that overlaps another, and escapes rich text twice."""
        return escaped(text) if isinstance(text, str) and not _is_markup(text) else text


class ExcelWriter:
    guarded = 0

    def __init__(self, stream: IO[bytes], columns: Sequence[Column]) -> None:
        if len(columns) > MOST_COLUMNS:
            raise _too_large(f"A sheet holds {MOST_COLUMNS:,} columns")
        self._names = [column.name for column in columns]
        self._formats = [column.number_formats for column in columns]
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        options = {"constant_memory": True, "tmpdir": self._scratch.name, "use_zip64": True}
        self._book = xlsxwriter.Workbook(stream, options)
        self._style = cache(lambda **properties: self._book.add_format(properties))
        self._heading = self._style(bold=True, bg_color="#E8E8E8", bottom=1)
        self._fills = {status: self._style(bg_color=fill) for status, fill in _FILLS.items()}
        self._sheet = self._book.add_worksheet("Result", _Worksheet)
        self._sheet.freeze_panes(1, 0)
        self._widths = [len(name) + 4 for name in self._names]  # with room for the filter's button
        self._row = 0
        for position, column in enumerate(columns):
            self._text(self._sheet, 0, position, column.name, self._heading)
            if column.choices:
                listed = {"validate": "list", "source": list(column.choices)}
                self._sheet.data_validation(1, position, MOST_RECORDS, position, listed)

    def write(self, batch: pd.DataFrame) -> None:
        if self._row + len(batch) > MOST_RECORDS:
            raise _too_large(f"A sheet holds {MOST_RECORDS:,} records")
        columns = [cells_of(column) for column in columns_of(batch)]
        for position, cells in enumerate(columns):
            measured = cells[: max(_MEASURED_ROWS - self._row, 0)]
            lengths = (len(render(cell, exact=True) or "") + 2 for cell in measured)
            self._widths[position] = max([self._widths[position], *lengths])
            if formats := self._formats[position]:  # Excel shows ### for what does not fit
                shown = zip(measured, map(formats.at, batch.index), strict=False)
                widths = (_width(cell, code) for cell, code in shown if code)
                self._widths[position] = max([self._widths[position], *widths])
        fills = [
            self._fills if name.endswith(("_Status", " Status")) else {} for name in self._names
        ]
        for number, row in zip(batch.index, zip(*columns, strict=True), strict=True):
            self._row += 1
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    self._text(self._sheet, self._row, column, cell, fills[column].get(cell))
                elif cell is not None:
                    formats = self._formats[column]
                    self._typed(column, cell, formats.at(number) if formats else None)

    def finish(self, summary: Sequence[Sequence[object]]) -> None:
        """`summary` is rows of text and counts. A row of three texts or more heads a table."""
        self._sheet.autofilter(0, 0, self._row, len(self._names) - 1)
        for column, width in enumerate(self._widths):
            self._sheet.set_column(column, column, min(width, _WIDEST))
        sheet = self._book.add_worksheet("Summary", _Worksheet)
        sheet.set_column(0, 0, 24)
        sheet.set_column(1, max(map(len, summary), default=1), 12)
        for row, cells in enumerate(summary):
            heads = len(cells) > 2 and all(isinstance(cell, str) for cell in cells)
            for column, cell in enumerate(cells):
                if isinstance(cell, int):
                    sheet.write_number(row, column, cell, self._style(num_format="#,##0"))
                elif heads and column:
                    fill = _FILLS.get(str(cell), "#E8E8E8")
                    style = self._style(bold=True, bottom=1, align="right", bg_color=fill)
                    self._text(sheet, row, column, str(cell), style)
                else:
                    text = str(cell).encode(errors="backslashreplace").decode()  # a file's name
                    self._text(sheet, row, column, text, self._heading if heads else None)
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None

    def close(self) -> None:
        for sheet in self._book.worksheets():
            close_quietly(sheet.row_data_fh)
        self._scratch.cleanup()

    def _text(self, sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
        if 2 * len(text) > LONGEST_CELL and len(text.encode("utf-16-le")) > 2 * LONGEST_CELL:
            raise _too_large(
                f"Record {row:,} has too long a cell under {quoted(self._names[column])}:"
                f" Excel holds {LONGEST_CELL:,} characters"
            )
        if _is_markup(text):  # XlsxWriter would paste it as XML
            sheet.write_rich_string(row, column, "<", "r", text[2:])
        else:
            sheet.write_string(row, column, text, style)

    def _typed(self, column: int, cell: object, code: str | None) -> None:
        """`code` is the number format that the cell had in its own workbook."""
        sheet, row = self._sheet, self._row
        carried = None
        if code and code != "General" and parsed(code).suits(cell):
            # By its number, a built-in date is shown in the order of the reader's country.
            carried = self._style(num_format=_BUILT_IN_NUMBERS.get(code, code))
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif isinstance(cell, float) and isfinite(cell):
            sheet.write_number(row, column, cell, carried)
        elif layout := _number_layout(cell):
            sheet.write_number(row, column, cell, carried or self._style(num_format=layout))
        elif layout := _time_layout(cell):
            sheet.write_datetime(row, column, cell, carried or self._style(num_format=layout))
        elif (text := render(cell, exact=True)) is not None:
            self._text(sheet, row, column, text)


def _is_markup(text: str) -> bool:
    return text.startswith("<r>") and text.endswith("</r>")


def _width(cell: object, code: str) -> int:
    """Enough for the cell in that format, with its separators, signs and spelt-out names."""
    if isinstance(cell, str) or code == "General":
        return 0
    layout = re.sub(r'\[[^]]*]|[\\"]', "", code.partition(";")[0])
    if isinstance(cell, int | float):
        return len(f"{cell:,.0f}") + len(re.sub("[#,]", "", layout)) + 3
    return len(re.sub("(?i)dddd|mmmm", "Wednesday", layout)) + 4


def _number_layout(cell: object) -> str | None:
    if isinstance(cell, int):
        return "0" if abs(cell) < 10**_DIGITS else None
    if isinstance(cell, Decimal) and cell.is_finite() and Decimal(f"{cell:.{_DIGITS}g}") == cell:
        decimals = min(max(-int(cell.as_tuple().exponent), 0), 30)
        return f"0.{'0' * decimals}".removesuffix(".") if abs(cell) < 10**_DIGITS else None
    return None


def _time_layout(cell: object) -> str | None:
    if getattr(cell, "tzinfo", None):  # Excel has no time zones
        return None
    if getattr(cell, "microsecond", 0) >= _LAST_MILLISECOND:  # would become the next second, or day
        return None
    if isinstance(cell, datetime):
        return "yyyy-mm-dd hh:mm:ss" if cell.date() >= _FIRST_DATE else None
    if isinstance(cell, date):
        return "yyyy-mm-dd" if cell >= _FIRST_DATE else None
    if isinstance(cell, timedelta):
        return "[h]:mm:ss" if cell.days >= 0 else None
    return "hh:mm:ss" if isinstance(cell, time) else None


def _too_large(limit: str) -> InputError:
    return InputError(f"{limit}, so nothing was written. Write CSV, Parquet or a table instead.")
