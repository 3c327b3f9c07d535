"""The routes that show what is unpublished, publish it, and compare and restore versions."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Query
from pydantic import Field

from dqs.errors import counted, quoted
from dqs.jobs import kb_names
from dqs.jobs.history import comparing, log, reverting, unpublished
from dqs.jobs.knowledge import bases
from dqs.knowledge.diff import Change
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Answer, Body, Done, Limit, Offset, new_router
from dqs.web.api.knowledge.history import Difference, EditSummary
from dqs.web.dependencies import LibraryToEdit, LibraryToRead

router = new_router()

_MOST_EDITS = 500
State = Annotated[
    str, Query(pattern="^(draft|[0-9]{1,5})$", description="A version's number, or `draft`.")
]


class Differences(Answer):
    """Some differences between two states. `total` counts those on all pages."""

    total: int
    changes: list[Difference]


class UnpublishedDifference(Difference):
    """A difference from the newest version, with who last edited that."""

    edited_by: str


class ToBePublished(Answer):
    """A page of the `total` changes since a `version`, the newest edits since, and all authors."""

    version: int | None
    total: int
    changes: list[UnpublishedDifference]
    edits: list[EditSummary]
    authors: list[str]


class Publishing(Body):
    """What the new version is to say about its changes."""

    message: str = ""


class Published(Done):
    """The version that holds the draft. If it is `new`, its newest edits and all their authors."""

    name: str
    version: int
    content_hash: str
    new: bool
    edits: list[EditSummary]
    authors: list[str]


class Reverting(Body):
    """The unpublished change to take back, in the words in which it was listed."""

    domain: str = ""
    part: str
    name: str


class Restoring(Body):
    """The version that the draft is to become."""

    version: Annotated[int, Field(ge=1, le=99_999)]


@router.get("/kbs/{kb}/changes")
@needs(Permission.READ)
def changes(kb: str, library: LibraryToRead, offset: Offset = 0, limit: Limit = 100) -> Differences:
    """List how the draft differs from the newest version."""
    return _page_of(comparing.with_newest_version(library, kb), offset, limit)


@router.get("/kbs/{kb}/unpublished")
@needs(Permission.READ)
def list_unpublished(
    kb: str, library: LibraryToRead, offset: Offset = 0, limit: Limit = 100
) -> ToBePublished:
    """List what publishing would freeze, and whose edits those are."""
    page = unpublished.page(library.session, kb, offset=offset, limit=limit)
    shown = {"edits": page.edits[:_MOST_EDITS], "authors": log.authors(page.edits)}
    return ToBePublished.model_validate(page._asdict() | shown)


@router.post("/kbs/{kb}/publish")
@needs(Permission.EDIT)
def publish(kb: str, body: Publishing, library: LibraryToEdit) -> Published:
    """Publish the draft.

    To publish exactly what `GET /unpublished` listed, send the `Dqs-Seen` of that answer. Any edit
    since then gets this refused with 409. Without the header, the draft is published as it is.
    """
    publication = bases.publish(library.session, kb, body.message)
    name, number = publication.name, publication.version
    edits = log.in_effect(library.session, f"{name}@{number}") if publication.new else []
    authors = log.authors(edits)
    if not publication.new:
        message = f"There was nothing to publish: the draft equals version {number}."
    elif edits:
        whose = f"{counted(len(edits), 'edit')} by {', '.join(authors)}"
        message = f"Published version {number}, with {whose}."
    else:
        message = f"Published version {number}."
    frozen = {"message": message, "edits": edits[:_MOST_EDITS], "authors": authors}
    return Published.model_validate(publication._asdict() | frozen)


@router.post("/kbs/{kb}/revert")
@needs(Permission.EDIT)
def revert_change(kb: str, body: Reverting, library: LibraryToEdit) -> Done:
    """Make one changed thing again as the newest version has it."""
    count = reverting.revert(library.session, kb, body.part, body.name, domain=body.domain)
    others = f", and {counted(count - 1, 'change')} that went with it" if count > 1 else ""
    return Done(message=f"Reverted the change to {quoted(body.name)}{others}.")


@router.get("/kbs/{kb}/compare")
@needs(Permission.READ)
def compare_versions(
    kb: str, old: State, new: State, library: LibraryToRead, offset: Offset = 0, limit: Limit = 100
) -> Differences:
    """List what changed from one version, or the draft, to another. Version 0 is empty."""
    return _page_of(comparing.between(library, kb, old, new), offset, limit)


@router.post("/kbs/{kb}/restore")
@needs(Permission.EDIT)
def restore_version(kb: str, body: Restoring, library: LibraryToEdit) -> Done:
    """Make the draft equal to a version. That is an edit, and can be undone."""
    bases.restore(library.session, f"{kb_names.parse(kb).name}@{body.version}")
    return Done(message=f"The draft now equals version {body.version}.")


def _page_of(changes: Sequence[Change], offset: int, limit: int) -> Differences:
    shown = [Difference.model_validate(change) for change in changes[offset : offset + limit]]
    return Differences(total=len(changes), changes=shown)
