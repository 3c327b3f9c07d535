"""Writing a workbook that is ready to use, within the limits of Excel."""

import tempfile
from collections.abc import Sequence
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import as_text, columns_of
from dqs.errors import InputError, quoted
from dqs.tables.files.opening import close_quietly
from dqs.tables.formats.excel.addresses import letters_of
from dqs.tables.formats.excel.to_xlsx import sheets
from dqs.tables.formats.excel.to_xlsx.cells import LONGEST_CELL, TooLongError
from dqs.tables.formats.excel.to_xlsx.package import ResultSheet, write_package
from dqs.tables.formats.excel.to_xlsx.rows import column_endings, rows_xml
from dqs.tables.formats.excel.to_xlsx.styles import Styles
from dqs.tables.formats.excel.to_xlsx.widths import width_of
from dqs.tables.formats.interface import FormatWriter, Summary
from dqs.tables.places import Destination
from dqs.tables.table import Column

MOST_RECORDS = sheets.LAST_ROW - 1
MOST_COLUMNS = 16_384

_CELLS_AT_ONCE = 250_000  # whose XML is in memory
_MEASURED_ROWS = 1000  # the first rows, which decide how wide the columns are
_WIDEST_COLUMN = 50
_FILTER_BUTTON_WIDTH = 4


class ExcelWriter(FormatWriter):
    """Writes the rows to a sheet called Result, and the job's summary to a second sheet."""

    def __init__(
        self, stream: IO[bytes], destination: Destination, columns: Sequence[Column]
    ) -> None:
        if len(columns) > MOST_COLUMNS:
            raise _too_large_error(f"A sheet holds {MOST_COLUMNS:,} columns")
        self._stream = stream
        self._columns = columns
        self._styles = Styles()
        self._widths = [len(column.name) + _FILTER_BUTTON_WIDTH for column in columns]
        self._record_count = 0
        # A sheet starts with its size and its columns' widths, so the records have to wait.
        self._records = tempfile.TemporaryFile()  # noqa: SIM115

    def write(self, batch: pd.DataFrame) -> None:
        """Add the rows to the sheet, and colour each status."""
        if self._record_count + len(batch) > MOST_RECORDS:
            raise _too_large_error(f"A sheet holds {MOST_RECORDS:,} records")
        if self._record_count < _MEASURED_ROWS:
            self._widen_columns(batch.iloc[: _MEASURED_ROWS - self._record_count])
        step = _CELLS_AT_ONCE // len(self._columns)
        for start in range(0, len(batch), step):
            rows = batch.iloc[start : start + step]
            endings = list(map(self._endings, columns_of(rows), self._columns))
            self._records.write(rows_xml(endings, first_row=self._record_count + 2))
            self._record_count += len(rows)

    def finish(self, summary: Summary) -> None:
        """Add the header, the filter, the widths and the summary, and save the workbook."""
        last_row = self._record_count + 1
        widths = [min(width, _WIDEST_COLUMN) for width in self._widths]
        try:
            above = sheets.above_records(self._columns, widths, last_row, self._styles)
            summary_sheet = sheets.summary_sheet(summary, self._styles)
        except TooLongError as error:
            raise _too_long_error(f"The text {quoted(error.text)} is too long") from None
        result = ResultSheet(
            above=above,
            records=self._records,
            below=sheets.below_records(self._columns, last_row),
            filtered=f"$A$1:${letters_of(len(self._columns) - 1)}${last_row}",
        )
        write_package(self._stream, result, summary_sheet, self._styles.xml())

    def close(self) -> None:
        """Delete the temporary file."""
        close_quietly(self._records)

    def _widen_columns(self, rows: pd.DataFrame) -> None:
        for position, cells in enumerate(columns_of(rows)):
            width = width_of(cells, self._columns[position].number_formats)
            self._widths[position] = max(self._widths[position], width)

    def _endings(self, cells: pd.Series, column: Column) -> pa.Array:
        try:
            return column_endings(cells, column, self._styles)
        except TooLongError as error:
            place = pc.index(as_text(cells, exact=True), error.text).as_py()
            raise _too_long_error(
                f"Record {self._record_count + place + 1:,} has too long a cell under"
                f" {quoted(column.name)}"
            ) from None


def _too_long_error(cause: str) -> InputError:
    return _too_large_error(f"{cause}: Excel holds {LONGEST_CELL:,} characters")


def _too_large_error(limit: str) -> InputError:
    return InputError(f"{limit}, so nothing was written. Write CSV, Parquet or a table instead.")
