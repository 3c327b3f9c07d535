"""The entries of one knowledge base's history: adding, listing and reading them.

An entry *stands* until it is undone. An undo is an entry too, and can be undone in turn.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import sqlalchemy as sa

from dqs.knowledge.diff import Change
from dqs.knowledge.history import wording
from dqs.knowledge.history.deltas import DECISIONS, Delta
from dqs.store.history import pieces
from dqs.store.rows import Condition, Query, Row, insert, paged, possible_ids, select_among
from dqs.store.schema import edit_pieces, edits, key_hash
from dqs.store.stamps import in_utc, now
from dqs.text.keys import key

_IN_ORDER = edit_pieces.c.edit_id, edit_pieces.c.position


class Entry(NamedTuple):
    """One edit of a draft. `version` is the one that froze it, or None while it is unpublished.

    `undoes` and `undone_by` are ids of other entries. `changes` has some of its `change_count`
    changes, where a listing has filled it in.
    """

    id: int
    edited_at: datetime
    edited_by: str
    summary: str
    version: int | None
    undoes: int | None
    undone_by: int | None
    change_count: int
    changes: Sequence[Change] = ()


@dataclass(frozen=True)
class Filter:
    """Which entries to list. `version` is a version's number, or `draft` for the unpublished."""

    domain: str | None = None
    value: str | None = None
    by: str | None = None
    version: int | str | None = None


