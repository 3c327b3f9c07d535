"""The routes that start and cancel a project's background work. The project tells its progress."""

from typing import Annotated

from fastapi import Response
from pydantic import Field

from dqs.errors import ConflictError, some_quoted
from dqs.freetext.extraction import Extraction, Score, TermType
from dqs.jobs.profile.result import Profile
from dqs.jobs.projects.work import cleansing, learning, profiling
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Body, Done, new_router
from dqs.web.api.projects.models import Choosing, ColumnMap, Name, ProjectDetails, details_of
from dqs.web.dependencies import CurrentCaller, LibraryToEdit, LibraryToRead, ProjectQueue
from dqs.web.project_access import ReachedProject, refuse_proposing

router = new_router()

_MOST_NAMED = 8

Count = Annotated[int, Field(ge=1, le=10**9)]


class Discovering(Body):
    """The knowledge base whose draft is to learn, and the domain of each column to learn from.

    With `create_domains`, a domain that the draft lacks is created.
    """

    kb: str
    map: ColumnMap
    create_domains: bool = False


class ExtractingColumn(Body):
    """A column of free text, and the domain to which its terms are proposed."""

    column: Name
    kb: str
    domain: str
    create_domains: bool = False
    type: TermType = Extraction.type
    score: Score = Extraction.score
    threshold: Count = Extraction.threshold
    max_length: Count = Extraction.max_length
    case_sensitive: bool = Extraction.case_sensitive


@router.post("/projects/{project_id}/cleanse", status_code=202)
@needs(Permission.PROJECTS)
def cleanse_project(
    project: ReachedProject,
    caller: CurrentCaller,
    queue: ProjectQueue,
    library: LibraryToRead,
    body: Choosing | None = None,
) -> ProjectDetails:
    """Queue a cleanse with the project's choices, after changing those that the body names."""
    changes = body.changes() if body else {}
    if changes.get("propose", project.choices.propose):
        refuse_proposing(caller)
    return details_of(cleansing.start(queue, library, project, changes), queue, caller)


@router.post("/projects/{project_id}/profile", status_code=202)
@needs(Permission.PROJECTS)
def profile_project(
    project: ReachedProject, caller: CurrentCaller, queue: ProjectQueue
) -> ProjectDetails:
    """Queue a profile of the whole file."""
    return details_of(profiling.start(queue, project, caller.name), queue, caller)


@router.get("/projects/{project_id}/profile", response_model=Profile)
@needs(Permission.PROJECTS)
def show_profile(project: ReachedProject) -> Response:
    """Give the profile of the file as it is read now."""
    profile = profiling.current_profile(project)
    if profile is None:
        raise ConflictError("The file has not been profiled as it is read now.")
    return Response(profile, media_type="application/json")


@router.post("/projects/{project_id}/discover", status_code=202)
@needs(Permission.EDIT)
def discover_in_project(
    project: ReachedProject,
    body: Discovering,
    caller: CurrentCaller,
    queue: ProjectQueue,
    library: LibraryToEdit,
) -> ProjectDetails:
    """Queue a discovery, which puts the values that the draft lacks in its review queue."""
    if body.create_domains:
        learning.create_missing_domains(library.session, body.kb, body.map.values())
    project = learning.start_discovery(queue, library.session, project, body.kb, body.map)
    return details_of(project, queue, caller)


@router.post("/projects/{project_id}/discover/use")
@needs(Permission.EDIT)
def use_discovered_domains(
    project: ReachedProject, queue: ProjectQueue, library: LibraryToEdit
) -> Done:
    """Choose the draft and the domains of the last discovery for the next cleanse.

    Built-in domains that were chosen for other columns are copied into the draft.
    """
    switch = learning.cleanse_with_discovered(queue.shelf, library.session, project)
    message = f"Chose the draft of {switch.kb} and its domains."
    if switch.copied:
        copied = some_quoted(switch.copied, _MOST_NAMED)
        message += f" Copied the built-in {copied} into it, so that no column loses its domain."
    warnings = []
    if switch.left_out:
        columns = some_quoted(switch.left_out, _MOST_NAMED)
        warnings.append(f"One cleanse uses one knowledge base. Choose again for {columns}.")
    return Done(message=message, warnings=warnings)


@router.post("/projects/{project_id}/extract", status_code=202)
@needs(Permission.EDIT)
def extract_from_project(
    project: ReachedProject,
    body: ExtractingColumn,
    caller: CurrentCaller,
    queue: ProjectQueue,
    library: LibraryToEdit,
) -> ProjectDetails:
    """Queue an extraction of a column's terms, which go to the review queue."""
    extraction = Extraction(**body.model_dump(exclude={"column", "kb", "domain", "create_domains"}))
    if body.create_domains:
        learning.create_missing_domains(library.session, body.kb, [body.domain])
    project = learning.start_extraction(
        queue, library.session, project, body.column, extraction, kb=body.kb, domain=body.domain
    )
    return details_of(project, queue, caller)


@router.delete("/projects/{project_id}/work/{kind}")
@needs(Permission.PROJECTS)
def cancel_work(
    project: ReachedProject, kind: str, caller: CurrentCaller, queue: ProjectQueue
) -> ProjectDetails:
    """Cancel the work of one kind, if it still runs or waits. An earlier result stays."""
    return details_of(queue.cancel(project, kind), queue, caller)
