"""The record of each job that read data. It holds no cell, query or password."""

import json
from datetime import UTC, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from dqs.store.connection import Store
from dqs.store.schema import runs


class Run(NamedTuple):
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
    fields = {name: value for name, value in run._asdict().items() if name != "id"}
    fields |= {
        name: json.dumps(fields[name], default=str, skipkeys=True) for name in ("options", "counts")
    }
    with store.transaction(writing=True) as connection:
        if connection:
            connection.execute(runs.insert().values(fields))


def newest(store: Store, most: int | None, id: int | None = None) -> list[Run]:
    query = sa.select(*runs.c[Run._fields]).order_by(runs.c.id.desc()).limit(most)
    with store.transaction() as connection:
        found = (
            connection.execute(query if id is None else query.where(runs.c.id == id)).all()
            if connection
            else []
        )
    return [
        Run(*row)._replace(
            started_at=row.started_at.replace(tzinfo=UTC),
            options=json.loads(row.options),
            counts=json.loads(row.counts),
        )
        for row in found
    ]


def prune(store: Store, keep: int, before: datetime | None) -> int:
    """Delete the runs that are not among the newest `keep` and, if given, started before then."""
    with store.transaction(writing=True) as connection:
        if connection is None:
            return 0
        ids = sa.select(runs.c.id).order_by(runs.c.id.desc())
        last = connection.scalar(ids.offset(keep).limit(1)) or 0
        old = [runs.c.id <= last, *([runs.c.started_at < before] if before else [])]
        return connection.execute(runs.delete().where(*old)).rowcount
