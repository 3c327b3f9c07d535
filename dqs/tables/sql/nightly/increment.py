"""One run that reads only what is new: where it starts, and the mark that it leaves."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import pandas as pd

from dqs.columnar.cells import render
from dqs.columnar.column_names import find_column
from dqs.errors import ConflictError, InputError, counted, quoted
from dqs.messages import Message, Option, Remedy
from dqs.system import databases
from dqs.system.urls import is_url
from dqs.tables.places import Destination, Source
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.lookup import find_table
from dqs.tables.sql.names import TableName
from dqs.tables.sql.nightly import marks
from dqs.tables.sql.nightly.census import Census
from dqs.tables.sql.nightly.delivered import DeliveredTable
from dqs.tables.sql.nightly.late_rows import EarlierRuns, LateRows
from dqs.tables.sql.nightly.marks import Mark
from dqs.tables.sql.nightly.new_rows import KnownRows, NewRows
from dqs.tables.sql.nightly.sources import SplitSource, inspect_source
from dqs.tables.sql.nightly.stamps import ORDERED_KINDS, is_before, stamp_of
from dqs.tables.sql.types import TypeKind
from dqs.tables.table import Table
from dqs.text.keys import key

_NEVER_STAMPS = TypeKind.BOOLEAN, TypeKind.TIME, TypeKind.UUID, TypeKind.CHOICE, TypeKind.CHOICES
_REPLACE_ROWS = Message(
    "To replace its rows, give ",
    Option("full", True),
    " and ",
    Option("overwrite", True),
    " once, without ",
    Option("append", True),
    ".",
)


class Since(NamedTuple):
    """What the user has chosen for such a run."""

    column: str
    full: bool
    merging: bool
    key: Sequence[str]


class _TargetState(NamedTuple):
    rows: int
    oldest: str | None  # the least and the greatest stamp, if the database can tell them
    newest: str | None


class Increment:
    """The rows of a source that its destination has not got yet.

    Making one looks up the mark. `result` and `rejects` are then the places to write, which are
    replaced if an append starts over. `earlier` is the mark from which the run goes on, if any.
    Before any row is read, `delivered` must be given the tables that earlier runs have written.
    """

    def __init__(
        self, source: Source, result: Destination, rejects: Destination | None, since: Since
    ) -> None:
        self._source = source
        self._since = since
        self.result = result
        self.rejects = rejects
        url = databases.parse_url(result.location)
        self._facts = inspect_source(source, url)
        self._source_id = marks.digest(self._facts.identity, key(since.column))
        self._stored: Mark | None = None  # also if it is of no use
        self.earlier: Mark | None = None
        self.delivered: Sequence[DeliveredTable] = ()
        self._purged_until: str | None = None
        self._notes: list[str] = []
        file = databases.sqlite_file(url)
        if not file or file.exists():
            with connect(url) as database, reporting("read", database):
                self._find_start(database)

    def _find_start(self, database: Database) -> None:
        table, exists, _ = find_table(database, self.result.name)
        all_marks = marks.load_marks(database, table)
        self._stored = all_marks.pop(self._source_id, None)
        if self._stored and not self._since.full:
            rejects = self.rejects and self.rejects.table
            state = _state_of(database, table, self._stored.target_column) if exists else None
            if not (state and _still_holds(state, self._stored)):
                change = f"{self.result.name} has been dropped, emptied or replaced"
            elif rejects and self._since.merging and not find_table(database, rejects).exists:
                change = f"the table {rejects} is missing"
            else:
                self.earlier = self._stored
                is_purged = state.rows < self._stored.target_rows
                self._purged_until = state.oldest if is_purged else self._stored.purged_until
                return
            self._notes.append(f"Started over, since {change}.")
        if self.result.append and not self._since.merging:
            self._start_appending(database, list(all_marks.values()))

    def _start_appending(self, database: Database, other_marks: Sequence[Mark]) -> None:
        """See to it that reading the whole source repeats no row, and deletes none of another's."""
        added = self._stored.rows_added if self._stored else {}
        if self.rejects and self.rejects.table:
            name, rows = _rows_in(database, self.rejects.table)
            if rows and rows == added.get(name):
                self.rejects = replace(self.rejects, append=False, overwrite=True)
        name, rows = _rows_in(database, self.result.name)
        if not rows:
            return
        if self._since.full and rows == added.get(name):
            self.result = replace(self.result, append=False, overwrite=True)
            return
        of_other_tables = sum(
            mark.rows_added[name]
            for mark in other_marks
            if self._facts.table_name and mark.source_table not in (None, self._facts.table_name)
        )
        has_no_marks = not (self._stored or other_marks)
        if rows == of_other_tables or (self._since.full and has_no_marks):
            return
        remedy: Message = Remedy(_REPLACE_ROWS)
        if has_no_marks:
            add_all = " To add the whole source to them, give ", Option("full", True), " once."
            remedy = Remedy(_REPLACE_ROWS, *add_all)
        raise ConflictError(
            f"{name} has {counted(rows, 'row')}, and dqs cannot tell which of them came from"
            f" {self._source.name}. Appending all of it might repeat them.",
            remedy=remedy,
        )

    @contextmanager
    def reading(self, wanted: Sequence[str]) -> Iterator[Table]:
        """Open the source as a table of its new rows."""
        start = stamp_of(self.earlier.stamp) if self.earlier else None
        column = self._since.column
        from_database = is_url(self._source.location)
        source = SplitSource(self._source, column, start)
        # It is taken first, so that a row which arrives meanwhile shows in the next run's census.
        census = source.census_of_left_out(self.earlier.census_width if self.earlier else 1)
        with source.open([*wanted, column]) as table:
            position = find_column(column, table.names, table.name)
            _refuse_type(table, position)
            if start is not None and from_database and not source.is_filtered:
                self._notes.append(
                    f"Fetched all of {table.name}, since the database could not filter it by"
                    f" {column}."
                )
            self._identifying = self._identifying_columns(table, position)
            positions = _positions(table, self._identifying)
            known = self._known_rows(table)
            with closing(LateRows(source, table.columns, position, census)) as self._late:
                self._rows = NewRows(
                    position, positions, start, known, self._late.set_aside, from_database
                )
                table.batches = self._with_late_rows(table, self._rows.filter(table.batches))
                yield table

    def _with_late_rows(
        self, table: Table, new_rows: Iterator[pd.DataFrame]
    ) -> Iterator[pd.DataFrame]:
        if self.earlier is None or self.earlier.census is None:
            yield from new_rows
            return
        earlier = EarlierRuns(
            tables=self.delivered,
            census=Census.from_data(self.earlier.census, self.earlier.census_width),
            key=list(dict.fromkeys(_positions(table, self._since.key or self._facts.primary_key))),
            merging=self._since.merging,
            has_rejects_file=self.rejects is not None and not self.rejects.table,
            purged_until=stamp_of(self._purged_until),
        )
        yield from self._late.after(new_rows, earlier)

    def _identifying_columns(self, table: Table, since_position: int) -> list[str]:
        """A merge takes a row again if any cell has changed. An append must know it by its key."""
        key_columns = self._since.key or self._facts.primary_key
        if self._since.merging or not key_columns:
            return table.names
        return [table.names[since_position], *key_columns]

    def _known_rows(self, table: Table) -> KnownRows:
        if self.earlier is None:
            return KnownRows(b"", [])
        names = self.earlier.identifying_columns
        if self._since.merging and names != self._identifying:
            return KnownRows(b"", [])  # merging them again does no harm
        if missing := [name for name in names if key(name) not in map(key, table.names)]:
            raise ConflictError(
                f"{table.name} has lost its column {quoted(missing[0])}, so dqs cannot recognize"
                " the rows that it appended last.",
                remedy=Remedy("Start over with ", Option("full", True), "."),
            )
        return KnownRows(self.earlier.fingerprints, _positions(table, names))

    def notes(self) -> list[str]:
        """Say what was read, once all of it has been."""
        column = self._since.column
        if self.earlier and self.earlier.stamp:
            lines = [f"Took only the new records, from {column} {self.earlier.stamp} on."]
        else:
            lines = []
        if self._late.count:
            records = counted(self._late.count, "record")
            lines.append(f"Also took {records} with an earlier {column} that the table lacked.")
        if self._rows.without_stamp:
            lines.append(
                f"{column} holds no ISO date and no number in"
                f" {counted(self._rows.without_stamp, 'record')}, which every run must read again."
            )
        return self._notes + lines

    def refuse_if_overtaken(self, database: Database, table: TableName, exists: bool) -> None:
        """Refuse to write if the mark or the table is not what the run started from."""
        stored = marks.load_marks(database, table).get(self._source_id)
        is_intact = not self.earlier or (
            exists
            and _still_holds(_state_of(database, table, self.earlier.target_column), self.earlier)
        )
        if stored != self._stored or not is_intact:
            raise ConflictError(
                f"Another run has changed {table.name} while this one was reading, so nothing was"
                " written.",
                remedy="Run it again.",
            )

    def save_mark(
        self,
        database: Database,
        table: TableName,
        target_column: str,
        rows_added: Mapping[str, int],
        knowledge: dict[str, str],
    ) -> None:
        """Write the next mark, without committing. `target_column` has the stamps in the table."""
        added_before = self.earlier.rows_added if self.earlier else {}
        state = _state_of(database, table, target_column)
        census = self._late.census.plus(self._rows.passed)
        mark = Mark(
            source_id=self._source_id,
            source=self._source.name.encode(errors="backslashreplace").decode(),
            source_table=self._facts.table_name,
            since_column=self._since.column,
            stamp=render(self._rows.mark, exact=True),
            fingerprints=self._rows.fingerprints,
            identifying_columns=self._identifying,
            run_id=secrets.token_hex(8),
            knowledge=self.earlier.knowledge if self.earlier else knowledge,
            rows_added={name: added_before.get(name, 0) + n for name, n in rows_added.items()},
            target_column=target_column,
            target_rows=state.rows,
            target_newest=state.newest,
            census=census.to_data(),
            census_width=census.width,
            purged_until=self._purged_until,
        )
        marks.save_mark(database, table, mark)


