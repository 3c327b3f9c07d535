"""Finding the table and the columns to change in place, and refusing what could not be undone."""

from collections.abc import Sequence
from typing import NamedTuple

from dqs.columnar.column_names import find_column
from dqs.errors import ConflictError, InputError, quoted
from dqs.messages import Message, Option
from dqs.tables.sql.database import Database
from dqs.tables.sql.in_place.dialects import dialect_of
from dqs.tables.sql.lookup import existing_table
from dqs.tables.sql.names import TableName
from dqs.tables.sql.types import TableColumn
from dqs.text.keys import key

MOST_KEY_COLUMNS = 6  # the table of changes has a column for each


class KeyedTable(NamedTuple):
    """A table with the columns of its key, and those whose cells may change."""

    name: TableName
    key: list[TableColumn]
    columns: list[TableColumn]


def changeable_table(database: Database, typed: str) -> TableName:
    """Find a table by the name that a user typed, and refuse a view."""
    table = existing_table(database, typed)
    if database.tables(table.schema)[table.name]:
        raise ConflictError(f"{typed} is a view, whose cells cannot be changed. Name its table.")
    return table


def inspect_table(
    database: Database, table: TableName, key_names: Sequence[str], column_names: Sequence[str]
) -> KeyedTable:
    """Look the columns up, and refuse them if a change to their cells could not be reverted."""
    database.refuse_unsafe(table)
    existing = database.columns(table)
    names = [column.name for column in existing]

    def named(wanted: Sequence[str]) -> list[TableColumn]:
        positions = dict.fromkeys(find_column(name, names, table.name) for name in wanted)
        return [existing[position] for position in positions]

    keyed = KeyedTable(table, named(key_names), named(column_names))
    if len(keyed.key) > MOST_KEY_COLUMNS:
        raise InputError(f"A key may have {MOST_KEY_COLUMNS} columns at most.")
    children = {key(column): child for column, child in dialect_of(database).cascades(table)}
    for column in keyed.columns:
        name = quoted(column.name)
        if column in keyed.key:
            cause = f"{name} finds the records, so it cannot be corrected too. Give another "
            raise InputError(Message(cause, Option("key"), ", or leave it out of the map."))
        if column.generated or column.identity:
            raise ConflictError(f"The database works out the column {name} itself.")
        if child := children.get(key(column.name)):
            raise ConflictError(
                f"Changing {name} would also change {child}, which refers to it by a foreign key."
            )
    return keyed
