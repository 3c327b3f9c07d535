"""The routes that list the edits of a draft, and take one back."""

from datetime import datetime

from dqs.jobs.history import log, undoing
from dqs.web.access import Permission, needs
from dqs.web.api.answers import Answer, Body, Done, Limit, Offset, new_router
from dqs.web.dependencies import LibraryToEdit, LibraryToRead

router = new_router()


class Difference(Answer):
    """One change. `before` is null for what was added, and `after` for what was removed."""

    action: str
    domain: str
    part: str
    name: str
    before: str | None
    after: str | None


class EditSummary(Answer):
    """One edit of a draft. `version` is the one that froze it, or null while it is unpublished.

    `undoes` and `undone_by` are the ids of other edits.
    """

    id: int
    edited_at: datetime
    edited_by: str
    summary: str
    version: int | None
    undoes: int | None
    undone_by: int | None
    change_count: int


class EditWithChanges(EditSummary):
    """An edit with some of its `change_count` changes."""

    changes: list[Difference]


class EditPage(Answer):
    """Some edits, the newest first. `total` counts those on all pages."""

    total: int
    edits: list[EditWithChanges]


class EditToUndo(Body):
    """The edit to take back. With no id, it is the caller's last that stands and is no undo."""

    id: int | None = None


class EditUndone(Done):
    """The id of the edit that was `undone`, and the `id` of the new one that took it back."""

    undone: int
    id: int


@router.get("/kbs/{kb}/edits")
@needs(Permission.READ)
def list_edits(
    kb: str,
    library: LibraryToRead,
    domain: str = "",
    value: str = "",
    by: str = "",
    offset: Offset = 0,
    limit: Limit = 50,
) -> EditPage:
    """List the history. `NAME@3` gives the edits of that version, and `NAME@draft` those since."""
    return EditPage.model_validate(
        log.page(library.session, kb, domain=domain, value=value, by=by, offset=offset, limit=limit)
    )


@router.get("/kbs/{kb}/edits/{id}")
@needs(Permission.READ)
def read_edit(
    kb: str, id: int, library: LibraryToRead, offset: Offset = 0, limit: Limit = 100
) -> EditWithChanges:
    """Describe one edit, with a page of its changes."""
    return EditWithChanges.model_validate(
        log.entry(library.session, kb, id, offset=offset, limit=limit)
    )


@router.post("/kbs/{kb}/undo")
@needs(Permission.EDIT)
def undo_edit(kb: str, body: EditToUndo, library: LibraryToEdit) -> EditUndone:
    """Take back an edit. If a later one stands in the way, the answer is 409 and names it."""
    edit, id = undoing.undo(library.session, kb, body.id)
    return EditUndone(message=f"Undone: {edit.summary}.", undone=edit.id, id=id)
