"""What is found out and checked of a destination table before any work is done."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from dqs.columnar.column_names import find_column
from dqs.errors import ConflictError, InputError, NotFoundError, not_found, quoted
from dqs.messages import Option, Remedy
from dqs.system import databases
from dqs.tables.places import Destination
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.lookup import Lookup, find_table
from dqs.tables.sql.names import TableName, split_name
from dqs.tables.sql.types import TableColumn
from dqs.tables.table import Column, distinct_names


class Target(NamedTuple):
    """`names` are the result's columns. An existing table has one of its `columns` for each."""

    url: sa.URL
    identity: object
    table: TableName
    names: list[str]
    columns: list[TableColumn] | None = None

    @property
    def exists(self) -> bool:
        return self.columns is not None


def inspect_target(destination: Destination, columns: Sequence[Column]) -> Target:
    url, typed = databases.parse_url(destination.location), destination.name
    names = distinct_names(columns, "a database table")
    if (file := databases.sqlite_file(url)) and not file.exists():
        if not file.parent.is_dir():
            raise NotFoundError(f"No folder {quoted(str(file.parent))} for {file.name}.")
        parts = split_name(typed)
        name = parts[-1] if parts[:-1] in ([], ["main"]) else typed
        return Target(url, file.resolve(), TableName(None, "main", name), names)
    with connect(url) as database, reporting("read", database):
        lookup = find_table(database, typed)
        if not lookup.exists:
            _check_new(database, lookup.table, names)
            return Target(url, database.identity(), lookup.table, names)
        _check_existing(database, lookup, destination)
        matched = _matched_columns(database.columns(lookup.table), names, typed)
        _check_generated(matched, columns, typed)
        return Target(url, database.identity(), lookup.table, names, matched)


def _check_new(database: Database, table: TableName, names: Sequence[str]) -> None:
    schemas = database.schemas()
    if table.schema not in schemas:
        raise not_found("schema", table.schema, schemas, databases.shown(database.url))
    for name in table.name, *names:
        if most := database.name_limit(name):
            raise InputError(
                f"The name {quoted(name)} is too long for this database, which takes {most}.",
                remedy=Remedy(
                    "Shorten it in the source",
                    Remedy(" (with AS in a ", Option("query"), ")"),
                    Remedy(", or use ", Option("data_only", True)),
                    ".",
                ),
            )


def _check_existing(database: Database, lookup: Lookup, destination: Destination) -> None:
    name = destination.name
    if lookup.is_view:
        raise ConflictError(f"{name} is a view. Name a table.")
    if not (destination.overwrite or destination.append):
        raise ConflictError(
            f"The table {name} already exists.",
            remedy=Remedy(
                "Replace its rows with ",
                Option("overwrite", True),
                ", or add to them with ",
                Option("append", True),
                ".",
            ),
        )
    database.refuse_unsafe(lookup.table)
    if destination.overwrite and (child := database.dependent(lookup.table)):
        raise ConflictError(
            f"Replacing the rows of {name} would also change {child}, which refers to it by a"
            " foreign key or inherits from it."
        )


def _matched_columns(
    existing: Sequence[TableColumn], names: Sequence[str], place: str
) -> list[TableColumn]:
    existing_names = [column.name for column in existing]
    matched, missing = [], []
    for name in names:
        try:
            matched.append(existing[find_column(name, existing_names, place)])
        except NotFoundError:
            missing.append(name)
    if missing:
        raise InputError(
            f"The table {place} lacks columns of the result: {', '.join(missing)}. Add them, or"
            " name a new table."
        )
    return matched


def _check_generated(matched: Sequence[TableColumn], columns: Sequence[Column], place: str) -> None:
    """A generated column is left to the server, which must not throw the job's work away."""
    all_generated = all(column.generated for column in matched)
    for existing, column in zip(matched, columns, strict=True):
        if existing.generated and (column.cleansed or all_generated):
            raise ConflictError(
                f"The database works out the column {quoted(existing.name)} of {place} itself, so"
                " the result's cells cannot go there. Name another table."
            )
