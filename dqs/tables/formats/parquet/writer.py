"""Writing a table as a Parquet file, which needs each column's type before its first row.

Nearly every table keeps the types of its first batch, so the writing starts with those. If a later
batch has others, the rows so far move to a `Spool`, and the file is written anew at the end.
"""

from collections.abc import Sequence
from typing import IO

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import arrow_of, batch_of, columns_of, value_type
from dqs.tables.batches.spool import Spool, cast_column, types_for
from dqs.tables.formats.interface import FormatWriter, Summary
from dqs.tables.formats.parquet.row_groups import RowGroups
from dqs.tables.places import Destination
from dqs.tables.table import Column, distinct_names


class ParquetWriter(FormatWriter):
    """Writes batches in the types that a `Spool` of them all would choose."""

    def __init__(
        self, stream: IO[bytes], destination: Destination, columns: Sequence[Column]
    ) -> None:
        self._stream = stream
        self._columns = columns
        self._names = distinct_names(columns, "Parquet", compare_by=str)
        self._spool = Spool(columns)
        self._is_spooling = False
        self._file: RowGroups | None = None
        self._first_types: list[pa.DataType | None] = []

    def write(self, batch: pd.DataFrame) -> None:
        """Write the batch or, once the types have proved unsteady, keep it for the end."""
        types = _arrow_types(batch)
        if self._file is None and not self._is_spooling:
            self._first_types = types
            self._is_spooling = any(kind is None for kind in types)
            if not self._is_spooling:
                self._file = self._new_file(types_for(batch, self._columns))
        if self._file and types != self._first_types:
            self._move_to_spool(self._file)
        if self._file:
            self._file.add(list(map(_as_type, columns_of(batch), self._file.schema.types)))
        else:
            self._spool.add(batch)

    def finish(self, summary: Summary) -> None:
        """Write the batches that were kept, if any were, and the end of the file."""
        if self._file is None:
            self._file = self._new_file(self._spool.types())
            for columns in self._spool.batches():
                self._file.add(columns)
        self._file.finish()

    def close(self) -> None:
        """Stop writing, and delete the temporary file."""
        self._spool.close()
        if self._file:
            self._file.close()

    def _new_file(self, types: list[pa.DataType]) -> RowGroups:
        return RowGroups(self._stream, pa.schema(zip(self._names, types, strict=True)))

    def _move_to_spool(self, file: RowGroups) -> None:
        """Read back what was written, in the types that it came in, and empty the file."""
        file.finish()
        for rows in file.read_back():
            columns = [
                pa.nulls(len(rows)) if kind == pa.null() else column.cast(kind)
                for column, kind in zip(rows.columns, self._first_types, strict=True)
            ]
            self._spool.add(batch_of(self._names, columns, pd.RangeIndex(len(rows))))
        self._stream.seek(0)
        self._stream.truncate()
        self._file = None
        self._is_spooling = True


def _arrow_types(batch: pd.DataFrame) -> list[pa.DataType | None]:
    """List the type of each column's cells, or None for a column of Python objects."""
    arrays = map(arrow_of, columns_of(batch))
    return [None if array is None else value_type(array.type) for array in arrays]


def _as_type(column: pd.Series, kind: pa.DataType) -> pa.Array:
    """Convert a column to its type in the file. Text that is in a dictionary may stay there."""
    array = arrow_of(column)
    if array is not None and kind == value_type(array.type) == pa.string():
        return array
    return cast_column(column, kind)
