"""Writing a result to a database table in one transaction.

Batches wait in a spool until the source has been read. The transaction is then short, each
column's type is known, and reading and writing never hold locks on one database at once.
"""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import pandas as pd
import pyarrow as pa
import sqlalchemy as sa

from dqs import databases
from dqs.errors import ConflictError, InputError, quoted
from dqs.tables import files, sql_fit, sql_types
from dqs.tables.places import Destination, Source
from dqs.tables.spool import Spool
from dqs.tables.sql_checks import Target, inspect_target, refuse_source
from dqs.tables.sql_names import TableName
from dqs.tables.table import Column
from dqs.text.cells import render_array

_ROWS_PER_INSERT = 5000
_STRICT = "SET SESSION sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')"


@contextmanager
def open_table_writers(
    source: Source | None, destinations: Sequence[Destination], columns: Sequence[Column]
) -> Iterator[list["TableWriter"]]:
    targets = [inspect_target(destination, columns) for destination in destinations]
    if len({(target.database, target.table[:2]) for target in targets}) < len(targets):
        raise ConflictError("The result and the rejects cannot go to the same place.")
    with ExitStack() as stack:
        sessions: dict[object, _Session] = {}
        writers = []
        for destination, target in zip(destinations, targets, strict=True):
            if source:
                refuse_source(source, target)
            # SQLite has one writer at a time, so its tables share a transaction.
            shared = target.database if databases.sqlite_file(target.url) else destination
            if shared not in sessions:
                sessions[shared] = stack.enter_context(closing(_Session(target.url)))
            writer = TableWriter(destination, target, columns, sessions[shared])
            writers.append(stack.enter_context(closing(writer)))
        yield writers


class _Session:
    """A connection that is made when it is first needed."""

    def __init__(self, url: sa.URL) -> None:
        self._url = url
        file = databases.sqlite_file(url)
        self._new_file = file if file and not file.exists() else None
        self._connection: sa.Connection | None = None

    @property
    def connection(self) -> sa.Connection:
        if self._connection is None:
            self._connection = databases.create_engine(self._url, writing=True).connect()
            self._connection.begin()  # SQLAlchemy would not notice that a COPY began one
            if databases.family(self._connection.dialect) == "mysql":
                self._connection.exec_driver_sql(_STRICT)
        return self._connection

    def close(self) -> None:
        if self._connection is not None:
            with suppress(sa.exc.SQLAlchemyError):
                self._connection.close()
            if self._new_file and self._new_file.exists() and not self._new_file.stat().st_size:
                self._new_file.unlink()


