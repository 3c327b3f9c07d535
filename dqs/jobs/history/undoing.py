"""Taking back an edit, as a new entry of the history."""

from collections.abc import Sequence
from typing import NamedTuple

from dqs.errors import ConflictError, InputError, NotFoundError
from dqs.jobs.history import log
from dqs.jobs.session import Session
from dqs.knowledge.history import wording
from dqs.messages import Command, Message, Remedy
from dqs.store.drafts import Draft
from dqs.store.history import applying, clashes
from dqs.store.history.clashes import Clash
from dqs.store.history.entries import Entry


class Undone(NamedTuple):
    """The edit that was taken back, and the id of the entry that did so."""

    edit: Entry
    id: int


def undo(session: Session, kb: str, id: int | None = None) -> Undone:
    """Take back the edit with this id, or else the actor's last that stands and is no undo."""
    with session.editing(kb) as draft:
        entry = _last_own(draft, session.actor) if id is None else _standing(draft, id)
        inverse = [delta.inverse() for delta in draft.history.deltas(entry.id)]
        if in_the_way := clashes.with_undo(draft.history, entry, inverse):
            raise _refusal(entry, in_the_way)
        journal = draft.journal
        journal.undoes = entry.id
        journal.title = f"Undid edit {entry.id}"
        try:
            deltas = clashes.under_present_names(draft.history, entry, inverse)
            with draft.connection.begin_nested():  # the history is still read if this fails
                applying.apply(draft, deltas, session.actor)
        except (ConflictError, InputError, NotFoundError) as error:
            suspects = clashes.building_on(draft.history, entry, inverse)
            raise _refusal(entry, suspects, error.cause) from None
    assert journal.entry_id is not None
    return Undone(entry._replace(undone_by=journal.entry_id), journal.entry_id)


def _last_own(draft: Draft, actor: str) -> Entry:
    if entry := draft.history.last_standing(actor):
        return entry
    listing = Command("kb log", (draft.name,))
    raise NotFoundError(
        f"{actor} has no edit of {draft.name} left to undo.",
        remedy=Remedy("To undo another person's, give its id from ", listing, "."),
    )


def _standing(draft: Draft, id: int) -> Entry:
    entry = log.find(draft, id)
    if entry.undone_by is not None:
        by = log.find(draft, entry.undone_by).edited_by
        raise ConflictError(f"Edit {id} was undone already, by {by} in edit {entry.undone_by}.")
    return entry


def _refusal(entry: Entry, in_the_way: Sequence[Clash], reason: str = "") -> ConflictError:
    """Say that an edit cannot be undone, and which later ones would have to go first."""
    parts = [f"Edit {entry.id} cannot be undone."]
    if reason:
        parts += [" ", reason]
    if not in_the_way:
        return ConflictError(Message(*parts))
    newest = in_the_way[0].entry
    return ConflictError(
        Message(*parts, f" Edit {newest.id} by {newest.edited_by} stands in the way."),
        [
            f"In edit {later.id}, {later.edited_by} {wording.clause(change)}."
            for later, change in in_the_way[: clashes.MOST_NAMED]
        ],
        remedy="Undo that first.",
    )
