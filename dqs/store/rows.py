"""Reading and writing many rows, within the limits of what one statement may hold."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, TypeAlias, TypeVar

import sqlalchemy as sa

MOST_PARAMETERS = 900  # of one statement; SQL Server takes 2,100 and old SQLite 999
# Beyond this many, it is quicker to read all of a domain's rows than to look each one up.
MOST_LOOKUPS = 5_000
LARGEST_INTEGER = 2**31 - 1  # that an integer column holds on every database
_ROWS_PER_INSERT = 10_000

T = TypeVar("T")
Row: TypeAlias = "sa.Row[*tuple[Any, ...]]"
Query: TypeAlias = "sa.Select[*tuple[Any, ...]]"
Condition: TypeAlias = sa.ColumnElement[bool]


@dataclass
class Edit:
    """How many records an edit added, changed and removed, with notes for the steward.

    An edit that is still open has no counts yet. They are filled in when it is stored.
    """

    added: int = 0
    changed: int = 0
    removed: int = 0
    notes: list[str] = field(default_factory=list)


def insert(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert any number of rows, in the order given."""
    for chunk in chunks(rows, _ROWS_PER_INSERT):
        execute_for_each(connection, table.insert(), chunk)


def execute_for_each(
    connection: sa.Connection, statement: sa.Insert | sa.Update, rows: Sequence[dict[str, Any]]
) -> None:
    """Run a statement once for each row of parameters. All rows have the same keys."""
    if not rows:
        return
    has_times = any(isinstance(column.type, sa.DateTime) for column in statement.table.columns)
    if connection.dialect.name != "sqlite" or has_times:
        connection.execute(statement, rows)
        return
    # SQLAlchemy takes longer to convert a row than SQLite takes to store it, and SQLite's driver
    # needs nothing converted but times.
    compiled = statement.compile(dialect=connection.dialect, column_keys=list(rows[0]))
    parameters = itemgetter(*compiled.positiontup or ())
    connection.exec_driver_sql(str(compiled), list(map(parameters, rows)))


def select_among(
    connection: sa.Connection, query: Query, column: sa.Column[Any], wanted: Collection[Any]
) -> list[Row]:
    """Return the rows of a query whose column holds one of any number of wanted values."""
    query = query.where(column.in_(sa.bindparam("wanted", expanding=True)))
    rows: list[Row] = []
    for chunk in chunks(sorted(set(wanted))):
        rows += connection.execute(query, {"wanted": chunk}).all()
    return rows


def execute_among(
    connection: sa.Connection,
    statement: sa.Update | sa.Delete,
    column: sa.Column[Any],
    wanted: Collection[Any],
) -> None:
    """Update or delete the rows whose column holds one of any number of wanted values."""
    statement = statement.where(column.in_(sa.bindparam("wanted", expanding=True)))
    for chunk in chunks(sorted(wanted)):
        connection.execute(statement, {"wanted": chunk})


def paged(query: Query, offset: int, limit: int | None) -> Query:
    """Narrow an ordered query to one page. With no limit, the page runs to the end."""
    if offset:
        query = query.offset(min(offset, LARGEST_INTEGER))
    if limit is not None:
        query = query.limit(min(limit, LARGEST_INTEGER))
    return query


def possible_ids(ids: Iterable[int | str]) -> list[int]:
    """Keep the ids from a user that a row could have. A database would refuse the others."""
    return [int(id) for id in ids if not isinstance(id, str) and _is_row_id(id)]


def _is_row_id(number: float) -> bool:
    return 0 < number <= LARGEST_INTEGER and number == int(number)


def chunks(items: Sequence[T], size: int = MOST_PARAMETERS) -> Iterator[Sequence[T]]:
    """Cut a sequence into pieces of at most this size."""
    return (items[start : start + size] for start in range(0, len(items), size))
