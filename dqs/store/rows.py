"""Writing many rows, within what one statement may hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import sqlalchemy as sa

MOST_PARAMETERS = 900  # of one statement; SQL Server takes 2,100 and old SQLite 999
_ROWS_PER_INSERT = 10_000

T = TypeVar("T")


@dataclass
class Edit:
    """How many records an edit added, changed and removed. Filled in when it is stored."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    notes: list[str] = field(default_factory=list)


def insert(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    for chunk in chunks(rows, _ROWS_PER_INSERT):
        connection.execute(table.insert(), chunk)


def chunks(items: Sequence[T], size: int = MOST_PARAMETERS) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
