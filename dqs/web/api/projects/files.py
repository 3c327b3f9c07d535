"""The routes of projects: uploading a file, choosing how it is cleansed, and deleting it."""

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from dqs.jobs.projects.preview import Preview, preview_of
from dqs.jobs.projects.records import Choices
from dqs.jobs.projects.shelf import MEGABYTE
from dqs.store.bundled import REFERENCE
from dqs.web.access import Permission, needs
from dqs.web.api.answers import answer, new_router
from dqs.web.api.projects.models import Choosing, ProjectDetails, ProjectList, details_of
from dqs.web.dependencies import CurrentCaller, LibraryToRead, ProjectQueue
from dqs.web.file_bodies import BODY_IS_A_FILE, FileName, receive_project
from dqs.web.project_access import ReachedProject, listed_projects, refuse_deleting

router = new_router()


@router.get("/projects")
@needs(Permission.PROJECTS)
def list_projects(caller: CurrentCaller, queue: ProjectQueue) -> ProjectList:
    """List the projects that the caller reaches, the last used first."""
    projects = listed_projects(caller, queue.shelf)
    return ProjectList(
        projects=[details_of(project, queue, caller) for project in projects],
        used=queue.shelf.used_bytes(),
        quota=queue.shelf.keeping.quota_megabytes * MEGABYTE,
    )


@router.post("/projects", status_code=201, openapi_extra=BODY_IS_A_FILE)
@needs(Permission.PROJECTS, upload=True)
async def create_project(
    request: Request,
    caller: CurrentCaller,
    queue: ProjectQueue,
    library: LibraryToRead,
    name: FileName,
    kb: str = REFERENCE,
) -> ProjectDetails:
    """Make a project of a file, which is the body itself. `kb` is its first choice of knowledge."""
    await run_in_threadpool(library.get, kb)  # a wrong name is refused before the file is read
    project = await receive_project(request, name, Choices(kb=kb))
    return details_of(project, queue, caller)


@router.get("/projects/{project_id}")
@needs(Permission.PROJECTS)
def show_project(
    project: ReachedProject, caller: CurrentCaller, queue: ProjectQueue
) -> ProjectDetails:
    """Give a project's choices, and tell how far its work has got."""
    return details_of(project, queue, caller)


@router.patch("/projects/{project_id}")
@needs(Permission.PROJECTS)
def choose_for_project(
    project: ReachedProject,
    body: Choosing,
    caller: CurrentCaller,
    queue: ProjectQueue,
    library: LibraryToRead,
) -> ProjectDetails:
    """Change how a project is read or cleansed. Its result stays until the next cleanse."""
    changes = body.changes()
    if "kb" in changes:
        library.get(body.kb)  # a wrong name is refused
    return details_of(queue.shelf.choose(project.id, **changes), queue, caller)


@router.get("/projects/{project_id}/preview", response_model=Preview)
@needs(Permission.PROJECTS)
def preview_project(project: ReachedProject, library: LibraryToRead) -> Response:
    """Give the first rows as they are read now, and a domain for each column that has one."""
    return answer(preview_of(project, library.get(project.choices.kb).judges))


@router.delete("/projects/{project_id}", status_code=204)
@needs(Permission.PROJECTS)
def delete_project(project: ReachedProject, caller: CurrentCaller, queue: ProjectQueue) -> None:
    """Delete a project with its file, results and decisions, and all links to it."""
    refuse_deleting(caller, project)
    queue.remove_project(project)
