"""The pages that run discovery and term extraction on a project's columns."""

from fastapi import APIRouter, Request, Response

from dqs.jobs import kb_names
from dqs.jobs.knowledge import bases, outlines
from dqs.jobs.projects.preview import start_of
from dqs.jobs.projects.records import Project
from dqs.jobs.session import Session
from dqs.text.keys import key
from dqs.web.access import Permission, needs
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.projects.frame import render_project
from dqs.web.project_access import ReachedProject

router = APIRouter()


@router.get("/projects/{project_id}/discover")
@needs(Permission.EDIT)
def discover_page(
    request: Request, project: ReachedProject, library: LibraryToRead, kb: str = ""
) -> Response:
    """Offer to learn a draft's values from columns, and show what the last discovery found."""
    return _render(request, "discover", project, library.session, kb)


@router.get("/projects/{project_id}/terms")
@needs(Permission.EDIT)
def terms_page(
    request: Request, project: ReachedProject, library: LibraryToRead, kb: str = ""
) -> Response:
    """Offer to extract the terms of a column, and show the best of the last extraction."""
    return _render(request, "extract", project, library.session, kb)


def _render(request: Request, kind: str, project: Project, session: Session, kb: str) -> Response:
    """Show the draft that is asked for, or else the one that the project has used last."""
    names = [entry.name for entry in bases.list_bases(session)]
    drafts = {key(name): name for name in names if not kb_names.is_reference(name)}
    work = project.latest.get(kind)
    last_options = work.options if work else {}
    wanted = [kb, last_options.get("kb", ""), project.choices.kb.partition("@")[0], *drafts]
    chosen = next((drafts[key(name)] for name in wanted if key(name) in drafts), None)
    domains = (
        [each.domain.name for each in outlines.all_outlines(session, chosen)] if chosen else []
    )
    return render_project(
        request,
        f"projects/{kind}.html",
        project,
        preview=start_of(project),
        drafts=list(drafts.values()),
        kb=chosen,
        domains=sorted(domains, key=key),
        work=work,
        last_options=last_options,
        found=project.finished.get(kind),
    )
