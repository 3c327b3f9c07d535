"""What is checked of a destination table before any work is done."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from dqs import databases
from dqs.errors import ConflictError, InputError, NotFoundError, not_found, quoted
from dqs.tables.places import Destination, Source
from dqs.tables.sql_names import TableName, find_table, identity, qualified, reads
from dqs.tables.sql_reader import connect_to_read, reflect
from dqs.tables.sql_types import SqlType
from dqs.tables.table import Column, distinct_names
from dqs.text.names import find_column
from dqs.urls import is_url

_LONGEST_NAME = {"mysql": 64}  # SQLAlchemy gives the limit of an alias there
_WITHOUT_TRANSACTIONS = {"myisam", "aria", "memory", "csv", "archive"}


class Target(NamedTuple):
    """`names` are the result's columns as the table has them; `types` is empty for a new table."""

    url: sa.URL
    database: object
    table: TableName
    names: list[str]
    types: list[SqlType]


def inspect_target(destination: Destination, columns: Sequence[Column]) -> Target:
    url, typed = databases.parse_url(destination.location), destination.name
    names = distinct_names(columns, "a database table")
    if (file := databases.sqlite_file(url)) and not file.exists():
        if not file.parent.is_dir():
            raise NotFoundError(f"No folder {quoted(str(file.parent))} for {file.name}.")
        return Target(url, file.resolve(), TableName("main", typed, False), names, [])
    with connect_to_read(url) as connection, databases.reporting("read", url):
        table = qualified(connection, find_table(connection, typed))
        types: list[SqlType] = []
        if table.exists:
            _refuse_existing(connection, table, destination)
            names, types = _own_columns(connection, table, names, typed)
        else:
            schemas = sa.inspect(connection).get_schema_names()
            if table.schema not in schemas:
                raise not_found("schema", table.schema or "", schemas, databases.shown(url))
            refuse_long_names(connection.dialect, [table.name, *names])
        return Target(url, identity(connection), table, names, types)


def refuse_source(source: Source, target: Target) -> None:
    if not (target.table.exists and is_url(source.location)):
        return
    url = databases.parse_url(source.location)
    with connect_to_read(url) as connection, databases.reporting("read", url):
        if identity(connection) != target.database:
            return
        table = find_table(connection, source.table) if source.table else None
        if reads(connection, table, source.query or "", target.table):
            raise ConflictError(
                f"The table {target.table.name} is the source, or is named by it, and dqs never"
                " writes the source. Name another table."
            )


def refuse_long_names(dialect: sa.Dialect, names: Sequence[str]) -> None:
    """PostgreSQL would cut a name short without a word. It counts bytes."""
    family = databases.family(dialect)
    most = _LONGEST_NAME.get(family, dialect.max_identifier_length)
    for name in names:
        if len(name.encode() if family == "postgresql" else name) > most:
            raise InputError(
                f"The name {quoted(name)} is too long for this database, which takes {most}."
                " Shorten it in the source (with AS in a --query), or use --data-only."
            )


def _refuse_existing(connection: sa.Connection, table: TableName, destination: Destination) -> None:
    name, inspector = destination.name, sa.inspect(connection)
    if table.is_view:
        raise ConflictError(f"{name} is a view. Name a table.")
    if not (destination.overwrite or destination.append):
        raise ConflictError(
            f"The table {name} already exists. Replace its rows with --overwrite, or add to them"
            " with --append."
        )
    if databases.family(connection.dialect) == "mysql":
        options = inspector.get_table_options(table.name, table.schema)
        engine = str(options.get(f"{connection.dialect.name}_engine"))
        if engine.lower() in _WITHOUT_TRANSACTIONS:
            raise ConflictError(
                f"{name} is stored by {engine}, which cannot undo a failed write. Use InnoDB."
            )
    if destination.overwrite and (child := _cascading_child(connection, table)):
        raise ConflictError(
            f"Replacing the rows of {name} would also change {child}, through its foreign key."
        )


def _cascading_child(connection: sa.Connection, table: TableName) -> str | None:
    inspector = sa.inspect(connection)
    mysql = databases.family(connection.dialect) == "mysql"  # where a schema is a whole database
    for schema in [table.schema] if mysql else inspector.get_schema_names():
        for (_, child), keys in inspector.get_multi_foreign_keys(schema).items():
            for found in keys:
                parent = found["referred_schema"] or table.schema, found["referred_table"].lower()
                action = found.get("options", {}).get("ondelete", "").upper()
                cascades = action.startswith(("CASCADE", "SET")) and child != table.name
                if cascades and parent == (table.schema, table.name.lower()):
                    return child
    return None


def _own_columns(
    connection: sa.Connection, table: TableName, names: list[str], place: str
) -> tuple[list[str], list[SqlType]]:
    existing = reflect(connection, table)
    own = [column["name"] for column in existing]
    found, missing = [], []
    for name in names:
        try:
            found.append(existing[find_column(name, own, place)])
        except NotFoundError:
            missing.append(name)
    if missing:
        raise InputError(
            f"The table {place} lacks columns of the result: {', '.join(missing)}. Add them, or"
            " name a new table."
        )
    return [column["name"] for column in found], [column["type"] for column in found]
