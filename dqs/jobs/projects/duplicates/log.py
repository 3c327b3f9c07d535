"""The log of decisions on duplicates: a SQLite file in a project's folder, which only grows.

A decision names records, so it means the same after a match with another set-up. It holds only for
the table that it was made on, which `table_hash` identifies.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TypeAlias

from dqs.jobs.projects.result.log import connected

FORMAT = 1
_TABLES = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS entries (
        id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, table_hash TEXT NOT NULL,
        author TEXT NOT NULL, at TEXT NOT NULL, action TEXT, sides TEXT NOT NULL, undoes INTEGER
    );
    CREATE INDEX IF NOT EXISTS entries_by_table ON entries (table_hash);
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""

Sides: TypeAlias = list[list[int]]


class Action(StrEnum):
    """What a steward can decide about some records."""

    SAME = "same"
    DIFFERENT = "different"
    TAKE_OUT = "take-out"


@dataclass(frozen=True)
class Entry:
    """A decision, or else the undoing of the decision whose id is `undoes`.

    For SAME, `sides` is one list of records. Otherwise records on different sides are different,
    and nothing is said of those on one side. The entries of one request share a `batch`.
    """

    id: int
    batch: int
    author: str
    at: datetime
    action: Action | None
    sides: Sides
    undoes: int | None = None

    @property
    def records(self) -> list[int]:
        """All the records that it is about."""
        return [record for side in self.sides for record in side]


class Log:
    """An open log, with the entries that were made on one table."""

    def __init__(self, connection: sqlite3.Connection, table_hash: str) -> None:
        self._connection = connection
        self._table_hash = table_hash

    def after(self, id: int) -> list[Entry]:
        """Read the entries that follow one, in order."""
        rows = self._connection.execute(
            "SELECT id, batch, author, at, action, sides, undoes FROM entries"
            " WHERE id > ? AND table_hash = ? ORDER BY id",
            [id, self._table_hash],
        )
        return [
            Entry(
                id=id,
                batch=batch,
                author=author,
                at=datetime.fromisoformat(at),
                action=action and Action(action),
                sides=json.loads(sides),
                undoes=undoes,
            )
            for id, batch, author, at, action, sides, undoes in rows
        ]

    def count_on_other_tables(self) -> int:
        """Count the decisions that stand, but were made while the file was read in another way."""
        # Unlike `!=`, the two comparisons can use the index.
        query = (
            "SELECT count(action) - count(undoes) FROM entries"
            " WHERE table_hash < :own OR table_hash > :own"
        )
        return int(self._connection.execute(query, {"own": self._table_hash}).fetchone()[0])

    def add_decisions(self, author: str, action: Action, decided: Sequence[Sides]) -> list[Entry]:
        """Add a batch of decisions, and commit it."""
        return self._add(author, [(action.value, json.dumps(sides), None) for sides in decided])

    def add_undoing(self, author: str, decisions: Sequence[Entry]) -> list[Entry]:
        """Add the undoing of some decisions, and commit it."""
        return self._add(author, [(None, "[]", decision.id) for decision in decisions])

    def _add(self, author: str, contents: Sequence[tuple[object, ...]]) -> list[Entry]:
        at = datetime.now().astimezone().isoformat()
        [(batch,)] = self._connection.execute("SELECT coalesce(max(id), 0) + 1 FROM entries")
        rows = [
            (id, batch, self._table_hash, author, at, *content)
            for id, content in enumerate(contents, batch)
        ]
        self._connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
        added = self.after(batch - 1)
        self._connection.execute("COMMIT")
        return added


@contextmanager
def open_log(path: Path, table_hash: str, *, writing: bool = False) -> Iterator[Log]:
    """Open a log. While it is open for `writing`, nobody else can add to it."""
    with connected(path, _TABLES, FORMAT, writing=writing) as connection:
        yield Log(connection, table_hash)
