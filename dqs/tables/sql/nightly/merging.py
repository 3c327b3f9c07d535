"""The statements that merge rows into a table by their keys."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pyarrow as pa

from dqs.errors import ConflictError
from dqs.tables.sql.database import Database
from dqs.tables.sql.names import TableName
from dqs.tables.sql.staging import Stage, differs, repeated_key_error, shown_key
from dqs.tables.sql.types import TableColumn, TypeKind

# The kinds of column in which a collation may take two different values as equal.
_COLLATED = TypeKind.TEXT, TypeKind.VERBATIM, TypeKind.OTHER

Batches = Iterable[list[pa.Array]]


class RowCounts(NamedTuple):
    """What a run did to the rows of a table."""

    inserted: int = 0
    updated: int = 0
    unchanged: int = 0
    deleted: int = 0


class Merge:
    """One merge into a table, which commits nothing.

    `columns` are those of the table that are written, and `key` those of them that identify a row.
    Errors call the source `source_name`.
    """

    def __init__(
        self,
        database: Database,
        table: TableName,
        columns: Sequence[TableColumn],
        key: Sequence[TableColumn],
        source_name: str,
    ) -> None:
        self._database = database
        self._table = table
        self._columns = columns
        self._key = key
        self._key_names = [column.name for column in key]
        self._source_name = source_name

    def run(self, rows: Batches, keys_elsewhere: Batches | None) -> RowCounts:
        """Insert or update the rows, and delete those of the records that now go elsewhere.

        A record goes elsewhere if it has become a reject, or if it no longer is one.
        """
        stage = self._staged(self._columns, rows)
        deleted = 0
        if keys_elsewhere is not None:
            elsewhere = self._staged(self._key, keys_elsewhere)
            in_both = self._database.first_row(self._key_of("s"), self._joined(elsewhere, stage))
            if in_both:
                raise repeated_key_error(self._key, in_both, self._source_name)
            deleted = self._delete(elsewhere)
        self._refuse_repeats_in_table(stage)
        matched = self._count_matched(stage)
        updated = self._update(stage) if matched else 0
        inserted = self._database.count_rows(stage) - matched
        if inserted:
            if matched:
                # Unlike NOT EXISTS, this is quick also where the table has no index.
                self._database.delete_matching(stage, self._table, self._key_names)
            self._database.insert_all(self._table, stage, self._columns)
        return RowCounts(inserted, updated, unchanged=matched - updated, deleted=deleted)

    def _staged(self, columns: Sequence[TableColumn], batches: Batches) -> TableName:
        by_name = {column.name: column for column in columns}
        stage = Stage(self._database, self._table, by_name, self._key_names)
        stage.fill(batches)
        stage.refuse_bad_keys(self._source_name)
        self._refuse_look_alikes(stage.table)
        return stage.table

    def _refuse_look_alikes(self, stage: TableName) -> None:
        """Refuse to take `A` for `a` as a collation may, since they can be two records."""
        collated = [column for column in self._key if column.type.kind in _COLLATED]
        if not collated:
            return
        pair = self._database.first_row(
            f"{self._key_of('s')}, {self._key_of('t')}",
            f"{self._joined(self._table, stage)} WHERE {self._any_differs(collated)}",
        )
        if pair:
            size = len(self._key)
            raise ConflictError(
                f"{self._source_name} has the key {shown_key(self._key, pair[:size])}, which"
                f" {self._table.name} cannot tell from its row with"
                f" {shown_key(self._key, pair[size:])}. Nothing was written.",
                remedy="If they are one record, delete that row. If they are two, give the key a"
                " collation that tells them apart.",
            )

    def _refuse_repeats_in_table(self, stage: TableName) -> None:
        primary_key = self._database.primary_key(self._table)
        if primary_key and set(primary_key) <= set(self._key_names):
            return
        key = self._key_of("s")
        repeated = self._database.first_row(
            key, f"{self._joined(self._table, stage)} GROUP BY {key} HAVING COUNT(*) > 1"
        )
        if repeated:
            raise repeated_key_error(self._key, repeated, f"the table {self._table.name}")

    def _delete(self, stage: TableName) -> int:
        count = self._count_matched(stage)
        if not count:
            return 0
        if child := self._database.dependent_table(self._table):
            cells = self._database.first_row(self._key_of("s"), self._joined(self._table, stage))
            raise ConflictError(
                f"The record with {shown_key(self._key, cells or ())} no longer belongs in"
                f" {self._table.name}, but deleting it may also change {child}, which refers to"
                " that table. Nothing was written."
            )
        self._database.delete_matching(self._table, stage, self._key_names)
        return count

    def _update(self, stage: TableName) -> int:
        """Update the rows that differ, and count them."""
        changeable = [
            column for column in self._columns if column not in self._key and not column.identity
        ]
        if not changeable:
            return 0
        on = f"{self._database.same_key(self._key_names)} AND ({self._any_differs(changeable)})"
        cells = {column.name: self._cell("s", column) for column in changeable}
        return self._database.update_and_count(self._table, stage, on, cells)

    def _count_matched(self, stage: TableName) -> int:
        """Count the staged rows whose key the table has."""
        query = f"SELECT COUNT(*) FROM {self._joined(self._table, stage)}"
        return int(self._database.execute(query).scalar_one())

    def _joined(self, table: TableName, stage: TableName) -> str:
        return self._database.joined(table, stage, self._key_names)

    def _any_differs(self, columns: Sequence[TableColumn]) -> str:
        conditions = [
            differs(self._database, self._cell("t", column), self._cell("s", column), column.type)
            for column in columns
        ]
        return _any_of(conditions)

    def _key_of(self, alias: str) -> str:
        return ", ".join(self._cell(alias, column) for column in self._key)

    def _cell(self, alias: str, column: TableColumn) -> str:
        return f"{alias}.{self._database.quote(column.name)}"


def _any_of(conditions: Sequence[str]) -> str:
    """Join conditions by OR in halves, since SQLite refuses a chain of a thousand."""
    if len(conditions) == 1:
        return conditions[0]
    half = len(conditions) // 2
    return f"({_any_of(conditions[:half])} OR {_any_of(conditions[half:])})"
