"""Making sure that a destination is not the source, under any of its names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from dqs.errors import ConflictError
from dqs.system import databases
from dqs.system.urls import is_url
from dqs.tables.places import Source
from dqs.tables.sql import mentions
from dqs.tables.sql.connecting import connect, reporting
from dqs.tables.sql.database import Database
from dqs.tables.sql.lookup import find_in_schema, find_table
from dqs.tables.sql.names import Definition, TableName
from dqs.tables.sql.target import Target

# SQL that puts its names together as it runs, or spells them in escapes.
_DYNAMIC = re.compile(r'(?i)\b(exec\s*\(|execute\b|sp_executesql|query_to_xml|u&")')


class OpaqueSource(NamedTuple):
    """A source whose SQL does not show all that it reads, and how to run it again."""

    database: str | None
    statement: str


def refuse_source(source: Source, target: Target) -> OpaqueSource | None:
    """Refuse a target that the source reads. Return the source where that cannot be told."""
    if not (target.exists and is_url(source.location)):
        return None
    with connect(databases.parse_url(source.location)) as database, reporting("read", database):
        same_server = database.identity() == target.identity
        if not (same_server or (database.family == "mssql" and target.table.database)):
            return None
        if source.table:
            table = find_table(database, source.table).table
            start = Definition(table, reads=(table,))
            statement = f"SELECT * FROM {database.sql_name(table)}"
        else:
            statement = source.query or ""
            start = Definition(database.qualified("", ""), statement)
        reached = _reached(database, start)
        if same_server:
            parts = database.parts(target.table)
            overlaps = any(_reads(database, step, part) for step in reached for part in parts)
        else:
            overlaps = any(_links_to(step, target.table) for step in reached)
        if overlaps:
            raise _conflict(target.table)
        opaque = any(step.text is None or _DYNAMIC.search(step.text) for step in reached)
        if opaque and same_server:
            return OpaqueSource(database.current_database(), statement)
        return None


@contextmanager
def keeping_source(
    database: Database, source: OpaqueSource | None, table: TableName
) -> Iterator[None]:
    """Refuse a deletion from the table that turns out to take something from the source."""
    if source is None:
        yield
        return
    rows_before, cells_before = _size(database, source)
    yield
    rows_after, cells_after = _size(database, source)
    if rows_after < rows_before or cells_after < cells_before:
        raise _conflict(table)


def _size(database: Database, source: OpaqueSource) -> tuple[int, int]:
    """The source's rows, and its cells that are not NULL, as this transaction sees them."""
    row_count = cell_count = 0
    current = database.current_database()
    database.enter(source.database)
    savepoint = database.connection.begin_nested()  # this connection can write, and a query may
    with database.run(source.statement) as result:
        for row in result.rows:
            row_count += 1
            cell_count += sum(cell is not None for cell in row)
    savepoint.rollback()
    database.enter(current)
    return row_count, cell_count


def _conflict(table: TableName) -> ConflictError:
    return ConflictError(
        f"The table {table.name} is the source, or the source names it or shares rows with it,"
        " and dqs never writes the source. Name another table."
    )


def _reached(database: Database, start: Definition) -> list[Definition]:
    """The source, and each view, routine, synonym or parent table that it reads through."""
    reached, seen = [start], {start}
    for step in reached:  # which grows
        for definition in database.definitions(step.text or ""):
            if definition not in seen and _reads(database, step, definition.name):
                seen.add(definition)
                reached.append(definition)
    return reached


def _reads(database: Database, step: Definition, table: TableName) -> bool:
    if table in step.reads:
        return True
    chains = mentions.qualifiers(step.text or "", table.name)
    return any(_may_mean(database, step, chain, table) for chain in chains)


def _may_mean(database: Database, step: Definition, chain: list[str], table: TableName) -> bool:
    """Whether the table's name, with these parts in front of it in `step`, may mean that table."""
    if chain and not chain[0]:  # what stands before the first dot could not be made out
        return True
    text = step.text or ""
    named_database, named_schema = ["", "", *chain][-2:]
    if table.database and not _may_be_in(step, named_database, table.database):
        return False
    if named_schema:
        return named_schema == mentions.folded(table.schema)
    if table.schema == step.name.schema or mentions.stands_alone(text, table.schema):
        return True
    if table.database and table.database != database.current_database():
        return True  # the login's default schema there is not known
    if not step.name.name:  # the user's own query, whose names this connection can look up
        nearest = find_in_schema(database, "", table.name)
        if nearest.exists:
            return nearest.table.schema == table.schema
    return table.schema in database.search_path()


def _may_be_in(step: Definition, named_database: str, database: str) -> bool:
    if named_database:
        return named_database == mentions.folded(database)
    # The text may have changed to another database with USE.
    return database == step.name.database or mentions.has_word(step.text or "", database)


def _links_to(step: Definition, table: TableName) -> bool:
    """Whether SQL on another server has the table's name in four parts, as over a link."""
    wanted_database = mentions.folded(table.database or "")
    return any(
        len(chain) == 3 and chain[1] == wanted_database
        for chain in mentions.qualifiers(step.text or "", table.name)
        if chain[-1:] in ([""], [mentions.folded(table.schema)])
    )
