"""What dqs asks of a database. Each kind has a subclass for what it does its own way."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, NamedTuple

import pyarrow as pa
import sqlalchemy as sa

from dqs.columnar.cells import render_array
from dqs.errors import InputError
from dqs.system import databases
from dqs.tables.sql import fit
from dqs.tables.sql.names import Definition, TableName
from dqs.tables.sql.types import ColumnType, Kind, TableColumn

_ROWS_PER_INSERT = 5000

CellReader = Callable[[Any], object]


class Rows(NamedTuple):
    """The result of a statement. A type is None where the database does not tell it."""

    names: list[str]
    types: Sequence[ColumnType | None]
    rows: Iterator[Sequence[Any]]


class Database:
    """An open connection. As it stands, it does what SQLAlchemy can do for any database."""

    before_reading: Sequence[str] = ()
    before_writing: Sequence[str] = ()
    table_options = ""
    rolls_back_create = True
    rows_per_fetch = 16  # few, since the next rows may be far larger than the last

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self.url = connection.engine.url
        self.family = databases.family(connection.dialect)

    # Statements

    def execute(self, statement: str, **options: Any) -> sa.CursorResult[Any]:
        """Send a statement as it is written, with its `%` and `:name` left alone."""
        options["no_parameters"] = True
        return self.connection.exec_driver_sql(statement, execution_options=options)

    def ask(self, query: str, /, **parameters: object) -> Sequence[Any]:
        return self.connection.execute(sa.text(query), parameters).all()

    def quote(self, name: str) -> str:
        preparer = self.connection.dialect.identifier_preparer
        end = preparer.final_quote
        return f"{preparer.initial_quote}{name.replace(end, end * 2)}{end}"

    def sql_name(self, table: TableName) -> str:
        return ".".join(self.quote(part) for part in (table.schema, table.name) if part)

    # Names

    def identity(self) -> object:
        """What two connections that reach the same tables agree on, whatever their URLs."""
        return self.family, self.url.host, self.url.port, self.url.database

    def current_database(self) -> str | None:
        """The database in which names are looked up, where a connection can reach several."""
        return None

    def enter(self, database: str | None) -> None:
        """Make that the current database."""

    def qualified(self, schema: str, name: str) -> TableName:
        return TableName(None, schema, name)

    def schemas(self) -> list[str]:
        return sa.inspect(self.connection).get_schema_names()

    def search_path(self) -> list[str]:
        """The schemas in which a name without one is looked up. A new table goes in the first."""
        return [self.connection.dialect.default_schema_name or ""]

    def tables(self, schema: str) -> Mapping[str, bool]:
        """The names of all that has rows, and for each whether it is a view."""
        inspector = sa.inspect(self.connection)
        views = dict.fromkeys(inspector.get_view_names(schema or None), True)
        return dict.fromkeys(inspector.get_table_names(schema or None), False) | views

    def synonym(self, table: TableName) -> str | None:
        """The name for which this one stands, if it is a synonym."""
        return None

    def name_limit(self, name: str) -> int | None:
        """The longest that a name may be, if this one is longer."""
        most = self.connection.dialect.max_identifier_length
        return most if len(name) > most else None

    # How tables depend on each other

    def definitions(self, text: str) -> Iterable[Definition]:
        """All that reads from tables, in the current database and in those that `text` names."""
        inspector = sa.inspect(self.connection)
        for schema in self.schemas():
            for view in inspector.get_view_names(schema):
                name = self.qualified(schema, view)
                yield Definition(name, inspector.get_view_definition(view, schema))

    def parts(self, table: TableName) -> list[TableName]:
        """The table, and all others in which its rows are kept."""
        return [table]

    def dependent(self, table: TableName) -> str | None:
        """Another table that would change if this one's rows were deleted."""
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
        """What a type that is written so holds."""
        return ColumnType(sql, Kind.OTHER, portable=False)

    def columns(self, table: TableName) -> list[TableColumn]:
        with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):  # unknown types
            reflected = sa.inspect(self.connection).get_columns(table.name, table.schema or None)
        columns = []
        for column in reflected:
            declared = column["type"]
            described = self.column_type(str(declared))
            if isinstance(declared, sa.String):
                described = ColumnType(str(declared), Kind.TEXT, declared.length, portable=False)
            columns.append(TableColumn(column["name"], described, "computed" in column))
        return columns

    # Reading

    @contextmanager
    def run(self, statement: str) -> Iterator[Rows]:
        """A statement's rows as the driver gives them, with no types."""
        with self.streaming(statement) as result:
            names = [str(name) for name in result.keys()]  # noqa: SIM118
            yield Rows(names, [None] * len(names), self.rows_of(result))

    @contextmanager
    def streaming(self, statement: str) -> Iterator[sa.CursorResult[Any]]:
        result = self.execute(statement, stream_results=True)
        try:
            if not result.returns_rows:
                raise InputError("The query returns no rows: it must be a SELECT.")
            yield result
        finally:
            with suppress(sa.exc.SQLAlchemyError):  # a lost connection has been reported already
                result.close()

    def rows_of(self, result: sa.CursorResult[Any]) -> Iterator[Sequence[Any]]:
        return chain.from_iterable(result.partitions(self.rows_per_fetch))

    @contextmanager
    def read_query(self, query: str) -> Iterator[Rows]:
        """A user's query, with the types that the database describes, and no digit lost."""
        with self.run(query) as result:
            yield result

    @contextmanager
    def read_table(self, table: TableName) -> Iterator[Rows]:
        columns = self.columns(table)
        cells = ", ".join(self.selected(self.quote(c.name), c.type) for c in columns)
        with self.run(f"SELECT {cells or '*'} FROM {self.sql_name(table)}") as result:
            yield Rows([c.name for c in columns], [c.type for c in columns], result.rows)

    def selected(self, column: str, declared: ColumnType) -> str:
        """What to select so that the whole of a column's cells reaches Python."""
        return column

    def cell_reader(self, declared: ColumnType) -> CellReader | None:
        """What turns a `selected` cell that is not NULL into the one that the column shows."""
        return None

    # Writing

    def fitted(self, cells: pa.Array, target: ColumnType) -> pa.Array:
        return fit.for_column(cells, target)

    def misfit(self, cells: pa.Array, target: ColumnType) -> str | None:
        """The first of these `fitted` cells that the column might not keep as it is."""
        return fit.misfit(cells, target)

    def create(self, table: TableName, columns: Sequence[TableColumn]) -> None:
        definitions = ", ".join(f"{self.quote(c.name)} {c.type.definition} NULL" for c in columns)
        self.execute(f"CREATE TABLE {self.sql_name(table)} ({definitions}){self.table_options}")

    def empty(self, table: TableName) -> None:
        self.execute(f"DELETE FROM {self.sql_name(table)}")

    def load(
        self, table: TableName, columns: Sequence[TableColumn], batches: Iterable[list[pa.Array]]
    ) -> None:
        # A key of our own keeps a user's column name out of the names of bound parameters.
        keys = [f"c{position}" for position in range(len(columns))]
        bound = [
            sa.Column(column.name, self.bound_type(column.type), key=key, quote=True)
            for column, key in zip(columns, keys, strict=True)
        ]
        schema = sa.quoted_name(table.schema, quote=True) if table.schema else None
        insert = sa.Table(table.name, sa.MetaData(), *bound, schema=schema, quote=True).insert()
        for batch in batches:
            for start in range(0, len(batch[0]), _ROWS_PER_INSERT):
                values = [
                    self.bindable(cells.slice(start, _ROWS_PER_INSERT), column.type)
                    for cells, column in zip(batch, columns, strict=True)
                ]
                rows = [dict(zip(keys, row, strict=True)) for row in zip(*values, strict=True)]
                self.connection.execute(insert, rows)

    def bound_type(self, target: ColumnType) -> sa.types.TypeEngine[Any]:
        """No type, so that SQLAlchemy converts no cell."""
        return sa.types.NullType()

    def bindable(self, cells: pa.Array, target: ColumnType) -> list[Any]:
        """The cells as the driver takes them. No driver binds NaN or a nested value."""
        if target.kind is Kind.PACKED:
            return converted(cells, fit.bytes_of)
        if pa.types.is_nested(cells.type) and not pa.types.is_union(cells.type):
            cells = render_array(cells, exact=True)
        values: list[Any] = cells.to_pylist()
        if pa.types.is_floating(cells.type):
            return [None if value != value else value for value in values]
        return values


def converted(cells: pa.Array, convert: Callable[[str], object]) -> list[Any]:
    """Each cell that is not NULL or NaN, made from its text."""
    texts = render_array(cells, exact=False).to_pylist()
    return [None if text is None else convert(text) for text in texts]
