"""Reading a Parquet file, or a folder of them, as a table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dqs.columnar.cells import batch_of, decoded_size
from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.formats.interface import OpenFile
from dqs.tables.formats.parquet import int96, periods
from dqs.tables.formats.parquet.parts import parts_of
from dqs.tables.places import Source
from dqs.tables.table import Column, Table

_SAMPLE_ROWS = 16
# Nothing tells how long the next rows are, so they are read in steps and gathered into batches.
_MOST_ROWS_A_STEP = 1024
_MOST_ROWS = 131_072


class _File(NamedTuple):
    """One Parquet file, which can be opened several times. `partition` is as in `Part`."""

    place: IO[bytes] | Path
    name: str
    partition: dict[str, str | None]

    @contextmanager
    def opened(self, int96_unit: str = "us") -> Iterator[pq.ParquetFile]:
        """Open the file, with its INT96 timestamps read in the given unit."""
        with (
            _reporting(self.name),
            pq.ParquetFile(
                self.place,
                buffer_size=limits.MEGABYTE,
                pre_buffer=False,
                coerce_int96_timestamp_unit=int96_unit,
            ) as file,
        ):
            yield file


def read_parquet(file: OpenFile, source: Source, wanted: Sequence[str]) -> Table:
    """Read one Parquet file as a table."""
    return _table([_File(file.seekable(), source.name, partition={})], source.name)


def read_parquet_folder(location: str, name: str) -> Table:
    """Read a folder of Parquet files as one table, with the columns of all of them."""
    files = [_File(part.path, str(part.path), part.partition) for part in parts_of(location)]
    return _table(files, name)


def _table(files: Sequence[_File], name: str) -> Table:
    schemas = []
    total_rows = 0
    files_by_int96_column: dict[str, list[_File]] = {}
    for file in files:
        with file.opened() as opened:
            schemas.append(_schema(opened))
            total_rows += opened.metadata.num_rows
            for column in int96.columns_in(opened):
                files_by_int96_column.setdefault(column, []).append(file)
    schema = _common_schema(files, schemas, name)
    nanosecond_types = _nanosecond_types(files_by_int96_column)
    for column, arrow_type in nanosecond_types.items():
        schema = schema.set(schema.get_field_index(column), pa.field(column, arrow_type))
    rows_read = 0

    def batches() -> Iterator[pd.DataFrame]:
        nonlocal rows_read
        for file in files:
            for rows in _gathered(_steps(file, nanosecond_types)):
                with _reporting(file.name):
                    columns = _conformed(_periods_as_text(rows), file.partition, schema)
                row_numbers = pd.RangeIndex(rows_read + 1, rows_read + 1 + len(rows))
                yield batch_of(schema.names, columns, row_numbers)
                rows_read += len(rows)

    columns = [Column(field.name, field.type) for field in schema]
    return Table(name, columns, batches(), share_read=lambda: rows_read / max(total_rows, 1))


def _nanosecond_types(files_by_column: dict[str, list[_File]]) -> dict[str, pa.DataType]:
    """Choose a type for each INT96 column whose cells are finer than microseconds."""
    types = {}
    for column, files in files_by_column.items():
        pairs = chain.from_iterable(map(partial(_both_readings, column=column), files))
        arrow_type = int96.exact_type(pairs)
        if arrow_type != pa.timestamp("us"):
            types[column] = arrow_type
    return types


def _schema(file: pq.ParquetFile) -> pa.Schema:
    """Return a file's columns, with text as the type of those that hold periods."""
    return pa.schema(
        pa.field(field.name, pa.string()) if periods.frequency(field) else field
        for field in file.schema_arrow
    )


def _periods_as_text(rows: pa.Table) -> pa.Table:
    for position, field in enumerate(rows.schema):
        if frequency := periods.frequency(field):
            rows = rows.set_column(position, field.name, periods.as_text(rows[position], frequency))
    return rows


