"""The pages of a project's links to a second one: the set-up, and what was found."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from dqs.errors import StorageError
from dqs.jobs.match.headings import fields_of
from dqs.jobs.projects.duplicates import browsing as match_browsing
from dqs.jobs.projects.duplicates.choices import has_result
from dqs.jobs.projects.duplicates.deciding import history
from dqs.jobs.projects.links import browsing
from dqs.jobs.projects.links.browsing import Among
from dqs.jobs.projects.links.choices import LinkChoices
from dqs.jobs.projects.links.opened import link_of
from dqs.jobs.projects.preview import start_of
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.shelf import Shelf
from dqs.web.access import Permission, caller_of, needs
from dqs.web.dependencies import ProjectQueue, library_of
from dqs.web.pages.duplicates import CARDS_ON_A_PAGE, CardView, offered_policies
from dqs.web.pages.paging import Paging, fetch_page
from dqs.web.pages.project_frame import render_project
from dqs.web.project_access import ReachedProject, listed_projects, reach_other

router = APIRouter()


class _View(CardView):
    view: Literal["possible", "links", "decisions"] | None = None


@router.get("/projects/{project_id}/links")
@needs(Permission.PROJECTS)
def links_page(
    request: Request, project: ReachedProject, queue: ProjectQueue, asked: Annotated[_View, Query()]
) -> Response:
    """Show a page of what the link found. A project that has none yet shows how to get one."""
    if "link" not in project.finished:
        return _setup_page(request, project, queue.shelf)
    try:
        link = link_of(project)
    except StorageError as error:  # a new link is the way to replace a damaged one
        return _setup_page(request, project, queue.shelf, fault=error.message)
    overview = browsing.overview(link)
    view = asked.view or ("possible" if any(overview.pairs[Among.POSSIBLE].values()) else "links")
    among = Among.LINKS if view == "links" else Among.POSSIBLE
    if asked.record is not None:
        asked.state = None

    items: object
    if view == "decisions":
        paging = Paging.nearest(asked.page, overview.decisions)
        items, revision = history(link, paging.offset, paging.size), overview.revision
    else:
        page, paging = fetch_page(
            asked.page,
            lambda offset, limit: browsing.pairs(
                link, among, asked.filter(), match_browsing.Paging(asked.sort, offset, limit)
            ),
            CARDS_ON_A_PAGE,
        )
        items, revision = page.items, page.revision
    work = project.finished["link"]
    chosen = LinkChoices.of(work)
    other = reach_other(caller_of(request), queue.shelf, chosen.with_project)
    return render_project(
        request,
        "links/links.html",
        project,
        api=f"/projects/{project.id}/link",
        overview=overview,
        work=work,
        chosen=chosen,
        other=other,
        out_of_date=browsing.why_out_of_date(project, other, link),
        view=view,
        record_view=Among.LINKS,
        asked=asked,
        shown=asked.shown(),
        shown_among={"among": among},
        pair_counts=overview.pairs[among],
        items=items,
        paging=paging,
        revision=revision,
    )


@router.get("/projects/{project_id}/links/setup")
@needs(Permission.PROJECTS)
def link_setup_page(
    request: Request, project: ReachedProject, queue: ProjectQueue, other: str | None = None
) -> Response:
    """Offer a link with the project `other`, or else with that of the last link."""
    return _setup_page(request, project, queue.shelf, other)


def _setup_page(
    request: Request,
    project: Project,
    shelf: Shelf,
    other_id: str | None = None,
    fault: str | None = None,
) -> Response:
    listed = listed_projects(caller_of(request), shelf)
    others = {each.id: each for each in listed if each.id != project.id}
    work = project.latest.get("link")
    chosen = LinkChoices.of(work)
    if other_id is not None and other_id != chosen.with_project:
        chosen = LinkChoices(with_project=other_id, key=chosen.key)
    other = others.get(chosen.with_project)
    sides = [side for side in (project, other) if side]
    previews = [start_of(side) for side in sides]
    return render_project(
        request,
        "links/setup.html",
        project,
        work=work,
        chosen=chosen,
        others=others.values(),
        other=other,
        previews=previews,
        policies=offered_policies(library_of(request).session, chosen),
        fields=[fields_of(preview.headings) for preview in previews],
        has_result=any(has_result(side, side.choices.reading) for side in sides),
        fault=fault,
    )
