"""The page on which a steward decides the candidates in the review queue."""

from fastapi import APIRouter, Request, Response

from dqs.jobs import kb_names
from dqs.jobs.knowledge import bases
from dqs.jobs.review.listing import last_decision, page_of_candidates
from dqs.web.access import Permission, needs
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.paging import PageNumber, fetch_page
from dqs.web.pages.rendering import render

router = APIRouter()


@router.get("/review")
@needs(Permission.READ)
def queues_page(request: Request, library: LibraryToRead) -> Response:
    """List the knowledge bases with how many candidates wait in each."""
    names = [entry.name for entry in bases.list_bases(library.session)]
    waiting = {
        name: page_of_candidates(library.session, name, offset=0, limit=1).total
        for name in names
        if not kb_names.is_reference(name)
    }
    return render(request, "review/queues.html", waiting=waiting)


@router.get("/kbs/{kb}/review")
@needs(Permission.READ)
def review_page(
    request: Request, kb: str, library: LibraryToRead, page: PageNumber = 1
) -> Response:
    """Show a page of candidates, and the last decision, which can be undone."""
    name, _ = kb_names.parse(kb)
    waiting, paging = fetch_page(
        page,
        lambda offset, limit: page_of_candidates(library.session, kb, offset=offset, limit=limit),
    )
    return render(
        request,
        "review/queue.html",
        name=name,
        candidates=waiting.candidates,
        paging=paging,
        last_decision=last_decision(library.session, kb),
    )