@dataclass(frozen=True)
class History:
    """Reads and writes the entries of one knowledge base."""

    connection: sa.Connection
    kb_id: int

    def newest_id(self) -> int:
        """Return the id of the newest entry, or 0 if there is none."""
        newest = sa.select(sa.func.max(edits.c.id)).where(edits.c.kb_id == self.kb_id)
        return self.connection.scalar(newest) or 0

    def among(self, ids: Iterable[int]) -> list[Entry]:
        """Return the entries that have these ids, the newest first."""
        rows = select_among(self.connection, self._select(), edits.c.id, possible_ids(ids))
        return sorted(map(_entry, rows), reverse=True)

    def after(self, id: int) -> list[Entry]:
        """Return the entries that are newer than this one, the newest first."""
        return self._newest_first(self._select().where(edits.c.id > id))

    def page(self, wanted: Filter, offset: int = 0, limit: int | None = None) -> list[Entry]:
        """Return a page of the entries that pass a filter, the newest first."""
        return self._newest_first(self._select().where(*self._passing(wanted)), offset, limit)

    def count(self, wanted: Filter) -> int:
        """Count the entries that pass a filter."""
        query = sa.select(sa.func.count()).where(edits.c.kb_id == self.kb_id)
        return self.connection.execute(query.where(*self._passing(wanted))).scalar_one()

    def last_standing(self, by: str) -> Entry | None:
        """Return a person's newest entry that stands and is not itself an undo."""
        query = self._select().where(edits.c.undoes.is_(None), edits.c.undone_by.is_(None))
        query = query.where(edits.c.author_hash == key_hash(by))
        return next(iter(self._newest_first(query, limit=1)), None)

    def last_about_decision(self, value: str) -> int | None:
        """Return the id of the newest entry that stands and is about a decision on this value."""
        query = pieces.select(self.kb_id).with_only_columns(edit_pieces.c.edit_id)
        query = query.where(edit_pieces.c.part == DECISIONS, pieces.mentions_any([value]))
        query = query.where(edits.c.undone_by.is_(None)).order_by(edit_pieces.c.edit_id.desc())
        id: int | None = self.connection.scalar(query.limit(1))
        return id

    def deltas(self, id: int) -> list[Delta]:
        """Load all that one entry changed."""
        query = pieces.select(self.kb_id).where(edit_pieces.c.edit_id == id)
        return pieces.joined(self.connection.execute(query.order_by(*_IN_ORDER)))

    def unpublished_deltas(self) -> list[tuple[int, list[Delta]]]:
        """Load what each unpublished entry changed, with its id, the oldest first."""
        query = pieces.select(self.kb_id).where(edits.c.version.is_(None), pieces.IS_SHOWN)
        rows = self.connection.execute(query.order_by(*_IN_ORDER))
        return [(id, pieces.joined(its)) for id, its in groupby(rows, lambda row: row.edit_id)]

    def lines(self, id: int, offset: int, limit: int) -> list[Change]:
        """Return a page of one entry's changes. Only the pieces that hold them are read."""
        position = edit_pieces.c.position
        query = pieces.select(self.kb_id).where(edit_pieces.c.edit_id == id, pieces.IS_SHOWN)
        query = query.where(position > offset - pieces.ITEMS_PER_PIECE, position < offset + limit)
        found = []
        for piece in self.connection.execute(query.order_by(position)):
            numbered = enumerate(_lines_of(piece), start=piece.position)
            found += [line for number, line in numbered if offset <= number < offset + limit]
        return found

    def with_lines(self, entries: Sequence[Entry], wanted: Filter, most: int) -> list[Entry]:
        """Give each entry its first changes, or its first that concern a filter's subject."""
        concerning = self._concerning(wanted) or [edit_pieces.c.position < most]
        query = pieces.select(self.kb_id).where(pieces.IS_SHOWN, *concerning)
        ids = [entry.id for entry in entries]
        rows = select_among(self.connection, query, edit_pieces.c.edit_id, ids)
        lines: dict[int, list[Change]] = {id: [] for id in ids}
        for piece in sorted(rows, key=lambda piece: piece.position):
            if len(lines[piece.edit_id]) < most:
                lines[piece.edit_id] += _lines_of(piece, wanted.value, most)
        return [entry._replace(changes=lines[entry.id][:most]) for entry in entries]

    def add(self, deltas: Sequence[Delta], by: str, summary: str, undoes: int | None = None) -> int:
        """Store an entry, and return its id."""
        rows, line_count = pieces.rows_of(deltas)
        adding = edits.insert().values(
            kb_id=self.kb_id,
            edited_at=now(),
            edited_by=by,
            author_hash=key_hash(by),
            summary=summary,
            change_count=line_count,
            undoes=undoes,
        )
        inserted = self.connection.execute(adding).inserted_primary_key
        assert inserted is not None
        id: int = inserted[0]
        insert(self.connection, edit_pieces, [{"edit_id": id, **row} for row in rows])
        self._mark_undone(undoes, id)
        return id

    def mark_published(self, version: int) -> None:
        """Note that a version has frozen the entries that were unpublished."""
        unpublished = edits.c.kb_id == self.kb_id, edits.c.version.is_(None)
        self.connection.execute(edits.update().where(*unpublished).values(version=version))

    def clear(self) -> None:
        """Delete the history, with the knowledge base."""
        ids = sa.select(edits.c.id).where(edits.c.kb_id == self.kb_id)
        self.connection.execute(edit_pieces.delete().where(edit_pieces.c.edit_id.in_(ids)))
        self.connection.execute(edits.delete().where(edits.c.kb_id == self.kb_id))

    def _mark_undone(self, id: int | None, undo_id: int) -> None:
        """Mark an entry as undone. If it was an undo, what it undid stands again, and so on."""
        stands = False
        while id is not None:
            update = edits.update().where(edits.c.id == id)
            self.connection.execute(update.values(undone_by=None if stands else undo_id))
            id = self.connection.scalar(sa.select(edits.c.undoes).where(edits.c.id == id))
            stands = not stands

    def _passing(self, wanted: Filter) -> list[Condition]:
        conditions = []
        if wanted.by:
            conditions.append(edits.c.author_hash == key_hash(wanted.by))
        if wanted.version == "draft":
            conditions.append(edits.c.version.is_(None))
        elif wanted.version is not None:
            conditions.append(edits.c.version == wanted.version)
        if concerning := self._concerning(wanted):
            of_entry = edit_pieces.c.edit_id == edits.c.id
            conditions.append(sa.exists().where(of_entry, pieces.IS_SHOWN, *concerning))
        return conditions

    def _concerning(self, wanted: Filter) -> list[Condition]:
        """Build the conditions that a piece is about a filter's domain, and about its value."""
        conditions = []
        if wanted.domain:
            names = {key(wanted.domain)}
            under_any_name = [pieces.is_about(wanted.domain)]
            for id, renamed in reversed(list(pieces.renames(self.connection, self.kb_id))):
                if renamed.old_name and key(renamed.name) in names:
                    names.add(key(renamed.old_name))
                    until_then = edit_pieces.c.edit_id <= id
                    under_any_name.append(sa.and_(pieces.is_about(renamed.old_name), until_then))
            conditions.append(sa.or_(*under_any_name))
        if wanted.value:
            conditions.append(pieces.mentions_any([wanted.value]))
        return conditions

    def _newest_first(self, query: Query, offset: int = 0, limit: int | None = None) -> list[Entry]:
        query = paged(query.order_by(edits.c.id.desc()), offset, limit)
        return [_entry(row) for row in self.connection.execute(query)]

    def _select(self) -> Query:
        return sa.select(*edits.c[Entry._fields[:-1]]).where(edits.c.kb_id == self.kb_id)


def without_undone_pairs(newest_first: Collection[Entry]) -> list[Entry]:
    """Leave out each entry that another of these took back, and that other one too."""
    ids = {entry.id for entry in newest_first}
    cancelled: set[int] = set()
    for entry in newest_first:
        if entry.id not in cancelled and entry.undoes in ids:
            cancelled |= {entry.id, entry.undoes}
    return [entry for entry in newest_first if entry.id not in cancelled]


def _entry(row: Row) -> Entry:
    return Entry(*row)._replace(edited_at=in_utc(row.edited_at))


def _lines_of(piece: Row, value: str | None = None, most: int | None = None) -> list[Change]:
    """Word a piece's first changes, or its first that speak of a value."""
    delta = pieces.delta_of(piece)
    if piece.part == pieces.RECORD:
        return [wording.record_line(delta)]
    names = [
        name
        for name, states in delta.parts[piece.part].items()
        if not value or key(value) in map(key, delta.spellings(piece.part, name, *states))
    ]
    return [wording.item_line(delta, piece.part, name) for name in names[:most]]
