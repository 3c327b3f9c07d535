"""A Parquet file, or a folder of them, as a table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dqs.columnar.cells import batch_of
from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.parquet import int96, periods
from dqs.tables.parquet.parts import parts_of
from dqs.tables.table import Column, Table

_SAMPLE_ROWS = 16
# Nothing tells how long the next rows are, so they are read in steps and gathered into batches.
_MOST_ROWS_A_STEP = 1024
_MOST_ROWS = 65_536


class _File(NamedTuple):
    place: IO[bytes] | Path
    name: str
    partition: dict[str, str | None]

    @contextmanager
    def opened(self, int96_unit: str = "us") -> Iterator[pq.ParquetFile]:
        with (
            _reporting(self.name),
            pq.ParquetFile(
                self.place,
                buffer_size=1 << 20,
                pre_buffer=False,
                coerce_int96_timestamp_unit=int96_unit,
            ) as file,
        ):
            yield file


def read_parquet(stream: IO[bytes], name: str) -> Table:
    return _table([_File(stream, name, {})], name)


def read_parquet_folder(location: str, name: str) -> Table:
    files = [_File(part.path, str(part.path), part.partition) for part in parts_of(location)]
    return _table(files, name)


def _table(files: Sequence[_File], name: str) -> Table:
    schemas, total, done = [], 0, 0
    old_timestamps: dict[str, list[_File]] = {}
    for file in files:
        with file.opened() as opened:
            schemas.append(_schema(opened))
            total += opened.metadata.num_rows
            for column in int96.columns_in(opened):
                old_timestamps.setdefault(column, []).append(file)
    schema = _common_schema(files, schemas, name)
    finer = {}  # the INT96 columns that microseconds do not hold
    for column, holders in old_timestamps.items():
        kind = int96.exact_type(pair for file in holders for pair in _both_readings(file, column))
        if kind != pa.timestamp("us"):
            finer[column] = kind
            schema = schema.set(schema.get_field_index(column), pa.field(column, kind))

    def batches() -> Iterator[pd.DataFrame]:
        nonlocal done
        for file in files:
            for rows in _gathered(_steps(file, finer)):
                with _reporting(file.name):
                    columns = _conformed(_periods_as_text(rows), file.partition, schema)
                yield batch_of(schema.names, columns, pd.RangeIndex(done + 1, done + 1 + len(rows)))
                done += len(rows)

    columns = [Column(field.name, field.type) for field in schema]
    return Table(name, columns, batches(), share_read=lambda: done / max(total, 1))


def _schema(file: pq.ParquetFile) -> pa.Schema:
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
    """All the columns of all the parts. Those of the folders' names come last, as text."""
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
    """One part's rows in the columns of the whole table."""
    if rows.column_names == schema.names:  # which may repeat
        columns = rows.columns
    else:
        columns = [
            rows[name] if name in rows.column_names else pa.repeat(partition.get(name), len(rows))
            for name in schema.names
        ]
    return [column.cast(field.type) for column, field in zip(columns, schema, strict=True)]


def _both_readings(file: _File, column: str) -> Iterator[tuple[pa.Array, pa.Array]]:
    with file.opened("us") as coarse, file.opened("ns") as fine:
        readings = (opened.iter_batches(columns=[column]) for opened in (coarse, fine))
        for micro, nano in zip(*readings, strict=True):
            yield micro[0], nano[0]


def _steps(file: _File, finer: dict[str, pa.DataType]) -> Iterator[pa.RecordBatch]:
    with file.opened("us") as opened, file.opened("ns") as fine:
        finer = {name: finer[name] for name in int96.columns_in(opened) if name in finer}
        for group in range(opened.num_row_groups):
            size = _step_size(opened, group)
            nanoseconds = fine.iter_batches(size, [group], list(finer))
            for step in opened.iter_batches(size, [group], use_threads=False):
                yield _refined(step, next(nanoseconds), finer) if finer else step


def _refined(
    step: pa.RecordBatch, nanoseconds: pa.RecordBatch, finer: dict[str, pa.DataType]
) -> pa.RecordBatch:
    columns = [
        int96.exact(column, nanoseconds[name], finer[name]) if name in finer else column
        for name, column in zip(step.schema.names, step.columns, strict=True)
    ]
    fields = [
        field.with_type(column.type) for field, column in zip(step.schema, columns, strict=True)
    ]
    return pa.record_batch(columns, schema=pa.schema(fields))


def _step_size(file: pq.ParquetFile, group: int) -> int:
    """How many rows to read at once. The stored size misses a long value that is repeated."""
    stored = file.metadata.row_group(group)
    row_bytes = stored.total_byte_size / max(stored.num_rows, 1)
    for sample in file.iter_batches(_SAMPLE_ROWS, [group], use_threads=False):
        row_bytes = max(row_bytes, _size(sample) / len(sample))
        break
    return max(1, min(int(limits.BATCH_BYTES / max(row_bytes, 1)), _MOST_ROWS_A_STEP))


def _gathered(steps: Iterator[pa.RecordBatch]) -> Iterator[pa.Table]:
    taken, size, rows = [], 0, 0
    for step in steps:
        taken.append(step)
        size, rows = size + _size(step), rows + len(step)
        if size >= limits.BATCH_BYTES or rows >= _MOST_ROWS:
            yield pa.Table.from_batches(taken).combine_chunks()
            taken, size, rows = [], 0, 0
    if rows:
        yield pa.Table.from_batches(taken).combine_chunks()


def _size(step: pa.RecordBatch) -> int:
    """About how many bytes the cells take, once those of a dictionary are spelt out."""
    return sum(
        len(column) * column.dictionary.nbytes // max(len(column.dictionary), 1)
        if isinstance(column, pa.DictionaryArray)
        else column.get_total_buffer_size()
        for column in step.columns
    )


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"Cannot read {name} as Parquet: {str(error).splitlines()[0]}") from None
