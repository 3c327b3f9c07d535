"""Changing cells by their keys, but only those that still hold what is expected of them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from dqs.columnar.cells import render
from dqs.errors import ConflictError, StorageError, quoted
from dqs.messages import Option, Remedy
from dqs.tables.sql.connecting import reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.in_place.checks import KeyedTable
from dqs.tables.sql.in_place.dialects import dialect_of
from dqs.tables.sql.staging import Stage, differs, refuse_bad_keys, shown_key
from dqs.tables.sql.types import TableColumn

RECORD = "dqs_record"  # the staged column that numbers the records


class StagedColumn(NamedTuple):
    """A column of the table, and the names of the three columns that stand for it in a stage.

    They hold the value that a cell is expected to have, the one that it gets, and the reason.
    A cell without a reason is not to change.
    """

    column: TableColumn
    old: str
    new: str
    reason: str


class CellUpdate:
    """One update of a table. Fill `wanted`, and then call `run`. Nothing is committed here.

    A stage has the key, each column's old and new values, the record's number, and the reasons.
    `due` gets the rows of `wanted` again, without the reasons of the cells that have changed.
    """

    def __init__(self, database: Database, table: KeyedTable) -> None:
        self.database = database
        self.table = table
        self.dialect = dialect_of(database)
        for statement in self.dialect.before_updating:
            database.execute(statement)
        self.staged = [
            StagedColumn(column, f"dqs_old_{n}", f"dqs_new_{n}", f"dqs_reason_{n}")
            for n, column in enumerate(table.columns)
        ]
        self._key_names = [column.name for column in table.key]
        self._copied = dict(zip(self._key_names, table.key, strict=True))
        for staged in self.staged:
            self._copied |= {staged.old: staged.column, staged.new: staged.column}
        text = database.column_type(self.dialect.value_type)
        self._added = [
            TableColumn(RECORD, database.column_type("bigint")),
            *(TableColumn(staged.reason, text) for staged in self.staged),
        ]
        self.wanted = Stage(database, table.name, self._copied, self._key_names, self._added)
        self.due = Stage(database, table.name, self._copied, self._key_names, self._added)

    def run(self, checked_together: Sequence[Sequence[int]] = ()) -> int:
        """Change the cells that are due, and return how many were wanted.

        Each list of `checked_together` has the positions of columns whose corrections rest on each
        other. Such a cell changes only if all of those in its record are as expected.
        """
        refuse_bad_keys(self.database, self.table.name, self.table.key, self.table.name.name)
        self._lock_due_rows(checked_together)
        if self.dialect.goes_on_after_error:
            self._update_or_name_misfit()
        else:
            self._update()
        self._refuse_changed_keys()
        return self.count(self.wanted)

    def count(self, stage: Stage) -> int:
        """Count the cells that a stage would change."""
        counts = ", ".join(
            f"COUNT(CASE WHEN {self._is_change(staged)} THEN 1 END)" for staged in self.staged
        )
        name = self.database.sql_name(stage.table)
        return sum(self.database.execute(f"SELECT {counts} FROM {name} AS s").one())

    def joined(self, stage: Stage, hint: str = "") -> str:
        """Write what follows FROM, to join the table as `t` and a stage as `s`."""
        return self.database.joined(self.table.name, stage.table, self._key_names, hint)

    def cell(self, column: TableColumn) -> str:
        """Write SQL for the cell that the table has now."""
        return f"t.{self.database.quote(column.name)}"

    def has_changed(self, staged: StagedColumn) -> str:
        """Write the condition that the table's cell is not the one that is expected."""
        column = staged.column
        return differs(self.database, self.cell(column), f"s.{staged.old}", column.type)

    def _is_change(self, staged: StagedColumn) -> str:
        """A correction changes nothing if it only drops the padding of a CHAR."""
        is_other = differs(self.database, f"s.{staged.old}", f"s.{staged.new}", staged.column.type)
        return f"s.{staged.reason} IS NOT NULL AND {is_other}"

    def _lock_due_rows(self, checked_together: Sequence[Sequence[int]]) -> None:
        """Lock and compare in one statement, so that no other change can come between."""
        reasons = []
        for position, staged in enumerate(self.staged):
            groups = [group for group in checked_together if position in group]
            grounds = sorted({position}.union(*groups))
            is_stale = " OR ".join(self.has_changed(self.staged[other]) for other in grounds)
            is_due = f"{self._is_change(staged)} AND NOT ({is_stale})"
            reasons.append(f"CASE WHEN {is_due} THEN s.{staged.reason} END")
        copies = [f"s.{self.database.quote(name)}" for name in (*self._copied, RECORD)]
        is_wanted = " OR ".join(map(self._is_change, self.staged))
        self.database.execute(
            f"{self.due.insert} SELECT {', '.join([*copies, *reasons])}"
            f" FROM {self.joined(self.wanted, self.dialect.lock_hint)}"
            f" WHERE {is_wanted}{self.dialect.lock_clause}"
        )
        self.due.prepare_for_joins()

    def _refuse_changed_keys(self) -> None:
        """Refuse an update that has changed a key too, since its cells could not be reverted."""
        found = self.database.execute(f"SELECT COUNT(*) FROM {self.joined(self.due)}").scalar_one()
        if found != self.database.count_rows(self.due.table):
            raise ConflictError(
                f"Updating a record of {self.table.name.name} also changes its key"
                f" ({', '.join(self._key_names)}), as a trigger may. No change could be found"
                " again, so nothing was changed.",
                remedy=Remedy("Give a ", Option("key"), " that stays the same."),
            )

    def _update(self, only: str = "1 = 1") -> None:
        """Change all cells of a row at once, since a constraint or a trigger may need them all."""
        is_due = " OR ".join(f"s.{staged.reason} IS NOT NULL" for staged in self.staged)
        on = f"{self.database.same_key(self._key_names)} AND ({is_due}) AND {only}"
        self.database.update_joined(self.table.name, self.due.table, on, self._assignments())

    def _assignments(self) -> Mapping[str, str]:
        # No revert could bring back a stamp that was overwritten, so each keeps its time.
        stamps = self.dialect.self_updating_columns(self.table.name)
        assignments = {name: f"t.{self.database.quote(name)}" for name in stamps}
        for staged in self.staged:
            assignments[staged.column.name] = (
                f"CASE WHEN s.{staged.reason} IS NULL THEN {self.cell(staged.column)}"
                f" ELSE s.{staged.new} END"
            )
        return assignments

    def _update_or_name_misfit(self) -> None:
        """If the table refuses the update, find the record to blame by halving the numbers."""
        refusal = self._refusal_of("1 = 1")
        if refusal is None:
            return
        due = self.database.sql_name(self.due.table)
        [(first, last)] = self.database.fetch_all(f"SELECT MIN({RECORD}), MAX({RECORD}) FROM {due}")
        if first is None or self._refusal_of("1 = 0"):  # as when a permission is missing
            raise refusal
        while first < last:
            middle = (first + last) // 2
            if self._refusal_of(f"s.{RECORD} BETWEEN {first} AND {middle}"):
                last = middle
            else:
                first = middle + 1
        record_refusal = self._refusal_of(f"s.{RECORD} = {first}")
        if record_refusal is None:
            raise refusal
        cause = (
            f"{self.table.name.name} refuses {self._shown_change(first)}, so nothing was changed."
        )
        raise ConflictError(cause, [record_refusal.cause])

    def _refusal_of(self, only: str) -> StorageError | None:
        """Update some rows. If the database refuses, undo only that and return its error."""
        savepoint = self.database.connection.begin_nested()
        try:
            with reporting("write", self.database):
                self._update(only)
        except StorageError as error:
            try:
                savepoint.rollback()
            except sa.exc.SQLAlchemyError:  # the error has ended the whole transaction
                raise error from None
            return error
        savepoint.commit()
        return None

    def _shown_change(self, record: int) -> str:
        """Describe what was to change in one record, as in `'TN' for State where Id = '7'`."""
        due = self.database.sql_name(self.due.table)
        row = self.database.execute(f"SELECT * FROM {due} WHERE {RECORD} = {record}").one()._mapping
        changes = []
        for staged in self.staged:
            if row[staged.reason] is not None:
                new = render(row[staged.new])
                changes.append(f"{'NULL' if new is None else quoted(new)} for {staged.column.name}")
        key = shown_key(self.table.key, [row[name] for name in self._key_names])
        return f"{' and '.join(changes)} where {key}"
