"""Finding out, without writing, whether a database would let dqs write a table.

Only the check of a job file asks this. A real run leaves the last word to the database.
"""

import os
from collections.abc import Callable, Collection, Iterable
from enum import StrEnum

import sqlalchemy as sa

from dqs.errors import ConflictError
from dqs.system import databases
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.lookup import find_table
from dqs.tables.sql.names import TableName

_MARIADB_ACCESS_DENIED = 1044, 1142, 1143  # to a database, a table and a column
_REFERRING_COLUMNS = {
    "postgresql": """
        SELECT nspname, relname, attname FROM pg_constraint
        JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
        JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
        WHERE confrelid = CAST(:table AS regclass) AND conrelid <> confrelid
        AND (confdeltype = 'r' OR NOT condeferred) AND has_table_privilege(conrelid, 'SELECT')""",
    "mysql": """
        SELECT table_schema, table_name, column_name FROM information_schema.key_column_usage
        WHERE referenced_table_schema = :schema AND referenced_table_name = :name
        AND ordinal_position = 1 AND (table_schema, table_name) <> (:schema, :name)""",
    "mssql": """
        SELECT OBJECT_SCHEMA_NAME(k.parent_object_id), OBJECT_NAME(k.parent_object_id),
            COL_NAME(k.parent_object_id, c.parent_column_id)
        FROM sys.foreign_keys AS k
        JOIN sys.foreign_key_columns AS c ON c.constraint_object_id = k.object_id
        WHERE k.referenced_object_id = OBJECT_ID(:table) AND k.is_disabled = 0
        AND k.parent_object_id <> k.referenced_object_id AND c.constraint_column_id = 1""",
}


class Right(StrEnum):
    """Something that a login may be allowed to do, as a message words it before a table's name."""

    SELECT = "read"
    INSERT = "insert into"
    UPDATE = "update"
    DELETE = "delete from"
    CREATE = "create"
    TEMPORARY = "create the temporary tables for"


def refuse_unwritable(location: str, name: str, rights: Collection[Right]) -> None:
    """Refuse a table for which the login lacks any of these rights, or may not create it."""
    url = databases.parse_url(location)
    if file := databases.sqlite_file(url):
        for path in file, file.parent:  # the journal is written beside the file
            if path.exists() and not os.access(path, os.W_OK):
                raise ConflictError(f"{name} cannot be written, since {path} is read-only.")
        return
    with connect(url, writing=True) as database, reporting("read", database):
        has_right = _HAS_RIGHT.get(database.family)
        table, exists, _ = find_table(database, name)
        if not exists:
            rights = {Right.CREATE} | ({Right.TEMPORARY} & set(rights))
        for right in Right:
            if has_right and right in rights and not has_right(database, table, right):
                raise ConflictError(f"The login may not {right} {name} in {databases.shown(url)}.")


def refuse_referred_to(location: str, name: str) -> None:
    """Refuse a table whose rows cannot be deleted, because those of another refer to them."""
    url = databases.parse_url(location)
    file = databases.sqlite_file(url)
    if file and not file.exists():
        return
    with connect(url) as database, reporting("read", database):
        table, exists, _ = find_table(database, name)
        for child, column in _referring_columns(database, table) if exists else ():
            referring = f"{database.sql_name(child)} WHERE {database.quote(column)} IS NOT NULL"
            if database.first_row("1 AS found", referring):
                raise ConflictError(
                    f"The rows of {name} cannot be replaced, since those of {child.name} refer to"
                    " them by a foreign key."
                )


def _referring_columns(database: Database, table: TableName) -> Iterable[tuple[TableName, str]]:
    """List a column of each foreign key that would stop a deletion from the table at once."""
    if query := _REFERRING_COLUMNS.get(database.family):
        names = {"schema": table.schema, "name": table.name, "table": database.sql_name(table)}
        rows = database.fetch_all(query, **names)
        return [(database.qualified(schema, child), column) for schema, child, column in rows]
    inspector = sa.inspect(database.connection)
    return [
        (table._replace(name=child), key["constrained_columns"][0])
        for (_, child), keys in inspector.get_multi_foreign_keys().items()
        for key in keys
        if child != table.name
        and key["referred_table"].lower() == table.name.lower()
        and key.get("options", {}).get("initially") != "DEFERRED"
    ]


def _has_right_in_postgres(database: Database, table: TableName, right: Right) -> bool:
    if right is Right.CREATE:
        allowed = "has_schema_privilege(:schema, :right)"
    elif right is Right.TEMPORARY:
        allowed = "has_database_privilege(current_database(), :right)"
    elif right is Right.DELETE:
        allowed = "has_table_privilege(:table, :right)"
    else:
        allowed = "has_any_column_privilege(:table, :right)"
    query = f"SELECT {allowed} AND current_setting('transaction_read_only') = 'off'"
    names = {"schema": table.schema, "table": database.sql_name(table), "right": right.name}
    return bool(database.fetch_value(query, **names))


def _has_right_in_mariadb(database: Database, table: TableName, right: Right) -> bool:
    """Have the server prepare a statement, which checks the rights and runs nothing."""
    name = database.sql_name(table)
    if right is Right.CREATE:
        statement = f"CREATE TABLE {name} (n int)"
    elif right is Right.TEMPORARY:
        statement = f"CREATE TEMPORARY TABLE {name} (n int)"
    else:
        column = database.quote(database.columns(table)[-1].name)
        statement = {
            Right.SELECT: f"SELECT {column} FROM {name}",
            Right.INSERT: f"INSERT INTO {name} ({column}) VALUES (DEFAULT)",
            Right.UPDATE: f"UPDATE {name} SET {column} = DEFAULT",
            Right.DELETE: f"DELETE FROM {name}",
        }[right]
    try:
        database.execute_with("PREPARE dqs_check FROM :statement", statement=statement)
    except sa.exc.DBAPIError as error:
        return not (error.orig and error.orig.args[0] in _MARIADB_ACCESS_DENIED)
    return True


def _has_right_in_sql_server(database: Database, table: TableName, right: Right) -> bool:
    if right is Right.TEMPORARY:  # every login has it
        return True
    if right is Right.CREATE:
        query = "SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'CREATE TABLE')"
        return bool(database.fetch_value(query))
    query = "SELECT HAS_PERMS_BY_NAME(:table, 'OBJECT', :right)"
    return bool(database.fetch_value(query, table=database.sql_name(table), right=right.name))


_HAS_RIGHT: dict[str, Callable[[Database, TableName, Right], bool]] = {
    "postgresql": _has_right_in_postgres,
    "mysql": _has_right_in_mariadb,
    "mssql": _has_right_in_sql_server,
}
