"""The routes that list, create, compare and publish knowledge bases."""

from typing import Annotated

from fastapi import Response
from pydantic import Field

from dqs.jobs.knowledge import bases, browsing
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Body, Limit, Offset, answer, new_router
from dqs.web.dependencies import LibraryToEdit, LibraryToRead

router = new_router()


class NewKb(Body):
    """A knowledge base to create. It starts as a copy of `from`, if that is given."""

    name: str
    description: str | None = None
    from_: Annotated[str | None, Field(alias="from")] = None


class Publishing(Body):
    """What the new version is to say about its changes."""

    message: str = ""


@router.get("/kbs")
@needs(Permission.READ)
def list_kbs(library: LibraryToRead) -> Response:
    """List the knowledge bases."""
    return answer(bases.list_bases(library.session))


@router.post("/kbs", status_code=201)
@needs(Permission.EDIT)
def create_kb(body: NewKb, library: LibraryToEdit) -> Response:
    """Create a knowledge base."""
    bases.create(library.session, body.name, from_=body.from_, description=body.description)
    return answer({"name": body.name.strip()}, 201)


@router.get("/kbs/{kb}")
@needs(Permission.READ)
def read_kb(kb: str, library: LibraryToRead) -> Response:
    """Describe the draft, or the version named, with its domains and all versions."""
    return answer(browsing.overview(library, kb))


@router.get("/kbs/{kb}/changes")
@needs(Permission.READ)
def changes(kb: str, library: LibraryToRead, offset: Offset = 0, limit: Limit = 100) -> Response:
    """List how the draft differs from the newest version."""
    all_changes = browsing.changes(library, kb)
    return answer({"total": len(all_changes), "changes": all_changes[offset : offset + limit]})


@router.post("/kbs/{kb}/publish")
@needs(Permission.EDIT)
def publish(kb: str, body: Publishing, library: LibraryToEdit) -> Response:
    """Publish the draft as a new version."""
    return answer(bases.publish(library.session, kb, body.message))
