"""The two pages of an entity: the preview that a client shows in a frame, and its own page."""

from typing import Any
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response

from dqs.errors import NotFoundError
from dqs.jobs.knowledge.library import Library
from dqs.jobs.reconcile import entities
from dqs.web.access import Permission, needs
from dqs.web.access.headers import content_policy
from dqs.web.dependencies import LibraryToRead
from dqs.web.pages.rendering import render
from dqs.web.reconcile.manifest import ENTITY_PAGES
from dqs.web.roots import RECONCILE_ROOT

router = APIRouter()


@router.get(RECONCILE_ROOT + "/{kb}/preview/{id:path}")
@needs(Permission.READ)
def preview(kb: str, id: str, request: Request, library: LibraryToRead) -> Response:
    """Show an entity in a frame, which only the listed origins may hold."""
    page = render(request, "reconcile/preview.html", **_about_entity(library, kb, id))
    page.headers["Content-Security-Policy"] = content_policy(request.app.state.reconcile_origins)
    return page


@router.get(ENTITY_PAGES + "/{kb}/{id:path}")
@needs(Permission.READ)
def view(kb: str, id: str, request: Request, library: LibraryToRead) -> Response:
    """Show an entity to someone who is signed in. This is where a matched cell's link leads."""
    return render(request, "reconcile/entity.html", **_about_entity(library, kb, id))


def _about_entity(library: Library, kb: str, id: str) -> dict[str, Any]:
    try:
        version = entities.published(library, kb)
    except NotFoundError:  # OpenRefine encodes the manifest's addresses a second time
        version = entities.published(library, unquote(kb))
    entity = entities.find(version, id)
    return {
        "label": version.kb.label,
        "entity": entity,
        "synonyms": entities.synonyms(version, entity),
    }
