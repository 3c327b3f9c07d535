"""The page on which a steward decides the candidates in the review queue."""

from fastapi import APIRouter, Request, Response

from dqs.jobs import kb_names
from dqs.jobs.review.listing import last_decision, page_of_candidates
from dqs.web.access import Permission, needs
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.rendering import PAGE_SIZE, PageNumber, offset_of, render

router = APIRouter()


@router.get("/kbs/{kb}/review")
@needs(Permission.READ)
def review_page(
    request: Request, kb: str, library: LibraryToRead, page: PageNumber = 1
) -> Response:
    """Show a page of candidates, and the last decision, which can be undone."""
    name, _ = kb_names.parse(kb)
    waiting = page_of_candidates(library.session, kb, offset=offset_of(page), limit=PAGE_SIZE)
    return render(
        request,
        "review.html",
        name=name,
        candidates=waiting.candidates,
        total=waiting.total,
        page=page,
        last_decision=last_decision(library.session, kb),
    )
