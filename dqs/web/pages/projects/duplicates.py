"""The page of a project's duplicates: its pairs, clusters, golden records and decisions."""

from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, Field, model_validator

from dqs.errors import StorageError
from dqs.jobs.knowledge import bases
from dqs.jobs.projects.duplicates import browsing, choices, deciding
from dqs.jobs.projects.duplicates.choices import MatchChoices
from dqs.jobs.projects.duplicates.filters import Sort, State
from dqs.jobs.projects.duplicates.opened import Match, match_of
from dqs.store.bundled import REFERENCE
from dqs.web.access import Permission, needs
from dqs.web.api.projects.duplicate_models import MatchFilter
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.paging import PAGE_SIZE, Paging, fetch_page
from dqs.web.pages.projects.frame import render_project
from dqs.web.pages.projects.setups import render_match_setup
from dqs.web.project_access import ReachedProject

router = APIRouter()

CARDS_ON_A_PAGE = 20
_NO_STATE = "all"


class CardView(MatchFilter):
    """What a page of pairs or clusters shows: the undecided ones, unless `state` is given."""

    model_config = ConfigDict(extra="ignore")

    state: State | None = State.UNDECIDED
    sort: Sort = Sort.CERTAINTY
    page: Annotated[int, Field(ge=1, le=10**7)] = 1

    @model_validator(mode="before")
    @classmethod
    def _as_a_form_sends_it(cls, query: dict[str, Any]) -> dict[str, Any]:
        given = {name: text for name, text in query.items() if text != ""}
        if given.get("state") == _NO_STATE or given.get("view") == "golden":
            given["state"] = None
        return given

    def shown(self) -> dict[str, Any]:
        """Return the filter as a decision on all that it shows sends it."""
        return {name: part for name, part in asdict(self.filter()).items() if part is not None}


class _View(CardView):
    view: Literal["pairs", "clusters", "golden", "decisions"] | None = None


@router.get("/projects/{project_id}/duplicates")
@needs(Permission.PROJECTS)
def duplicates_page(
    request: Request,
    project: ReachedProject,
    library: LibraryToRead,
    asked: Annotated[_View, Query()],
) -> Response:
    """Show a page of what the match found. A project that has none yet shows how to get one."""
    if "match" not in project.finished:
        return render_match_setup(request, project)
    try:
        match = match_of(project)
    except StorageError as error:  # a new match is the way to replace a damaged one
        return render_match_setup(request, project, fault=error.message)
    overview = browsing.overview(match)
    view = asked.view or ("pairs" if any(overview.pairs.values()) else "clusters")
    items, paging, revision = _listed(match, view, asked)
    work = project.finished["match"]
    return render_project(
        request,
        f"duplicates/{view}.html",
        project,
        overview=overview,
        work=work,
        chosen=MatchChoices.of(work),
        out_of_date=choices.why_out_of_date(project, match.kept.manifest.result_revision),
        view=view,
        asked=asked,
        shown=asked.shown(),
        api=f"/projects/{project.id}/match",
        pair_counts=overview.pairs,
        items=items,
        paging=paging,
        revision=revision,
        drafts=[
            entry.name for entry in bases.list_bases(library.session) if entry.name != REFERENCE
        ],
    )


def _listed(match: Match, view: str, asked: _View) -> tuple[object, Paging, str]:
    """Return a view's items, which page they are, and the revision that they are of."""
    if view == "decisions":
        paging = Paging.nearest(asked.page, len(match.decisions))
        return deciding.history(match, paging.offset, paging.size), paging, match.revision
    wanted = asked.filter()
    if view == "clusters" and asked.record is not None:  # the pages go through its records

        def one_cluster(offset: int, _: int) -> browsing.ClusterPage:
            paging = browsing.Paging(first_member=offset)
            page = browsing.clusters(match, replace(wanted, state=None), paging, alone_too=True)
            return replace(page, total=sum(cluster.size for cluster in page.items))

        cluster_page, paging = fetch_page(asked.page, one_cluster, browsing.MEMBERS_SHOWN)
        return cluster_page.items, paging, cluster_page.revision

    clusters = partial(browsing.clusters, alone_too=view == "golden")
    list_page = browsing.pairs if view == "pairs" else clusters
    page, paging = fetch_page(
        asked.page,
        lambda offset, limit: list_page(match, wanted, browsing.Paging(asked.sort, offset, limit)),
        PAGE_SIZE if view == "golden" else CARDS_ON_A_PAGE,
    )
    return page.items, paging, page.revision
