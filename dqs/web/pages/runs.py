"""The pages that list the runs, chart the quality of each source, and show one run."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from dqs.jobs.runs import listing, quality
from dqs.store.runs import Filter
from dqs.web.access import Permission, needs
from dqs.web.api.runs import RunFilter
from dqs.web.dependencies import CurrentCaller, LibraryToRead, ProjectQueue
from dqs.web.pages import run_words
from dqs.web.pages.paging import fetch_page
from dqs.web.pages.rendering import render
from dqs.web.project_access import ProjectsInReach, listed_projects

router = APIRouter()

_MOST_RECENT = 500  # runs from which the charts and the filters' choices are taken


class _RunsQuery(RunFilter):
    page: Annotated[int, Field(ge=1, le=10**6)] = 1


@router.get("/runs")
@needs(Permission.READ)
def runs_page(
    request: Request,
    asked: Annotated[_RunsQuery, Query()],
    library: LibraryToRead,
    projects: ProjectsInReach,
) -> Response:
    """Show a page of the runs that a filter lets through, under a chart for each source."""
    session = library.session
    wanted = asked.as_filter(projects)
    shown, paging = fetch_page(
        asked.page,
        lambda offset, limit: listing.page_of_runs(session, wanted, offset=offset, limit=limit),
    )
    return render(
        request,
        "runs/list.html",
        runs=shown.runs,
        paging=paging,
        recent=listing.list_runs(session, Filter(projects=projects), limit=_MOST_RECENT),
        trends=quality.trends(listing.list_runs(session, wanted, limit=_MOST_RECENT)),
        share_clean=quality.share_clean,
        words=run_words,
    )


@router.get("/runs/{run_id}")
@needs(Permission.READ)
def run_page(
    request: Request,
    run_id: int,
    library: LibraryToRead,
    projects: ProjectsInReach,
    caller: CurrentCaller,
    queue: ProjectQueue,
) -> Response:
    """Show one run, with a link to its project if that is still there."""
    run = listing.show(library.session, run_id, projects)
    reached = listed_projects(caller, queue.shelf) if run.project else []
    return render(
        request,
        "runs/run.html",
        run=run,
        project=next((project for project in reached if project.id == run.project), None),
        words=run_words,
    )