def _still_holds(state: _TargetState, mark: Mark) -> bool:
    """Whether the table still has what the mark vouches for. Old rows may have been purged."""
    has_its_newest = state.newest is not None and state.newest == mark.target_newest
    if state.rows < mark.target_rows and not has_its_newest:
        return False
    newest, newest_then = stamp_of(state.newest), stamp_of(mark.target_newest)
    return newest is None or newest_then is None or not is_before(newest, newest_then)


def _state_of(database: Database, table: TableName, column: str) -> _TargetState:
    kinds = {existing.name: existing.type.kind for existing in database.columns(table)}
    is_ordered = kinds.get(column) in ORDERED_KINDS or (
        column in kinds and database.family == "sqlite"
    )
    name = database.quote(column)
    extremes = f"MIN({name}), MAX({name})" if is_ordered else "NULL AS oldest, NULL AS newest"
    with database.run(f"SELECT COUNT(*), {extremes} FROM {database.sql_name(table)}") as result:
        [(rows, oldest, newest)] = result.rows
    return _TargetState(rows, _extreme_stamp(oldest), _extreme_stamp(newest))


def _extreme_stamp(cell: object) -> str | None:
    """Write a column's least or greatest cell as a stamp, if it was put in order as one."""
    stamp = stamp_of(cell)
    if isinstance(cell, str) and not isinstance(stamp, datetime):
        return None  # as text, 999 is greater than 1000
    return render(stamp, exact=True)


def _rows_in(database: Database, typed_name: str) -> tuple[str, int]:
    table, exists, _ = find_table(database, typed_name)
    return table.name, database.count_rows(table) if exists else 0


def _positions(table: Table, names: Sequence[str]) -> list[int]:
    return [find_column(name, table.names, table.name) for name in names]


def _refuse_type(table: Table, position: int) -> None:
    column = table.columns[position]
    if column.declared and column.declared[1].kind in _NEVER_STAMPS:
        raise InputError(
            Message(
                Option("since"),
                f" needs dates, times or numbers that grow, and {quoted(column.name)} is of the"
                f" type {column.declared[1].sql}.",
            )
        )
