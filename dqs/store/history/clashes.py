"""Finding the later edits that stand in the way of an undo, or of an edit from a stale page.

Two edits clash if they change the same item, or if one creates or deletes a record that the other
changes. An edit that has been taken back since is in nobody's way.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from dqs.knowledge.diff import Change
from dqs.knowledge.history import wording
from dqs.knowledge.history.deltas import DECISIONS, UNLISTED, Delta
from dqs.store.history import pieces
from dqs.store.history.entries import Entry, History, without_undone_pairs
from dqs.store.rows import Condition
from dqs.store.schema import edit_pieces
from dqs.text.keys import key

MOST_NAMED = 10  # of the edits that are in the way, in a message

# These parts can be long, and no other part's checks depend on them.
_LISTS = "values", "rejections", "combinations", "exclusions", DECISIONS, UNLISTED


class Clash(NamedTuple):
    """A later edit, and the change of it that is in the way."""

    entry: Entry
    change: Change


class LaterHistory(NamedTuple):
    """What became of a record since some edit: the pieces about it, and its name now."""

    later_pieces: Condition
    name: str


def with_unseen(
    history: History, deltas: Sequence[Delta], since: int, but: Collection[int]
) -> list[Clash]:
    """Find the edits after `since` that clash with these deltas, apart from some that were seen."""
    found: dict[int, Change] = {}
    for delta in deltas:
        names = [name for name in (delta.old_name, delta.new_name) if name is not None]
        later = sa.and_(edit_pieces.c.edit_id > since, sa.or_(*map(pieces.is_about, names)))
        found |= _on_same_items(history, delta, later, minds_renames=True)
    return _standing(history, {id: change for id, change in found.items() if id not in but})


def with_undo(history: History, entry: Entry, inverse: Sequence[Delta]) -> list[Clash]:
    """Find the edits after an entry that changed what its undo would change."""
    found: dict[int, Change] = {}
    for delta, since in _later_histories(history, entry, inverse):
        found |= _on_same_items(history, delta, since.later_pieces, minds_renames=False)
    return _standing(history, found)


def building_on(history: History, entry: Entry, inverse: Sequence[Delta]) -> list[Clash]:
    """Find the later edits that are likely to be why an entry's undo would break the draft.

    They speak of the same texts, as a synonym does of its leading value. Failing that, they
    changed a setting, a rule or the like, in the same record or else in any.
    """
    found: dict[int, Change] = {}
    later_histories = list(_later_histories(history, entry, inverse))
    for delta, since in later_histories:
        keys = {key(text) for part in delta.parts for text in _texts(delta, part)}
        for id, later in _read(history, since.later_pieces, pieces.may_mention(keys)):
            for part_name, items in later.parts.items():
                for name, states in items.items():
                    if not keys.isdisjoint(map(key, later.spellings(part_name, name, *states))):
                        found.setdefault(id, wording.item_line(later, part_name, name))
    suspects = _standing(history, found)
    in_same_records = sa.or_(*(since.later_pieces for _, since in later_histories))
    in_other_kinds = sa.and_(
        edit_pieces.c.edit_id > entry.id,
        sa.or_(
            pieces.IS_ON_RECORD,
            edit_pieces.c.collection.not_in({delta.collection for delta in inverse}),
        ),
    )
    for where in in_same_records, in_other_kinds:
        if not suspects:
            checked = _read(history, where, edit_pieces.c.part.not_in(_LISTS))
            suspects = _standing(history, {id: next(wording.lines(its)) for id, its in checked})
    return suspects


def under_present_names(history: History, entry: Entry, inverse: Sequence[Delta]) -> list[Delta]:
    """Make the deltas of an undo follow the records that have been renamed since."""
    return [
        delta if delta.changes_record else replace(delta, old_name=name, new_name=name)
        for delta, (_, name) in _later_histories(history, entry, inverse)
    ]


def _later_histories(
    history: History, entry: Entry, inverse: Sequence[Delta]
) -> Iterator[tuple[Delta, LaterHistory]]:
    """Follow each record of an entry's undo through the names that it has had since."""
    renames = list(pieces.renames(history.connection, history.kb_id))
    id_column = edit_pieces.c.edit_id
    for delta in inverse:
        name, start = delta.old_name or delta.name, entry.id
        spans = []
        for id, renamed in renames:
            is_same_record = (renamed.collection, renamed.old_name) == (delta.collection, name)
            if id > start and is_same_record:
                spans.append(sa.and_(pieces.is_about(name), id_column > start, id_column <= id))
                name, start = renamed.name, id
        spans.append(sa.and_(pieces.is_about(name), id_column > start))
        yield delta, LaterHistory(sa.or_(*spans), name)


def _on_same_items(
    history: History, delta: Delta, later_pieces: Condition, *, minds_renames: bool
) -> dict[int, Change]:
    """Among some pieces about a delta's record, find a change that clashes, for each edit."""
    takes_all = delta.new_name is None
    items = {part: items for part, items in delta.shown_parts() if part != UNLISTED}
    conditions = [later_pieces, edit_pieces.c.collection == delta.collection]
    if not takes_all:
        names = {name for its_items in items.values() for name in its_items}
        conditions.append(sa.or_(pieces.IS_ON_RECORD, pieces.may_mention(names)))
    found: dict[int, Change] = {}
    for id, later in _read(history, *conditions):
        if not later.parts:
            is_rename = later.old_name is not None and later.new_name is not None
            if minds_renames or delta.changes_record or not is_rename:
                found.setdefault(id, wording.record_line(later))
        for part_name, later_items in later.parts.items():
            shared = later_items if takes_all else later_items.keys() & items.get(part_name, {})
            if shared:
                found.setdefault(id, wording.item_line(later, part_name, min(shared)))
    return found


def _texts(delta: Delta, part_name: str) -> Iterator[str]:
    for name, states in delta.parts[part_name].items():
        yield from delta.spellings(part_name, name, *states)


def _read(history: History, *conditions: Condition) -> Iterator[tuple[int, Delta]]:
    query = pieces.select(history.kb_id).where(pieces.IS_SHOWN, *conditions)
    for piece in history.connection.execute(query.order_by(edit_pieces.c.position)).all():
        yield piece.edit_id, pieces.delta_of(piece)


def _standing(history: History, changes_by_id: dict[int, Change]) -> list[Clash]:
    """Keep the edits that still have an effect, the newest first."""
    entries = without_undone_pairs(history.among(changes_by_id))
    return [
        Clash(entry, changes_by_id[entry.id])
        for entry in entries
        if entry.undoes is not None or entry.undone_by is None
    ]
