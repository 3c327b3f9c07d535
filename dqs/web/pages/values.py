"""The page of a domain, on which a steward searches, edits and tries values."""

from fastapi import APIRouter, Request, Response

from dqs.jobs import kb_names
from dqs.jobs.cleanse.explaining import explain_with
from dqs.jobs.knowledge import browsing
from dqs.web.access import Permission, needs
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.paging import PageNumber, fetch_page
from dqs.web.pages.rendering import render

router = APIRouter()


@router.get("/kbs/{kb}/domains/{domain:path}")
@needs(Permission.READ)
def domain_page(
    request: Request,
    kb: str,
    domain: str,
    library: LibraryToRead,
    search: str = "",
    page: PageNumber = 1,
    value: str = "",
) -> Response:
    """Show a page of the domain's values, and the verdict on `value` if one is being tried."""
    values, paging = fetch_page(
        page, lambda offset, limit: browsing.values(library, kb, domain, search, offset, limit)
    )
    explanation = None
    if value:  # this loads the whole draft, which the list of values does not need
        [explanation] = explain_with(browsing.state_of(library, kb).judges, domain, [value])
    return render(
        request,
        "domain.html",
        kb_in_path=kb,
        domain=browsing.about_domain(library, kb, domain),
        editable=not (kb_names.is_published(kb) or kb_names.is_reference(kb)),
        values=values,
        search=search,
        paging=paging,
        tried_value=value,
        explanation=explanation,
    )
