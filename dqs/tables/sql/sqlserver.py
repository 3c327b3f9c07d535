"""What SQL Server does its own way."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from functools import cached_property
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from dqs.errors import InputError, quoted
from dqs.tables.sql import mentions, sqlserver_types
from dqs.tables.sql.database import CellReader, Database, Rows, converted
from dqs.tables.sql.names import Definition, TableName
from dqs.tables.sql.types import ColumnType, Kind, TableColumn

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


class SqlServer(Database):
    # Without NOCOUNT, a batch's first result may be a mere count of rows.
    before_reading = ("SET NOCOUNT ON",)
    before_writing = (
        "SET NOCOUNT ON",
        "SET ANSI_WARNINGS ON",  # or what is too long is cut, and what is too large becomes NULL
        "SET XACT_ABORT ON",
        # Reading a table begins the transaction. A savepoint's own BEGIN would need two commits.
        "DECLARE @schemas int; SELECT @schemas = COUNT(*) FROM sys.schemas",
    )

    def identity(self) -> object:
        return self.family, self.ask(_IDENTITY)[0][0]

    def current_database(self) -> str:
        return str(self.ask("SELECT DB_NAME()")[0][0])

    def enter(self, database: str | None) -> None:
        if database and database != self.current_database():
            self.execute(f"USE {self.quote(database)}")

    def qualified(self, schema: str, name: str) -> TableName:
        return TableName(self.current_database(), schema, name)

    def schemas(self) -> list[str]:
        return [name for (name,) in self.ask("SELECT name FROM sys.schemas ORDER BY name")]

    def search_path(self) -> list[str]:
        default = self.ask("SELECT SCHEMA_NAME()")[0][0]
        return ["dbo"] if default in (None, "dbo") else [default, "dbo"]

    def tables(self, schema: str) -> Mapping[str, bool]:
        return {name: kind.strip() == "V" for name, kind in self.ask(_TABLES, schema=schema)}

    def synonym(self, table: TableName) -> str | None:
        meant = self.ask(_SYNONYM, table=self.sql_name(table))
        return meant[0][0] if meant else None

    def definitions(self, text: str) -> Iterable[Definition]:
        named = [name for name in self._databases if mentions.has_word(text, name)]
        for database in self.current_database(), *named:
            if database not in self._definitions:
                listed: Sequence[Any] = self.execute(
                    _DEFINITIONS.format(self.quote(database))
                ).all()
                self._definitions[database] = [
                    Definition(TableName(database, schema, name), sql or synonym_for)
                    for schema, name, sql, synonym_for in listed
                ]
        return [definition for listed in self._definitions.values() for definition in listed]

    @cached_property
    def _databases(self) -> list[str]:
        return [name for (name,) in self.ask(_DATABASES)]

    @cached_property
    def _definitions(self) -> dict[str, list[Definition]]:
        """Those of each database that has been looked into so far."""
        return {}

    def dependent(self, table: TableName) -> str | None:
        children = self.ask(_DEPENDENTS, table=self.sql_name(table))
        return children[0][0] if children else None

    def column_type(self, sql: str) -> ColumnType:
        return sqlserver_types.column_type(sql)

    def columns(self, table: TableName) -> list[TableColumn]:
        listed = self.ask(_COLUMNS, table=self.sql_name(table))
        return [
            TableColumn(name, sqlserver_types.described(*kind), bool(generated), bool(identity))
            for name, identity, generated, *kind in listed
        ]

    @contextmanager
    def read_query(self, query: str) -> Iterator[Rows]:
        listed = self.ask(_QUERY_COLUMNS, query=query)
        types = [sqlserver_types.described(*row[1:]) for row in listed]
        if any(map(sqlserver_types.is_finer_than_python, types)):
            with self.run(self._by_way_of_a_table(query, types)) as result:
                yield Rows([row.name or "" for row in listed], types, result.rows)
            return
        with self.streaming(query) as result:
            description = result.cursor.description
            for name, kind, _, _, _, scale, _ in description:
                if kind in (datetime, time) and (scale or 0) > 6:
                    raise InputError(
                        f"The driver would cut the seconds of {quoted(name)} to 6 digits, and the"
                        " server cannot describe this query. Select the column as text, or with"
                        " CAST(... AS datetime2(6))."
                    )
            names = [column[0] for column in description]
            yield Rows(names, types or [None] * len(names), self.rows_of(result))

    def _by_way_of_a_table(self, query: str, types: Sequence[ColumnType]) -> str:
        """A batch that gives a query's cells as they are `selected` from a table.

        A subquery would do for some queries, but not for one with ORDER BY, WITH or EXEC.
        """
        names = [f"c{position}" for position in range(len(types))]
        pairs = list(zip(names, types, strict=True))
        definitions = ", ".join(f"{name} {kind.definition} NULL" for name, kind in pairs)
        literal = query.replace("'", "''")
        return (
            f"DECLARE @rows TABLE (n bigint IDENTITY PRIMARY KEY, {definitions});"
            f" INSERT INTO @rows ({', '.join(names)}) EXEC sp_executesql N'{literal}';"
            f" SELECT {', '.join(self.selected(*pair) for pair in pairs)} FROM @rows ORDER BY n"
        )

    def selected(self, column: str, declared: ColumnType) -> str:
        if sqlserver_types.is_finer_than_python(declared):
            return f"CONVERT(varchar(40), {column}, 121)"
        if declared.kind is Kind.PACKED:  # which pyodbc cannot read otherwise
            return f"CAST({column} AS varbinary(max))"
        return column

    def cell_reader(self, declared: ColumnType) -> CellReader | None:
        return sqlserver_types.cell_reader(declared)

    def empty(self, table: TableName) -> None:
        # Without the lock, two runs at once would both keep their rows.
        self.execute(f"DELETE FROM {self.sql_name(table)} WITH (TABLOCKX)")

    def load(
        self, table: TableName, columns: Sequence[TableColumn], batches: Iterable[list[pa.Array]]
    ) -> None:
        numbered = any(column.identity for column in columns)
        if numbered:
            self.execute(f"SET IDENTITY_INSERT {self.sql_name(table)} ON")
        super().load(table, columns, batches)
        if numbered:
            self.execute(f"SET IDENTITY_INSERT {self.sql_name(table)} OFF")

    def bound_type(self, target: ColumnType) -> sa.types.TypeEngine[Any]:
        """Each cell is cast, or the rows of one INSERT would be converted to each other's types.

        Text and bytes are cast without a length, since a cast cuts them without an error.
        """
        if target.kind in (Kind.BYTES, Kind.PACKED):
            return _Cast("varbinary(max)")
        return _Cast("nvarchar(max)" if target.kind in (Kind.TEXT, Kind.OTHER) else target.sql)

    def bindable(self, cells: pa.Array, target: ColumnType) -> list[Any]:
        convert = sqlserver_types.converter(target)
        return converted(cells, convert) if convert else super().bindable(cells, target)


class _Cast(sa.types.UserDefinedType[Any]):
    """Makes SQLAlchemy write `CAST(? AS type)`, and bind the value as it is."""

    cache_ok = True

    def __init__(self, sql: str) -> None:
        self.sql = sql

    def get_col_spec(self, **options: Any) -> str:
        return self.sql

    def bind_expression(self, bindvalue: Any) -> Any:
        return sa.cast(bindvalue, self)
