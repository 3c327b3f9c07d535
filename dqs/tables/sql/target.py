"""Inspecting a destination table, so that what cannot be written is refused before any work."""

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
    """A table that a result may be written to, whether it exists yet or not."""

    url: sa.URL
    identity: object  # as `Database.identity` gives it
    table: TableName
    names: list[str]  # of the result's columns
    columns: list[TableColumn] | None = None  # the existing table's column for each name

    @property
    def exists(self) -> bool:
        """Whether the table is there already."""
        return self.columns is not None

    def with_only(self, columns: Sequence[TableColumn]) -> "Target":
        """Return the same table as the target of only some of its columns."""
        return self._replace(names=[column.name for column in columns], columns=list(columns))


def inspect_target(destination: Destination, columns: Sequence[Column]) -> Target:
    """Find the destination's table, and refuse it if a result with these columns cannot go in."""
    url = databases.parse_url(destination.location)
    names = distinct_names(columns, "a database table")
    file = databases.sqlite_file(url)
    if file and not file.exists():  # connecting would create it
        if not file.parent.is_dir():
            raise NotFoundError(f"No folder {quoted(str(file.parent))} for {file.name}.")
        *qualifiers, last_part = split_name(destination.name)
        name = last_part if qualifiers in ([], ["main"]) else destination.name
        table = TableName(database=None, schema="main", name=name)
        return Target(url=url, identity=file.resolve(), table=table, names=names)
    with connect(url) as database, reporting("read", database):
        lookup = find_table(database, destination.name)
        matched = None
        if lookup.exists:
            _check_existing(database, lookup, destination)
            matched = _matched_columns(database.columns(lookup.table), names, destination.name)
            _check_generated(matched, columns, destination.name)
        else:
            _check_new(database, lookup.table, names)
        return Target(
            url=url, identity=database.identity(), table=lookup.table, names=names, columns=matched
        )


def _check_new(database: Database, table: TableName, names: Sequence[str]) -> None:
    """Refuse a new table in a schema that does not exist, or with a name that is too long."""
    schemas = database.schemas()
    if table.schema not in schemas:
        raise not_found("schema", table.schema, schemas, databases.shown(database.url))
    for name in table.name, *names:
        if limit := database.exceeded_name_limit(name):
            raise InputError(
                f"The name {quoted(name)} is too long for this database, which takes {limit}.",
                remedy=Remedy(
                    "Shorten it in the source",
                    Remedy(" (with AS in a ", Option("query"), ")"),
                    Remedy(", or use ", Option("data_only", True)),
                    ".",
                ),
            )


def _check_existing(database: Database, lookup: Lookup, destination: Destination) -> None:
    """Refuse an existing table that the user did not ask to change, or that is unsafe to change."""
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
    if destination.overwrite and (child := database.dependent_table(lookup.table)):
        raise ConflictError(
            f"Replacing the rows of {name} would also change {child}, which refers to it by a"
            " foreign key or inherits from it."
        )


def _matched_columns(
    existing: Sequence[TableColumn], names: Sequence[str], place: str
) -> list[TableColumn]:
    """Find the table's column for each of the result's, and refuse a table that lacks any."""
    existing_names = [column.name for column in existing]
    matched = []
    missing = []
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
    """Refuse to send cleansed cells to a generated column, where the server would discard them."""
    all_generated = all(column.generated for column in matched)
    for existing, column in zip(matched, columns, strict=True):
        if existing.generated and (column.cleansed or all_generated):
            raise ConflictError(
                f"The database works out the column {quoted(existing.name)} of {place} itself, so"
                " the result's cells cannot go there. Name another table."
            )
