"""Writing a result to a database table in one transaction.

Batches wait in a spool until the source has been read. The transaction is then short, each
column's type is known, and reading and writing never hold locks on one database at once.
"""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress

import pandas as pd
import sqlalchemy as sa

from dqs.errors import ConflictError
from dqs.system import databases
from dqs.tables.batches.spool import Spool
from dqs.tables.files import opening
from dqs.tables.places import Destination, Source
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.names import TableName
from dqs.tables.sql.outgoing import OutgoingRows
from dqs.tables.sql.overlap import OpaqueSource, keeping_source, refuse_source
from dqs.tables.sql.target import Target, inspect_target
from dqs.tables.table import Column


@contextmanager
def open_table_writers(
    source: Source | None, destinations: Sequence[Destination], columns: Sequence[Column]
) -> Iterator[list["TableWriter"]]:
    targets = [inspect_target(destination, columns) for destination in destinations]
    if len({(target.identity, target.table) for target in targets}) < len(targets):
        raise ConflictError("The result and the rejects cannot go to the same place.")
    with ExitStack() as stack:
        sessions: dict[object, _Session] = {}
        writers = []
        for destination, target in zip(destinations, targets, strict=True):
            opaque_source = refuse_source(source, target) if source else None
            # SQLite has one writer at a time, so its tables share a transaction.
            shared = target.identity if databases.sqlite_file(target.url) else destination
            if shared not in sessions:
                sessions[shared] = stack.enter_context(closing(_Session(target.url)))
            writer = TableWriter(destination, target, columns, sessions[shared], opaque_source)
            writers.append(stack.enter_context(closing(writer)))
        yield writers


class _Session:
    """A connection that is made when it is first needed."""

    def __init__(self, url: sa.URL) -> None:
        self._url = url
        file = databases.sqlite_file(url)
        self._new_file = file if file and not file.exists() else None
        self._database: Database | None = None
        self._stack = ExitStack()

    @property
    def database(self) -> Database:
        if self._database is None:
            self._database = self._stack.enter_context(connect(self._url, writing=True))
        return self._database

    def close(self) -> None:
        self._stack.close()
        file = self._new_file
        if self._database and file and file.exists() and not file.stat().st_size:
            file.unlink()


class TableWriter:
    guarded = 0

    def __init__(
        self,
        destination: Destination,
        target: Target,
        columns: Sequence[Column],
        session: _Session,
        opaque_source: OpaqueSource | None,
    ) -> None:
        self._destination, self._target, self._session = destination, target, session
        self._columns, self._opaque_source = columns, opaque_source
        self._spool = Spool(columns)
        self._staged: TableName | None = None

    def write(self, batch: pd.DataFrame) -> None:
        with opening.reporting("a temporary file"):
            self._spool.add(batch)

    def finish(self, summary: Sequence[Sequence[object]]) -> None:
        database, table = self._session.database, self._target.table
        with self._reporting(), opening.reporting("a temporary file"):
            database.enter(table.database)
            rows = OutgoingRows(database, self._target, self._columns, self._spool)
            rows.refuse_misfits(self._destination.name)
            if not self._target.exists:
                if not database.rolls_back_create:  # so it gets its name only once it is full
                    table = table._replace(name=f"dqs_unfinished_{secrets.token_hex(4)}")
                    self._staged = table
                database.create(table, rows.columns)
            elif self._destination.overwrite:
                with keeping_source(database, self._opaque_source, table):
                    database.empty(table)
            _load(database, table, rows)

    def commit(self) -> None:
        database = self._session.database
        with self._reporting():
            database.connection.commit()
            if self._staged:
                old, new = map(database.sql_name, (self._staged, self._target.table))
                database.execute(f"RENAME TABLE {old} TO {new}")
                self._staged = None

    def close(self) -> None:
        self._spool.close()
        if self._staged:
            database = self._session.database
            with suppress(sa.exc.SQLAlchemyError):
                database.connection.rollback()
                database.execute(f"DROP TABLE IF EXISTS {database.sql_name(self._staged)}")

    def _reporting(self) -> AbstractContextManager[None]:
        return reporting(f"write {self._destination.name} in", self._session.database)


def _load(database: Database, table: TableName, rows: OutgoingRows) -> None:
    database.load(table, rows.columns, rows.batches())
