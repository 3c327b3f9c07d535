"""Finding a table by the name that a user typed, and telling whether a source reads it."""

import re
from typing import Any, NamedTuple

import sqlalchemy as sa

from dqs import databases
from dqs.text.keys import key

# What two URLs for one database agree on, whatever host name or user each has.
_IDENTITIES = {
    "postgresql": "SELECT extract(epoch FROM pg_postmaster_start_time()), current_database()",
    "mysql": "SELECT @@hostname, @@port, @@datadir",
    "mssql": "SELECT @@SERVERNAME, DB_NAME()",
}
_QUOTES = re.compile(r'["`\[\]]')


class TableName(NamedTuple):
    schema: str | None
    name: str
    exists: bool
    is_view: bool = False

    def table(self, *columns: sa.Column[Any], **options: Any) -> sa.Table:
        schema = self.schema and sa.quoted_name(self.schema, quote=True)
        return sa.Table(self.name, sa.MetaData(), *columns, schema=schema, quote=True, **options)


def find_table(connection: sa.Connection, typed: str) -> TableName:
    """`name` or `schema.name`: as typed if there is such a table, or else in another case."""
    inspector = sa.inspect(connection)
    schema, dot, name = typed.partition(".")
    places: list[tuple[str | None, str]] = [(None, typed)]
    if dot and (found := _match(schema, inspector.get_schema_names())):
        places.append((found, name))
    for where, wanted in places:
        views = view_names(connection, where)
        if found := _match(wanted, [*inspector.get_table_names(where), *views]):
            return TableName(where, found, True, found in views)
        if inspector.has_table(wanted, where):  # such as a foreign table, which is not listed
            return TableName(where, wanted, True)
    # In SQLite a dot is part of the name. Elsewhere it shows a schema, though a misspelt one.
    if dot and len(places) == 1 and connection.dialect.name != "sqlite":
        return TableName(schema, name, False)
    return TableName(*places[-1], False)


def view_names(connection: sa.Connection, schema: str | None) -> list[str]:
    inspector = sa.inspect(connection)
    postgres = connection.dialect.name == "postgresql"
    materialized = inspector.get_materialized_view_names(schema) if postgres else []
    return [*inspector.get_view_names(schema), *materialized]


def identity(connection: sa.Connection) -> object:
    if file := databases.sqlite_file(connection.engine.url):
        return file.stat().st_dev, file.stat().st_ino
    if query := _IDENTITIES.get(databases.family(connection.dialect)):
        return tuple(connection.exec_driver_sql(query).one())
    url = connection.engine.url
    return url.get_backend_name(), url.host, url.port, url.database


def qualified(connection: sa.Connection, table: TableName) -> TableName:
    return table._replace(schema=table.schema or connection.dialect.default_schema_name)


def reads(
    connection: sa.Connection, table: TableName | None, query: str, target: TableName
) -> bool:
    """Whether a source table or query names the target, itself or through views."""
    if table and qualified(connection, table)[:2] == target[:2]:
        return True
    inspector = sa.inspect(connection)
    texts = [query]
    if table and table.is_view:
        texts.append(inspector.get_view_definition(table.name, table.schema))
    unread = None
    while texts:
        text = texts.pop()
        if _names(connection, text, target):
            return True
        if unread is None and text:
            schemas = inspector.get_schema_names()
            unread = [(s, view) for s in schemas for view in view_names(connection, s)]
        for schema, view in list(unread or ()):
            if unread and _names(connection, text, TableName(schema, view, True)):
                unread.remove((schema, view))
                texts.append(inspector.get_view_definition(view, schema))
    return False


def _names(connection: sa.Connection, text: str, table: TableName) -> bool:
    schema, name = (re.escape(_QUOTES.sub("", part or "")) for part in table[:2])
    bare = _QUOTES.sub("", re.sub(r'(?<=\w)(?=["`\[])', " ", text))
    if re.search(rf"(?i)(?<!\w){schema}\s*\.\s*{name}(?!\w)", bare):
        return True
    if not re.search(rf"(?i)(?<![\w.]){name}(?!\w)", bare):
        return False
    # A name with no schema is the default schema's table, if that has one.
    default = connection.dialect.default_schema_name
    return table.schema == default or not sa.inspect(connection).has_table(table.name)


def _match(typed: str, names: list[str]) -> str | None:
    similar = [name for name in names if key(name) == key(typed)]
    return typed if typed in names else similar[0] if len(similar) == 1 else None
