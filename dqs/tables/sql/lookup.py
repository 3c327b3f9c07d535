"""Finding a table by the name that a user typed."""

from typing import NamedTuple

from dqs.errors import InputError, not_found, quoted
from dqs.messages import Option, Remedy
from dqs.system import databases
from dqs.tables.sql.database import Database
from dqs.tables.sql.names import TableName, match_name, split_name


class Lookup(NamedTuple):
    """The table that a typed name stands for, or the name that a new table would get."""

    table: TableName
    exists: bool
    is_view: bool = False


def find_table(database: Database, typed: str) -> Lookup:
    """Find `name`, `schema.name` or `database.schema.name`, with or without quotes.

    A name in another database makes that the current one.
    """
    unsplit = find_in_schema(database, "", typed)
    parts = split_name(typed)
    if unsplit.exists or parts == [typed]:
        lookup = unsplit
    elif database.family == "sqlite" and len(parts) > 1 and parts[0].lower() != "main":
        lookup = unsplit  # a dot is part of the name
    else:
        lookup = _find_by_parts(database, typed, parts)
    if lookup.exists and (real_name := database.synonym_target(lookup.table)):
        return _find_by_parts(database, real_name, split_name(real_name))
    return lookup


def existing_table(database: Database, typed: str) -> TableName:
    """Find a table that must exist. If it does not, the error lists the nearest names."""
    table, exists, _ = find_table(database, typed)
    if exists:
        return table
    default = database.search_path()[0]
    schema = table.schema if table.schema in database.schemas() else default
    prefix = "" if schema == default else f"{schema}."
    names = [prefix + name for name in database.tables(schema)]
    raise not_found("table", typed, names, databases.shown(database.url))


def find_in_schema(database: Database, schema: str, name: str) -> Lookup:
    """Find a name as typed, or else in another case. With no schema, follow the search path."""
    if not schema:
        schemas = database.search_path()
    elif real_schema := match_name(schema, database.schemas()):
        schemas = [real_schema]
    else:
        return Lookup(database.qualified(schema, name), exists=False)
    matches = []
    for candidate in schemas:
        tables = database.tables(candidate)
        if match := match_name(name, tables):
            table = database.qualified(candidate, match)
            matches.append(Lookup(table, exists=True, is_view=tables[match]))
    exact = [match for match in matches if match.table.name == name]
    if exact:
        return exact[0]
    if matches:
        return matches[0]
    return Lookup(database.qualified(schemas[0], name), exists=False)


def _find_by_parts(database: Database, typed: str, parts: list[str]) -> Lookup:
    """Find a table by the parts of its name. Three parts start with a database."""
    if not parts[-1]:
        raise InputError(f"The name {quoted(typed)} has no table in it.")
    if database.family == "mssql":
        if len(parts) > 3:
            raise InputError(
                f"{quoted(typed)} is on a linked server.",
                remedy=Remedy(
                    "Give that server's own URL",
                    Remedy(", or read the table with ", Option("query")),
                    ".",
                ),
            )
        if len(parts) == 3:
            database.use_database(parts.pop(0))
    elif len(parts) == 3 and parts[0] == database.url.database:
        del parts[0]
    if len(parts) == 1:
        return find_in_schema(database, "", parts[0])
    return find_in_schema(database, parts[0], ".".join(parts[1:]))
