"""The record that each job leaves when it reads data. It holds no cell, query or password."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from dqs.store.connection import Store
from dqs.store.rows import Condition, paged
from dqs.store.schema import runs
from dqs.store.schema.columns import HASH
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

    @property
    def project(self) -> str | None:
        """The id of the project that the job worked on, if any."""
        return self.options.get("project")

    @property
    def kb_name(self) -> str:
        """The name of the knowledge base without its version, or an empty text."""
        return (self.kb or "").partition("@")[0]


@dataclass(frozen=True)
class Filter:
    """Which runs are wanted. An empty text asks for nothing.

    `kb` is a name without a version, and `source` any part of one. With `projects`, the runs of
    all other projects are left out.
    """

    id: int | None = None
    job: str = ""
    kb: str = ""
    source: str = ""
    by: str = ""
    outcome: str = ""
    projects: Collection[str] | None = None

    def conditions(self) -> list[Condition]:
        """Build the conditions that a wanted run meets."""
        equal = {"id": self.id, "job": self.job, "run_by": self.by, "outcome": self.outcome}
        conditions = [runs.c[name] == value for name, value in equal.items() if value]
        if self.kb:
            is_a_version = runs.c.kb.startswith(f"{self.kb}@", autoescape=True)
            conditions.append(sa.or_(runs.c.kb == self.kb, is_a_version))
        if self.source:
            conditions.append(runs.c.source.icontains(self.source, autoescape=True))
        if self.projects is not None:
            # Written into the statement, since there may be more than it can have parameters.
            ids = sa.bindparam("ids", [*self.projects], HASH, expanding=True, literal_execute=True)
            conditions.append(sa.or_(runs.c.project.is_(None), runs.c.project.in_(ids)))
        return conditions


EVERY_RUN = Filter()


def add(store: Store, run: Run) -> None:
    """Record a run under a new id. A store that does not exist is not created for this."""
    fields = run._asdict()
    del fields["id"]
    fields["project"] = run.project
    for name in _JSON_COLUMNS:
        fields[name] = json.dumps(fields[name], default=str, skipkeys=True)
    with store.transaction(writing=True) as connection:
        if connection:
            connection.execute(runs.insert().values(fields))


def count(store: Store, wanted: Filter) -> int:
    """Count the runs that a filter shows."""
    query = sa.select(sa.func.count()).select_from(runs).where(*wanted.conditions())
    with store.transaction() as connection:
        return connection.execute(query).scalar_one() if connection else 0


def newest(
    store: Store, most: int | None, wanted: Filter = EVERY_RUN, offset: int = 0
) -> list[Run]:
    """List at most so many of the runs that a filter shows, newest first."""
    query = sa.select(*runs.c[Run._fields]).where(*wanted.conditions())
    query = paged(query.order_by(runs.c.id.desc()), offset, most)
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
