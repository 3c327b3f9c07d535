"""Writing a result, its rejects and its mark in one transaction, by a merge or by adding rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from typing import NamedTuple

import pandas as pd
import pyarrow.compute as pc
import sqlalchemy as sa

from dqs.columnar.cells import as_text
from dqs.errors import ConflictError, InputError, quoted
from dqs.tables.batches.spool import Spool
from dqs.tables.files import opening
from dqs.tables.places import Destination, Source
from dqs.tables.sql.connecting import reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.nightly import marks
from dqs.tables.sql.nightly.delivered import DeliveredTable
from dqs.tables.sql.nightly.increment import Increment
from dqs.tables.sql.nightly.merging import Batches, Merge, RowCounts
from dqs.tables.sql.outgoing import OutgoingRows
from dqs.tables.sql.overlap import refuse_source
from dqs.tables.sql.target import inspect_target
from dqs.tables.sql.writer import LazyConnection, empty_table
from dqs.tables.table import Column


class Part(NamedTuple):
    """The result or the rejects. `key` has the positions of the columns to merge by, if any.

    `unchanged` maps the position of each column of the source that it gets as it is to its own.
    """

    destination: Destination
    columns: Sequence[Column]
    key: Sequence[int]
    unchanged: Mapping[int, int]


class Marking(NamedTuple):
    """What a run needs to leave its mark. The result has the stamps at `position`."""

    increment: Increment
    position: int
    knowledge: dict[str, str]


@contextmanager
def open_delivery(
    source: Source, result: Part, rejects: Part | None, marking: Marking | None
) -> Iterator["Delivery"]:
    """Check the tables. Whatever is not committed by the end of the `with` block is undone."""
    with ExitStack() as cleanup:
        tables = [cleanup.enter_context(closing(_Table(source, result, rejects)))]
        if rejects and rejects.destination.table:
            tables.append(cleanup.enter_context(closing(_Table(source, rejects, result))))
            _refuse_pair(tables[0], tables[1])
        if marking:
            marking.increment.delivered = [
                DeliveredTable(table.target, table.part.columns, table.part.unchanged)
                for table in tables
                if table.target.exists
            ]
        connection = cleanup.enter_context(closing(LazyConnection(tables[0].target.url)))
        yield cleanup.enter_context(closing(Delivery(tables, connection, marking)))


class Delivery:
    """Call `add` for each batch, then `finish`, which may still fail, and then `commit`."""

    def __init__(
        self, tables: Sequence["_Table"], connection: LazyConnection, marking: Marking | None
    ) -> None:
        self._tables = tables  # the result's comes first
        self._connection = connection
        self._marking = marking
        self._is_committed = False
        self.empties_result = False  # whether `finish` has left no row in a table that had some
        self.rows_before: int | None = None  # in the result, if the whole source is merged into it

    def add(self, accepted: pd.DataFrame, rejected: pd.DataFrame | None) -> None:
        """Keep a batch in temporary files."""
        with opening.reporting("a temporary file"):
            self._tables[0].add(accepted, rejected)
            for table in self._tables[1:]:
                table.add(rejected, accepted)

    def finish(self) -> list[RowCounts]:
        """Change the tables and the mark without committing. The result's counts come first."""
        database = self._connection.database
        result = self._tables[0]
        with self._reporting(), opening.reporting("a temporary file"):
            database.use_database(result.target.table.database)
            for lock in sorted(database.sql_name(table.target.table) for table in self._tables):
                database.lock(lock)
            for table in self._tables:
                table.inspect()  # another run may have created it meanwhile
            name = result.target.table
            if self._marking:
                self._marking.increment.refuse_if_overtaken(database, name, result.target.exists)
            # Tables are created before any row is changed, since on MariaDB that commits.
            for table in self._tables:
                table.prepare(database)
            if self._marking:
                marks.create_marks_table(database, name)
            had_rows = database.has_rows(name)
            if result.part.key and not (self._marking and self._marking.increment.earlier):
                self.rows_before = database.count_rows(name)
            counts = [table.write(database) for table in self._tables]
            self.empties_result = had_rows and not database.has_rows(name)
            if self._marking:
                self._save_mark(database, self._marking, counts)
        return counts

    def _save_mark(self, database: Database, marking: Marking, counts: list[RowCounts]) -> None:
        target = self._tables[0].target
        names = [column.name for column in target.columns or ()] or target.names
        added = {
            table.target.table.name: count.inserted - count.deleted
            for table, count in zip(self._tables, counts, strict=True)
        }
        marking.increment.save_mark(
            database, target.table, names[marking.position], added, marking.knowledge
        )

    def commit(self) -> None:
        """Make all the changes last."""
        with self._reporting():
            self._connection.database.connection.commit()
        self._is_committed = True

    def close(self) -> None:
        """Drop the tables that a failed run has created, where a rollback would leave them."""
        created = [table.target.table for table in self._tables if table.is_created]
        if self._is_committed or not created or self._connection.database.rolls_back_create:
            return
        database = self._connection.database
        with suppress(sa.exc.SQLAlchemyError):
            database.connection.rollback()
            for name in created:
                if not database.has_rows(name):  # a commit may have arrived, and its answer not
                    database.execute(f"DROP TABLE {database.sql_name(name)}")

    def _reporting(self) -> AbstractContextManager[None]:
        name = self._tables[0].part.destination.name
        return reporting(f"write {name} in", self._connection.database)