class TableWriter:
    guarded = 0

    def __init__(
        self, destination: Destination, target: Target, columns: Sequence[Column], session: _Session
    ) -> None:
        self._destination, self._target, self._session = destination, target, session
        self._columns = columns
        self._spool = Spool(columns)
        self._staged: sa.Table | None = None

    def write(self, batch: pd.DataFrame) -> None:
        with files.reporting("a temporary file"):
            self._spool.add(batch)

    def finish(self, summary: Sequence[Sequence[object]]) -> None:
        target = self._target
        with self._reporting(), files.reporting("a temporary file"):
            connection = self._session.connection
            family, name = databases.family(connection.dialect), target.table
            kinds = zip(self._columns, self._spool.types(), strict=True)
            types = target.types or [sql_types.sql_type(*each, family) for each in kinds]
            if not name.exists:
                # MySQL cannot roll a CREATE back, so the table gets its name only once it is full.
                if family == "mysql":
                    name = name._replace(name=f"dqs_unfinished_{secrets.token_hex(4)}")
                    self._staged = name.table()
                new_table(name, target.names, types).create(connection)
            elif self._destination.overwrite:
                if family == "postgresql":  # or two runs at once would both keep their rows
                    lock = f"LOCK TABLE {_sql_name(connection, name.table())} IN EXCLUSIVE MODE"
                    connection.exec_driver_sql(lock, ())
                connection.execute(name.table().delete())
            _load(connection, name, target.names, self._fitted(types, family))

    def commit(self) -> None:
        with self._reporting():
            connection = self._session.connection
            connection.commit()
            if self._staged is not None:
                old, new = (
                    _sql_name(connection, t) for t in (self._staged, self._target.table.table())
                )
                connection.exec_driver_sql(f"RENAME TABLE {old} TO {new}", ())
                self._staged = None

    def close(self) -> None:
        self._spool.close()
        if self._staged is not None:
            with suppress(sa.exc.SQLAlchemyError):
                self._session.connection.rollback()
                self._staged.drop(self._session.connection, checkfirst=True)

    def _fitted(self, types: list[sql_types.SqlType], family: str) -> Iterator[list[pa.Array]]:
        # From SQLite to a new table in SQLite, a column may hold cells of several types.
        loose = databases.sqlite_file(self._target.url) and not self._target.table.exists
        mixed = [
            n
            for n, c in enumerate(self._columns)
            if loose and c.declared and c.declared[0] == "sqlite"
        ]
        # What came from a column of the very same type goes back as it came.
        same = {
            n
            for n, (column, kind) in enumerate(zip(self._columns, types, strict=True))
            if column.declared
            and (column.declared[0], repr(column.declared[1])) == (family, repr(kind))
        }
        checked = [n for n in range(len(types)) if self._target.table.exists and n not in same]
        # Arrow would give all of a column's decimals one scale, where PostgreSQL keeps each one's.
        scaled = [n for n in same if family == "postgresql" and type(types[n]) is sa.NUMERIC]
        for columns in self._spool.batches(mixed, texts=scaled):
            fitted = [sql_fit.for_column(*pair) for pair in zip(columns, types, strict=True)]
            for n in checked:
                if cell := sql_fit.misfit(fitted[n], types[n], family):
                    raise InputError(
                        f"{cell} does not fit the column {quoted(self._target.names[n])}"
                        f" ({types[n]}) of {self._destination.name}, so the table was left as it"
                        " was. Nothing is cut or rounded; numbers must be plain, and dates ISO."
                    )
            yield fitted

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        url = self._target.url
        driver_error = url.get_dialect().import_dbapi().Error  # COPY goes past SQLAlchemy
        with databases.reporting(f"write {self._destination.name} in", url, driver_error):
            yield


def new_table(name: TableName, names: Sequence[str], types: Sequence[Any]) -> sa.Table:
    pairs = enumerate(zip(names, types, strict=True))
    # A key of our own keeps a user's column name out of the names of bound parameters.
    columns = [sa.Column(column, kind, key=f"c{n}", quote=True) for n, (column, kind) in pairs]
    return name.table(*columns, mysql_charset="utf8mb4", mariadb_charset="utf8mb4")


def _load(
    connection: sa.Connection, name: TableName, names: list[str], batches: Iterator[list[pa.Array]]
) -> None:
    if connection.dialect.driver == "psycopg":
        from dqs.tables.postgres import copy

        parts = [part for part in name[:2] if isinstance(part, str)]
        copy(connection.connection.driver_connection, parts, names, batches)
        return
    table = new_table(name, names, [sa.types.NullType()] * len(names))
    keys, sqlite = table.c.keys(), connection.dialect.name == "sqlite"
    for columns in batches:
        for start in range(0, len(columns[0]), _ROWS_PER_INSERT):
            cells = [_bindable(each.slice(start, _ROWS_PER_INSERT), sqlite) for each in columns]
            rows = [dict(zip(keys, row, strict=True)) for row in zip(*cells, strict=True)]
            connection.execute(table.insert(), rows)


def _bindable(cells: pa.Array, sqlite: bool) -> list[object]:
    """sqlite3 binds no dates or decimals, and no driver binds NaN or a nested value."""
    kind = cells.type
    rich = pa.types.is_temporal(kind) or pa.types.is_decimal(kind)
    if (pa.types.is_nested(kind) and not pa.types.is_union(kind)) or (sqlite and rich):
        cells = render_array(cells, exact=True)
    values = cells.to_pylist()
    return [None if v != v else v for v in values] if pa.types.is_floating(kind) else list(values)


def _sql_name(connection: sa.Connection, table: sa.Table) -> str:
    return connection.dialect.identifier_preparer.format_table(table)
