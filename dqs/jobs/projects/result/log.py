"""The log of a project's decisions: a SQLite file in its folder, to which entries are only added.

An entry names cells, and says in full what they become. So it means the same after a cleanse with
another version. It holds only for the table that it was made on, which `table_hash` identifies.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dqs.errors import StorageError
from dqs.jobs.projects.result.files import Numbers, refuse_newer

FORMAT = 1
_FILE = "decisions.db"
_SECONDS_TO_WAIT = 30
_BITS_PER_NUMBER = 32
_TABLES = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS entries (
        id INTEGER PRIMARY KEY, table_hash TEXT NOT NULL, author TEXT NOT NULL, at TEXT NOT NULL,
        action TEXT, undoes INTEGER
    );
    CREATE TABLE IF NOT EXISTS changes (
        entry INTEGER NOT NULL, position INTEGER NOT NULL, records BLOB NOT NULL,
        is_bitmap INTEGER NOT NULL, outputs TEXT NOT NULL, output_of_record BLOB,
        PRIMARY KEY (entry, position)
    );
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""


class Action(StrEnum):
    """What a steward can decide on a cell. `RESET` gives it back the verdict of the cleanse."""

    APPROVE = "approve"
    KEEP = "keep"
    RETYPE = "retype"
    INVALID = "invalid"
    RESET = "reset"


class Output(NamedTuple):
    """What a cell becomes. With no `text` it is as in the source.

    If the cell holds the members of a composite domain, `members` has the output of each.
    """

    text: str | None = None
    members: dict[str, str | None] | None = None


@dataclass(frozen=True)
class Change:
    """The cells of one column that a decision is about, in rising order, and what they become.

    If there are several `outputs`, `output_of_record` says which each cell gets.
    """

    position: int
    records: Numbers
    outputs: list[Output]
    output_of_record: Numbers | None = None


@dataclass(frozen=True)
class Entry:
    """A decision, or else the undoing of the decision whose id is `undoes`."""

    id: int
    author: str
    at: datetime
    action: Action | None
    changes: list[Change]
    undoes: int | None = None


class Log:
    """An open log, with the entries that were made on one table."""

    def __init__(self, connection: sqlite3.Connection, table_hash: str) -> None:
        self._connection = connection
        self._table_hash = table_hash

    def after(self, id: int) -> Iterator[Entry]:
        """Read the entries that follow one, in order."""
        query = "SELECT id, author, at, action, undoes FROM entries WHERE id > ? AND table_hash = ?"
        rows = self._connection.execute(f"{query} ORDER BY id", [id, self._table_hash]).fetchall()
        for id, author, at, action, undoes in rows:
            when = datetime.fromisoformat(at)
            yield Entry(id, author, when, action and Action(action), self._changes_of(id), undoes)

    def count_on_other_tables(self) -> int:
        """Count the decisions that stand, but were made while the file was read in another way."""
        query = "SELECT count(action) - count(undoes) FROM entries WHERE table_hash != ?"
        return int(self._connection.execute(query, [self._table_hash]).fetchone()[0])

    def add(
        self,
        author: str,
        action: Action | None,
        changes: list[Change],
        undoes: int | None = None,
    ) -> Entry:
        """Add an entry, and commit it."""
        at = datetime.now().astimezone()
        [(id,)] = self._connection.execute("SELECT coalesce(max(id), 0) + 1 FROM entries")
        entry = id, self._table_hash, author, at.isoformat(), action and action.value, undoes
        self._connection.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", entry)
        rows = [(id, *_encoded(change)) for change in changes]
        self._connection.executemany("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", rows)
        self._connection.execute("COMMIT")
        return Entry(id, author, at, action, changes, undoes)

    def _changes_of(self, id: int) -> list[Change]:
        query = "SELECT * FROM changes WHERE entry = ? ORDER BY position"
        return [_decoded(*row[1:]) for row in self._connection.execute(query, [id])]


@contextmanager
def open_log(project_folder: Path, table_hash: str, *, writing: bool = False) -> Iterator[Log]:
    """Open a project's log. While it is open for `writing`, nobody else can add to it."""
    with connected(project_folder / _FILE, _TABLES, FORMAT, writing=writing) as connection:
        yield Log(connection, table_hash)


def copy_log(project_folder: Path, folder: Path) -> None:
    """Copy a project's log, as it is at this moment, into another folder."""
    with (
        connected(project_folder / _FILE, _TABLES, FORMAT) as original,
        connected(folder / _FILE, _TABLES, FORMAT) as copy,
    ):
        original.backup(copy)


@contextmanager
def connected(
    path: Path, tables: str, known_format: int, *, writing: bool = False
) -> Iterator[sqlite3.Connection]:
    """Open a file of decisions, and make its `tables` if it is new."""
    try:
        with closing(sqlite3.connect(path, _SECONDS_TO_WAIT, isolation_level=None)) as connection:
            [(stored_format,)] = connection.execute("PRAGMA user_version")
            refuse_newer(stored_format, known_format)
            if not stored_format:
                connection.executescript(tables)
            if writing:
                connection.execute("BEGIN IMMEDIATE")
            yield connection
    except sqlite3.Error as error:
        raise StorageError(f"Cannot reach the project's decisions: {error}.") from None


def _encoded(change: Change) -> tuple[int, bytes, bool, str, bytes | None]:
    """Write a change as a row. Its records are a list or a bitmap, whichever is shorter."""
    span = int(change.records[-1]) + 1
    is_bitmap = span < len(change.records) * _BITS_PER_NUMBER
    if is_bitmap:
        bits = np.zeros(span, bool)
        bits[change.records] = True
        records = np.packbits(bits).tobytes()
    else:
        records = change.records.astype("<i4").tobytes()
    chosen = change.output_of_record
    chosen_bytes = None if chosen is None else chosen.astype("<i4").tobytes()
    return change.position, records, is_bitmap, json.dumps(change.outputs), chosen_bytes


def _decoded(
    position: int, records: bytes, is_bitmap: bool, outputs: str, chosen: bytes | None
) -> Change:
    numbers: Numbers
    if is_bitmap:
        numbers = np.flatnonzero(np.unpackbits(np.frombuffer(records, np.uint8)))
    else:
        numbers = np.frombuffer(records, "<i4")
    output_of_record = None if chosen is None else np.frombuffer(chosen, "<i4")
    return Change(
        position, numbers, [Output(*row) for row in json.loads(outputs)], output_of_record
    )
