"""A database's table, view or query as batches, through a connection that cannot write."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from typing import Any

import numpy as np
import pandas as pd
import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from dqs import databases
from dqs.errors import InputError, NotFoundError, not_found
from dqs.tables.places import Source
from dqs.tables.rows import batches_of
from dqs.tables.sql_names import TableName, find_table, view_names
from dqs.tables.sql_types import arrow_type
from dqs.tables.table import Column, Table

_READ_ONLY = {
    "sqlite": ["PRAGMA query_only = ON"],
    "postgresql": ["SET TRANSACTION READ ONLY"],
    # The server drops a client that takes no rows for a minute, as one busy with guesses may.
    "mysql": ["SET SESSION net_write_timeout = 3600", "SET SESSION TRANSACTION READ ONLY"],
}


@contextmanager
def connect_to_read(url: sa.URL) -> Iterator[sa.Connection]:
    if (file := databases.sqlite_file(url)) and not file.is_file():
        raise NotFoundError(f"There is no database at {file}.")
    with databases.reporting("read", url):
        connection = databases.create_engine(url, writing=False).connect()
    try:
        with databases.reporting("read", url):
            for statement in _READ_ONLY.get(databases.family(connection.dialect), ()):
                connection.exec_driver_sql(statement)
        yield connection
    finally:
        with suppress(sa.exc.SQLAlchemyError):  # a lost connection has been reported already
            connection.close()


@contextmanager
def read_sql(source: Source) -> Iterator[Table]:
    url = databases.parse_url(source.location)
    with connect_to_read(url) as connection:
        with databases.reporting("read", url):
            table = existing_table(connection, source.table) if source.table else None
            declared = reflect(connection, table) if table else []
            if connection.dialect.driver == "psycopg":
                from dqs.tables.postgres import load_exactly

                load_exactly(connection.connection.driver_connection)
            connection.execution_options(stream_results=True)
            if table:
                names = [each["name"] for each in declared]
                rounded = [
                    each["name"] for each in declared if isinstance(each["type"], mysql.FLOAT)
                ]
                result = connection.execute(select_all(table, names, rounded))
            else:
                options = {"no_parameters": True}  # so that % and :name stay as they were typed
                result = connection.exec_driver_sql(source.query or "", execution_options=options)
        if not result.returns_rows:
            raise InputError("The query returns no rows: it must be a SELECT.")
        family = databases.family(connection.dialect)
        columns = [Column(str(name)) for name in result.keys()]  # noqa: SIM118
        if declared:
            columns = [
                Column(c["name"], arrow_type(c["type"]), (family, c["type"])) for c in declared
            ]
        try:
            yield Table(source.name, columns, _batches(result, columns, url))
        finally:
            with suppress(sa.exc.SQLAlchemyError):
                result.close()


def existing_table(connection: sa.Connection, typed: str) -> TableName:
    table = find_table(connection, typed)
    if not table.exists:
        inspector = sa.inspect(connection)
        schema = table.schema if table.schema in inspector.get_schema_names() else None
        names = [*inspector.get_table_names(schema), *view_names(connection, schema)]
        shown = [f"{schema}.{name}" if schema else name for name in names]
        raise not_found("table", typed, shown, databases.shown(connection.engine.url))
    return table


def reflect(connection: sa.Connection, table: TableName) -> Sequence[Any]:
    # A type that SQLAlchemy does not know is read as the driver gives it.
    with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):
        columns = sa.inspect(connection).get_columns(table.name, table.schema)
    if databases.family(connection.dialect) == "mysql":  # SQLAlchemy leaves a ` doubled there
        return [each | {"name": each["name"].replace("``", "`")} for each in columns]
    return columns


def select_all(
    table: TableName, names: Sequence[str], widened: Sequence[str] = ()
) -> sa.Select[Any]:
    """The columns have no types here, so that SQLAlchemy converts no cell.

    MySQL sends only 6 digits of a FLOAT, unless it is `widened` to a double.
    """
    columns = table.table(*(sa.Column(name, quote=True) for name in names)).columns
    return sa.select(
        *(c.op("+")(sa.literal_column("0e0")) if c.name in widened else c for c in columns)
    )


def _batches(result: Any, columns: list[Column], url: sa.URL) -> Iterator[pd.DataFrame]:
    parsers = [_sqlite_parser(column) or _mysql_parser(column) for column in columns]
    done = 0

    def fetch(count: int) -> tuple[range, Sequence[Sequence[Any]]]:
        nonlocal done
        with databases.reporting("read", url):
            rows = result.fetchmany(count)
        if any(parsers):
            rows = [[p(c) if p else c for p, c in zip(parsers, row, strict=True)] for row in rows]
        done += len(rows)
        return range(done - len(rows) + 1, done + 1), rows

    return batches_of(fetch, [column.name for column in columns])


def _mysql_parser(column: Column) -> Callable[[Any], object] | None:
    """A cell as its column shows it: a FLOAT in its own few digits, ZEROFILL with its zeros."""
    declared = column.declared[1] if column.declared else None
    if isinstance(declared, mysql.FLOAT):
        return lambda cell: None if cell is None else float(str(np.float32(cell)))
    if isinstance(declared, sa.Integer) and getattr(declared, "zerofill", False):
        width = getattr(declared, "display_width", None) or 0
        return lambda cell: None if cell is None else str(cell).zfill(width)
    return None


def _sqlite_parser(column: Column) -> Callable[[object], object] | None:
    """SQLite keeps a date as text. One that is written the ISO way becomes a date."""
    family, declared = column.declared or (None, None)
    if family != "sqlite" or not isinstance(declared, sa.Date | sa.DateTime):
        return None
    kind = date if isinstance(declared, sa.Date) else datetime

    def parse(cell: object) -> object:
        if isinstance(cell, str):
            with suppress(ValueError):
                if str(parsed := kind.fromisoformat(cell)) == cell.removesuffix(".000000"):
                    return parsed
        return cell

    return parse
