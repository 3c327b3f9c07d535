"""The pages of a project's duplicates: the set-up of a match, and what it found."""

from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import ConfigDict, Field, model_validator

from dqs.errors import DqsError, StorageError
from dqs.jobs.knowledge import bases, policies
from dqs.jobs.match.headings import fields_of
from dqs.jobs.projects.duplicates import browsing, choices, deciding
from dqs.jobs.projects.duplicates.choices import MatchChoices
from dqs.jobs.projects.duplicates.filters import Sort, State
from dqs.jobs.projects.duplicates.opened import Match, match_of
from dqs.jobs.projects.links.choices import LinkChoices
from dqs.jobs.projects.preview import start_of
from dqs.jobs.projects.records import Project
from dqs.jobs.session import Session
from dqs.matching import Role, role_named
from dqs.matching.survivorship.rules import SurvivalRules
from dqs.store.bundled import REFERENCE
from dqs.store.catalog import Entry
from dqs.web.access import Permission, needs
from dqs.web.api.projects.duplicate_models import MatchFilter
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.paging import PAGE_SIZE, Paging, fetch_page
from dqs.web.pages.project_frame import render_project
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
        return _setup_page(request, project, library.session)
    try:
        match = match_of(project)
    except StorageError as error:  # a new match is the way to replace a damaged one
        return _setup_page(request, project, library.session, fault=error.message)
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
        drafts=[entry.name for entry in _stored_bases(library.session)],
    )


@router.get("/projects/{project_id}/duplicates/setup")
@needs(Permission.PROJECTS)
def match_setup_page(
    request: Request,
    project: ReachedProject,
    library: LibraryToRead,
    kb: str = "",
    policy: str = "",
) -> Response:
    """Offer a match, with the choices of the last one that was asked for, or with a policy."""
    offered = MatchChoices(kb=kb, policy=policy) if kb and policy else None
    return _setup_page(request, project, library.session, offered)


def _setup_page(
    request: Request,
    project: Project,
    session: Session,
    offered: MatchChoices | None = None,
    fault: str | None = None,
) -> Response:
    preview = start_of(project)
    work = project.latest.get("match")
    chosen = offered or MatchChoices.of(work)
    fields = fields_of(preview.headings)
    return render_project(
        request,
        "duplicates/setup.html",
        project,
        work=work,
        preview=preview,
        fields=fields,
        chosen=chosen,
        compared=_compared(project, chosen, [field.name for field in fields]),
        roles=list(Role),
        survival=SurvivalRules.parse(chosen.survive),
        policies=offered_policies(session, chosen),
        fault=fault,
        has_result=choices.has_result(project, project.choices.reading),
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


def _compared(project: Project, chosen: MatchChoices, names: list[str]) -> dict[str, str]:
    """Give the columns that were chosen, or else last compared, their roles. "" is to guess one."""
    compared: dict[str, str] = {}
    for text in chosen.on:
        name, _, role = (text, "", "") if text in names else text.rpartition(":")
        with suppress(DqsError):
            compared[name] = role and role_named(role)
    if not compared and "match" in project.finished:
        with suppress(StorageError):
            compared = match_of(project).kept.manifest.compared
    return compared if compared.keys() & set(names) else dict.fromkeys(names, "")


def _stored_bases(session: Session) -> list[Entry]:
    return [entry for entry in bases.list_bases(session) if entry.name != REFERENCE]


def offered_policies(session: Session, chosen: MatchChoices | LinkChoices) -> dict[str, list[str]]:
    """List the policies of each knowledge base's newest version and draft, and the chosen one."""
    listed = {}
    for entry in _stored_bases(session):
        if entry.version:
            newest = policies.list_policies(session, f"{entry.name}@{entry.version}")
            listed[entry.name] = [policy.name for policy in newest]
        drafted = policies.list_policies(session, entry.name)
        listed[f"{entry.name}@draft"] = [policy.name for policy in drafted]
    if chosen.kb and chosen.policy and not listed.get(chosen.kb):  # as of an earlier version
        listed[chosen.kb] = [chosen.policy]
    return {kb: names for kb, names in listed.items() if names}
