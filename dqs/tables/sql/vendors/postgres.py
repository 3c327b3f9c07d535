"""How dqs works with PostgreSQL, where it differs from other databases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property

import pyarrow as pa

from dqs.tables.sql.database import Database, QueryResult
from dqs.tables.sql.names import Definition, TableName
from dqs.tables.sql.types import ColumnType, TableColumn, TypeKind
from dqs.tables.sql.vendors import postgres_types

_LONGEST_NAME_BYTES = 63
_EXACTLY_COMPARED = {
    *(TypeKind.INTEGER, TypeKind.FLOAT32, TypeKind.FLOAT64, TypeKind.BOOLEAN),
    *(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.UUID, TypeKind.BYTES),
}
# With the usual 4 MB, a join is split into many parts, and an update jumps about in the table.
_MORE_MEMORY_FOR_JOINS = """
    SELECT set_config('work_mem', '64MB', true)
    WHERE pg_size_bytes(current_setting('work_mem')) < pg_size_bytes('64MB')"""
_IDENTITY = "SELECT extract(epoch FROM pg_postmaster_start_time()), current_database()"
_TABLES = """
    SELECT relname, relkind IN ('v', 'm') FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = :schema AND relkind IN ('r', 'p', 'f', 'v', 'm')"""
_COLUMNS = """
    SELECT attname, atttypid, atttypmod, attgenerated <> '', attidentity = 'a',
        CASE WHEN attcollation <> typcollation THEN quote_ident(collname) END
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
    LEFT JOIN pg_collation c ON c.oid = attcollation
    WHERE attrelid = CAST(:table AS regclass) AND attnum > 0 AND NOT attisdropped
    ORDER BY attnum"""
_NAMED = """
    WITH named AS (
        SELECT c.oid, c.tableoid AS catalog, nspname, relname AS name
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        UNION ALL
        SELECT p.oid, p.tableoid, nspname, proname
        FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace)"""
# The tables and functions that each view reads.
_VIEWS = f"""{_NAMED}
    SELECT DISTINCT v.nspname, v.name, used.nspname, used.name
    FROM pg_rewrite r JOIN pg_depend d ON (classid, objid) = (r.tableoid, r.oid)
    JOIN named v ON (v.catalog, v.oid) = (CAST('pg_class' AS regclass), ev_class)
    JOIN named used ON (used.catalog, used.oid) = (refclassid, refobjid)
    WHERE ev_type = '1'"""
# Each table's partitions and heirs, and the table behind a foreign one that may lead back here.
_PARTS = f"""{_NAMED}, tables AS (SELECT * FROM named WHERE catalog = CAST('pg_class' AS regclass))
    SELECT parent.nspname, parent.name, child.nspname, child.name
    FROM pg_inherits JOIN tables parent ON parent.oid = inhparent
    JOIN tables child ON child.oid = inhrelid
    UNION ALL
    SELECT nspname, name,
        coalesce((SELECT option_value FROM pg_options_to_table(ftoptions)
            WHERE option_name = 'schema_name'), nspname),
        coalesce((SELECT option_value FROM pg_options_to_table(ftoptions)
            WHERE option_name = 'table_name'), name)
    FROM pg_foreign_table JOIN tables ON tables.oid = ftrelid
    JOIN pg_foreign_server s ON s.oid = ftserver
    WHERE 'dbname=' || current_database() = ANY(srvoptions)"""
_FUNCTIONS = """
    SELECT nspname, proname, pg_get_functiondef(p.oid)
    FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace
    JOIN pg_language l ON l.oid = prolang
    WHERE nspname NOT IN ('pg_catalog', 'information_schema') AND prokind IN ('f', 'p')
    AND lanname NOT IN ('c', 'internal')"""
_DEPENDENTS = """
    WITH RECURSIVE parts AS (
        SELECT CAST(CAST(:table AS regclass) AS oid) AS oid
        UNION SELECT inhrelid FROM pg_inherits JOIN parts ON parts.oid = inhparent)
    SELECT relname FROM pg_class WHERE oid IN (
        SELECT conrelid FROM pg_constraint WHERE confdeltype IN ('c', 'n', 'd')
        AND confrelid IN (TABLE parts) AND conrelid NOT IN (TABLE parts))
    OR (oid IN (TABLE parts) AND oid <> CAST(:table AS regclass) AND NOT relispartition)"""


class Postgres(Database):
    """A connection to PostgreSQL. `Database` says what each method is for."""

    before_reading = (
        "SET TRANSACTION READ ONLY",
        # A server or a login may be set to send floats rounded, and dates in a local form.
        "SET LOCAL extra_float_digits = 3",
        "SET LOCAL DateStyle = ISO",
    )
    before_writing = ("SET LOCAL extra_float_digits = 3",)  # `exact` compares some cells as text
    keeping_identity = " OVERRIDING SYSTEM VALUE"
    rows_per_fetch = 500  # for other drivers than psycopg, where each fetch is a round trip

    def identity(self) -> object:
        [server_and_database] = self.fetch_all(_IDENTITY)
        return tuple(server_and_database)

    def search_path(self) -> list[str]:
        return [name for (name,) in self.fetch_all("SELECT unnest(current_schemas(false))")] or [""]

    def schemas(self) -> list[str]:
        return [name for (name,) in self.fetch_all("SELECT nspname FROM pg_namespace ORDER BY 1")]

    def tables(self, schema: str) -> Mapping[str, bool]:
        return dict(self.fetch_all(_TABLES, schema=schema))

    def exceeded_name_limit(self, name: str) -> int | None:
        """Count a name's bytes, as the server does. It would silently cut a long name short."""
        return _LONGEST_NAME_BYTES if len(name.encode()) > _LONGEST_NAME_BYTES else None

    def definitions(self, text: str) -> Iterable[Definition]:
        return self._definitions

    @cached_property
    def _definitions(self) -> list[Definition]:
        links = [*self._links(_VIEWS).items(), *self._links(_PARTS).items()]
        linked = [Definition(name, reads=tuple(tables)) for name, tables in links]
        functions = [
            Definition(self.qualified(*name), sql) for *name, sql in self.fetch_all(_FUNCTIONS)
        ]
        return linked + functions

    def _links(self, query: str) -> dict[TableName, list[TableName]]:
        """Run a query that lists pairs of names, and group the second names by the first."""
        links = defaultdict(list)
        for schema, name, linked_schema, linked_name in self.fetch_all(query):
            links[self.qualified(schema, name)].append(self.qualified(linked_schema, linked_name))
        return links

    def storage_tables(self, table: TableName) -> list[TableName]:
        links = self._links(_PARTS)
        parts = [table]
        for part in parts:  # the list grows while it is gone through
            parts.extend(links.pop(part, []))
        return parts

    def dependent_table(self, table: TableName) -> str | None:
        return self.fetch_value(_DEPENDENTS, table=self.sql_name(table))

    def column_type(self, sql: str) -> ColumnType:
        return postgres_types.column_type(sql)

    def columns(self, table: TableName) -> list[TableColumn]:
        rows = self.fetch_all(_COLUMNS, table=self.sql_name(table))
        types = postgres_types.look_up(self, [(row.atttypid, row.atttypmod) for row in rows])
        return [
            TableColumn(name, replace(declared, collation=collation), generated, identity)
            for (name, *_, generated, identity, collation), declared in zip(
                rows, types, strict=True
            )
        ]

    @contextmanager
    def run(self, statement: str) -> Iterator[QueryResult]:
        if self.connection.dialect.driver != "psycopg":
            with super().run(statement) as result:
                yield result
            return
        from dqs.tables.sql.vendors import psycopg_driver

        connection = self.connection.connection.driver_connection
        names, type_ids = psycopg_driver.describe(connection, statement)
        types = postgres_types.look_up(self, type_ids)
        with closing(psycopg_driver.stream(connection, statement)) as rows:
            yield QueryResult(names, types, rows)

    def first_misfit(self, cells: pa.Array, target: ColumnType) -> str | None:
        if target.kind is TypeKind.OTHER:
            return postgres_types.first_changed_by_server(self, cells, target)
        cell = super().first_misfit(cells, target)
        if cell is None and target.kind is TypeKind.MONEY:  # whose point depends on the locale
            return postgres_types.first_changed_by_server(self, cells, target)
        return cell

    def delete_rows(self, table: TableName) -> None:
        # Without the lock, two runs at once would both keep their rows.
        self.execute(f"LOCK TABLE {self.sql_name(table)} IN EXCLUSIVE MODE")
        super().delete_rows(table)

    def load(
        self, table: TableName, columns: Sequence[TableColumn], batches: Iterable[list[pa.Array]]
    ) -> None:
        if self.connection.dialect.driver != "psycopg":
            super().load(table, columns, batches)
            return
        from dqs.tables.sql.vendors.psycopg_driver import copy

        connection = self.connection.connection.driver_connection
        copy(connection, [table.schema, table.name], [column.name for column in columns], batches)

    def lock(self, name: str) -> None:
        self.fetch_all("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))", name=name)

    def create_temporary(
        self,
        name: str,
        like: TableName,
        columns: Mapping[str, TableColumn],
        key: Sequence[str],
        added: Sequence[TableColumn],
    ) -> TableName:
        table = TableName(None, "pg_temp", name)
        # The cast leaves a domain's own rules, such as NOT NULL, to the real table.
        copies = [
            f"CAST({self.quote(column.name)} AS {column.type.sql}) AS {self.quote(alias)}"
            for alias, column in columns.items()
        ]
        blanks = [f"CAST(NULL AS {column.type.sql}) AS {column.name}" for column in added]
        selected = ", ".join([*copies, *blanks])
        self.execute(
            f"CREATE TEMP TABLE {self.sql_name(table)} ON COMMIT DROP"
            f" AS SELECT {selected} FROM {self.sql_name(like)} WITH NO DATA"
        )
        return table

    def prepare_for_joins(self, table: TableName, key: Sequence[str]) -> None:
        """Also gather statistics, which the server never does by itself for a temporary table."""
        self.execute(_MORE_MEMORY_FOR_JOINS)
        self.execute("SET LOCAL jit = off")  # compiling a comparison of every column is not repaid
        self.execute(f"ANALYZE {self.sql_name(table)} ({', '.join(map(self.quote, key))})")

    def exact(self, cell: str, declared: ColumnType) -> str:
        """Compare as text, since json has no equality, and 1.0 equals 1.00."""
        return cell if declared.kind in _EXACTLY_COMPARED else f'CAST({cell} AS text) COLLATE "C"'

    def update_and_count(
        self, table: TableName, other: TableName, on: str, assignments: Mapping[str, str]
    ) -> int:
        """Take the server's own count, which saves comparing every row twice."""
        return self.execute(self.update_statement(table, other, on, assignments)).rowcount

    def delete_matching(self, table: TableName, other: TableName, key: Sequence[str]) -> None:
        self.execute(
            f"DELETE FROM {self.sql_name(table)} AS t"
            f" USING {self.sql_name(other)} AS s WHERE {self.same_key(key)}"
        )
