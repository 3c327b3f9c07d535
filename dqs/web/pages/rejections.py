"""The page of the guesses that were rejected in a domain of a draft."""

from fastapi import APIRouter, Request, Response

from dqs.jobs.knowledge.values import rejections
from dqs.web.access import Permission, needs
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.paging import PageNumber, Paging
from dqs.web.pages.rendering import render

router = APIRouter()


@router.get("/kbs/{kb}/rejected/{domain:path}")
@needs(Permission.READ)
def rejected_guesses_page(
    request: Request, kb: str, domain: str, library: LibraryToRead, page: PageNumber = 1
) -> Response:
    """List the rejected guesses, each of which a steward can allow again."""
    paging = Paging.nearest(page, rejections.count(library.session, kb, domain))
    guesses = rejections.page(library.session, kb, domain, paging.offset, paging.size)
    return render(
        request, "values/rejected.html", spec=kb, name=domain, guesses=guesses, paging=paging
    )
