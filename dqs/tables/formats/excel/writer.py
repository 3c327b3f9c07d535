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
from dqs.tables.files.opening import close_quietly
from dqs.tables.formats.excel.escapes import escaped
from dqs.tables.formats.excel.number_formats import BUILT_IN, parsed
from dqs.tables.formats.interface import FormatWriter, Summary
from dqs.tables.places import Destination
from dqs.tables.table import Column

MOST_RECORDS = 1_048_575
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767

_KEPT_DIGITS = 15  # what Excel keeps of a number
_FIRST_DATE = date(1900, 3, 1)  # Excel has no earlier year, and a 29 February in this one
_MOST_DECIMALS = 30  # that a number format can show
_LAST_MILLISECOND = 999_500  # from this microsecond on, Excel rounds up to the next second
_MEASURED_ROWS = 1000  # the first rows, which decide how wide the columns are
_HEADING_COLOUR = "#E8E8E8"
_WIDEST_COLUMN = 50
_STATUS_COLOURS = {
    "Corrected": "#D9EFD9",
    "New": "#DCE9F9",
    "Suggested": "#FFF0C2",
    "Invalid": "#F8D4D4",
}


_BUILT_IN_NUMBERS = {code: number for number, code in BUILT_IN.items()}


class _Worksheet(Worksheet):  # type: ignore[misc]
    """XlsxWriter's sheet, with its escaping of text corrected."""

    @staticmethod
    def _escape_control_characters(text: object) -> object:
        """XlsxWriter misses an escape that overlaps another, and escapes rich text twice."""
        return escaped(text) if isinstance(text, str) and not _is_markup(text) else text


