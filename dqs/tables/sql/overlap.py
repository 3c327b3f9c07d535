"""Making sure that a destination is not the source, under any of its names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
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
    """A source whose SQL does not show all that it reads, with the statement to run it again."""

    database: str | None
    statement: str


def refuse_source(source: Source, target: Target, keeps_rows: bool = False) -> OpaqueSource | None:
    """Refuse a target that the source reads, directly or through views and routines.

    A target that `keeps_rows` may be read beside another table, as a query does to find new rows.
    If its SQL does not settle that, return the source, for `keeping_source` to watch.
    """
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
        reached = _definitions_reached(database, start)
        if same_server:
            parts = database.storage_tables(target.table)
            pairs = product(reached, parts)
            overlaps = any(_reads(database, definition, part) for definition, part in pairs)
            if overlaps and keeps_rows:
                overlaps = not _reads_another_table(database, reached, parts)
        else:
            overlaps = any(_links_to(definition, target.table) for definition in reached)
        if overlaps:
            raise _conflict_error(target.table)
        opaque = any(
            definition.text is None or _DYNAMIC.search(definition.text) for definition in reached
        )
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
    rows_before, cells_before = _count_rows_and_cells(database, source)
    yield
    rows_after, cells_after = _count_rows_and_cells(database, source)
    if rows_after < rows_before or cells_after < cells_before:
        raise _conflict_error(table)


def _count_rows_and_cells(database: Database, source: OpaqueSource) -> tuple[int, int]:
    """Count the source's rows and its cells that are not NULL, as this transaction sees them."""
    row_count = cell_count = 0
    current = database.current_database()
    database.use_database(source.database)
    # This connection is not read-only, so whatever the user's query might write is undone.
    savepoint = database.connection.begin_nested()
    with database.run(source.statement) as result:
        for row in result.rows:
            row_count += 1
            cell_count += sum(1 for cell in row if cell is not None)
    savepoint.rollback()
    database.use_database(current)
    return row_count, cell_count


def _conflict_error(table: TableName) -> ConflictError:
    return ConflictError(
        f"The table {table.name} is the source, or the source names it or shares rows with it,"
        " and dqs never writes the source. Name another table."
    )


def _definitions_reached(database: Database, start: Definition) -> list[Definition]:
    """List the source, and each view, routine, synonym or parent table that it reads through."""
    reached = [start]
    seen = {start}
    for reader in reached:  # the list grows while it is gone through
        for definition in database.definitions(reader.text or ""):
            if definition not in seen and _reads(database, reader, definition.name):
                seen.add(definition)
                reached.append(definition)
    return reached


def _reads_another_table(
    database: Database, reached: Sequence[Definition], parts: Sequence[TableName]
) -> bool:
    """Whether the source reads a table that has no rows in common with the target's `parts`."""
    for schema in database.schemas():
        for name, is_view in database.tables(schema).items():
            table = database.qualified(schema, name)
            if is_view or not any(_reads(database, definition, table) for definition in reached):
                continue
            is_synonym = database.synonym_target(table) is not None
            if not is_synonym and set(parts).isdisjoint(database.storage_tables(table)):
                return True
    return False


def _reads(database: Database, definition: Definition, table: TableName) -> bool:
    """Whether a definition reads the table, going by the catalog or by the names in its SQL."""
    if table in definition.reads:
        return True
    chains = mentions.qualifiers(definition.text or "", table.name)
    return any(_may_mean(database, definition, chain, table) for chain in chains)


def _may_mean(
    database: Database, definition: Definition, chain: list[str], table: TableName
) -> bool:
    """Whether the table's name, with `chain` in front of it, may mean that table in this SQL."""
    if chain and not chain[0]:  # what stands before the first dot could not be made out
        return True
    text = definition.text or ""
    named_database, named_schema = ["", "", *chain][-2:]
    if table.database and not _may_be_in(definition, named_database, table.database):
        return False
    if named_schema:
        return named_schema == mentions.folded(table.schema)
    if table.schema == definition.name.schema or mentions.stands_alone(text, table.schema):
        return True
    if table.database and table.database != database.current_database():
        return True  # the login's default schema there is not known
    if not definition.name.name:  # the user's own query, whose names this connection can look up
        nearest = find_in_schema(database, "", table.name)
        if nearest.exists:
            return nearest.table.schema == table.schema
    return table.schema in database.search_path()


def _may_be_in(definition: Definition, named_database: str, database: str) -> bool:
    """Whether a name in this SQL, with or without a database in front, may be in `database`."""
    if named_database:
        return named_database == mentions.folded(database)
    # The text may have changed to another database with USE.
    return database == definition.name.database or mentions.has_word(
        definition.text or "", database
    )


def _links_to(definition: Definition, table: TableName) -> bool:
    """Whether SQL on another server has the table's name in four parts, as over a link."""
    wanted_database = mentions.folded(table.database or "")
    return any(
        len(chain) == 3 and chain[1] == wanted_database
        for chain in mentions.qualifiers(definition.text or "", table.name)
        if chain[-1:] in ([""], [mentions.folded(table.schema)])
    )
