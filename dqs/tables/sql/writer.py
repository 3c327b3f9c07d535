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
from dqs.tables.formats.interface import Summary
from dqs.tables.places import Destination, Source
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.names import TableName
from dqs.tables.sql.nightly.marks import forget_marks
from dqs.tables.sql.outgoing import OutgoingRows
from dqs.tables.sql.overlap import OpaqueSource, keeping_source, refuse_source
from dqs.tables.sql.target import Target, inspect_target
from dqs.tables.table import Column


@contextmanager
def open_table_writers(
    sources: Sequence[Source], results: Sequence[tuple[Destination, Sequence[Column]]]
) -> Iterator[list["TableWriter"]]:
    """Check each destination table, and open a writer for it. Nothing is written yet."""
    targets = [inspect_target(destination, columns) for destination, columns in results]
    if len({(target.identity, target.table) for target in targets}) < len(targets):
        raise ConflictError("Two results cannot go to the same place.")
    with ExitStack() as stack:
        connections: dict[object, LazyConnection] = {}
        writers = []
        for (destination, columns), target in zip(results, targets, strict=True):
            unsettled = [refuse_source(source, target, destination.append) for source in sources]
            opaque_sources = [source for source in unsettled if source]
            # SQLite has one writer at a time, so its tables share a transaction.
            sharing_key = target.identity if databases.sqlite_file(target.url) else destination
            if sharing_key not in connections:
                connections[sharing_key] = stack.enter_context(closing(LazyConnection(target.url)))
            writer = TableWriter(
                destination, target, columns, connections[sharing_key], opaque_sources
            )
            writers.append(stack.enter_context(closing(writer)))
        yield writers


class LazyConnection:
    """A connection that is made when it is first needed.

    If that creates a SQLite file and nothing is committed to it, the file is deleted again.
    """

    def __init__(self, url: sa.URL) -> None:
        self._url = url
        file = databases.sqlite_file(url)
        self._new_file = file if file and not file.exists() else None
        self._database: Database | None = None
        self._stack = ExitStack()

    @property
    def database(self) -> Database:
        """The connection, in a transaction that begins on first use."""
        if self._database is None:
            self._database = self._stack.enter_context(connect(self._url, writing=True))
        return self._database

    def close(self) -> None:
        """Roll back whatever is not committed, and disconnect."""
        self._stack.close()
        file = self._new_file
        if self._database and file and file.exists() and not file.stat().st_size:
            file.unlink()


class TableWriter:
    """Writes a result to one table. It is a `Writer`, as writing.py describes it."""

    guarded = 0  # a database runs no formulas, so no cell needs an apostrophe

    def __init__(
        self,
        destination: Destination,
        target: Target,
        columns: Sequence[Column],
        connection: LazyConnection,
        opaque_sources: Sequence[OpaqueSource],
    ) -> None:
        self._destination = destination
        self._target = target
        self._connection = connection
        self._columns = columns
        self._opaque_sources = opaque_sources
        self._spool = Spool(columns)
        self._unfinished_table: TableName | None = None

    def write(self, batch: pd.DataFrame) -> None:
        """Keep the batch in a temporary file until all cells have been seen."""
        with opening.reporting("a temporary file"):
            self._spool.add(batch)

    def finish(self, summary: Summary) -> None:
        """Check every cell, create or empty the table, and insert the rows without committing."""
        database = self._connection.database
        table = self._target.table
        with self._reporting(), opening.reporting("a temporary file"):
            database.use_database(table.database)
            rows = OutgoingRows(database, self._target, self._columns, self._spool)
            rows.refuse_misfits(self._destination.name)
            if not self._target.exists:
                if not database.rolls_back_create:  # so it gets its name only once it is full
                    table = table._replace(name=f"dqs_unfinished_{secrets.token_hex(4)}")
                    self._unfinished_table = table
                database.create(table, rows.columns)
            elif self._destination.overwrite:
                empty_table(database, table, self._opaque_sources)
            if self._destination.overwrite or not self._target.exists:
                forget_marks(database, self._target.table)
            database.load(table, rows.columns, rows.batches())

    def commit(self) -> None:
        """Commit the rows, and give a table that was filled under a temporary name its real one."""
        database = self._connection.database
        with self._reporting():
            database.connection.commit()
            if self._unfinished_table:
                old = database.sql_name(self._unfinished_table)
                new = database.sql_name(self._target.table)
                database.execute(f"RENAME TABLE {old} TO {new}")
                self._unfinished_table = None

    def close(self) -> None:
        """Delete the temporary file, and drop a table that was left unfinished."""
        self._spool.close()
        if self._unfinished_table:
            database = self._connection.database
            with suppress(sa.exc.SQLAlchemyError):
                database.connection.rollback()
                database.execute(
                    f"DROP TABLE IF EXISTS {database.sql_name(self._unfinished_table)}"
                )

    def _reporting(self) -> AbstractContextManager[None]:
        return reporting(f"write {self._destination.name} in", self._connection.database)


def empty_table(
    database: Database, table: TableName, opaque_sources: Sequence[OpaqueSource | None]
) -> None:
    """Delete a table's rows without committing, unless that takes something from a source."""
    with ExitStack() as watching:
        for source in opaque_sources:
            watching.enter_context(keeping_source(database, source, table))
        database.delete_rows(table)
