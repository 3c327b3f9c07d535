"""The routes of a project's duplicates: matching, looking through, deciding and downloading."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Query, Response

from dqs.jobs.projects.duplicates import browsing, choices, deciding, downloading, saving
from dqs.jobs.projects.duplicates.choices import MatchChoices
from dqs.jobs.projects.duplicates.following import LogFollower
from dqs.jobs.projects.duplicates.opened import Match, match_of
from dqs.jobs.projects.work import matching
from dqs.jobs.session import Session
from dqs.messages import Wording
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Limit, Named, Offset, Undo, new_router
from dqs.web.api.projects import duplicate_models as models
from dqs.web.api.projects.downloads import FILE_OR_LATER, download
from dqs.web.api.projects.models import ProjectDetails, details_of
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead, ProjectQueue
from dqs.web.project_access import ReachedProject

router = new_router()

_MATCH = "/projects/{project_id}/match"


def _match_of(project: ReachedProject) -> Match:
    return match_of(project)


ReachedMatch = Annotated[Match, Depends(_match_of)]
Listing = Annotated[models.MatchListing, Query()]


@router.post(_MATCH, status_code=202)
@needs(Permission.PROJECTS)
def match_project(
    project: ReachedProject,
    caller: CurrentCaller,
    queue: ProjectQueue,
    library: LibraryToRead,
    body: models.MatchingProject | None = None,
) -> ProjectDetails:
    """Queue a match. Without a body it has the options of the last one that ended well."""
    chosen = body.choices() if body else MatchChoices.of(project.finished.get("match"))
    project = matching.start(queue, library.session, project, chosen)
    return details_of(project, queue, caller)


@router.get(_MATCH)
@needs(Permission.PROJECTS)
def show_match(project: ReachedProject, match: ReachedMatch) -> models.MatchOverview:
    """Count the records, pairs and clusters, as the decisions have left them."""
    change = choices.why_out_of_date(project, match.kept.manifest.result_revision)
    overview = vars(browsing.overview(match))
    return models.MatchOverview.model_validate({**overview, "out_of_date": change})


@router.post(f"{_MATCH}/policy", status_code=201)
@needs(Permission.EDIT)
def save_match_as_policy(
    project: ReachedProject,
    body: models.SavingMatchPolicy,
    library: LibraryToEdit,
    caller: CurrentCaller,
) -> Named:
    """Keep the set-up of the match as a new policy in a draft."""
    session = library.session
    policy = saving.save_policy(
        session, project, body.kb, body.name, hold_weights=body.hold_weights
    )
    return Named.saying(
        caller.wording,
        f"Saved the policy {policy.name} in the draft of {body.kb}.",
        undo=Undo(path=f"/kbs/{quote(body.kb, safe='')}/undo", body={"id": session.seen.added[-1]}),
        name=policy.name,
    )


@router.get(f"{_MATCH}/pairs")
@needs(Permission.PROJECTS)
def list_match_pairs(match: ReachedMatch, query: Listing) -> models.MatchPairs:
    """List the pairs that the match found Possible, by default the least certain first."""
    return models.MatchPairs.model_validate(browsing.pairs(match, query.filter(), query.paging()))


@router.get(f"{_MATCH}/clusters")
@needs(Permission.PROJECTS)
def list_match_clusters(match: ReachedMatch, query: Listing) -> models.MatchClusters:
    """List the clusters of several records, by default the least certain first."""
    page = browsing.clusters(match, query.filter(), query.paging())
    return models.MatchClusters.model_validate(page)


@router.get(f"{_MATCH}/golden")
@needs(Permission.PROJECTS)
def list_golden_records(match: ReachedMatch, query: Listing) -> models.MatchClusters:
    """List all clusters with their golden records, also the clusters of one."""
    page = browsing.clusters(match, query.filter(), query.paging(), alone_too=True)
    return models.MatchClusters.model_validate(page)


@router.get(f"{_MATCH}/decisions")
@needs(Permission.PROJECTS)
def list_match_decisions(
    match: ReachedMatch, offset: Offset = 0, limit: Limit = 50
) -> list[models.MatchDecision]:
    """List the decisions that stand, the newest first."""
    decisions = deciding.history(match, offset, limit)
    return [models.MatchDecision.model_validate(decision) for decision in decisions]


@router.post(f"{_MATCH}/decisions")
@needs(Permission.PROJECTS)
def decide_on_match(
    project: ReachedProject,
    match: ReachedMatch,
    body: models.DecidingOnMatch,
    library: LibraryToRead,
    caller: CurrentCaller,
) -> models.DecidedOnMatch:
    """Decide on pairs or clusters. What conflicts with an earlier decision is left out."""
    outcome = deciding.decide(library.session, match, body.selection(), same=body.same)
    return decided(f"/projects/{project.id}/match", outcome, caller.wording)


@router.post(f"{_MATCH}/take-out")
@needs(Permission.PROJECTS)
def take_out_of_cluster(
    project: ReachedProject,
    match: ReachedMatch,
    body: models.TakingOut,
    library: LibraryToRead,
    caller: CurrentCaller,
) -> models.DecidedOnMatch:
    """Take records out of their cluster. They stay together, and so do the others."""
    outcome = deciding.take_out(library.session, match, body.revision, body.records)
    return decided(f"/projects/{project.id}/match", outcome, caller.wording)


@router.post(f"{_MATCH}/undo")
@needs(Permission.PROJECTS)
def undo_on_match(
    match: ReachedMatch,
    library: LibraryToRead,
    caller: CurrentCaller,
    body: models.UndoingOnMatch | None = None,
) -> models.DecidedOnMatch:
    """Undo a decision or a batch, by default the caller's own last batch."""
    return undone(library.session, match, body, caller.wording)


@router.get(f"{_MATCH}/download", **FILE_OR_LATER)
@needs(Permission.PROJECTS)
def download_match(
    project: ReachedProject,
    match: ReachedMatch,
    query: Annotated[models.MatchDownload, Query()],
    caller: CurrentCaller,
) -> Response:
    """Download the golden records, the matched table or the pairs, with the decisions in them."""

    def write(path: Path) -> None:
        downloading.write(match, query.table, path, bom=query.bom, wording=caller.wording)

    return download(project, caller, query.table, query, write)


def undone(
    session: Session, match: LogFollower, body: models.UndoingOnMatch | None, wording: Wording
) -> models.DecidedOnMatch:
    """Undo a decision on a match or a link, and say so."""
    outcome = deciding.undo(session, match, **(body.model_dump() if body else {}))
    return models.DecidedOnMatch.saying(
        wording, f"Undone: {outcome.description}", batch=outcome.batch, count=outcome.count
    )


def decided(path: str, outcome: deciding.Outcome, wording: Wording) -> models.DecidedOnMatch:
    """Answer a decision on the match or the link at `path`, with the way to undo it."""
    return models.DecidedOnMatch.saying(
        wording,
        outcome.description,
        outcome.warnings,
        undo=Undo(path=f"{path}/undo", body={"batch": outcome.batch}),
        batch=outcome.batch,
        count=outcome.count,
    )
