"""The table `dqs_marks`, which says for each table beside it how far its sources have been read.

A mark is written in the same transaction as the rows. One with many fingerprints takes several
rows, since a server limits the size of a statement.
"""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import groupby
from typing import Any

import pyarrow as pa
import sqlalchemy as sa

from dqs.errors import ConflictError
from dqs.tables.sql.database import Database
from dqs.tables.sql.names import TableName
from dqs.tables.sql.types import TableColumn, type_for_cells

MARKS_TABLE = "dqs_marks"
_FORMAT = 1
_BYTES_PER_PART = 2**18
_KEY = "target_id", "source_id", "part"
_TEXTS = "target", "source", "since_column", "mark", "details", "fingerprints"


@dataclass(frozen=True, kw_only=True)
class Mark:
    """How far one source has been read into one table, by one column."""

    source_id: str
    source: str  # as messages name it
    source_table: str | None  # as its database names it
    since_column: str
    stamp: str | None  # None until a row has one
    fingerprints: bytes = field(repr=False)
    identifying_columns: list[str]  # those that the fingerprints are made of
    run_id: str  # differs for each run that writes the mark
    # What the last full run cleansed with, for the job to compare.
    knowledge: dict[str, str]
    # How many rows the result's table and the rejects' have got since then, by their names.
    rows_added: dict[str, int]
    # How the table was left, to notice when it has been emptied or replaced.
    target_column: str
    target_rows: int
    target_newest: str | None
    # The source's rows before the stamp, as a `Census`. A mark without one gets it on the next run.
    census: list[list[int]] | None = field(default=None, repr=False)
    census_width: int = 1
    purged_until: str | None = None  # the table's oldest stamp, when rows were last seen deleted


def digest(*parts: object) -> str:
    """Make a short id of plain data."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def load_marks(database: Database, target: TableName) -> dict[str, Mark]:
    """Read the marks of a table, by the ids of their sources."""
    if not _exists(database, target):
        return {}
    rows: Sequence[Any] = database.execute(
        f"SELECT source_id, details, fingerprints FROM {_rows_of(database, target)}"
        " ORDER BY source_id, part"
    ).all()
    parts_by_source = groupby(rows, key=lambda row: row.source_id)
    return {source_id: _mark_of(list(parts), target) for source_id, parts in parts_by_source}


def _mark_of(parts: Sequence[Any], target: TableName) -> Mark:
    """Put a mark together from its rows, of which the first has the details."""
    with suppress(ValueError, TypeError, KeyError):
        fields = json.loads(parts[0].details)
        if fields.pop("format") == _FORMAT:
            pieces = [base64.b64decode(part.fingerprints or "") for part in parts]
            return Mark(**fields, fingerprints=b"".join(pieces))
    raise ConflictError(
        f"The mark of {target.name} is damaged, or a newer release of dqs has written it.",
        remedy=f"To start over, delete its rows in {MARKS_TABLE}.",
    )


def create_marks_table(database: Database, target: TableName) -> None:
    """Create the table beside the target, if it is not there. On MariaDB that commits."""
    if not _exists(database, target):
        _lock(database, target)
        if not _exists(database, target):  # another job may have been quicker
            database.create(_beside(target), _columns(database), _KEY)


def save_mark(database: Database, target: TableName, mark: Mark) -> None:
    """Put a mark in the place of its source's old one, without committing."""
    _lock(database, target)
    database.execute(f"DELETE FROM {_rows_of(database, target)} AND source_id = '{mark.source_id}'")
    database.load(_beside(target), _columns(database), _parts_of(mark, target))


def _parts_of(mark: Mark, target: TableName) -> Iterator[list[pa.Array]]:
    """Give each row of a mark as a batch."""
    details = {"format": _FORMAT, **asdict(mark)}
    fingerprints = details.pop("fingerprints")
    for part, start in enumerate(range(0, len(fingerprints) or 1, _BYTES_PER_PART)):
        key = [digest(target.name), mark.source_id, part]
        texts = [target.name, mark.source, mark.since_column, mark.stamp]
        texts.append(json.dumps(details) if part == 0 else None)
        texts.append(base64.b64encode(fingerprints[start : start + _BYTES_PER_PART]).decode())
        yield [pa.array([cell]) for cell in key] + [pa.array([text], pa.string()) for text in texts]


def forget_marks(database: Database, target: TableName) -> None:
    """Delete all marks of a table that is being filled afresh, without committing."""
    if not _exists(database, target):
        return
    # A login that may not read the marks can still write a table.
    with suppress(sa.exc.ProgrammingError), database.connection.begin_nested():
        if database.first_row("1 AS found", _rows_of(database, target)):
            database.execute(f"DELETE FROM {_rows_of(database, target)}")


def _beside(target: TableName) -> TableName:
    return target._replace(name=MARKS_TABLE)


def _exists(database: Database, target: TableName) -> bool:
    return MARKS_TABLE in database.tables(target.schema)


def _lock(database: Database, target: TableName) -> None:
    database.lock(database.sql_name(_beside(target)))


def _rows_of(database: Database, target: TableName) -> str:
    return f"{database.sql_name(_beside(target))} WHERE target_id = '{digest(target.name)}'"


def _columns(database: Database) -> list[TableColumn]:
    text = type_for_cells(pa.string(), pa.string(), database.family)
    types = ["varchar(32)", "varchar(32)", "integer"]
    types += [text.compile(database.connection.dialect)] * len(_TEXTS)
    return [
        TableColumn(name, database.column_type(sql))
        for name, sql in zip([*_KEY, *_TEXTS], types, strict=True)
    ]
