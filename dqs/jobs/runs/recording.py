"""Leaving a record of a job. A store that cannot take it never stops the job."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from dqs.errors import DqsError
from dqs.jobs.runs.saving import save_run
from dqs.jobs.session import Session
from dqs.knowledge.records import KnowledgeBase
from dqs.release import RELEASE
from dqs.store import runs
from dqs.store.formats import snapshot
from dqs.store.stamps import now
from dqs.system import databases
from dqs.system.urls import hide_passwords, is_url
from dqs.tables.places import Destination, Source


@dataclass
class Record:
    """What a job fills in as it goes."""

    kb: KnowledgeBase | None = None
    counts: dict[str, Any] = field(default_factory=dict)
    outcome: str = "done"


@contextmanager
def recording(session: Session, job: str, source: object, /, **options: Any) -> Iterator[Record]:
    """An error's message is not kept, since it may quote a cell."""
    record, started, clock = Record(), now(), time.monotonic()
    try:
        yield record
    except BaseException as error:
        record.outcome = "error" if isinstance(error, Exception) else "stopped"
        raise
    finally:
        kb = record.kb if record.kb and record.kb.label else None
        run = runs.Run(
            id=0,
            job=job,
            started_at=started,
            seconds=round(time.monotonic() - clock, 2),
            run_by=session.actor,
            source=described(source),
            kb=kb.label if kb else None,
            content_hash=(kb.content_hash or snapshot.content_hash(kb)) if kb else None,
            release=RELEASE,
            outcome=record.outcome,
            options={
                name: hide_passwords(value) if isinstance(value, str) else value
                for name, value in options.items()
                if value is not None and value is not False  # 0 is a choice, though it equals False
            },
            counts=record.counts,
        )
        save_run(session, run)


def described(place: object) -> str:
    """A source or a destination, with no password and no query."""
    if not isinstance(place, Source | Destination):
        return "data in Python"
    if not is_url(place.location):
        return place.name.encode(errors="backslashreplace").decode()
    with suppress(DqsError):
        return f"{place.name} in {databases.shown(databases.parse_url(place.location))}"
    return place.name