class ExcelWriter(FormatWriter):
    """Writes the rows to a sheet called Result, and the job's summary to a second sheet."""

    def __init__(
        self, stream: IO[bytes], destination: Destination, columns: Sequence[Column]
    ) -> None:
        if len(columns) > MOST_COLUMNS:
            raise _too_large_error(f"A sheet holds {MOST_COLUMNS:,} columns")
        self._names = [column.name for column in columns]
        self._formats = [column.number_formats for column in columns]
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        options = {"constant_memory": True, "tmpdir": self._scratch.name, "use_zip64": True}
        self._book = xlsxwriter.Workbook(stream, options)
        self._style = cache(lambda **properties: self._book.add_format(properties))
        self._heading = self._style(bold=True, bg_color=_HEADING_COLOUR, bottom=1)
        self._fills = {
            status: self._style(bg_color=fill) for status, fill in _STATUS_COLOURS.items()
        }
        self._sheet = self._book.add_worksheet("Result", _Worksheet)
        self._sheet.freeze_panes(1, 0)
        self._widths = [len(name) + 4 for name in self._names]  # with room for the filter's button
        self._last_row = 0
        for position, column in enumerate(columns):
            self._write_text(self._sheet, 0, position, column.name, self._heading)
            if column.choices:
                drop_down = {"validate": "list", "source": list(column.choices)}
                self._sheet.data_validation(1, position, MOST_RECORDS, position, drop_down)

    def write(self, batch: pd.DataFrame) -> None:
        """Add the rows to the sheet, and colour each status."""
        if self._last_row + len(batch) > MOST_RECORDS:
            raise _too_large_error(f"A sheet holds {MOST_RECORDS:,} records")
        columns = [cells_of(column) for column in columns_of(batch)]
        self._widen_columns(columns, batch.index)
        fills = [
            self._fills if name.endswith(("_Status", " Status")) else {} for name in self._names
        ]
        for number, row in zip(batch.index, zip(*columns, strict=True), strict=True):
            self._last_row += 1
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    fill = fills[column].get(cell)
                    self._write_text(self._sheet, self._last_row, column, cell, fill)
                elif cell is not None:
                    formats = self._formats[column]
                    self._write_typed(column, cell, formats.at(number) if formats else None)

    def finish(self, summary: Summary) -> None:
        """Add the filter, the columns' widths and the summary, and save the workbook."""
        self._sheet.autofilter(0, 0, self._last_row, len(self._names) - 1)
        for column, width in enumerate(self._widths):
            self._sheet.set_column(column, column, min(width, _WIDEST_COLUMN))
        self._write_summary(summary)
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that XlsxWriter has wrapped

    def close(self) -> None:
        """Delete XlsxWriter's temporary files."""
        for sheet in self._book.worksheets():
            close_quietly(sheet.row_data_fh)
        self._scratch.cleanup()

    def _widen_columns(self, columns: list[list[object]], row_numbers: pd.Index) -> None:
        """Make room for the cells of the first rows. Excel shows ### for a number that has none."""
        rows_to_measure = max(_MEASURED_ROWS - self._last_row, 0)
        for position, cells in enumerate(columns):
            measured = cells[:rows_to_measure]
            widths = [len(render(cell, exact=True) or "") + 2 for cell in measured]
            if formats := self._formats[position]:
                formatted = zip(measured, map(formats.at, row_numbers), strict=False)
                widths += [_formatted_width(cell, code) for cell, code in formatted if code]
            self._widths[position] = max([self._widths[position], *widths])

    def _write_summary(self, summary: Summary) -> None:
        """Write rows of texts and counts. A row of three texts or more is a table's heading."""
        sheet = self._book.add_worksheet("Summary", _Worksheet)
        sheet.set_column(0, 0, width=24)
        sheet.set_column(1, max(map(len, summary), default=1), width=12)
        for row, cells in enumerate(summary):
            is_heading = len(cells) > 2 and all(isinstance(cell, str) for cell in cells)
            for column, cell in enumerate(cells):
                if isinstance(cell, int):
                    sheet.write_number(row, column, cell, self._style(num_format="#,##0"))
                elif is_heading and column > 0:
                    colour = _STATUS_COLOURS.get(str(cell), _HEADING_COLOUR)
                    style = self._style(bold=True, bottom=1, align="right", bg_color=colour)
                    self._write_text(sheet, row, column, str(cell), style)
                else:
                    # A file's name may not be valid Unicode.
                    text = str(cell).encode(errors="backslashreplace").decode()
                    self._write_text(
                        sheet, row, column, text, self._heading if is_heading else None
                    )

    def _write_text(self, sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
        # Excel counts in units of UTF-16, of which an emoji takes two.
        if 2 * len(text) > LONGEST_CELL and len(text.encode("utf-16-le")) > 2 * LONGEST_CELL:
            raise _too_large_error(
                f"Record {row:,} has too long a cell under {quoted(self._names[column])}:"
                f" Excel holds {LONGEST_CELL:,} characters"
            )
        if _is_markup(text):  # XlsxWriter would paste it as XML
            sheet.write_rich_string(row, column, "<", "r", text[2:])
        else:
            sheet.write_string(row, column, text, style)

    def _write_typed(self, column: int, cell: object, code: str | None) -> None:
        """Write a cell that is not text in its own type, or as text if Excel would change it.

        `code` is the number format that the cell had in its source, if that is a workbook.
        """
        sheet = self._sheet
        row = self._last_row
        source_style = None
        if code and code != "General" and parsed(code).suits(cell):
            # By its number, a built-in date is shown in the order of the reader's country.
            source_style = self._style(num_format=_BUILT_IN_NUMBERS.get(code, code))
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif isinstance(cell, float) and isfinite(cell):
            sheet.write_number(row, column, cell, source_style)
        elif number_format := _format_for_number(cell):
            sheet.write_number(
                row, column, cell, source_style or self._style(num_format=number_format)
            )
        elif number_format := _format_for_time(cell):
            sheet.write_datetime(
                row, column, cell, source_style or self._style(num_format=number_format)
            )
        elif (text := render(cell, exact=True)) is not None:
            self._write_text(sheet, row, column, text)


def _is_markup(text: str) -> bool:
    return text.startswith("<r>") and text.endswith("</r>")


def _formatted_width(cell: object, code: str) -> int:
    """Estimate a cell's width in a number format, with its separators, signs and month names."""
    if isinstance(cell, str) or code == "General":
        return 0
    number_format = re.sub(r'\[[^]]*]|[\\"]', "", code.partition(";")[0])
    if isinstance(cell, int | float):
        return len(f"{cell:,.0f}") + len(re.sub("[#,]", "", number_format)) + 3
    return len(re.sub("(?i)dddd|mmmm", "Wednesday", number_format)) + 4


def _format_for_number(cell: object) -> str | None:
    """Choose a format for an integer or a decimal, or None if Excel cannot hold it exactly."""
    if isinstance(cell, int):
        return "0" if abs(cell) < 10**_KEPT_DIGITS else None
    if (
        isinstance(cell, Decimal)
        and cell.is_finite()
        and Decimal(f"{cell:.{_KEPT_DIGITS}g}") == cell
    ):
        decimals = min(max(-int(cell.as_tuple().exponent), 0), _MOST_DECIMALS)
        return f"0.{'0' * decimals}".removesuffix(".") if abs(cell) < 10**_KEPT_DIGITS else None
    return None


def _format_for_time(cell: object) -> str | None:
    """Choose a format for a date, time or duration, or None if Excel cannot hold it exactly."""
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


def _too_large_error(limit: str) -> InputError:
    return InputError(f"{limit}, so nothing was written. Write CSV, Parquet or a table instead.")