def _common_schema(files: Sequence[_File], schemas: list[pa.Schema], name: str) -> pa.Schema:
    """Unite the columns of all the parts. Those from the folders' names come last, as text."""
    schema = schemas[0]
    if any(other != schema for other in schemas):
        with _reporting(name):
            schema = pa.unify_schemas(schemas, promote_options="permissive")
    for key in dict.fromkeys(key for file in files for key in file.partition):
        if key not in schema.names:
            schema = schema.append(pa.field(key, pa.string()))
    return schema


def _conformed(
    rows: pa.Table, partition: dict[str, str | None], schema: pa.Schema
) -> list[pa.Array | pa.ChunkedArray]:
    """Give one part's rows the columns and the types of the whole table."""
    if rows.column_names == schema.names:  # names may repeat, so go by position where possible
        columns = rows.columns
    else:
        columns = [
            rows[name] if name in rows.column_names else pa.repeat(partition.get(name), len(rows))
            for name in schema.names
        ]
    return [column.cast(field.type) for column, field in zip(columns, schema, strict=True)]


def _both_readings(file: _File, column: str) -> Iterator[tuple[pa.Array, pa.Array]]:
    """Read an INT96 column in stretches, each as microseconds and as nanoseconds."""
    with file.opened("us") as coarse, file.opened("ns") as fine:
        readings = (opened.iter_batches(columns=[column]) for opened in (coarse, fine))
        for micro, nano in zip(*readings, strict=True):
            yield micro[0], nano[0]


def _steps(file: _File, nanosecond_types: dict[str, pa.DataType]) -> Iterator[pa.RecordBatch]:
    """Read a file a few rows at a time."""
    with file.opened("us") as opened, file.opened("ns") as in_nanoseconds:
        names = [name for name in int96.columns_in(opened) if name in nanosecond_types]
        types = {name: nanosecond_types[name] for name in names}
        for group in range(opened.num_row_groups):
            size = _step_size(opened, group)
            nanoseconds = in_nanoseconds.iter_batches(size, [group], list(types))
            for step in opened.iter_batches(size, [group], use_threads=False):
                yield _with_nanoseconds(step, next(nanoseconds), types) if types else step


def _with_nanoseconds(
    step: pa.RecordBatch, nanoseconds: pa.RecordBatch, types: dict[str, pa.DataType]
) -> pa.RecordBatch:
    """Replace the columns that are named in `types` with their exact values."""
    columns = [
        int96.exact(column, nanoseconds[name], types[name]) if name in types else column
        for name, column in zip(step.schema.names, step.columns, strict=True)
    ]
    fields = [
        field.with_type(column.type) for field, column in zip(step.schema, columns, strict=True)
    ]
    return pa.record_batch(columns, schema=pa.schema(fields))


def _step_size(file: pq.ParquetFile, group: int) -> int:
    """Choose how many rows of a row group to read at once.

    A sample is measured too, because the stored size counts a long value only once if it is
    repeated.
    """
    stored = file.metadata.row_group(group)
    row_bytes = stored.total_byte_size / max(stored.num_rows, 1)
    sample = next(file.iter_batches(_SAMPLE_ROWS, [group], use_threads=False), None)
    if sample is not None:
        row_bytes = max(row_bytes, _size(sample) / len(sample))
    return max(1, min(int(limits.BATCH_BYTES / max(row_bytes, 1)), _MOST_ROWS_A_STEP))


def _gathered(steps: Iterator[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Join steps into tables of about the size of a batch."""
    waiting = []
    byte_count = row_count = 0
    for step in steps:
        waiting.append(step)
        byte_count += _size(step)
        row_count += len(step)
        if byte_count >= limits.BATCH_BYTES or row_count >= _MOST_ROWS:
            yield pa.Table.from_batches(waiting).combine_chunks()
            waiting = []
            byte_count = row_count = 0
    if row_count:
        yield pa.Table.from_batches(waiting).combine_chunks()


def _size(step: pa.RecordBatch) -> int:
    if any(map(pa.types.is_dictionary, step.schema.types)):
        return sum(map(decoded_size, step.columns))
    return int(step.get_total_buffer_size())


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"Cannot read {name} as Parquet: {str(error).splitlines()[0]}") from None
