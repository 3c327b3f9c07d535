"""Opening a source so that its database leaves out the rows that are before a mark."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from dqs.columnar.column_names import find_column
from dqs.errors import StorageError
from dqs.system import databases
from dqs.system.urls import is_url
from dqs.tables.places import Source
from dqs.tables.reading import open_table, with_size_limits
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import without_final_semicolon
from dqs.tables.sql.lookup import existing_table
from dqs.tables.sql.nightly.stamps import Stamp, condition_from
from dqs.tables.sql.reader import read_sql
from dqs.tables.table import Table


class SourceFacts(NamedTuple):
    """What tells a source from all others, however it was typed, and what is known of a table."""

    identity: list[object]
    table_name: str | None = None
    primary_key: Sequence[str] = ()


def inspect_source(source: Source, target_url: sa.URL) -> SourceFacts:
    """Identify a source. One beside the target is still the same after the database has moved."""
    if not is_url(source.location):
        path = source.location if source.location == "-" else os.path.realpath(source.location)
        return SourceFacts([path, source.sheet])
    url = databases.parse_url(source.location)
    home = None if _address(url) == _address(target_url) else _address(url)
    if not source.table:
        return SourceFacts([home, (source.query or "").split()])
    with connect(url) as database, reporting("read", database):
        table = existing_table(database, source.table)
        # The database's own name, which MariaDB has for the schema, is a part of the address.
        parts = [part for part in (table.database, table.schema) if part != url.database]
        return SourceFacts([home, *parts, table.name], table.name, database.primary_key(table))


def _address(url: sa.URL) -> list[object]:
    if file := databases.sqlite_file(url):
        return [str(file.resolve())]
    return [url.host, url.port, url.database]


@contextmanager
def open_from(
    source: Source, wanted: Sequence[str], column: str, mark: Stamp | None
) -> Iterator[tuple[Table, bool]]:
    """Open a source, and say whether its database leaves out rows that are before the mark."""
    condition = None
    if mark is not None and is_url(source.location):
        condition = _condition(source, column, mark)
    if condition is None:
        with open_table(source, wanted) as table:
            yield table, False
        return
    if source.table:
        reading = read_sql(source, where=condition)
    else:
        reading = read_sql(replace(source, query=_filtered(source, condition)))
    with reading as table:
        yield with_size_limits(table), True


def _condition(source: Source, column: str, mark: Stamp) -> str | None:
    with connect(databases.parse_url(source.location)) as database:
        # Not every query can be a subquery. Any other failure will recur when the source is read.
        with suppress(StorageError), reporting("read", database):
            if source.table:
                reading = database.read_table(existing_table(database, source.table), "1 = 0")
            else:
                reading = database.read_query(_filtered(source, "1 = 0"))
            with reading as no_rows:
                position = find_column(column, no_rows.names, source.name)
                name, declared = no_rows.names[position], no_rows.types[position]
                return condition_from(database, name, declared, mark)
        return None


def _filtered(source: Source, condition: str) -> str:
    query = without_final_semicolon(source.query or "")
    return f"SELECT * FROM ({query}\n) AS dqs_source WHERE {condition}"
