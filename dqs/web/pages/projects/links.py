"""The page of a project's links to a second one: its pairs, links and decisions."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from dqs.errors import StorageError
from dqs.jobs.projects.duplicates import browsing as match_browsing
from dqs.jobs.projects.duplicates.deciding import history
from dqs.jobs.projects.links import browsing
from dqs.jobs.projects.links.browsing import Among
from dqs.jobs.projects.links.choices import LinkChoices
from dqs.jobs.projects.links.opened import link_of
from dqs.web.access import Permission, caller_of, needs
from dqs.web.dependencies import ProjectQueue
from dqs.web.pages.paging import Paging, fetch_page
from dqs.web.pages.projects.duplicates import CARDS_ON_A_PAGE, CardView
from dqs.web.pages.projects.frame import render_project
from dqs.web.pages.projects.setups import render_link_setup
from dqs.web.project_access import ReachedProject, reach_other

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
        return render_link_setup(request, project, queue.shelf)
    try:
        link = link_of(project)
    except StorageError as error:  # a new link is the way to replace a damaged one
        return render_link_setup(request, project, queue.shelf, fault=error.message)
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
