"""The routes that list, create, rename and delete knowledge bases."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, PlainSerializer

from dqs.errors import quoted
from dqs.jobs.knowledge import bases, browsing
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Answer, Body, Done, Named, Renaming, new_router
from dqs.web.dependencies import LibraryToEdit, LibraryToRead

router = new_router()


class NewKb(Body):
    """A knowledge base to create. It starts as a copy of `from`, if that is given."""

    name: str
    description: str | None = None
    from_: Annotated[str | None, Field(alias="from")] = None


class Describing(Body):
    """What a knowledge base is for."""

    description: str


class KbEntry(Answer):
    """A knowledge base, with the number of its newest version."""

    name: str
    version: int | None
    description: str


class DomainEntry(Answer):
    """A domain, with how many values, relations, rules and rewrites it has."""

    name: str
    type: str
    leading_values: int
    other_values: int
    relations: int
    rules: int
    rewrites: int
    description: str


class VersionEntry(Answer):
    """A published version."""

    number: int
    published_at: Annotated[datetime, PlainSerializer(datetime.isoformat, return_type=str)]
    published_by: str
    message: str
    content_hash: str


class KbOverview(Answer):
    """A draft or a version, which `kb` names. `composites` has the members of each."""

    name: str
    kb: str
    description: str
    editable: bool
    unpublished_changes: bool
    domains: list[DomainEntry]
    composites: dict[str, list[str]]
    versions: list[VersionEntry]


@router.get("/kbs")
@needs(Permission.READ)
def list_kbs(library: LibraryToRead) -> list[KbEntry]:
    """List the knowledge bases."""
    return [KbEntry.model_validate(entry) for entry in bases.list_bases(library.session)]


@router.post("/kbs", status_code=201)
@needs(Permission.EDIT)
def create_kb(body: NewKb, library: LibraryToEdit) -> Named:
    """Create a knowledge base."""
    bases.create(library.session, body.name, from_=body.from_, description=body.description)
    name = body.name.strip()
    return Named(message=f"Created the knowledge base {quoted(name)}.", name=name)


@router.get("/kbs/{kb}")
@needs(Permission.READ)
def read_kb(kb: str, library: LibraryToRead) -> KbOverview:
    """Describe the draft, or the version named, with its domains and all versions."""
    return KbOverview.model_validate(browsing.overview(library, kb))


@router.post("/kbs/{kb}/rename")
@needs(Permission.EDIT)
def rename_kb(kb: str, body: Renaming, library: LibraryToEdit) -> Named:
    """Rename a knowledge base, keeping its versions."""
    bases.rename(library.session, kb, body.name)
    name = body.name.strip()
    return Named(message=f"Renamed {quoted(kb)} to {quoted(name)}.", name=name)


@router.post("/kbs/{kb}/describe")
@needs(Permission.EDIT)
def describe_kb(kb: str, body: Describing, library: LibraryToEdit) -> Done:
    """Change the description in the draft."""
    bases.describe(library.session, kb, body.description)
    return Done(message="Changed the description.")


@router.delete("/kbs/{kb}")
@needs(Permission.EDIT)
def delete_kb(kb: str, library: LibraryToEdit, yes: bool = False) -> Done:
    """Delete a knowledge base. If it has versions or decisions on pairs, `yes` must confirm."""
    bases.delete(library.session, kb, yes=yes)
    return Done(message=f"Deleted the knowledge base {quoted(kb)}.")
