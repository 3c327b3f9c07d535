"""How dqs works with MariaDB and MySQL, where they differ from other databases."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa

from dqs.columnar.cells import is_text
from dqs.errors import ConflictError, InputError, quoted
from dqs.tables.sql import fit
from dqs.tables.sql.database import (
    CellReader,
    Database,
    QueryResult,
    convert_texts,
    without_final_semicolon,
)
from dqs.tables.sql.names import Definition, TableName
from dqs.tables.sql.types import ColumnType, TableColumn, TypeKind, shortest_float32
from dqs.tables.sql.vendors import mariadb_types

_LONGEST_NAME = 64
_ALL_ROWS = 2**64 - 1  # the largest LIMIT
_LOCK_WAIT_SECONDS = 24 * 3600
_KEY_CHARACTERS = 700  # of 4 bytes each, which leaves an index room for some numbers too
_TEXTS_AND_BYTES = TypeKind.TEXT, TypeKind.BYTES
_TABLES = """
    SELECT table_name, table_type LIKE '%VIEW' FROM information_schema.tables
    WHERE table_schema = :schema"""
_TABLE_COLLATION = """
    SELECT table_collation FROM information_schema.tables
    WHERE table_schema = :schema AND table_name = :name"""
_COLUMNS = """
    SELECT column_name, column_type, collation_name, length(generation_expression) > 0
    FROM information_schema.columns WHERE table_schema = :schema AND table_name = :name
    ORDER BY ordinal_position"""
_DEFINITIONS = """
    SELECT table_schema, table_name, view_definition FROM information_schema.views
    UNION ALL
    SELECT routine_schema, routine_name, routine_definition FROM information_schema.routines"""
_DEPENDENTS = """
    SELECT constraint_schema, table_name FROM information_schema.referential_constraints
    WHERE unique_constraint_schema = :schema AND referenced_table_name = :name
    AND delete_rule IN ('CASCADE', 'SET NULL', 'SET DEFAULT')"""
_ENGINE_WITHOUT_TRANSACTIONS = """
    SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
    WHERE table_schema = :schema AND table_name = :name AND transactions <> 'YES'"""


class MariaDb(Database):
    """A connection to MariaDB or MySQL. `Database` says what each method is for."""

    before_reading = (
        # The server drops a client that takes no rows for a minute, as one busy with guesses may.
        "SET SESSION net_write_timeout = 3600",
        "SET SESSION TRANSACTION READ ONLY",
    )
    before_writing = (
        "SET SESSION sql_mode = CONCAT(REPLACE(@@sql_mode, 'EMPTY_STRING_IS_NULL', ','),"
        " ',STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')",
    )
    table_options = " CHARSET=utf8mb4"
    rolls_back_create = False

    def identity(self) -> object:
        [server] = self.fetch_all("SELECT @@hostname, @@port, @@datadir")
        return tuple(server)

    def current_database(self) -> str | None:
        return self.fetch_value("SELECT DATABASE()") or None

    def use_database(self, database: str | None) -> None:
        if database:
            self.execute(f"USE {self.quote(database)}")

    def tables(self, schema: str) -> Mapping[str, bool]:
        return {name: bool(is_view) for name, is_view in self.fetch_all(_TABLES, schema=schema)}

    def exceeded_name_limit(self, name: str) -> int | None:
        return _LONGEST_NAME if len(name) > _LONGEST_NAME else None

    def definitions(self, text: str) -> Iterable[Definition]:
        return self._definitions

    @cached_property
    def _definitions(self) -> list[Definition]:
        rows = self.fetch_all(_DEFINITIONS)
        return [Definition(self.qualified(*name), sql or None) for *name, sql in rows]

    def dependent_table(self, table: TableName) -> str | None:
        for schema, child in self.fetch_all(_DEPENDENTS, schema=table.schema, name=table.name):
            if self.qualified(schema, child) != table:
                return str(child)
        return None

    def refuse_unsafe(self, table: TableName) -> None:
        engine = self.fetch_value(
            _ENGINE_WITHOUT_TRANSACTIONS, schema=table.schema, name=table.name
        )
        if engine:
            raise ConflictError(
                f"{table.name} is stored by {engine}, which cannot undo a failed write. Use InnoDB."
            )

    def column_type(self, sql: str) -> ColumnType:
        return mariadb_types.column_type(sql)

    def columns(self, table: TableName) -> list[TableColumn]:
        names = {"schema": table.schema, "name": table.name}
        [(usual_collation,)] = self.fetch_all(_TABLE_COLLATION, **names)
        columns = []
        for name, sql, collation, generated in self.fetch_all(_COLUMNS, **names):
            declared = mariadb_types.column_type(sql, collation)
            if collation == usual_collation:  # so that a copy gets its own table's, in Unicode
                declared = replace(declared, collation=None)
            columns.append(TableColumn(name, declared, bool(generated)))
        return columns

    @contextmanager
    def read_query(self, query: str) -> Iterator[QueryResult]:
        """Run a query. If it has a FLOAT, run it again in a form that gives all its digits."""
        with self.streaming(query) as result:
            names = [str(name) for name in result.keys()]  # noqa: SIM118
            types = mariadb_types.types_of_result(result.cursor)
            float_names = [
                name
                for name, declared in zip(names, types, strict=True)
                if declared and declared.kind is TypeKind.FLOAT32
            ]
            if not float_names:
                yield QueryResult(names, types, self.rows_of(result))
                return
        widened = self._widened(query, types)
        if widened is None:
            raise InputError(
                f"The server sends only 6 digits of the FLOAT {quoted(float_names[0])}, and"
                " dqs cannot ask this query for more.",
                remedy="Select it with CAST(... AS DOUBLE).",
            )
        with self.streaming(widened) as result:
            yield QueryResult(names, types, self.rows_of(result))

    def _widened(self, query: str, types: Sequence[ColumnType | None]) -> str | None:
        """Rewrite a query to give each FLOAT as a DOUBLE, if it can be made a subquery."""
        names = [f"c{position}" for position in range(len(types))]
        cells = [
            self.select_expression(name, declared) if declared else name
            for name, declared in zip(names, types, strict=True)
        ]
        inner = without_final_semicolon(query)
        # A subquery keeps its order only with a LIMIT, and cannot have two.
        limits = [f"LIMIT {_ALL_ROWS}"]
        if re.search(r"(?i)\b(limit|fetch)\b", inner):
            limits.append("")
        for limit in limits:
            widened = (
                f"WITH dqs_query ({', '.join(names)}) AS ({inner}\n{limit})"
                f" SELECT {', '.join(cells)} FROM dqs_query"
            )
            with suppress(sa.exc.ProgrammingError):
                self.execute(f"{widened} LIMIT 0").close()
                return widened
        return None

    def select_expression(self, column: str, declared: ColumnType) -> str:
        """Select a FLOAT as a DOUBLE, since the server sends only 6 digits of a FLOAT."""
        return f"{column} + 0e0" if declared.kind is TypeKind.FLOAT32 else column

    def cell_reader(self, declared: ColumnType) -> CellReader | None:
        """Take a FLOAT back to its own few digits, and give a ZEROFILL number its zeros."""
        if declared.kind is TypeKind.FLOAT32:
            return shortest_float32
        if declared.kind is TypeKind.INTEGER and declared.padded:
            return lambda cell: str(cell).zfill(declared.length or 0)
        return None

    def prepare_cells(self, cells: pa.Array, target: ColumnType) -> pa.Array:
        """Also turn `true` and `false` into digits, since a boolean is a TINYINT or a BIT here."""
        takes_booleans = target.kind is TypeKind.BITS or target.sql.startswith("tinyint")
        if takes_booleans and is_text(cells.type):
            for word, digit in ("true", "1"), ("false", "0"):
                cells = pc.if_else(pc.equal(pc.ascii_lower(cells), word), digit, cells)
        return super().prepare_cells(cells, target)

    def first_misfit(self, cells: pa.Array, target: ColumnType) -> str | None:
        if target.kind is TypeKind.INTEGER and target.padded and is_text(cells.type):
            # ZEROFILL gives its zeros back.
            cells = fit.not_matching(cells, rf"\d{{{target.length}}}")
        return super().first_misfit(cells, target)

    def values_to_bind(self, cells: pa.Array, target: ColumnType) -> list[Any]:
        if target.kind is TypeKind.BITS:  # the text 1 would be stored as 49, its code in ASCII
            return convert_texts(cells, fit.parse_bits)
        return super().values_to_bind(cells, target)

    def key_type(self, declared: ColumnType, key_size: int) -> ColumnType:
        """Give text a length that an index takes, and a collation that tells `a` from `A`."""
        if declared.kind not in _TEXTS_AND_BYTES:
            return declared
        length = _indexed_length(declared, key_size)
        if declared.kind is TypeKind.BYTES:
            return mariadb_types.column_type(f"varbinary({length})")
        is_mariadb = getattr(self.connection.dialect, "is_mariadb", False)
        collation = "utf8mb4_nopad_bin" if is_mariadb else "utf8mb4_0900_bin"
        return mariadb_types.column_type(f"varchar({length})", collation)

    def lock(self, name: str) -> None:
        """Take a lock that lasts until the connection is closed, and so outlasts CREATE TABLE."""
        query = "SELECT GET_LOCK(SHA1(:name), :seconds)"
        if not self.fetch_value(query, name=name, seconds=_LOCK_WAIT_SECONDS):
            raise ConflictError("Another run is still writing the table. Nothing was written.")

    def create_temporary(
        self,
        name: str,
        like: TableName,
        columns: Mapping[str, TableColumn],
        key: Sequence[str],
        added: Sequence[TableColumn],
    ) -> TableName:
        """Create the index with the table, since adding one later would commit the transaction."""
        table = like._replace(name=name)
        indexed = []
        for alias in key:
            declared = columns[alias].type
            is_long = declared.kind in _TEXTS_AND_BYTES
            prefix = f"({_indexed_length(declared, len(key))})" if is_long else ""
            indexed.append(self.quote(alias) + prefix)
        selected = ", ".join(
            f"t.{self.quote(column.name)} AS {self.quote(alias)}"
            for alias, column in columns.items()
        )
        definitions = [f"{column.name} {column.type.definition}" for column in added]
        definitions.append(f"KEY ({', '.join(indexed)})")
        # The outer join lets every column hold NULL.
        self.execute(
            f"CREATE TEMPORARY TABLE {self.sql_name(table)} ({', '.join(definitions)})"
            f" SELECT {selected} FROM (SELECT 1) AS one"
            f" LEFT JOIN {self.sql_name(like)} AS t ON FALSE LIMIT 0"
        )
        return table

    def exact(self, cell: str, declared: ColumnType) -> str:
        return f"CAST({cell} AS BINARY)" if declared.kind is TypeKind.TEXT else cell

    def update_statement(
        self, table: TableName, other: TableName, on: str, assignments: Mapping[str, str]
    ) -> str:
        return (
            f"UPDATE {self.sql_name(table)} AS t JOIN {self.sql_name(other)} AS s ON {on}"
            f" SET {self.set_list(assignments, 't.')}"
        )

    def delete_matching(self, table: TableName, other: TableName, key: Sequence[str]) -> None:
        self.use_database(table.schema)  # an alias to delete from is looked up in the current one
        super().delete_matching(table, other, key)


def _indexed_length(declared: ColumnType, key_size: int) -> int:
    """Work out how much of a column of text or bytes an index of so many columns can hold."""
    return min(declared.length or _KEY_CHARACTERS, _KEY_CHARACTERS // key_size)
