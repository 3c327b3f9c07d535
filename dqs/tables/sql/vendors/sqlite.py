"""How dqs works with SQLite, whose columns take any cell but turn some texts into numbers."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, datetime
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from dqs.columnar.cells import render_array
from dqs.system import databases
from dqs.tables.sql import fit
from dqs.tables.sql.database import CellReader, Database, QueryResult
from dqs.tables.sql.names import Definition, TableName
from dqs.tables.sql.types import ColumnType, TableColumn, TypeKind, split_type

_NAMED_KINDS = {
    "date": TypeKind.DATE,
    "datetime": TypeKind.TIMESTAMP,
    "timestamp": TypeKind.TIMESTAMP,
    "bool": TypeKind.BOOLEAN,
    "boolean": TypeKind.BOOLEAN,
}
# For any other name, SQLite goes by the first of these that is in it, or else takes numbers.
_AFFINITIES = {
    "int": TypeKind.INTEGER,
    "char|clob|text": TypeKind.TEXT,
    "blob": TypeKind.VERBATIM,
    "real|floa|doub": TypeKind.FLOAT64,
}
_UNTYPED = ColumnType("BLOB", TypeKind.VERBATIM)  # the one type that leaves each cell as it is
# What `pragma_table_xinfo` says of a column.
_HIDDEN = 1
_GENERATED = (2, 3)
# Some programs end each whole second so. Such a time is read, and so written, without it.
_NO_MICROSECONDS = ".000000"
_READ_ONLY = "PRAGMA query_only = ON"
# Each collation but the usual one, with a text that it takes as equal to `a`.
_COLLATIONS = {"NOCASE": "A", "RTRIM": "a "}
_DEPENDENTS = """
    SELECT name FROM sqlite_master, pragma_foreign_key_list(name)
    WHERE type = 'table' AND "table" = :name COLLATE NOCASE AND name <> :name
    AND on_delete IN ('CASCADE', 'SET NULL', 'SET DEFAULT')"""


class Sqlite(Database):
    """A connection to a SQLite file. `Database` says what each method is for."""

    before_reading = (_READ_ONLY,)
    # Without OR ABORT, a column that is declared ON CONFLICT REPLACE would delete other rows.
    insert_into = "INSERT OR ABORT INTO"

    def identity(self) -> object:
        file = databases.sqlite_file(self.url)
        if file is None:
            return None
        status = file.stat()
        return status.st_dev, status.st_ino

    def tables(self, schema: str) -> Mapping[str, bool]:
        rows = self.fetch_all(
            "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view')"
        )
        return {name: kind == "view" for name, kind in rows}

    def definitions(self, text: str) -> Iterable[Definition]:
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'view' OR sql LIKE :virtual"
        rows = self.fetch_all(query, virtual="CREATE VIRTUAL %")
        return [Definition(self.qualified("main", name), sql) for name, sql in rows]

    def dependent_table(self, table: TableName) -> str | None:
        return self.fetch_value(_DEPENDENTS, name=table.name)

    def column_type(self, sql: str) -> ColumnType:
        name, size, scale = split_type(sql)
        if name in ("", "any"):
            return _UNTYPED
        affinities = (kind for words, kind in _AFFINITIES.items() if re.search(words, name))
        kind = _NAMED_KINDS.get(name) or next(affinities, TypeKind.DECIMAL)
        if not re.fullmatch(r"[\w ]+(\([-\d, ]+\))?", sql):
            sql = self.quote(sql)
        if kind is TypeKind.DECIMAL and size:
            return ColumnType(sql, kind, precision=size, scale=scale or 0)
        return ColumnType(sql, kind, size if kind is TypeKind.TEXT else None)

    def columns(self, table: TableName) -> list[TableColumn]:
        query = "SELECT name, type, hidden FROM pragma_table_xinfo(:name, :schema)"
        return [
            TableColumn(name, self.column_type(sql), hidden in _GENERATED)
            for name, sql, hidden in self.fetch_all(query, name=table.name, schema=table.schema)
            if hidden != _HIDDEN
        ]

    @contextmanager
    def read_query(self, query: str) -> Iterator[QueryResult]:
        types = self._types_of_query(query)
        with self.run(query) as result:
            yield result._replace(types=types or result.types)

    def _types_of_query(self, query: str) -> list[ColumnType | None]:
        """Find a query's types by making it a temporary view, since the driver tells none."""
        try:
            if self._is_union(query):
                return []
            self.execute("PRAGMA query_only = OFF")
            self.execute(f"CREATE TEMP VIEW dqs_query AS {query}")
            columns = self.columns(self.qualified("temp", "dqs_query"))
        except sa.exc.DBAPIError:  # the query will tell what is wrong with it, if anything
            return []
        finally:
            self.execute(_READ_ONLY)
        return [None if column.type == _UNTYPED else column.type for column in columns]

    @contextmanager
    def read_table(self, table: TableName, where: str | None = None) -> Iterator[QueryResult]:
        is_union = self._is_union(f"SELECT * FROM {self.sql_name(table)}")
        with super().read_table(table, where) as result:
            yield result._replace(types=[None] * len(result.names)) if is_union else result

    def _is_union(self, query: str) -> bool:
        """Whether the query is a union, whose described types are only those of its first part.

        Those types would change the cells of the other parts.
        """
        plan = self.execute(f"EXPLAIN QUERY PLAN {query}").all()
        return any("UNION" in step.detail for step in plan)

    def cell_reader(self, declared: ColumnType) -> CellReader | None:
        """Read text in ISO form as a date in a column for dates, which SQLite keeps as text."""
        if declared.kind not in (TypeKind.DATE, TypeKind.TIMESTAMP):
            return None
        python_type = date if declared.kind is TypeKind.DATE else datetime

        def read(cell: object) -> object:
            if isinstance(cell, str):
                with suppress(ValueError):
                    parsed = python_type.fromisoformat(cell)
                    if str(parsed) == cell.removesuffix(_NO_MICROSECONDS):
                        return parsed
            return cell

        return read

    def prepare_cells(self, cells: pa.Array, target: ColumnType) -> pa.Array:
        return cells if target.kind is TypeKind.VERBATIM else super().prepare_cells(cells, target)

    def first_misfit(self, cells: pa.Array, target: ColumnType) -> str | None:
        if target.kind in (TypeKind.TEXT, TypeKind.VERBATIM):
            return super().first_misfit(cells, target)
        texts = render_array(cells, exact=False).drop_null()
        if target.kind is TypeKind.DATE:
            with_time = texts.filter(fit.matches(texts, r".*\d:\d.*"))
            if len(with_time):
                return fit.first_text(with_time)
        numbers = texts.filter(fit.matches(texts, fit.NUMBER))  # other text is kept as text
        if target.kind is not TypeKind.FLOAT64:  # then integers of up to 64 bits are kept exactly
            numbers = fit.not_matching(numbers, r"0|-?[1-9]\d{0,17}")
            numbers = numbers.filter(pa.array(map(_is_not_int64, numbers.to_pylist()), pa.bool_()))
        scale = 0 if target.kind is TypeKind.INTEGER else target.scale
        return fit.first_bad_number(numbers, replace(target, kind=TypeKind.FLOAT64, scale=scale))

    def values_to_bind(self, cells: pa.Array, target: ColumnType) -> list[Any]:
        """Also turn dates and decimals into text, since the driver cannot bind them."""
        if pa.types.is_temporal(cells.type) or pa.types.is_decimal(cells.type):
            cells = render_array(cells, exact=True)
        return super().values_to_bind(cells, target)

    def create_temporary(
        self,
        name: str,
        like: TableName,
        columns: Mapping[str, TableColumn],
        key: Sequence[str],
        added: Sequence[TableColumn],
    ) -> TableName:
        table = TableName(None, "temp", name)
        copies = [
            TableColumn(alias, replace(column.type, collation=self._collation(like, column.name)))
            for alias, column in columns.items()
        ]
        self.create(table, [*copies, *added])
        return table

    def _collation(self, table: TableName, column: str) -> str | None:
        """Find a column's collation, which no pragma tells, by what a union takes as equal."""
        no_rows = f"SELECT {self.quote(column)} FROM {self.sql_name(table)} WHERE 0"
        for collation, alike in _COLLATIONS.items():
            if len(self.execute(f"{no_rows} UNION SELECT 'a' UNION SELECT '{alike}'").all()) == 1:
                return collation
        return None

    def prepare_for_joins(self, table: TableName, key: Sequence[str]) -> None:
        listed = ", ".join(map(self.quote, key))
        self.execute(f"CREATE INDEX temp.{table.name}_key ON {table.name} ({listed})")
        self.execute(f"ANALYZE {self.sql_name(table)}")

    def respell_as_stored(
        self,
        stage: TableName,
        table: TableName,
        columns: Mapping[str, TableColumn],
        key: Sequence[str],
    ) -> None:
        """Give back to staged times the ending of zeros that they have in the table."""
        times = [name for name, column in columns.items() if column.type.kind is TypeKind.TIMESTAMP]
        if times_in_key := [name for name in key if name in times]:
            self._respell_key(stage, table, key, times_in_key)
        for name in times:
            if name not in key:
                staged, stored = self.quote(name), f"t.{self.quote(columns[name].name)}"
                self.execute(
                    f"UPDATE {self.sql_name(stage)} AS s SET {staged} = {stored}"
                    f" FROM {self.sql_name(table)} AS t WHERE {self.same_key(key)}"
                    f" AND {stored} = s.{staged} || '{_NO_MICROSECONDS}'"
                )

    def _respell_key(
        self, stage: TableName, table: TableName, key: Sequence[str], times: Sequence[str]
    ) -> None:
        """Respell the keys that find no row as they are."""
        stored = {name: f"t.{self.quote(name)}" for name in key}
        as_read = stored | {
            name: f"replace({stored[name]}, '{_NO_MICROSECONDS}', '')" for name in times
        }
        is_same = " AND ".join(f"s.{self.quote(name)} = {as_read[name]}" for name in key)
        found = f"SELECT s._rowid_ FROM {self.joined(table, stage, key)}"
        assignments = self.set_list({name: stored[name] for name in times})
        self.execute(
            f"UPDATE {self.sql_name(stage)} AS s SET {assignments}"
            f" FROM {self.sql_name(table)} AS t WHERE {is_same} AND s._rowid_ NOT IN ({found})"
        )

    def exact(self, cell: str, declared: ColumnType) -> str:
        return f"{cell} COLLATE BINARY"

    def update_statement(
        self, table: TableName, other: TableName, on: str, assignments: Mapping[str, str]
    ) -> str:
        return (
            f"UPDATE OR ABORT {self.sql_name(table)} AS t SET {self.set_list(assignments)}"
            f" FROM {self.sql_name(other)} AS s WHERE {on}"
        )

    def delete_matching(self, table: TableName, other: TableName, key: Sequence[str]) -> None:
        listed = ", ".join(map(self.quote, key))
        self.execute(
            f"DELETE FROM {self.sql_name(table)}"
            f" WHERE ({listed}) IN (SELECT {listed} FROM {self.sql_name(other)})"
        )


def _is_not_int64(number: str) -> bool:
    """Whether SQLite would have to keep this number as a float."""
    return not (re.fullmatch(r"-?[1-9]\d{18}", number) and -(2**63) <= int(number) < 2**63)
