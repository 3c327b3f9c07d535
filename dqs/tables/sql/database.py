"""The questions and statements that dqs sends to a database.

Each kind of database has a subclass, which overrides what that kind does differently.
"""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa
import sqlalchemy as sa

from dqs.columnar.cells import render_array
from dqs.errors import InputError
from dqs.tables.sql import fit
from dqs.tables.sql.names import Definition, TableName
from dqs.tables.sql.statements import Statements
from dqs.tables.sql.types import ColumnType, TableColumn, TypeKind

_ROWS_PER_INSERT = 5000

CellReader = Callable[[Any], object]


class QueryResult(NamedTuple):
    """The columns and the rows of a statement. A type is None if the database does not tell it."""

    names: list[str]
    types: Sequence[ColumnType | None]
    rows: Iterator[Sequence[Any]]


class Database(Statements):
    """An open connection. This class itself does what SQLAlchemy can do for any database."""

    before_reading: Sequence[str] = ()  # statements that set a new connection up
    before_writing: Sequence[str] = ()
    table_options = ""  # what follows the columns in CREATE TABLE
    rolls_back_create = True  # whether a rollback also undoes CREATE TABLE
    rows_per_fetch = 16  # few, since the next rows may be far larger than the last

    # Names

    def identity(self) -> object:
        """Return a value that is equal for two connections to the same tables, by any URL."""
        return self.family, self.url.host, self.url.port, self.url.database

    def current_database(self) -> str | None:
        """Name the database in which names are looked up, if a connection can reach several."""
        return None

    def use_database(self, database: str | None) -> None:
        """Look names up in that database from now on, if a connection can reach several."""

    def qualified(self, schema: str, name: str) -> TableName:
        """Make the full name of a table in the current database."""
        return TableName(None, schema, name)

    def schemas(self) -> list[str]:
        """List the schemas of the current database."""
        return sa.inspect(self.connection).get_schema_names()

    def search_path(self) -> list[str]:
        """List the schemas in which a bare name is looked up. A new table goes in the first."""
        return [self.connection.dialect.default_schema_name or ""]

    def tables(self, schema: str) -> Mapping[str, bool]:
        """Map the name of each table and view in a schema to whether it is a view."""
        inspector = sa.inspect(self.connection)
        views = dict.fromkeys(inspector.get_view_names(schema or None), True)
        return dict.fromkeys(inspector.get_table_names(schema or None), False) | views

    def synonym_target(self, table: TableName) -> str | None:
        """Return the name that this one stands for, or None if it is not a synonym."""
        return None

    def exceeded_name_limit(self, name: str) -> int | None:
        """Return the limit on a name's length if this name is over it, and otherwise None."""
        limit = self.connection.dialect.max_identifier_length
        return limit if len(name) > limit else None

    # How tables depend on each other

    def definitions(self, text: str) -> Iterable[Definition]:
        """List the views, routines and other objects that take their rows from tables.

        They come from the current database, and from any other that the SQL in `text` names.
        """
        inspector = sa.inspect(self.connection)
        for schema in self.schemas():
            for view in inspector.get_view_names(schema):
                name = self.qualified(schema, view)
                yield Definition(name, inspector.get_view_definition(view, schema))

    def storage_tables(self, table: TableName) -> list[TableName]:
        """List the table and all others that hold some of its rows, such as its partitions."""
        return [table]

    def dependent_table(self, table: TableName) -> str | None:
        """Name another table that would change if this one's rows were deleted."""
        inspector = sa.inspect(self.connection)
        for (_, child), keys in inspector.get_multi_foreign_keys(table.schema or None).items():
            for key in keys:
                action = key.get("options", {}).get("ondelete", "").upper()
                refers = key["referred_table"].lower() == table.name.lower()
                if refers and action.startswith(("CASCADE", "SET")) and child != table.name:
                    return child
        return None

    def refuse_unsafe(self, table: TableName) -> None:
        """Refuse a table in which a failed write could not be undone."""

    # Types

    def column_type(self, sql: str) -> ColumnType:
        """Work out what a column can hold from its type in SQL, such as `varchar(20)`."""
        return ColumnType(sql, TypeKind.OTHER, portable=False)

    def columns(self, table: TableName) -> list[TableColumn]:
        """List a table's columns in order, with their types."""
        with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):  # unknown types
            reflected = sa.inspect(self.connection).get_columns(table.name, table.schema or None)
        columns = []
        for column in reflected:
            declared = column["type"]
            described = self.column_type(str(declared))
            if isinstance(declared, sa.String):
                described = ColumnType(
                    str(declared), TypeKind.TEXT, declared.length, portable=False
                )
            columns.append(TableColumn(column["name"], described, "computed" in column))
        return columns

    def primary_key(self, table: TableName) -> list[str]:
        """Name the columns of a table's primary key. A view has none."""
        with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):  # unknown types
            inspector = sa.inspect(self.connection)
            if self.tables(table.schema)[table.name]:
                return []
            constraint = inspector.get_pk_constraint(table.name, table.schema or None)
        return constraint["constrained_columns"]

    # Reading

    @contextmanager
    def run(self, statement: str) -> Iterator[QueryResult]:
        """Run a statement, and give its rows just as the driver does."""
        with self.streaming(statement) as result:
            names = [str(name) for name in result.keys()]  # noqa: SIM118
            yield QueryResult(names, [None] * len(names), self.rows_of(result))

    @contextmanager
    def streaming(self, statement: str) -> Iterator[sa.CursorResult[Any]]:
        """Run a statement whose rows are fetched only as they are needed."""
        result = self.execute(statement, stream_results=True)
        try:
            if not result.returns_rows:
                raise InputError("The query returns no rows: it must be a SELECT.")
            yield result
        finally:
            with suppress(sa.exc.SQLAlchemyError):  # a lost connection has been reported already
                result.close()

    def rows_of(self, result: sa.CursorResult[Any]) -> Iterator[Sequence[Any]]:
        """Iterate over a result's rows, fetching a few at a time."""
        return chain.from_iterable(result.partitions(self.rows_per_fetch))

    @contextmanager
    def read_query(self, query: str) -> Iterator[QueryResult]:
        """Run a user's query so that no digit is lost, and find out its columns' types."""
        with self.run(query) as result:
            yield result

    @contextmanager
    def read_table(self, table: TableName, where: str | None = None) -> Iterator[QueryResult]:
        """Read a table or a view, or its rows that meet a condition, with its columns' types."""
        columns = self.columns(table)
        names = [column.name for column in columns]
        types = [column.type for column in columns]
        expressions = ", ".join(map(self.select_expression, map(self.quote, names), types))
        statement = f"SELECT {expressions or '*'} FROM {self.sql_name(table)}"
        with self.run(f"{statement} WHERE {where}" if where else statement) as result:
            yield QueryResult(names, types, result.rows)

    def select_expression(self, column: str, declared: ColumnType) -> str:
        """Write the SQL that selects a column so that its cells reach Python without loss."""
        return column

    def cell_reader(self, declared: ColumnType) -> CellReader | None:
        """Return a function that converts a selected cell to its real value, if one is needed.

        The function is never given a NULL.
        """
        return None

    # Writing

    def prepare_cells(self, cells: pa.Array, target: ColumnType) -> pa.Array:
        """Convert cells to the form that a column of this type takes."""
        return fit.prepare_for_column(cells, target)

    def first_misfit(self, cells: pa.Array, target: ColumnType) -> str | None:
        """Find the first prepared cell that the column might not keep as it is."""
        return fit.first_misfit(cells, target)

    def create(
        self, table: TableName, columns: Sequence[TableColumn], key: Sequence[str] = ()
    ) -> None:
        """Create a table. Its columns may hold NULL, but for those of its primary `key`."""
        definitions = []
        for column in columns:
            if column.name in key:
                definition = f"{self.key_type(column.type, len(key)).definition} NOT NULL"
            else:
                definition = f"{column.type.definition} NULL"
            definitions.append(f"{self.quote(column.name)} {definition}")
        if key:
            definitions.append(f"PRIMARY KEY ({', '.join(map(self.quote, key))})")
        listed = ", ".join(definitions)
        self.execute(f"CREATE TABLE {self.sql_name(table)} ({listed}){self.table_options}")

    def key_type(self, declared: ColumnType, key_size: int) -> ColumnType:
        """Adapt a new column's type to a primary key of so many columns."""
        return declared

    def delete_rows(self, table: TableName) -> None:
        """Delete all rows of a table, in a way that can be rolled back."""
        self.execute(f"DELETE FROM {self.sql_name(table)}")

    def load(
        self, table: TableName, columns: Sequence[TableColumn], batches: Iterable[list[pa.Array]]
    ) -> None:
        """Insert batches into a table. Each batch has an array for each of `columns`."""
        # A key of our own keeps a user's column name out of the names of bound parameters.
        keys = [f"c{position}" for position in range(len(columns))]
        bound_columns = [
            sa.Column(column.name, self.bound_type(column.type), key=key, quote=True)
            for column, key in zip(columns, keys, strict=True)
        ]
        schema = sa.quoted_name(table.schema, quote=True) if table.schema else None
        insert = sa.Table(
            table.name, sa.MetaData(), *bound_columns, schema=schema, quote=True
        ).insert()
        for batch in batches:
            for start in range(0, len(batch[0]), _ROWS_PER_INSERT):
                values = [
                    self.values_to_bind(cells.slice(start, _ROWS_PER_INSERT), column.type)
                    for cells, column in zip(batch, columns, strict=True)
                ]
                rows = [dict(zip(keys, row, strict=True)) for row in zip(*values, strict=True)]
                self.connection.execute(insert, rows)

    def bound_type(self, target: ColumnType) -> sa.types.TypeEngine[Any]:
        """Choose the type to bind cells as. By default there is none, so none is converted."""
        return sa.types.NullType()

    def values_to_bind(self, cells: pa.Array, target: ColumnType) -> list[Any]:
        """Convert cells to Python values for the driver. No driver binds NaN or nested values."""
        if target.kind is TypeKind.PACKED:
            return convert_texts(cells, fit.parse_bytes)
        if pa.types.is_nested(cells.type) and not pa.types.is_union(cells.type):
            cells = render_array(cells, exact=True)
        values: list[Any] = cells.to_pylist()
        if pa.types.is_floating(cells.type):
            return [None if value != value else value for value in values]
        return values


def convert_texts(cells: pa.Array, convert: Callable[[str], object]) -> list[Any]:
    """Apply a function to the text of each cell. NULL and NaN become None."""
    texts = render_array(cells, exact=False).to_pylist()
    return [None if text is None else convert(text) for text in texts]


def without_final_semicolon(query: str) -> str:
    """Take off a final semicolon and any comments after it, which cannot stand in a subquery."""
    return re.sub(r";(?:[\s;]|(?:--|#).*+|/\*.*?\*/)*\Z", "", query)