class _Table:
    """One table of a delivery. A merge takes out of it the records that go to the `other` part."""

    def __init__(self, source: Source, part: Part, other: Part | None) -> None:
        self.part = part
        self._source_name = source.name
        self._other = other if part.key else None
        self._key_columns = [part.columns[position] for position in part.key]
        self.inspect()
        self._opaque_source = refuse_source(source, self.target, part.destination.append)
        self._spool = Spool(part.columns)
        self._keys_elsewhere = Spool(self._key_columns)
        self._row_count = 0
        self.is_created = False

    def inspect(self) -> None:
        """Look the table up, and refuse it if the rows cannot go there."""
        self.target = inspect_target(self.part.destination, self.part.columns)
        if self.target.table.name.lower() == marks.MARKS_TABLE:
            raise ConflictError(f"dqs keeps its marks in {marks.MARKS_TABLE}. Name another table.")
        for position in self.part.key:
            if self.target.columns and self.target.columns[position].generated:
                raise ConflictError(
                    f"The database works out the column {quoted(self.target.names[position])} of"
                    f" {self.part.destination.name} itself, so it cannot be the key."
                )

    def add(self, own: pd.DataFrame | None, others: pd.DataFrame | None) -> None:
        """Keep the records that go here, and the keys of those that do not."""
        if own is not None and len(own):
            self._refuse_blank_keys(own.iloc[:, list(self.part.key)])
            self._spool.add(own)
            self._row_count += len(own)
        if self._other and others is not None and len(others):
            keys = others.iloc[:, list(self._other.key)]
            self._refuse_blank_keys(keys)
            self._keys_elsewhere.add(keys)

    def _refuse_blank_keys(self, keys: pd.DataFrame) -> None:
        """Refuse NULL, and also a blank cell of a file, which has no other way to write NULL."""
        for position, column in enumerate(self._key_columns):
            texts = as_text(keys.iloc[:, position])
            if column.declared:
                is_missing = pc.is_null(texts)
            else:
                is_missing = pc.equal(pc.utf8_trim_whitespace(texts), "").fill_null(True)
            row = pc.index(is_missing, True).as_py()
            if row >= 0:
                state = "blank" if texts[row].is_valid else "NULL"
                raise InputError(
                    f"{self._source_name}, row {keys.index[row]}: the key {quoted(column.name)} is"
                    f" {state}. Nothing was written."
                )

    def prepare(self, database: Database) -> None:
        """Check every cell, and create the table if there is none."""
        self._rows = OutgoingRows(database, self.target, self.part.columns, self._spool)
        self._rows.refuse_misfits(self.part.destination.name)
        if not self.target.exists:
            key = [self.target.names[position] for position in self.part.key]
            database.create(self.target.table, self._rows.columns, key)
            self.is_created = True

    def write(self, database: Database) -> RowCounts:
        """Merge or add the rows."""
        table = self.target.table
        if self.target.exists and self.part.destination.overwrite:
            empty_table(database, table, [self._opaque_source])
        if not database.has_rows(table):
            marks.forget_marks(database, table)
        if not self.part.key:
            database.load(table, self._rows.columns, self._rows.batches())
            return RowCounts(inserted=self._row_count)
        # The server has the last word on a new table's types and collations.
        columns = self.target.columns or database.columns(table)
        written = [column for column in columns if not column.generated]
        key = [columns[position] for position in self.part.key]
        elsewhere: Batches | None = None
        if self._other:
            key_target = self.target.with_only(key)
            keys = OutgoingRows(database, key_target, self._key_columns, self._keys_elsewhere)
            keys.refuse_misfits(self.part.destination.name)
            elsewhere = keys.batches()
        merge = Merge(database, table, written, key, self._source_name)
        return merge.run(self._rows.batches(), elsewhere)

    def close(self) -> None:
        """Delete the temporary files."""
        self._spool.close()
        self._keys_elsewhere.close()


def _refuse_pair(result: _Table, rejects: _Table) -> None:
    first, second = result.target, rejects.target
    if (first.identity, first.table.database) != (second.identity, second.table.database):
        raise ConflictError(
            f"{second.table.name} must be in the same database as {first.table.name}, since the"
            " rejects and the result are committed together."
        )
    if first.table == second.table:
        raise ConflictError("Two results cannot go to the same place.")
