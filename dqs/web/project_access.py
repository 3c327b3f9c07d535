"""Who reaches a project. Every route and page gets its project from here.

Projects hold customers' data. One that the caller may not reach answers as one that does not exist.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from fastapi import Depends
from starlette.exceptions import HTTPException

from dqs.errors import NotFoundError
from dqs.jobs.projects.records import Project, Work
from dqs.jobs.projects.shelf import Shelf, gone
from dqs.web.access import Caller, Permission
from dqs.web.dependencies import CurrentCaller, ProjectQueue


def may_reach(caller: Caller, project: Project) -> bool:
    """Tell whether a caller may open a project and work on it."""
    return _may_reach_those_of(caller, project.owner, is_temporary=project.is_temporary)


def _may_reach_those_of(caller: Caller, owner: str, *, is_temporary: bool = False) -> bool:
    if caller.may(Permission.ALL_PROJECTS):
        return True
    # The token that only reads has no projects, but may fetch what the editing token uploaded.
    needed = Permission.CLEANSE if is_temporary else Permission.PROJECTS
    return caller.may(needed) and owner == caller.name


def as_seen_by(caller: Caller, project: Project) -> Project:
    """Leave out a project's work that holds records of another which the caller may not reach.

    Such work names that project's owner, so the same people reach it after that one is deleted.
    """

    def in_reach(by_kind: Mapping[str, Work]) -> dict[str, Work]:
        return {
            kind: work
            for kind, work in by_kind.items()
            if _may_reach_those_of(caller, work.other_owner or project.owner)
        }

    if project.is_temporary:  # an upload is never linked
        return project
    return replace(project, latest=in_reach(project.latest), finished=in_reach(project.finished))


def may_delete(caller: Caller, project: Project) -> bool:
    """Tell whether a caller who reaches a project may also delete it."""
    return project.owner == caller.name or caller.may(Permission.DELETE_ANY_PROJECT)


def refuse_deleting(caller: Caller, project: Project) -> None:
    """Raise an error unless the caller may delete the project."""
    if not may_delete(caller, project):
        raise HTTPException(403, f"Only {project.owner} or an admin may delete {project.name}.")


def refuse_proposing(caller: Caller) -> None:
    """Raise an error unless the caller may put values in a review queue, which all can read."""
    if not caller.may(Permission.EDIT):
        raise HTTPException(403, "Only a steward may queue values for review.")


def listed_projects(caller: Caller, shelf: Shelf) -> list[Project]:
    """List the projects that a caller reaches, the last used first."""
    lasting = (project for project in shelf.all() if not project.is_temporary)
    return [as_seen_by(caller, project) for project in lasting if may_reach(caller, project)]


def _projects_in_reach(caller: CurrentCaller, queue: ProjectQueue) -> frozenset[str] | None:
    """Give the ids of the projects and uploads that a caller reaches, or None for all."""
    if caller.may(Permission.ALL_PROJECTS):
        return None
    return frozenset(project.id for project in queue.shelf.all() if may_reach(caller, project))


def _reach(caller: Caller, shelf: Shelf, id: str, *, is_temporary: bool) -> Project:
    project = shelf.get(id)
    if project.is_temporary != is_temporary or not may_reach(caller, project):
        raise gone()
    shelf.note_use(project)
    return as_seen_by(caller, project)


def reach_other(caller: Caller, shelf: Shelf, id: str) -> Project:
    """Find a second project that a request names, as the one in its path is found."""
    return _reach(caller, shelf, id, is_temporary=False)


def _reached_project(project_id: str, caller: CurrentCaller, queue: ProjectQueue) -> Project:
    return _reach(caller, queue.shelf, project_id, is_temporary=False)


def _reached_upload(id: str, caller: CurrentCaller, queue: ProjectQueue) -> Project:
    try:
        return _reach(caller, queue.shelf, id, is_temporary=True)
    except NotFoundError:
        raise NotFoundError("That upload is gone. Upload the file again.") from None


ReachedProject = Annotated[Project, Depends(_reached_project)]
ProjectsInReach = Annotated[frozenset[str] | None, Depends(_projects_in_reach)]
ReachedUpload = Annotated[Project, Depends(_reached_upload)]
