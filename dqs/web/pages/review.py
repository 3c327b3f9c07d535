"""The pages on which a steward decides the candidates in the review queue."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from dqs.jobs import kb_names
from dqs.jobs.review import listing
from dqs.store.drafts.queue.filters import Order
from dqs.store.drafts.queue.offers import AUTOMATIC_AUTHOR
from dqs.web.access import Permission, needs
from dqs.web.api.review_models import FilterQuery
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.paging import PageNumber, fetch_page
from dqs.web.pages.rendering import render

router = APIRouter()


class _QueueQuery(FilterQuery):
    sort: Order = None
    page: Annotated[int, Field(ge=1, le=10**6)] = 1


@router.get("/review")
@needs(Permission.READ)
def queues_page(request: Request, library: LibraryToRead) -> Response:
    """Show in which knowledge bases and domains candidates are waiting."""
    return render(request, "review/queues.html", waiting=listing.waiting(library.session))


@router.get("/kbs/{kb}/review")
@needs(Permission.READ)
def review_page(
    request: Request, kb: str, asked: Annotated[_QueueQuery, Query()], library: LibraryToRead
) -> Response:
    """Show a page of the candidates that a filter lets through."""
    session = library.session
    shown, paging = fetch_page(
        asked.page,
        lambda offset, limit: listing.page_of_candidates(
            session, kb, asked.as_filter(), order=asked.sort, offset=offset, limit=limit
        ),
    )
    return render(
        request,
        "review/queue.html",
        name=kb_names.parse(kb).name,
        shown=shown,
        paging=paging,
        filter=asked.given(),
        sort=asked.sort or "",
        domains=listing.waiting_in(session, kb),
    )


@router.get("/kbs/{kb}/review/decisions")
@needs(Permission.READ)
def past_decisions_page(
    request: Request, kb: str, library: LibraryToRead, page: PageNumber = 1
) -> Response:
    """Show who decided what, the newest first."""
    session = library.session
    log, paging = fetch_page(
        page, lambda offset, limit: listing.page_of_log(session, kb, offset=offset, limit=limit)
    )
    return render(
        request,
        "review/decisions.html",
        name=kb_names.parse(kb).name,
        decisions=log.decisions,
        paging=paging,
        domains=listing.waiting_in(session, kb),
        automatic_author=AUTOMATIC_AUTHOR,
    )
