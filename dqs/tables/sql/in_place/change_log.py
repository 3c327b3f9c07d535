"""The table of changes, which has a row for each cell that a run has corrected in place.

It lies beside the table that was corrected, and has all that a revert needs.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import pyarrow as pa

from dqs.errors import ConflictError
from dqs.messages import Option, Remedy
from dqs.tables.sql.database import Database
from dqs.tables.sql.in_place.cell_update import RECORD, CellUpdate
from dqs.tables.sql.in_place.checks import MOST_KEY_COLUMNS
from dqs.tables.sql.in_place.dialects import dialect_of
from dqs.tables.sql.lookup import find_in_schema, find_table
from dqs.tables.sql.names import TableName
from dqs.tables.sql.types import TableColumn, type_for_cells

DEFAULT_NAME = "dqs_changes"
_KEYS = [f"key_{number}" for number in range(1, MOST_KEY_COLUMNS + 1)]
_VALUES = ["old_value", "new_value"]
_TEXT = pa.string()
_MOMENT = pa.timestamp("us")
# The keys and the values have no type here, since each kind of database has its own for them.
_COLUMNS = {
    "run_id": pa.int64(),
    "table_name": _TEXT,
    "key_columns": _TEXT,
    **dict.fromkeys(_KEYS),
    "column_name": _TEXT,
    **dict.fromkeys(_VALUES),
    "reason": _TEXT,
    "record_number": pa.int64(),
    "changed_at": _MOMENT,
    "changed_by": _TEXT,
    "reverted_at": _MOMENT,
    "reverted_by": _TEXT,
}
_PRIMARY_KEY = "run_id", "column_name", "record_number"


@dataclass(frozen=True)
class LoggedRun:
    """A run that changed `cells` of a table, of which so many have been `reverted`."""

    id: int
    table: str
    key: list[str]
    changed_at: datetime
    changed_by: str
    cells: int
    reverted: int


class ChangeLog:
    """The table of changes that is `typed`, or else the usual one in the schema of `beside`."""

    def __init__(self, database: Database, beside: TableName | None, typed: str | None) -> None:
        self._database = database
        self._dialect = dialect_of(database)
        if typed:
            lookup = find_table(database, typed)
        else:
            lookup = find_in_schema(database, beside.schema if beside else "", DEFAULT_NAME)
        self.table = lookup.table
        self.exists = lookup.exists
        self.name = self.table.name
        if self.table.schema != database.search_path()[0]:
            self.name = f"{self.table.schema}.{self.name}"
        self._sql_name = _escaped(database.sql_name(self.table))
        self._refuse_unfit(beside)

    def lock(self) -> None:
        """Wait until no other run is changing cells, or reverting them, with this table."""
        self._database.lock(f"dqs changes {self.table}")
        self.exists = self.table.name in self._database.tables(self.table.schema)

    def create_if_missing(self) -> None:
        """Create the table. In MariaDB that commits, so it must come before any change."""
        if not self.exists:
            self._database.create(self.table, list(map(self._column, _COLUMNS)), _PRIMARY_KEY)
            self._database.refuse_unsafe(self.table)
            self.exists = True

    def name_of(self, table: TableName) -> str:
        """Name a table as the changes do: with its schema only if that is not theirs."""
        return table.name if table.schema == self.table.schema else self._database.sql_name(table)

    def runs(self) -> list[LoggedRun]:
        """List the runs, the newest first."""
        if not self.exists:
            return []
        rows = self._database.fetch_all(
            "SELECT run_id, MAX(table_name), MAX(key_columns), MAX(changed_at), MAX(changed_by),"
            f" COUNT(*), COUNT(reverted_at) FROM {self._sql_name}"
            " GROUP BY run_id ORDER BY run_id DESC"
        )
        return [
            LoggedRun(run, table, json.loads(key), _in_utc(moment), *rest)
            for run, table, key, moment, *rest in rows
        ]

    def record(self, update: CellUpdate, actor: str) -> tuple[int, int]:
        """Record a finished update as a new run. Return its number, and how many cells it has.

        The new value is read from the table, since a trigger may have altered it.
        """
        [(last_run,)] = self._database.fetch_all(f"SELECT MAX(run_id) FROM {self._sql_name}")
        run = (last_run or 0) + 1
        key = update.table.key
        constants = {
            "run_id": run,
            "table_name": self.name_of(update.table.name),
            "key_columns": json.dumps([column.name for column in key], ensure_ascii=False),
            "changed_at": _now(),
            "changed_by": actor,
        }
        recorded = self._dialect.to_recorded
        for staged in update.staged:
            column = staged.column
            parameters = constants | {"column_name": column.name}
            cells = {
                name: recorded(update.cell(part), part.type)
                for name, part in zip(_KEYS, key, strict=False)
            }
            cells["old_value"] = recorded(f"s.{staged.old}", column.type)
            cells["new_value"] = recorded(update.cell(column), column.type)
            cells["reason"] = f"s.{staged.reason}"
            cells["record_number"] = f"s.{RECORD}"
            selected = [*(f":{name}" for name in parameters), *map(_escaped, cells.values())]
            self._database.execute_with(
                f"INSERT INTO {self._sql_name} ({', '.join([*parameters, *cells])})"
                f" SELECT {', '.join(selected)} FROM {_escaped(update.joined(update.due))}"
                f" WHERE s.{staged.reason} IS NOT NULL AND {_escaped(update.has_changed(staged))}",
                **parameters,
            )
        query = f"SELECT COUNT(*) FROM {self._sql_name} WHERE run_id = :run"
        [(count,)] = self._database.fetch_all(query, run=run)
        return run, count

    def columns_to_revert(self, run: int) -> list[str]:
        """Name the columns in which a run has cells that are not yet reverted."""
        query = f"SELECT DISTINCT column_name FROM {self._unreverted(run)}"
        return [name for (name,) in self._database.fetch_all(query)]

    def stage_revert(self, update: CellUpdate, run: int, column_names: Sequence[str]) -> None:
        """Fill an update with a run's changes, turned around and gathered by record."""
        restored = self._dialect.from_recorded
        cells = [
            _escaped(restored(f"MAX({name})", column.type))
            for name, column in zip(_KEYS, update.table.key, strict=False)
        ]
        reasons = []
        parameters = {f"column_{n}": name for n, name in enumerate(column_names)}
        for parameter, staged in zip(parameters, update.staged, strict=True):
            picked = f"MAX(CASE WHEN column_name = :{parameter} THEN {{}} END)"
            for value in reversed(_VALUES):
                cells.append(restored(picked.format(value), staged.column.type))
            reasons.append(picked.format("reason"))
        self._database.execute_with(
            f"{_escaped(update.wanted.insert)} SELECT {', '.join(cells)}, record_number,"
            f" {', '.join(reasons)} FROM {self._unreverted(run)} GROUP BY record_number",
            **parameters,
        )
        update.wanted.prepare_for_joins()

    def mark_reverted(
        self, update: CellUpdate, run: int, column_names: Sequence[str], actor: str
    ) -> None:
        """Note on each change that a finished update has put its cell back."""
        for statement in self._dialect.before_marking:
            self._database.execute(statement)
        due = _escaped(self._database.sql_name(update.due.table))
        for name, staged in zip(column_names, update.staged, strict=True):
            restored = f"SELECT {RECORD} AS listed FROM {due} WHERE {staged.reason} IS NOT NULL"
            marking = self._dialect.update_listed(
                self._sql_name,
                "reverted_at = :now, reverted_by = :actor",
                "record_number",
                restored,
            )
            self._database.execute_with(
                f"{marking} AND run_id = {run} AND column_name = :name",
                now=_now(),
                actor=actor,
                name=name,
            )

    def _unreverted(self, run: int) -> str:
        return f"{self._sql_name} WHERE run_id = {run} AND reverted_at IS NULL"

    def _column(self, name: str) -> TableColumn:
        sql = self._dialect.value_type
        if cells := _COLUMNS[name]:
            chosen = type_for_cells(cells, cells, self._database.family)
            sql = chosen.compile(self._database.connection.dialect)
        return TableColumn(name, self._database.column_type(sql))

    def _refuse_unfit(self, beside: TableName | None) -> None:
        remedy = Remedy("Name another with ", Option("changes_table"), ".")
        if beside and (beside == self.table or beside.database != self.table.database):
            raise ConflictError(
                f"The changes to {beside.name} need a table of their own, in its database.",
                remedy=remedy,
            )
        if self.exists:
            names = {column.name for column in self._database.columns(self.table)}
            if not names >= _COLUMNS.keys():
                raise ConflictError(f"{self.name} is not a table of changes.", remedy=remedy)
            self._database.refuse_unsafe(self.table)


def _escaped(sql: str) -> str:
    """Keep a colon in a user's name from being taken for a parameter."""
    return sql.replace(":", r"\:")


def _now() -> str:
    """Write the time in UTC, in the one form that every database reads alike."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S")


def _in_utc(stored: datetime | str) -> datetime:
    return datetime.fromisoformat(str(stored)).replace(tzinfo=UTC)
