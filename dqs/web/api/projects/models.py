"""What the routes of projects take, and what they answer."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field

from dqs.jobs.projects.records import Choices, Project, Work
from dqs.jobs.projects.work.kinds import KINDS
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.messages import Wording, worded
from dqs.store.projects import WorkState
from dqs.web.access import Caller
from dqs.web.api.answers import Body
from dqs.web.project_access import as_seen_by
from dqs.web.reading_options import ReadingOptions

Confidence = Annotated[float, Field(ge=0, le=1)]
# What a project stores is loaded for every list of projects, so it must be small, and valid text.
Name = Annotated[str, Field(max_length=1000)]
ColumnMap = Annotated[dict[Name, Name], Field(max_length=1000)]


class ReadingChoice(ReadingOptions, Body):
    """How to read a project's file. Each option is detected unless it is given."""

    sheet: Name | None = None
    encoding: Name | None = None
    delimiter: Name | None = None


class Choosing(Body):
    """Choices for a project. Those that are left out stay as they are."""

    reading: ReadingChoice = ReadingChoice()
    kb: Name = ""
    map: ColumnMap | None = None
    fill: bool = False
    auto_correct: Confidence | None = None
    suggest: Confidence | None = None
    propose: bool = False

    def changes(self) -> dict[str, Any]:
        """Return the choices that the request names."""
        changes = {name: getattr(self, name) for name in self.model_fields_set}
        if "reading" in changes:
            changes["reading"] = self.reading.as_reading()
        return changes


class WorkStatus(BaseModel):
    """The last work of one kind. `ahead` counts the work that is before it in the queue.

    While it runs, `records` and `share` say how much of the file is read.
    """

    id: int
    title: str
    state: WorkState
    ahead: int
    records: int
    share: float | None
    error: str | None
    outcome: dict[str, Any] | None


class ProjectDetails(BaseModel):
    """A project. `size` is in bytes, with its results, and `work` is by kind."""

    id: str
    name: str
    owner: str
    size: int
    created_at: datetime
    used_at: datetime
    kept_until: datetime | None
    choices: Choices
    work: dict[str, WorkStatus]


class ProjectList(BaseModel):
    """The caller's projects, with the bytes that all projects take and may take."""

    projects: list[ProjectDetails]
    used: int
    quota: int


def details_of(project: Project, queue: WorkQueue, caller: Caller) -> ProjectDetails:
    """Describe a project, with the messages of its work in the caller's words."""
    latest = as_seen_by(caller, project).latest
    return ProjectDetails(
        id=project.id,
        name=project.name,
        owner=project.owner,
        size=project.size,
        created_at=project.created_at,
        used_at=project.used_at,
        kept_until=queue.shelf.kept_until(project),
        choices=project.choices,
        work={kind: _status_of(work, queue, caller.wording) for kind, work in latest.items()},
    )


def _status_of(work: Work, queue: WorkQueue, wording: Wording) -> WorkStatus:
    headway = queue.headway_of(work)
    return WorkStatus(
        id=work.id,
        title=KINDS[work.kind].title,
        state=work.state,
        ahead=work.ahead,
        records=headway.records,
        share=headway.share,
        error=work.error and worded(work.error, wording),
        outcome=_with_notes_worded(work.outcome, wording) if work.state is WorkState.DONE else None,
    )


def _with_notes_worded(outcome: Mapping[str, Any], wording: Wording) -> dict[str, Any]:
    return {**outcome, "notes": [worded(note, wording) for note in outcome.get("notes", ())]}
