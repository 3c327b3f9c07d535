"""Writing a table as a Parquet file, which needs each column's type before its first row.

Nearly every table keeps the types of its first batch, so the writing starts with those. If a later
batch has others, the rows so far move to a `Spool`, and the file is written anew at the end.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dqs.columnar.cells import arrow_of, batch_of, columns_of, value_type
from dqs.tables import limits
from dqs.tables.batches.spool import Spool, cast_column, types_for
from dqs.tables.formats.interface import FormatWriter, Summary
from dqs.tables.places import Destination
from dqs.tables.table import Column, distinct_names

_ROW_GROUP_BYTES = 32 * limits.MEGABYTE
_SAMPLED_ROWS = 65_536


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
        self._file: _RowGroups | None = None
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
            self._file.add(list(map(cast_column, columns_of(batch), self._file.schema.types)))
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

    def _new_file(self, types: list[pa.DataType]) -> "_RowGroups":
        return _RowGroups(self._stream, pa.schema(zip(self._names, types, strict=True)))

    def _move_to_spool(self, file: "_RowGroups") -> None:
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


class _RowGroups:
    """A Parquet file in the making. A thread encodes one row group while the next is gathered."""

    def __init__(self, stream: IO[bytes], schema: pa.Schema) -> None:
        self.schema = schema
        self._stream = stream
        self._writer: pq.ParquetWriter | None = None
        self._gathered: list[pa.RecordBatch] = []
        self._background = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None

    def add(self, columns: list[pa.Array]) -> None:
        """Take the next rows."""
        self._gathered.append(pa.record_batch(columns, self.schema))
        if sum(batch.nbytes for batch in self._gathered) >= _ROW_GROUP_BYTES:
            self._start_group()

    def finish(self) -> None:
        """Write the last rows and the end of the file."""
        self._start_group()
        self._wait()
        if self._writer:
            self._writer.close()
        self._background.shutdown()

    def read_back(self) -> Iterator[pa.Table]:
        """Give the row groups of the finished file."""
        with pq.ParquetFile(self._stream) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, use_threads=False)

    def close(self) -> None:
        """Stop, also after a failure such as a full disk."""
        self._background.shutdown()
        if self._writer:
            with suppress(OSError, pa.ArrowException):
                self._writer.close()
            self._writer.is_open = False  # or it tries again when it is collected

    def _start_group(self) -> None:
        rows = pa.Table.from_batches(self._gathered, self.schema)
        self._gathered = []
        if self._writer is None:
            self._writer = pq.ParquetWriter(
                self._stream, self.schema, use_dictionary=_worth_a_dictionary(rows)
            )
        self._wait()
        if len(rows):
            self._writing = self._background.submit(self._writer.write_table, rows)

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()


def _arrow_types(batch: pd.DataFrame) -> list[pa.DataType | None]:
    """List the type of each column's cells, or None for a column of Python objects."""
    arrays = map(arrow_of, columns_of(batch))
    return [None if array is None else value_type(array.type) for array in arrays]


def _worth_a_dictionary(rows: pa.Table) -> list[str] | bool:
    """Name the columns whose cells repeat. For the others, a dictionary costs time and room."""
    sample = rows.slice(0, _SAMPLED_ROWS)
    try:
        distinct_counts = [len(pc.unique(column)) for column in sample.columns]
    except pa.ArrowNotImplementedError:  # nested cells, whose parts have no plain names either
        return True
    pairs = zip(sample.column_names, distinct_counts, strict=True)
    return [name for name, count in pairs if 2 * count <= len(sample)]
