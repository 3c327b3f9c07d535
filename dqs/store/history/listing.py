"""Reading a page of the history, or of one entry's changes, without reading the rest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from dqs.knowledge.diff import Change
from dqs.knowledge.history import wording
from dqs.store.history import pieces
from dqs.store.history.entries import Entry, History, in_version
from dqs.store.rows import Condition, Row, paged, select_among
from dqs.store.schema import edit_pieces, edits, key_hash
from dqs.text.keys import key

CHANGES_LISTED = 20  # with each entry


@dataclass(frozen=True)
class Filter:
    """Which entries to list. `version` is a version's number, or `draft` for the unpublished."""

    domain: str | None = None
    value: str | None = None
    by: str | None = None
    version: int | str | None = None


class LogPage(NamedTuple):
    """Some entries of the history. `total` counts those on all pages."""

    total: int
    edits: Sequence[Entry]


def page(history: History, wanted: Filter, offset: int = 0, limit: int | None = None) -> LogPage:
    """List the entries that pass a filter, the newest first, with their first changes that do."""
    connection = history.connection
    of_entries = [edits.c.kb_id == history.kb_id]
    if wanted.by:
        of_entries.append(edits.c.author_hash == key_hash(wanted.by))
    if wanted.version is not None:
        of_entries.append(in_version(wanted.version))
    if of_pieces := _concerning(history, wanted):
        # The pieces of a large import take long to search, so they are searched only once.
        query = sa.select(*edit_pieces.c["edit_id", "position"]).join(edits)
        positions = defaultdict(list)
        for id, position in connection.execute(query.where(*of_entries, *of_pieces)):
            positions[id].append(position)
        total = len(positions)
        ids = sorted(positions, reverse=True)[offset:][:limit]
        lines = {id: _first_lines(history, id, sorted(positions[id]), wanted.value) for id in ids}
    else:
        total = connection.execute(sa.select(sa.func.count()).where(*of_entries)).scalar_one()
        newest_first = sa.select(edits.c.id).where(*of_entries).order_by(edits.c.id.desc())
        ids = list(connection.scalars(paged(newest_first, offset, limit)))
        lines = _first_lines_of_each(history, ids)
    entries = history.among(ids)
    return LogPage(total, [entry._replace(changes=lines[entry.id]) for entry in entries])


def changes(history: History, id: int, offset: int, limit: int) -> list[Change]:
    """Return a page of one entry's changes."""
    position = edit_pieces.c.position
    query = pieces.select(history.kb_id).where(edit_pieces.c.edit_id == id, pieces.IS_SHOWN)
    query = query.where(position > offset - pieces.ITEMS_PER_PIECE, position < offset + limit)
    found = []
    for piece in history.connection.execute(query.order_by(position)):
        numbered = enumerate(_lines_of(piece), start=piece.position)
        found += [line for number, line in numbered if offset <= number < offset + limit]
    return found


def _concerning(history: History, wanted: Filter) -> list[Condition]:
    """Build the conditions that a piece is about a filter's domain, and about its value."""
    conditions = []
    if wanted.domain:
        names = {key(wanted.domain)}
        under_any_name = [pieces.is_about(wanted.domain)]
        for id, renamed in reversed(list(pieces.renames(history.connection, history.kb_id))):
            if renamed.old_name and key(renamed.name) in names:
                names.add(key(renamed.old_name))
                until_then = edit_pieces.c.edit_id <= id
                under_any_name.append(sa.and_(pieces.is_about(renamed.old_name), until_then))
        conditions.append(sa.or_(*under_any_name))
    if wanted.value:
        conditions.append(pieces.mentions_any([wanted.value]))
    return [pieces.IS_SHOWN, *conditions] if conditions else []


def _first_lines(
    history: History, id: int, positions: Sequence[int], value: str | None
) -> list[Change]:
    """Word the first changes in some pieces of an entry, or the first that speak of a value."""
    query = pieces.select(history.kb_id).where(edit_pieces.c.edit_id == id)
    lines: list[Change] = []
    for position in positions:
        piece = history.connection.execute(query.where(edit_pieces.c.position == position)).one()
        lines += _lines_of(piece, value, most=CHANGES_LISTED - len(lines))
        if len(lines) == CHANGES_LISTED:
            break
    return lines


def _first_lines_of_each(history: History, ids: Sequence[int]) -> dict[int, list[Change]]:
    is_early = edit_pieces.c.position < CHANGES_LISTED
    query = pieces.select(history.kb_id).where(pieces.IS_SHOWN, is_early)
    rows = select_among(history.connection, query, edit_pieces.c.edit_id, ids)
    lines: dict[int, list[Change]] = {id: [] for id in ids}
    for piece in sorted(rows, key=lambda piece: piece.position):
        lines[piece.edit_id] += _lines_of(piece, most=CHANGES_LISTED - piece.position)
    return lines


def _lines_of(piece: Row, value: str | None = None, most: int | None = None) -> list[Change]:
    delta = pieces.delta_of(piece)
    if piece.part == pieces.RECORD:
        return [wording.record_line(delta)]
    names = [
        name
        for name, states in delta.parts[piece.part].items()
        if not value or key(value) in map(key, delta.spellings(piece.part, name, *states))
    ]
    return [wording.item_line(delta, piece.part, name) for name in names[:most]]
