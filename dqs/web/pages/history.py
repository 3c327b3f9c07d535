"""The pages of a knowledge base's history: its edits, and all that one of them changed."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from dqs.jobs import kb_names
from dqs.jobs.history import log
from dqs.web.access import Permission, needs
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.paging import PageNumber, Paging, fetch_page
from dqs.web.pages.rendering import render

router = APIRouter()


@router.get("/kbs/{kb}/history")
@needs(Permission.READ)
def history_page(
    request: Request,
    kb: str,
    library: LibraryToRead,
    domain: str = "",
    value: str = "",
    by: str = "",
    version: Annotated[str, Query(pattern="^(|draft|[0-9]{1,5})$")] = "",
    page: PageNumber = 1,
) -> Response:
    """List the edits, with filters and a way to undo each."""
    name = kb_names.parse(kb).name
    found, paging = fetch_page(
        page,
        lambda offset, limit: log.page(
            library.session,
            f"{name}@{version}" if version else name,
            domain=domain,
            value=value.strip(),
            by=by,
            offset=offset,
            limit=limit,
        ),
    )
    choices = log.filter_choices(library.session, name)
    return render(
        request, "history/edits.html", name=name, edits=found.edits, paging=paging, choices=choices
    )


@router.get("/kbs/{kb}/history/{id}")
@needs(Permission.READ)
def edit_page(
    request: Request, kb: str, id: int, library: LibraryToRead, page: PageNumber = 1
) -> Response:
    """Show each change of one edit, before and after."""
    name = kb_names.parse(kb).name
    paging = Paging.nearest(page, log.entry(library.session, name, id, limit=0).change_count)
    edit = log.entry(library.session, name, id, offset=paging.offset, limit=paging.size)
    return render(request, "history/edit.html", name=name, edit=edit, paging=paging)
