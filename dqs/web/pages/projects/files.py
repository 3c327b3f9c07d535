"""The list of projects, and a project's pages before its result: columns, profile and progress."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import TypeAdapter

from dqs.errors import NotFoundError, not_found
from dqs.jobs.knowledge import bases
from dqs.jobs.knowledge.library import Library
from dqs.jobs.profile.result import Profile
from dqs.jobs.projects.preview import preview_of
from dqs.jobs.projects.shelf import MEGABYTE
from dqs.jobs.projects.work import profiling
from dqs.jobs.projects.work.kinds import KINDS
from dqs.jobs.session import Session
from dqs.knowledge.records import KnowledgeBase
from dqs.profiling import wording
from dqs.store.bundled import REFERENCE
from dqs.store.projects import WorkState
from dqs.tables.formats import FORMATS
from dqs.text.keys import key
from dqs.web import reading_options
from dqs.web.access import Permission, needs
from dqs.web.dependencies import CurrentCaller, LibraryToRead, ProjectQueue
from dqs.web.pages.paging import PageNumber, Paging
from dqs.web.pages.projects.frame import PAGE_OF_KIND, render_project
from dqs.web.pages.rendering import render
from dqs.web.project_access import ReachedProject, listed_projects, may_delete

router = APIRouter()

_PROFILE = TypeAdapter(Profile)


@router.get("/projects")
@needs(Permission.PROJECTS)
def projects_page(
    request: Request, caller: CurrentCaller, queue: ProjectQueue, page: PageNumber = 1
) -> Response:
    """Offer an upload, and list the projects that the caller reaches."""
    projects = listed_projects(caller, queue.shelf)
    paging = Paging.nearest(page, len(projects))
    shown = projects[paging.offset : paging.end]
    return render(
        request,
        "projects/list.html",
        projects=shown,
        paging=paging,
        deletable={project.id for project in shown if may_delete(caller, project)},
        shelf=queue.shelf,
        kinds=KINDS,
        used=queue.shelf.used_bytes(),
        quota=queue.shelf.keeping.quota_megabytes * MEGABYTE,
        largest=request.app.state.upload_megabytes * MEGABYTE,
        format_names=[file_format.name for file_format in FORMATS],
    )


@router.get("/projects/{project_id}")
@needs(Permission.PROJECTS)
def columns_page(request: Request, project: ReachedProject, library: LibraryToRead) -> Response:
    """Show how the file is read, and the domain of each column, ready to be cleansed."""
    kb = project.choices.kb
    lost_kb = None
    try:
        version = library.get(kb)
    except NotFoundError:
        lost_kb, kb = kb, REFERENCE
        version = library.get(kb)
    return render_project(
        request,
        "projects/columns.html",
        project,
        preview=preview_of(project, version.judges),
        reading_choices=reading_options.CHOICES,
        kb=kb,
        lost_kb=lost_kb,
        knowledge=version.kb,
        built_in=_built_in_domains_missing_from(version.kb, library),
        versions=_versions_by_kb(library.session),
    )


@router.get("/projects/{project_id}/profile")
@needs(Permission.PROJECTS)
def profile_page(request: Request, project: ReachedProject) -> Response:
    """Show the profile of the file as it is read now. If there is none, the page asks for one."""
    stored = profiling.current_profile(project)
    work = project.latest.get("profile")
    return render_project(
        request,
        "projects/profile.html",
        project,
        profile=stored and _PROFILE.validate_json(stored),
        work=work if work and profiling.is_current(work, project) else None,
        wording=wording,
    )


@router.get("/projects/{project_id}/progress/{kind}")
@needs(Permission.PROJECTS)
def progress_page(request: Request, project: ReachedProject, kind: str) -> Response:
    """Follow a piece of work, and go on to the page of its outcome once it has ended well."""
    if kind not in PAGE_OF_KIND:
        raise not_found("kind of work", kind, PAGE_OF_KIND, listing=False)
    work = project.latest.get(kind)
    if work is None:
        return RedirectResponse(f"/projects/{project.id}", 303)
    if work.state is WorkState.DONE:
        return RedirectResponse(f"/projects/{project.id}{PAGE_OF_KIND[kind].outcome}", 303)
    return render_project(request, "projects/progress.html", project, work=work)


def _built_in_domains_missing_from(kb: KnowledgeBase, library: Library) -> list[str]:
    own = {key(domain.name) for domain in kb.domains}
    return sorted(
        each.name for each in library.get(REFERENCE).kb.domains if key(each.name) not in own
    )


def _versions_by_kb(session: Session) -> dict[str, int]:
    """Give the number of the newest version of each stored knowledge base, or 0 if it has none."""
    entries = bases.list_bases(session)
    return {entry.name: entry.version or 0 for entry in entries if entry.name != REFERENCE}
