"""Putting rows in a temporary table, so that the database itself can join them to a real one.

Memory then stays flat, and keys are compared as the real table compares them. In a join, the real
table has the alias `t` and the staged one `s`.
"""

import secrets
from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa

from dqs.columnar.cells import render
from dqs.errors import InputError, quoted
from dqs.tables.sql.database import Database
from dqs.tables.sql.names import TableName
from dqs.tables.sql.types import ColumnType, TableColumn, TypeKind


class Stage:
    """A temporary table, which lasts until its connection is closed.

    `columns` maps the name of each of its columns to the column of the table `like` whose type and
    collation it has. `key` names those by which it is joined. The `added` columns come last, and
    copy none.
    """

    def __init__(
        self,
        database: Database,
        like: TableName,
        columns: Mapping[str, TableColumn],
        key: Sequence[str],
        added: Sequence[TableColumn] = (),
    ) -> None:
        self._database = database
        self._like = like
        self._copied = columns
        copies = [TableColumn(name, column.type) for name, column in columns.items()]
        self.columns = [*copies, *added]
        self._key = [TableColumn(name, columns[name].type) for name in key]
        name = f"dqs_stage_{secrets.token_hex(4)}"
        self.table = database.create_temporary(name, like, columns, key, added)
        listed = ", ".join(database.quote(column.name) for column in self.columns)
        # How a statement starts that fills the stage from a query.
        self.insert = f"INSERT INTO {database.sql_name(self.table)} ({listed})"

    def fill(self, batches: Iterable[list[pa.Array]]) -> None:
        """Insert batches, each of which has an array for each column."""
        self._database.load(self.table, self.columns, batches)
        self.prepare_for_joins()
        key = [column.name for column in self._key]
        self._database.respell_as_stored(self.table, self._like, self._copied, key)

    def prepare_for_joins(self) -> None:
        """Help the planner with the rows that have just been inserted."""
        self._database.prepare_for_joins(self.table, [column.name for column in self._key])

    def refuse_bad_keys(self, place: str) -> None:
        """Refuse a key that is NULL or repeated. `place` is where the rows came from."""
        refuse_bad_keys(self._database, self.table, self._key, place)

    def has_repeated_key(self) -> bool:
        """Whether two of its rows have the same key."""
        return _repeated_key(self._database, self.table, self._key) is not None


def refuse_bad_keys(
    database: Database, table: TableName, key: Sequence[TableColumn], place: str
) -> None:
    """Refuse a table in which a key is NULL, or is there twice. Errors call the table `place`."""
    source = database.sql_name(table)
    if [column.type.kind for column in key] == [TypeKind.INTEGER]:  # then one quick pass will tell
        counts = f"SELECT COUNT(*), COUNT(DISTINCT {database.quote(key[0].name)}) FROM {source}"
        row: Sequence[int] = database.execute(counts).one()
        row_count, key_count = row
        if row_count == key_count:
            return
    for column in key:
        name = database.quote(column.name)
        if database.first_row("1 AS found", f"{source} WHERE {name} IS NULL"):
            raise InputError(
                f"A record of {place} has no key: its {quoted(column.name)} is NULL."
                " Nothing was written."
            )
    if repeated := _repeated_key(database, table, key):
        raise repeated_key_error(key, repeated, place)


def _repeated_key(
    database: Database, table: TableName, key: Sequence[TableColumn]
) -> Sequence[object] | None:
    listed = ", ".join(database.quote(column.name) for column in key)
    groups = f"{database.sql_name(table)} GROUP BY {listed} HAVING COUNT(*) > 1"
    return database.first_row(listed, groups)


def repeated_key_error(
    key: Sequence[TableColumn], cells: Sequence[object], place: str
) -> InputError:
    """Make the error for a key that two records have."""
    cause = f"More than one record of {place} has the key {shown_key(key, cells)}"
    if any(column.type.kind is TypeKind.TEXT for column in key):
        cause += ", or one that the database takes as equal to it"
    return InputError(f"{cause}. Nothing was written.")


def shown_key(key: Sequence[TableColumn], cells: Sequence[object]) -> str:
    """Write a key for a message, as in `Region = 'EU', Id = '7'`."""
    pairs = zip(key, cells, strict=True)
    return ", ".join(f"{column.name} = {quoted(render(cell) or '')}" for column, cell in pairs)


def differs(database: Database, left: str, right: str, declared: ColumnType) -> str:
    """Write the condition that two cells of one type differ, if only in case or in spaces.

    NULL equals NULL, and differs from all else.
    """
    equal = f"{database.exact(left, declared)} = {database.exact(right, declared)}"
    return f"CASE WHEN {equal} OR ({left} IS NULL AND {right} IS NULL) THEN 0 ELSE 1 END = 1"
