"""Rendering a page of a project, with what `projects/project.html` needs for its frame."""

from typing import NamedTuple

from fastapi import Request, Response

from dqs.jobs.projects.records import Project
from dqs.jobs.projects.work.kinds import KINDS
from dqs.web.access import caller_of
from dqs.web.pages.rendering import render
from dqs.web.project_access import may_delete


class PagesOfWork(NamedTuple):
    """Where a kind of work is started, and where its outcome is, after the project's address."""

    start: str
    outcome: str


PAGE_OF_KIND = {
    "cleanse": PagesOfWork("", "/result"),
    "match": PagesOfWork("/duplicates/setup", "/duplicates"),
    "link": PagesOfWork("/links/setup", "/links"),
    "profile": PagesOfWork("/profile", "/profile"),
    "discover": PagesOfWork("/discover", "/discover"),
    "extract": PagesOfWork("/terms", "/terms"),
}


def render_project(
    request: Request, template: str, project: Project, /, **variables: object
) -> Response:
    """Answer with a page whose template extends `projects/project.html`."""
    return render(
        request,
        template,
        project=project,
        here=f"/projects/{project.id}",
        queue=request.app.state.work_queue,
        kinds=KINDS,
        pages_of_kind=PAGE_OF_KIND,
        may_delete=may_delete(caller_of(request), project),
        **variables,
    )
