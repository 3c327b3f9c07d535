"""The pages that publish a draft's changes, and list, compare and restore versions."""

from fastapi import APIRouter, Request, Response

from dqs.jobs import kb_names
from dqs.jobs.history import comparing, log, unpublished
from dqs.jobs.knowledge import bases
from dqs.web.access import Permission, needs
from dqs.web.api.knowledge.versions import State
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.paging import PageNumber, Paging, fetch_page
from dqs.web.pages.rendering import render

router = APIRouter()


@router.get("/kbs/{kb}/changes")
@needs(Permission.READ)
def changes_page(
    request: Request, kb: str, library: LibraryToRead, page: PageNumber = 1
) -> Response:
    """Show what publishing would freeze and whose edits those are, with a form to publish."""
    name = kb_names.parse(kb).name
    found, paging = fetch_page(
        page,
        lambda offset, limit: unpublished.page(library.session, name, offset=offset, limit=limit),
    )
    return render(
        request,
        "history/changes.html",
        name=name,
        unpublished=found,
        authors=log.authors(found.edits),
        paging=paging,
    )


@router.get("/kbs/{kb}/versions")
@needs(Permission.READ)
def versions_page(
    request: Request, kb: str, library: LibraryToRead, page: PageNumber = 1
) -> Response:
    """List the published versions, the newest first."""
    name = kb_names.parse(kb).name
    kb_names.refuse_reference(name)
    versions = bases.versions(library.session, name)[::-1]
    paging = Paging.nearest(page, len(versions))
    shown = versions[paging.offset : paging.end]
    return render(request, "history/versions.html", name=name, versions=shown, paging=paging)


@router.get("/kbs/{kb}/compare")
@needs(Permission.READ)
def compare_page(
    request: Request, kb: str, old: State, new: State, library: LibraryToRead, page: PageNumber = 1
) -> Response:
    """Show what changed from one version, or the draft, to another."""
    name = kb_names.parse(kb).name
    changes = comparing.between(library, name, old, new)
    paging = Paging.nearest(page, len(changes))
    return render(
        request,
        "history/compare.html",
        name=name,
        old=old,
        new=new,
        newest=len(bases.versions(library.session, name)),
        changes=changes[paging.offset : paging.end],
        paging=paging,
    )
