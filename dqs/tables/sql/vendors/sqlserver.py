"""How dqs works with SQL Server, where it differs from other databases."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, time
from functools import cached_property
from itertools import chain
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from dqs.errors import ConflictError, InputError, quoted
from dqs.tables.sql import mentions
from dqs.tables.sql.database import CellReader, Database, QueryResult, convert_texts
from dqs.tables.sql.names import Definition, TableName
from dqs.tables.sql.types import ColumnType, TableColumn, TypeKind
from dqs.tables.sql.vendors import sqlserver_types

_IDENTITY = "SELECT CAST(SERVERPROPERTY('ServerName') AS nvarchar(128))"
_DATABASES = "SELECT name FROM sys.databases WHERE HAS_DBACCESS(name) = 1"
_TABLES = """
    SELECT o.name, o.type FROM sys.objects AS o JOIN sys.schemas AS s ON s.schema_id = o.schema_id
    WHERE s.name = :schema AND o.type IN ('U', 'ET', 'V', 'SN')"""
_SYNONYM = "SELECT base_object_name FROM sys.synonyms WHERE object_id = OBJECT_ID(:table)"
# An alias is named by the type beneath it. 240 stands for every CLR type, such as geography.
_TYPE = """
    TYPE_NAME(CASE system_type_id WHEN 240 THEN user_type_id ELSE system_type_id END),
    max_length, [precision], scale, collation_name,
    CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int)"""
# 189 is rowversion. COLUMNPROPERTY gives NULL on a release that has no temporal tables.
_COLUMNS = f"""
    SELECT name, is_identity,
        CASE WHEN is_computed = 1 OR system_type_id = 189
            OR COLUMNPROPERTY(object_id, name, 'GeneratedAlwaysType') > 0 THEN 1 ELSE 0 END,
        {_TYPE}
    FROM sys.columns WHERE object_id = OBJECT_ID(:table) ORDER BY column_id"""
_QUERY_COLUMNS = f"""
    SELECT name, {_TYPE}
    FROM sys.dm_exec_describe_first_result_set(CAST(:query AS nvarchar(max)), NULL, 0)
    WHERE error_number IS NULL ORDER BY column_ordinal"""
# A definition is NULL where it is encrypted, or the login lacks VIEW DEFINITION.
_DEFINITIONS = """
    SELECT s.name, o.name, m.definition, y.base_object_name
    FROM {0}.sys.objects AS o JOIN {0}.sys.schemas AS s ON s.schema_id = o.schema_id
    LEFT JOIN {0}.sys.sql_modules AS m ON m.object_id = o.object_id
    LEFT JOIN {0}.sys.synonyms AS y ON y.object_id = o.object_id
    WHERE o.type IN ('V', 'SN', 'P', 'PC', 'FN', 'FS', 'FT', 'IF', 'TF')"""
_DEPENDENTS = """
    SELECT OBJECT_NAME(parent_object_id) FROM sys.foreign_keys
    WHERE referenced_object_id = OBJECT_ID(:table) AND parent_object_id <> referenced_object_id
    AND delete_referential_action <> 0 AND is_disabled = 0"""
_PRIMARY_KEY = """
    SELECT c.name FROM sys.indexes AS i
    JOIN sys.index_columns AS k ON k.object_id = i.object_id AND k.index_id = i.index_id
    JOIN sys.columns AS c ON c.object_id = k.object_id AND c.column_id = k.column_id
    WHERE i.object_id = OBJECT_ID(:table) AND i.is_primary_key = 1 AND k.key_ordinal > 0
    ORDER BY k.key_ordinal"""
_LOCK = """
    DECLARE @status int;
    EXEC @status = sp_getapplock @Resource = :name, @LockMode = 'Exclusive', @LockTimeout = -1;
    SELECT @status"""
_LONGEST_LOCK_NAME = 255
_KEY_CHARACTERS = 400  # of 2 bytes each, which leaves an index room for some numbers too


class SqlServer(Database):
    """A connection to SQL Server. `Database` says what each method is for."""

    # Without NOCOUNT, a batch's first result may be a mere count of rows.
    before_reading = ("SET NOCOUNT ON",)
    before_writing = (
        "SET NOCOUNT ON",
        "SET ANSI_WARNINGS ON",  # or what is too long is cut, and what is too large becomes NULL
        "SET XACT_ABORT ON",
        # Reading a table begins the transaction. A savepoint's own BEGIN would need two commits.
        "DECLARE @schemas int; SELECT @schemas = COUNT(*) FROM sys.schemas",
    )

    def first_row(self, selected: str, rest: str) -> Sequence[Any] | None:
        return self.execute(f"SELECT TOP 1 {selected} FROM {rest}").first()

    def identity(self) -> object:
        return self.family, self.fetch_value(_IDENTITY)

    def current_database(self) -> str:
        return str(self.fetch_value("SELECT DB_NAME()"))

    def use_database(self, database: str | None) -> None:
        if database and database != self.current_database():
            self.execute(f"USE {self.quote(database)}")

    def qualified(self, schema: str, name: str) -> TableName:
        return TableName(self.current_database(), schema, name)

    def schemas(self) -> list[str]:
        return [name for (name,) in self.fetch_all("SELECT name FROM sys.schemas ORDER BY name")]

    def search_path(self) -> list[str]:
        default = self.fetch_value("SELECT SCHEMA_NAME()")
        return ["dbo"] if default is None or default == "dbo" else [default, "dbo"]

    def tables(self, schema: str) -> Mapping[str, bool]:
        return {name: kind.strip() == "V" for name, kind in self.fetch_all(_TABLES, schema=schema)}

    def synonym_target(self, table: TableName) -> str | None:
        return self.fetch_value(_SYNONYM, table=self.sql_name(table))

    def definitions(self, text: str) -> Iterable[Definition]:
        named = [name for name in self._databases if mentions.has_word(text, name)]
        for database in self.current_database(), *named:
            if database not in self._definitions:
                self._definitions[database] = self._read_definitions(database)
        return list(chain.from_iterable(self._definitions.values()))

    def _read_definitions(self, database: str) -> list[Definition]:
        rows: Sequence[Any] = self.execute(_DEFINITIONS.format(self.quote(database))).all()
        return [
            Definition(TableName(database, schema, name), sql or synonym_for)
            for schema, name, sql, synonym_for in rows
        ]

    @cached_property
    def _databases(self) -> list[str]:
        return [name for (name,) in self.fetch_all(_DATABASES)]

    @cached_property
    def _definitions(self) -> dict[str, list[Definition]]:
        """The definitions in each database that has been looked into so far."""
        return {}

    def dependent_table(self, table: TableName) -> str | None:
        return self.fetch_value(_DEPENDENTS, table=self.sql_name(table))

    def column_type(self, sql: str) -> ColumnType:
        return sqlserver_types.column_type(sql)

    def columns(self, table: TableName) -> list[TableColumn]:
        rows = self.fetch_all(_COLUMNS, table=self.sql_name(table))
        return [
            TableColumn(
                name=name,
                type=sqlserver_types.from_catalog(*type_fields),
                generated=bool(generated),
                identity=bool(identity),
            )
            for name, identity, generated, *type_fields in rows
        ]

    def primary_key(self, table: TableName) -> list[str]:
        return [name for (name,) in self.fetch_all(_PRIMARY_KEY, table=self.sql_name(table))]

    @contextmanager
    def read_query(self, query: str) -> Iterator[QueryResult]:
        described_columns = self.fetch_all(_QUERY_COLUMNS, query=query)
        types = [
            sqlserver_types.from_catalog(*type_fields) for _, *type_fields in described_columns
        ]
        if any(map(sqlserver_types.is_finer_than_python, types)):
            with self.run(self._through_table_variable(query, types)) as result:
                yield QueryResult([row.name or "" for row in described_columns], types, result.rows)
            return
        with self.streaming(query) as result:
            description = result.cursor.description
            for name, python_type, _, _, _, scale, _ in description:
                if python_type in (datetime, time) and (scale or 0) >= sqlserver_types.FINEST_SCALE:
                    raise InputError(
                        f"The driver would cut the seconds of {quoted(name)} to 6 digits, and the"
                        " server cannot describe this query. Select the column as text, or with"
                        " CAST(... AS datetime2(6))."
                    )
            names = [name for name, *_ in description]
            yield QueryResult(names, types or [None] * len(names), self.rows_of(result))

    def _through_table_variable(self, query: str, types: Sequence[ColumnType]) -> str:
        """Write SQL that passes a query's rows through a table, to apply `select_expression`.

        A subquery would do for some queries, but not for one with ORDER BY, WITH or EXEC.
        """
        names = [f"c{position}" for position in range(len(types))]
        pairs = list(zip(names, types, strict=True))
        definitions = ", ".join(f"{name} {declared.definition} NULL" for name, declared in pairs)
        expressions = ", ".join(self.select_expression(name, declared) for name, declared in pairs)
        literal = query.replace("'", "''")
        return (
            f"DECLARE @rows TABLE (n bigint IDENTITY PRIMARY KEY, {definitions});"
            f" INSERT INTO @rows ({', '.join(names)}) EXEC sp_executesql N'{literal}';"
            f" SELECT {expressions} FROM @rows ORDER BY n"
        )

    def select_expression(self, column: str, declared: ColumnType) -> str:
        if sqlserver_types.is_finer_than_python(declared):
            return f"CONVERT(varchar(40), {column}, 121)"  # style 121 is yyyy-mm-dd hh:mm:ss
        if declared.kind is TypeKind.PACKED:  # which pyodbc cannot read otherwise
            return f"CAST({column} AS varbinary(max))"
        return column

    def cell_reader(self, declared: ColumnType) -> CellReader | None:
        return sqlserver_types.cell_reader(declared)

    def delete_rows(self, table: TableName) -> None:
        # Without the lock, two runs at once would both keep their rows.
        self.execute(f"DELETE FROM {self.sql_name(table)} WITH (TABLOCKX)")

    def load(
        self, table: TableName, columns: Sequence[TableColumn], batches: Iterable[list[pa.Array]]
    ) -> None:
        with self._inserting_identity(table, columns):
            super().load(table, columns, batches)

    @contextmanager
    def _inserting_identity(
        self, table: TableName, columns: Sequence[TableColumn]
    ) -> Iterator[None]:
        has_identity = any(column.identity for column in columns)
        if has_identity:
            self.execute(f"SET IDENTITY_INSERT {self.sql_name(table)} ON")
        yield
        if has_identity:
            self.execute(f"SET IDENTITY_INSERT {self.sql_name(table)} OFF")

    def bound_type(self, target: ColumnType) -> sa.types.TypeEngine[Any]:
        """Cast each cell, or else the rows of one INSERT would be converted to each other's types.

        Text and bytes are cast without a length, since a cast would cut them without an error.
        """
        if target.kind in (TypeKind.BYTES, TypeKind.PACKED):
            return _Cast("varbinary(max)")
        return _Cast(
            "nvarchar(max)" if target.kind in (TypeKind.TEXT, TypeKind.OTHER) else target.sql
        )

    def values_to_bind(self, cells: pa.Array, target: ColumnType) -> list[Any]:
        convert = sqlserver_types.converter(target)
        return convert_texts(cells, convert) if convert else super().values_to_bind(cells, target)

    def key_type(self, declared: ColumnType, key_size: int) -> ColumnType:
        """Give text a length that an index takes, and a collation that tells `a` from `A`."""
        length = _KEY_CHARACTERS // key_size
        if declared.kind is TypeKind.BYTES and not declared.length:
            return self.column_type(f"varbinary({length})")
        if declared.kind is TypeKind.TEXT and not declared.length:
            declared = replace(
                self.column_type(f"nvarchar({length})"), collation=declared.collation
            )
        if declared.kind is TypeKind.TEXT and not declared.collation:
            return replace(declared, collation="Latin1_General_100_BIN2")
        return declared

    def lock(self, name: str) -> None:
        [(status,)] = self.fetch_all(_LOCK, name=name[-_LONGEST_LOCK_NAME:])
        if status < 0:
            raise ConflictError("Another run is still writing the table. Nothing was written.")

    def create_temporary(
        self,
        name: str,
        like: TableName,
        columns: Mapping[str, TableColumn],
        key: Sequence[str],
        added: Sequence[TableColumn],
    ) -> TableName:
        table = TableName(None, "", f"#{name}")
        copies = [TableColumn(alias, column.type) for alias, column in columns.items()]
        self.create(table, [*copies, *added])
        return table

    def exact(self, cell: str, declared: ColumnType) -> str:
        """Compare as bytes, since `=` ignores trailing spaces and zones, and refuses some types."""
        if declared.kind in (TypeKind.TEXT, TypeKind.OTHER):
            return f"CAST(CAST({cell} AS nvarchar(max)) AS varbinary(max))"
        if declared.kind in (TypeKind.BYTES, TypeKind.PACKED) or declared.zoned:
            return f"CAST({cell} AS varbinary(max))"
        return cell

    def update_statement(
        self, table: TableName, other: TableName, on: str, assignments: Mapping[str, str]
    ) -> str:
        return (
            f"UPDATE t SET {self.set_list(assignments)}"
            f" FROM {self.sql_name(table)} AS t JOIN {self.sql_name(other)} AS s ON {on}"
        )

    def insert_all(
        self, table: TableName, other: TableName, columns: Sequence[TableColumn]
    ) -> None:
        with self._inserting_identity(table, columns):
            super().insert_all(table, other, columns)


class _Cast(sa.types.UserDefinedType[Any]):
    """Makes SQLAlchemy write `CAST(? AS type)`, and bind the value as it is."""

    cache_ok = True

    def __init__(self, sql: str) -> None:
        self.sql = sql

    def get_col_spec(self, **options: Any) -> str:
        return self.sql

    def bind_expression(self, bindvalue: Any) -> Any:
        return sa.cast(bindvalue, self)
