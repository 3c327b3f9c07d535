"""The routes that list the jobs that were run, and show one."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import BaseModel, Field, field_serializer

from dqs.jobs.runs import listing
from dqs.store.runs import Filter, Run
from dqs.web.access import Caller, Permission, needs
from dqs.web.api.answers import Answer, Limit, Offset, new_router
from dqs.web.dependencies import CurrentCaller, LibraryToRead
from dqs.web.project_access import ProjectsInReach

router = new_router()

_Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]  # PostgreSQL refuses a text with a NUL


class RunFilter(BaseModel):
    """Which runs are wanted. `kb` is a name without a version, and `source` any part of one."""

    job: _Text = ""
    kb: _Text = ""
    source: _Text = ""
    by: _Text = ""
    outcome: _Text = ""

    def as_filter(self, projects: frozenset[str] | None) -> Filter:
        """Return the filter as the jobs take it, for a caller who reaches these projects."""
        return Filter(**self.model_dump(include=set(RunFilter.model_fields)), projects=projects)


class RunQuery(RunFilter):
    """A filter and a page."""

    offset: Offset = 0
    limit: Limit = 50


class RunRecord(Answer):
    """One run. Its `options` and `counts` depend on its `job`, and hold no cell of the data."""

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
    project: str | None

    @field_serializer("started_at")
    def _as_the_command_line_writes_it(self, moment: datetime) -> str:
        return moment.isoformat()


@router.get("/runs")
@needs(Permission.READ)
def list_runs(
    query: Annotated[RunQuery, Query()],
    library: LibraryToRead,
    projects: ProjectsInReach,
    caller: CurrentCaller,
    response: Response,
) -> list[RunRecord]:
    """List runs, the newest first. The header `Dqs-Total` counts those on all pages."""
    wanted = query.as_filter(projects)
    page = listing.page_of_runs(library.session, wanted, offset=query.offset, limit=query.limit)
    response.headers["Dqs-Total"] = str(page.total)
    return [_as_seen_by(caller, run) for run in page.runs]


@router.get("/runs/{run_id}")
@needs(Permission.READ)
def show_run(
    run_id: int, library: LibraryToRead, projects: ProjectsInReach, caller: CurrentCaller
) -> RunRecord:
    """Show one run. That of a project exists only for those who reach the project."""
    return _as_seen_by(caller, listing.show(library.session, run_id, projects))


def _as_seen_by(caller: Caller, run: Run) -> RunRecord:
    """Present a run. An upload's id opens its result, so one who only reads is not told it."""
    record = RunRecord.model_validate(run)
    if not caller.may(Permission.PROJECTS):
        record.project = None
        record.options.pop("project", None)
    return record
