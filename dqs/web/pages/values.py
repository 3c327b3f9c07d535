"""The page of a domain, on which a steward searches, edits and tries values."""

from fastapi import APIRouter, Request, Response

from dqs.jobs.knowledge import browsing
from dqs.knowledge.records import Kind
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
    kind: Kind | None = None,
    page: PageNumber = 1,
) -> Response:
    """Show a page of the domain's values."""
    values, paging = fetch_page(
        page,
        lambda offset, limit: browsing.values(
            library, kb, domain, search, offset, limit, kind, count_all=False
        ),
    )
    counts = browsing.value_counts(library, kb, domain)
    return render(
        request,
        "values/page.html",
        spec=kb,
        domain=browsing.about_domain(library, kb, domain),
        groups=values.groups,
        paging=paging,
        counts={each.value: counts[each] for each in Kind if counts[each] or each is kind},
    )
