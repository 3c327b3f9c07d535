"""Turning an edit into an entry of the history, unless it clashes with one that was not seen."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dqs.errors import ConflictError, NotFoundError, counted
from dqs.knowledge.history import wording
from dqs.knowledge.history.deltas import BOOKKEEPING, DECISIONS, UNLISTED, Delta, between
from dqs.knowledge.parts.table import DOMAINS
from dqs.knowledge.records import KnowledgeBase
from dqs.store.drafts import Draft
from dqs.store.drafts.journal import Journal, keeping
from dqs.store.drafts.unlisted import STATE
from dqs.store.history import clashes
from dqs.store.history.entries import without_undone_pairs
from dqs.store.seen import Seen

UNKNOWN_AUTHOR = "unknown"

_LOOK_AGAIN = "Look at the draft as it is now, and try again."


@contextmanager
def recording(draft: Draft, by: str, seen: Seen) -> Iterator[None]:
    """Record what a block does to a locked draft as one entry, or as none if nothing changes."""
    journal = Journal(seen)
    with keeping(draft.connection, journal):
        try:
            yield
        except (ConflictError, NotFoundError):
            # If a colleague's edit is the cause, to name it helps more than the job's own words.
            _refuse_clashes(draft, list(journal.relied_on), seen)
            raise
    if not journal.is_kept:
        return
    _note_behaviours(draft, journal)
    deltas = journal.changes.net()
    shown = [delta for delta in deltas if delta.changes_record or any(delta.shown_parts())]
    if not shown and journal.undoes is None:
        return
    _refuse_clashes(draft, [*shown, *journal.relied_on], seen)
    if journal.undoes is None:
        journal.undoes = _decisions_taken_back(draft, shown)
    summary = wording.summary(shown, journal.title)
    journal.entry_id = draft.history.add(deltas, by, summary, journal.undoes)
    seen.added.append(journal.entry_id)


def refuse_unseen_edits(draft: Draft, outcome: str) -> None:
    """Fail if the draft has any edit that the author has not seen, before a job that takes all."""
    seen = draft.journal.seen
    if seen.newest is None:
        return
    if seen.newest and not draft.history.among([seen.newest]):
        cause = f"{outcome}: what you looked at was not the draft of {draft.name}."
        raise ConflictError(cause, remedy=_LOOK_AGAIN)
    known = seen.known_since
    later = [entry for entry in draft.history.after(seen.newest) if entry.id not in known]
    if unseen := without_undone_pairs(later):
        raise ConflictError(
            f"{outcome}: the draft has had {counted(len(unseen), 'edit')} since you looked.",
            [f"{entry.edited_by}: {entry.summary}." for entry in unseen[: clashes.MOST_NAMED]],
            remedy=_LOOK_AGAIN,
        )


def record_earlier_edits(draft: Draft, published: KnowledgeBase) -> None:
    """Begin a history with one entry for all that an earlier release left unpublished."""
    if deltas := between(published, draft.load()):
        summary = wording.summary(deltas, "Before the history began")
        draft.history.add(deltas, UNKNOWN_AUTHOR, summary)


def _refuse_clashes(draft: Draft, deltas: Sequence[Delta], seen: Seen) -> None:
    if seen.newest is None or not deltas or draft.history.newest_id() <= seen.newest:
        return
    if found := clashes.with_unseen(draft.history, deltas, seen.newest, but=seen.known_since):
        raise ConflictError(
            "Nothing was saved, because this has been changed since you looked.",
            [
                f"{entry.edited_by} {wording.clause(change)}."
                for entry, change in found[: clashes.MOST_NAMED]
            ],
            remedy=_LOOK_AGAIN,
        ) from None


def _decisions_taken_back(draft: Draft, deltas: Sequence[Delta]) -> int | None:
    """Find the entry of which these deltas are the exact opposite, if they undo decisions.

    An undo in the review is then the same as an undo of that entry.
    """
    decisions = [item for delta in deltas for item in delta.parts.get(DECISIONS, {}).items()]
    if not decisions:
        return None
    value, (earlier_decision, _) = decisions[0]
    id = draft.history.last_about_decision(value) if earlier_decision else None
    if id is None:
        return None
    inverse = [delta.inverse() for delta in draft.history.deltas(id)]
    return id if _as_text(inverse) == _as_text(deltas) else None


def _as_text(deltas: Sequence[Delta]) -> set[str]:
    """Write the changes to items in a form that is the same before and after they are stored."""
    return {
        json.dumps([delta.name, part_name, items], sort_keys=True)
        for delta in deltas
        for part_name, items in delta.shown_parts()
        if part_name != UNLISTED
    }


def _note_behaviours(draft: Draft, journal: Journal) -> None:
    """Add what each edited domain now does with unlisted values, which its content may not tell."""
    for delta in journal.changes:
        if delta.collection == DOMAINS.field and STATE in delta.parts.get(BOOKKEEPING, {}):
            _note_behaviour(draft, delta)


def _note_behaviour(draft: Draft, delta: Delta) -> None:
    row = draft.find_domain(delta.new_name) if delta.new_name else None
    before, _ = delta.states_of(BOOKKEEPING, STATE)
    after = row.unlisted.state() if row else None
    delta.parts[BOOKKEEPING][STATE] = before, after
    if row is None or before is None or after is None:
        return  # the domain was created or deleted
    setting = row.settings.unknown
    old_setting, _ = delta.parts.get("settings", {}).get("unknown", (setting, setting))
    if not (old_setting and setting):  # with both, the setting's own line tells the change
        delta.note(UNLISTED, {"unlisted values": (before.behaviour, after.behaviour)})
