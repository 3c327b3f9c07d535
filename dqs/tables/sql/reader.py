"""Reading a database's table, view or query, through a connection that commits nothing."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from types import NoneType
from typing import Any

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of, columns_of
from dqs.system import databases
from dqs.tables.batches.from_rows import batches_of_rows
from dqs.tables.places import Source
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database, QueryResult
from dqs.tables.sql.lookup import existing_table
from dqs.tables.sql.types import arrow_type
from dqs.tables.table import Column, Table


@contextmanager
def read_sql(source: Source, where: str | None = None) -> Iterator[Table]:
    """Open a database source as a table, whose rows are streamed inside the `with` block.

    Of a source that is a table, `where` is the SQL condition on the rows to read.
    """
    with connect(databases.parse_url(source.location)) as database, ExitStack() as stack:
        with reporting("read", database):
            if source.table:
                reading = database.read_table(existing_table(database, source.table), where)
            else:
                reading = database.read_query(source.query or "")
            result = stack.enter_context(reading)
        columns = [
            Column(name, arrow_type(declared), declared=(database.family, declared))
            if declared
            else Column(name)
            for name, declared in zip(result.names, result.types, strict=True)
        ]
        numbered_rows = enumerate(_rows(database, result), 1)
        batches = batches_of_rows(numbered_rows, result.names)
        yield Table(source.name, columns, map(_with_times_in_arrow, batches))


def _with_times_in_arrow(batch: pd.DataFrame) -> pd.DataFrame:
    """Move columns of times into Arrow where that changes no cell, to speed up the later steps."""
    columns = [
        _times_in_arrow(column) if column.dtype == object else column
        for column in columns_of(batch)
    ]
    return batch_of(list(batch.columns), columns, batch.index)


def _times_in_arrow(column: pd.Series) -> pd.Series | pa.Array:
    cells = column.tolist()
    if set(map(type, cells)) - {NoneType} != {datetime}:
        return column
    zones = {cell.tzinfo for cell in cells if cell is not None}
    if zones == {None}:
        return pa.array(cells, pa.timestamp("us"))
    if all(zone and zone.utcoffset(None) == timedelta(0) for zone in zones):
        return pa.array(cells, pa.timestamp("us", "UTC"))
    return column  # Arrow would not keep each cell's offset


def _rows(database: Database, result: QueryResult) -> Iterator[Sequence[Any]]:
    """Give the rows, and convert the cells that the driver does not give as their real values."""
    readers = {}
    for position, declared in enumerate(result.types):
        cell_reader = database.cell_reader(declared) if declared else None
        if cell_reader:
            readers[position] = cell_reader
    with reporting("read", database):
        if not readers:
            yield from result.rows
            return
        for row in result.rows:
            cells = list(row)
            for position, read in readers.items():
                if cells[position] is not None:
                    cells[position] = read(cells[position])
            yield cells
