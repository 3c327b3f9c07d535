"""The routes of a project's links to a second one: linking, looking, deciding and downloading."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, Query, Response

from dqs.jobs.projects.duplicates.deciding import Selection, history
from dqs.jobs.projects.duplicates.filters import State
from dqs.jobs.projects.links import browsing, deciding, downloading
from dqs.jobs.projects.links.browsing import Among
from dqs.jobs.projects.links.choices import LinkChoices
from dqs.jobs.projects.links.downloading import LinkDownload
from dqs.jobs.projects.links.opened import Link, finished_link, link_of
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.work import linking
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Answer, Body, Limit, Offset, new_router
from dqs.web.api.projects import duplicate_models as models
from dqs.web.api.projects.downloads import FILE_OR_LATER, DownloadOptions, download
from dqs.web.api.projects.duplicates import decided, undone
from dqs.web.api.projects.models import ColumnMap, Name, ProjectDetails, details_of
from dqs.web.dependencies import CurrentCaller, LibraryToRead, ProjectQueue
from dqs.web.project_access import ReachedProject, reach_other

router = new_router()

_LINK = "/projects/{project_id}/link"


class LinkingProject(Body):
    """The id of the project to link with, and the options of the link.

    `with_column` gives a column's name there, and `with_key` its key if that is not `key`. With
    `cleansed` false, the files are linked even if they have results. A `policy` of `kb` supplies
    the options that are not given.
    """

    with_project: Name
    key: Name | None = None
    with_key: Name | None = None
    with_column: ColumnMap = {}  # noqa: RUF012 (pydantic copies it)
    on: models.Names = ()
    must: models.Names = ()
    one_to_one: bool = False
    kb: Name | None = None
    policy: Name | None = None
    cleansed: bool = True


class LinkListing(models.MatchListing):
    """A page `among` the pairs that were found Possible, or among the links."""

    among: Among = Among.POSSIBLE


class DecidingOnLink(Body):
    """Whether the records of each pair are the same, as they were at `revision`.

    Give their ids, or else a filter, which stands for all the undecided ones that it shows `among`
    the Possible pairs or the links.
    """

    revision: models.Revision
    same: bool
    pairs: models.Ids = ()
    shown_pairs: models.MatchFilter | None = None
    among: Among = Among.POSSIBLE


class DownloadingLink(DownloadOptions):
    """Which table to download, and how."""

    table: LinkDownload = LinkDownload.LINKED


class LinkField(models.MatchField):
    """A column of either table. `other_name` is what it was compared with, if that differs."""

    other_name: str | None


class LinkOverview(Answer):
    """The counts as the decisions have left them. `out_of_date` says what has changed since."""

    revision: str
    other: str
    cleansed_with: str | None
    other_cleansed_with: str | None
    out_of_date: str | None
    fields: list[LinkField]
    records: dict[str, int]
    pairs: dict[Among, dict[State, int]]
    decisions: int
    dormant: int


def _linked_project(project: ReachedProject, caller: CurrentCaller, queue: ProjectQueue) -> Project:
    """Reach the second project. That counts as a use of it, so it does not expire meanwhile."""
    return reach_other(caller, queue.shelf, LinkChoices.of(finished_link(project)).with_project)


LinkedProject = Annotated[Project, Depends(_linked_project)]


def _link_of(project: ReachedProject, _: LinkedProject) -> Link:
    return link_of(project)


ReachedLink = Annotated[Link, Depends(_link_of)]


@router.post(_LINK, status_code=202)
@needs(Permission.PROJECTS)
def link_project(
    project: ReachedProject,
    body: LinkingProject,
    caller: CurrentCaller,
    queue: ProjectQueue,
    library: LibraryToRead,
) -> ProjectDetails:
    """Queue a link with another project that the caller reaches."""
    other = reach_other(caller, queue.shelf, body.with_project)
    chosen = LinkChoices(**body.model_dump())
    project = linking.start(queue, library.session, project, other, chosen)
    return details_of(project, queue, caller)


@router.get(_LINK)
@needs(Permission.PROJECTS)
def show_link(project: ReachedProject, other: LinkedProject, link: ReachedLink) -> LinkOverview:
    """Count the records and the pairs, as the decisions have left them."""
    change = browsing.why_out_of_date(project, other, link)
    return LinkOverview.model_validate({**vars(browsing.overview(link)), "out_of_date": change})


@router.get(f"{_LINK}/pairs")
@needs(Permission.PROJECTS)
def list_link_pairs(link: ReachedLink, query: Annotated[LinkListing, Query()]) -> models.MatchPairs:
    """List the Possible pairs or the links, by default the least certain first."""
    page = browsing.pairs(link, query.among, query.filter(), query.paging())
    return models.MatchPairs.model_validate(page)


@router.get(f"{_LINK}/decisions")
@needs(Permission.PROJECTS)
def list_link_decisions(
    link: ReachedLink, offset: Offset = 0, limit: Limit = 50
) -> list[models.MatchDecision]:
    """List the decisions that stand, the newest first."""
    return [models.MatchDecision.model_validate(each) for each in history(link, offset, limit)]


@router.post(f"{_LINK}/decisions")
@needs(Permission.PROJECTS)
def decide_on_link(
    project: ReachedProject,
    link: ReachedLink,
    body: DecidingOnLink,
    library: LibraryToRead,
    caller: CurrentCaller,
) -> models.DecidedOnMatch:
    """Decide on pairs. What conflicts with an earlier decision is left out."""
    shown = body.shown_pairs.filter() if body.shown_pairs else None
    selection = Selection(body.revision, pairs=body.pairs, shown_pairs=shown)
    outcome = deciding.decide(library.session, link, selection, body.among, same=body.same)
    return decided(f"/projects/{project.id}/link", outcome, caller.wording)


@router.post(f"{_LINK}/undo")
@needs(Permission.PROJECTS)
def undo_on_link(
    link: ReachedLink,
    library: LibraryToRead,
    caller: CurrentCaller,
    body: models.UndoingOnMatch | None = None,
) -> models.DecidedOnMatch:
    """Undo a decision or a batch, by default the caller's own last batch."""
    return undone(library.session, link, body, caller.wording)


@router.get(f"{_LINK}/download", **FILE_OR_LATER)
@needs(Permission.PROJECTS)
def download_link(
    project: ReachedProject,
    link: ReachedLink,
    query: Annotated[DownloadingLink, Query()],
    caller: CurrentCaller,
) -> Response:
    """Download the linked table or the pairs, with the decisions in them."""

    def write(path: Path) -> None:
        downloading.write(link, query.table, path, bom=query.bom, wording=caller.wording)

    return download(project, caller, query.table, query, write)
