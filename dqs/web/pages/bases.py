"""The pages about whole knowledge bases: the list of them, and one of them."""

from fastapi import APIRouter, Request, Response

from dqs.jobs.knowledge import bases, browsing
from dqs.valuetypes.registry import TYPE_CLASSES, TYPES_BY_OPTION
from dqs.web.access import Permission, needs
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.rendering import render

router = APIRouter()


@router.get("/")
@needs(Permission.READ)
def home_page(request: Request, library: LibraryToRead) -> Response:
    """List the knowledge bases, with a form for a new one."""
    kbs = [browsing.overview(library, entry.name) for entry in bases.list_bases(library.session)]
    return render(request, "bases/home.html", kbs=kbs)


@router.get("/kbs/{kb}")
@needs(Permission.READ)
def kb_page(request: Request, kb: str, library: LibraryToRead) -> Response:
    """Show the domains of a knowledge base."""
    overview = browsing.overview(library, kb)
    return render(
        request,
        "bases/domains.html",
        kb=overview,
        spec=kb,
        lost_by_deleting=bases.lost_by_deleting(library.session, kb)
        if overview["editable"]
        else "",
        type_names=list(TYPE_CLASSES),
        types_by_option=TYPES_BY_OPTION,
    )
