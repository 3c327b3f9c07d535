"""The entries of one knowledge base's history: adding, finding and loading them.

An entry *stands* until it is undone. An undo is an entry too, and can be undone in turn.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from dqs.knowledge.diff import Change
from dqs.knowledge.history.deltas import DECISIONS, Delta
from dqs.knowledge.parts.table import POLICIES
from dqs.store.history import pieces
from dqs.store.rows import Condition, Query, Row, insert, possible_ids, select_among
from dqs.store.schema import edit_pieces, edits, key_hash
from dqs.store.stamps import in_utc, now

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

    def of_version(self, version: int | str) -> list[Entry]:
        """Return the entries that a version froze, or for `draft` the unpublished, newest first."""
        return self._newest_first(self._select().where(in_version(version)))

    def authors(self) -> list[str]:
        """Name everyone who has made an edit."""
        last_ids = sa.select(sa.func.max(edits.c.id)).where(edits.c.kb_id == self.kb_id)
        ids = self.connection.scalars(last_ids.group_by(edits.c.author_hash)).all()
        return [entry.edited_by for entry in self.among(ids)]

    def deleted_domains(self) -> list[str]:
        """Name the domains and composite domains that have ever been deleted."""
        query = pieces.select(self.kb_id).where(pieces.IS_ON_RECORD)
        query = query.where(edit_pieces.c.new_hash.is_(None))
        deleted = self.connection.execute(query.where(edit_pieces.c.collection != POLICIES.field))
        return [pieces.delta_of(piece).name for piece in deleted]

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

    def unpublished_pieces(self, texts: Collection[str] | None = None) -> Sequence[Row]:
        """Load the unpublished pieces in order, or at least those on records and on some texts."""
        query = pieces.select(self.kb_id).add_columns(*edit_pieces.c["old_hash", "new_hash"])
        query = query.where(edits.c.version.is_(None), pieces.IS_SHOWN)
        if texts is not None:
            query = query.where(sa.or_(pieces.IS_ON_RECORD, pieces.may_mention(texts)))
        return self.connection.execute(query.order_by(*_IN_ORDER)).all()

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

    def _newest_first(self, query: Query, limit: int | None = None) -> list[Entry]:
        rows = self.connection.execute(query.order_by(edits.c.id.desc()).limit(limit))
        return [_entry(row) for row in rows]

    def _select(self) -> Query:
        return sa.select(*edits.c[Entry._fields[:-1]]).where(edits.c.kb_id == self.kb_id)


def in_version(version: int | str) -> Condition:
    """Build the condition that a version froze an entry, or for `draft` that none has."""
    return edits.c.version.is_(None) if version == "draft" else edits.c.version == version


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
