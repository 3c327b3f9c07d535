"""What SQLite does its own way. Its columns take any cell, but turn some text into numbers."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, datetime
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from dqs.columnar.cells import render_array
from dqs.system import databases
from dqs.tables.sql import fit
from dqs.tables.sql.database import CellReader, Database, Rows
from dqs.tables.sql.names import Definition, TableName
from dqs.tables.sql.types import ColumnType, Kind, TableColumn, split_type

_NAMED_KINDS = {
    "date": Kind.DATE,
    "datetime": Kind.TIMESTAMP,
    "timestamp": Kind.TIMESTAMP,
    "bool": Kind.BOOLEAN,
    "boolean": Kind.BOOLEAN,
}
# For any other name, SQLite goes by the first of these that is in it, or else takes numbers.
_AFFINITIES = {
    "int": Kind.INTEGER,
    "char|clob|text": Kind.TEXT,
    "blob": Kind.VERBATIM,
    "real|floa|doub": Kind.FLOAT64,
}
_UNTYPED = ColumnType("BLOB", Kind.VERBATIM)  # the one type that leaves each cell as it is
_HIDDEN, _GENERATED = 1, (2, 3)
_READ_ONLY = "PRAGMA query_only = ON"
_DEPENDENTS = """
    SELECT name FROM sqlite_master, pragma_foreign_key_list(name)
    WHERE type = 'table' AND "table" = :name COLLATE NOCASE AND name <> :name
    AND on_delete IN ('CASCADE', 'SET NULL', 'SET DEFAULT')"""


class Sqlite(Database):
    before_reading = (_READ_ONLY,)

    def identity(self) -> object:
        file = databases.sqlite_file(self.url)
        return file and (file.stat().st_dev, file.stat().st_ino)

    def tables(self, schema: str) -> Mapping[str, bool]:
        listed = self.ask("SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view')")
        return {name: kind == "view" for name, kind in listed}

    def definitions(self, text: str) -> Iterable[Definition]:
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'view' OR sql LIKE :virtual"
        listed = self.ask(query, virtual="CREATE VIRTUAL %")
        return [Definition(self.qualified("main", name), sql) for name, sql in listed]

    def dependent(self, table: TableName) -> str | None:
        children = self.ask(_DEPENDENTS, name=table.name)
        return children[0][0] if children else None

    def column_type(self, sql: str) -> ColumnType:
        name, size, scale = split_type(sql)
        if name in ("", "any"):
            return _UNTYPED
        affinities = (kind for words, kind in _AFFINITIES.items() if re.search(words, name))
        kind = _NAMED_KINDS.get(name) or next(affinities, Kind.DECIMAL)
        if not re.fullmatch(r"[\w ]+(\([-\d, ]+\))?", sql):
            sql = self.quote(sql)
        if kind is Kind.DECIMAL and size:
            return ColumnType(sql, kind, precision=size, scale=scale or 0)
        return ColumnType(sql, kind, size if kind is Kind.TEXT else None)

    def columns(self, table: TableName) -> list[TableColumn]:
        query = "SELECT name, type, hidden FROM pragma_table_xinfo(:name, :schema)"
        return [
            TableColumn(name, self.column_type(sql), hidden in _GENERATED)
            for name, sql, hidden in self.ask(query, name=table.name, schema=table.schema)
            if hidden != _HIDDEN
        ]

    @contextmanager
    def read_query(self, query: str) -> Iterator[Rows]:
        types = self._described(query)
        with self.run(query) as result:
            yield result._replace(types=types or result.types)

    def _described(self, query: str) -> list[ColumnType | None]:
        """The driver describes no types, but SQLite does for a view."""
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
    def read_table(self, table: TableName) -> Iterator[Rows]:
        is_union = self._is_union(f"SELECT * FROM {self.sql_name(table)}")
        with super().read_table(table) as result:
            yield result._replace(types=[None] * len(result.names)) if is_union else result

    def _is_union(self, query: str) -> bool:
        """A union gets the types of its first part, which would change the others' cells."""
        plan = self.execute(f"EXPLAIN QUERY PLAN {query}").all()
        return any("UNION" in step.detail for step in plan)

    def cell_reader(self, declared: ColumnType) -> CellReader | None:
        """SQLite keeps a date as text. One that is written the ISO way becomes a date."""
        if declared.kind not in (Kind.DATE, Kind.TIMESTAMP):
            return None
        kind = date if declared.kind is Kind.DATE else datetime

        def read(cell: object) -> object:
            if isinstance(cell, str):
                with suppress(ValueError):
                    if str(parsed := kind.fromisoformat(cell)) == cell.removesuffix(".000000"):
                        return parsed
            return cell

        return read

    def fitted(self, cells: pa.Array, target: ColumnType) -> pa.Array:
        return cells if target.kind is Kind.VERBATIM else super().fitted(cells, target)

    def misfit(self, cells: pa.Array, target: ColumnType) -> str | None:
        if target.kind in (Kind.TEXT, Kind.VERBATIM):
            return super().misfit(cells, target)
        texts = render_array(cells, exact=False).drop_null()
        if target.kind is Kind.DATE and (timed := texts.filter(fit.matches(texts, r".*\d:\d.*"))):
            return fit.first(timed)
        numbers = texts.filter(fit.matches(texts, fit.NUMBER))  # other text is kept as text
        if target.kind is not Kind.FLOAT64:
            numbers = fit.unlike(numbers, r"0|-?[1-9]\d{0,17}")
            numbers = numbers.filter(pa.array(map(_is_not_int64, numbers.to_pylist()), pa.bool_()))
        scale = 0 if target.kind is Kind.INTEGER else target.scale
        return fit.bad_number(numbers, replace(target, kind=Kind.FLOAT64, scale=scale))

    def bindable(self, cells: pa.Array, target: ColumnType) -> list[Any]:
        """sqlite3 binds no dates or decimals."""
        if pa.types.is_temporal(cells.type) or pa.types.is_decimal(cells.type):
            cells = render_array(cells, exact=True)
        return super().bindable(cells, target)


def _is_not_int64(number: str) -> bool:
    """Whether SQLite would have to keep this number as a float."""
    return not (re.fullmatch(r"-?[1-9]\d{18}", number) and -(2**63) <= int(number) < 2**63)
