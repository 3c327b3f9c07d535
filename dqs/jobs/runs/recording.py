"""Recording a job as a run: what it read, with which options, and how it ended."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from dqs.errors import DqsError, GateError
from dqs.jobs.gates import FAILED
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
class RunInProgress:
    """The parts of a run that a job fills in as it goes."""

    kb: KnowledgeBase | None = None
    counts: dict[str, Any] = field(default_factory=dict)
    outcome: str = "done"


@contextmanager
def recording(
    session: Session, job: str, source: object, /, **options: Any
) -> Iterator[RunInProgress]:
    """Record the block as a run of `job`, however it ends.

    Of a failure, only the outcome is recorded. Its message is not, since it may quote a cell.
    """
    in_progress = RunInProgress()
    started_at = now()
    clock_at_start = time.monotonic()
    try:
        yield in_progress
    except GateError:
        in_progress.outcome = FAILED
        raise
    except BaseException as error:
        in_progress.outcome = "error" if isinstance(error, Exception) else "stopped"
        raise
    finally:
        label, content_hash = _label_and_hash(in_progress.kb)
        run = runs.Run(
            id=0,  # the store gives it its id
            job=job,
            started_at=started_at,
            seconds=round(time.monotonic() - clock_at_start, 2),
            run_by=session.actor,
            source=described(source),
            kb=label,
            content_hash=content_hash,
            release=RELEASE,
            outcome=in_progress.outcome,
            options=_options_to_record({**options, "project": session.project}),
            counts=in_progress.counts,
        )
        save_run(session, run)


def described(place: object) -> str:
    """Describe a source or a destination for the record, without any password or query."""
    if not isinstance(place, Source | Destination):
        return "data in Python"
    if not is_url(place.location):
        # A file's name may hold bytes that are not text, which no database would store.
        return place.name.encode(errors="backslashreplace").decode()
    with suppress(DqsError):
        return f"{place.name} in {databases.shown(databases.parse_url(place.location))}"
    return place.name


def _label_and_hash(kb: KnowledgeBase | None) -> tuple[str | None, str | None]:
    """Identify the knowledge base that a job used. The empty stand-in for none has no label."""
    if kb is None or not kb.label:
        return None, None
    return kb.label, kb.content_hash or snapshot.content_hash(kb)


def _options_to_record(options: Mapping[str, Any]) -> dict[str, Any]:
    """Keep the options that were set, with any password hidden."""
    return {
        name: hide_passwords(value) if isinstance(value, str) else value
        for name, value in options.items()
        if value is not None and value is not False  # 0 is a choice, though it equals False
    }
