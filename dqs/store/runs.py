"""The record that each job leaves when it reads data. It holds no cell, query or password."""

import json
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from dqs.store.connection import Store
from dqs.store.schema import runs
from dqs.store.stamps import in_utc

_JSON_COLUMNS = "options", "counts"


class Run(NamedTuple):
    """One run of a job: who ran it on what, with which options, and how it ended."""

    id: int
    job: str
    started_at: datetime
    seconds: float
    run_by: str
    source: str
    kb: str | None
    content_hash: str | None
    release: str
    outcome: str
    options: dict[str, Any]
    counts: dict[str, Any]


def add(store: Store, run: Run) -> None:
    """Record a run under a new id. A store that does not exist is not created for this."""
    fields = run._asdict()
    del fields["id"]
    for name in _JSON_COLUMNS:
        fields[name] = json.dumps(fields[name], default=str, skipkeys=True)
    with store.transaction(writing=True) as connection:
        if connection:
            connection.execute(runs.insert().values(fields))


def newest(store: Store, most: int | None, id: int | None = None) -> list[Run]:
    """List at most so many runs, newest first, or only the run with this id."""
    query = sa.select(*runs.c[Run._fields]).order_by(runs.c.id.desc()).limit(most)
    if id is not None:
        query = query.where(runs.c.id == id)
    with store.transaction() as connection:
        rows = connection.execute(query).all() if connection else []
    return [
        Run(*row)._replace(
            started_at=in_utc(row.started_at),
            options=json.loads(row.options),
            counts=json.loads(row.counts),
        )
        for row in rows
    ]


def prune(store: Store, keep: int, before: datetime | None) -> int:
    """Delete old runs, and return how many.

    The newest `keep` runs stay. If `before` is given, so do those that started then or later.
    """
    with store.transaction(writing=True) as connection:
        if connection is None:
            return 0
        ids = sa.select(runs.c.id).order_by(runs.c.id.desc())
        newest_unwanted = connection.scalar(ids.offset(keep).limit(1)) or 0
        delete = runs.delete().where(runs.c.id <= newest_unwanted)
        if before:
            delete = delete.where(runs.c.started_at < before)
        return connection.execute(delete).rowcount
