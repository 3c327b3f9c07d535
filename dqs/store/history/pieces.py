"""Storing an edit's deltas as rows, so that a few changes can be read or found among very many.

A *piece* is a row with some hundred items of one part of one record. Its `position` is that of its
first line among the edit's lines, and `mentions` has the keys of the texts that it speaks of.
"""

import json
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from dqs.knowledge.history.deltas import BOOKKEEPING, Delta
from dqs.store.rows import Condition, Query, Row, chunks
from dqs.store.schema import edit_pieces, edits, key_hash
from dqs.store.searching import contains
from dqs.text.keys import key

ITEMS_PER_PIECE = 500
RECORD = "record"  # the part of the piece which says that a record was created, renamed or deleted
IS_ON_RECORD = edit_pieces.c.part == RECORD
IS_SHOWN = edit_pieces.c.part != BOOKKEEPING

_COMPRESSION_LEVEL = 1
_MOST_SEARCHES = 30  # with more texts, it is quicker to read every piece
_SEPARATOR = "\n"  # which no key has


def rows_of(deltas: Sequence[Delta]) -> tuple[list[dict[str, Any]], int]:
    """Cut deltas into rows that lack only their edit's id. Return them, and the count of lines."""
    rows = []
    position = 0
    for delta in deltas:
        if delta.changes_record:
            rows.append(_row(delta, RECORD, [], position))
            position += 1
        for part_name, items in delta.shown_parts():
            for names in chunks(sorted(items), ITEMS_PER_PIECE):
                rows.append(_row(delta, part_name, names, position))
                position += len(names)
    line_count = position
    for delta in deltas:
        if bookkeeping := delta.parts.get(BOOKKEEPING):
            rows.append(_row(delta, BOOKKEEPING, sorted(bookkeeping), position))
            position += 1
    return rows, line_count


def select(kb_id: int) -> Query:
    """Select the pieces of a knowledge base, for `delta_of`."""
    query = sa.select(*edit_pieces.c["edit_id", "position", "collection", "part", "data"])
    return query.join_from(edit_pieces, edits).where(edits.c.kb_id == kb_id)


def delta_of(piece: Row) -> Delta:
    """Read a piece as a delta that has only this piece's items."""
    old_name, new_name, items = json.loads(zlib.decompress(piece.data))
    changes = {name: (before, after) for name, before, after in items}
    return Delta(piece.collection, old_name, new_name, {piece.part: changes} if changes else {})


def joined(pieces: Iterable[Row]) -> list[Delta]:
    """Put the pieces of one edit together again."""
    deltas: dict[tuple[str, str | None, str | None], Delta] = {}
    for piece in map(delta_of, pieces):
        record = piece.collection, piece.old_name, piece.new_name
        delta = deltas.setdefault(record, Delta(*record))
        for part_name, items in piece.parts.items():
            delta.parts.setdefault(part_name, {}).update(items)
    return list(deltas.values())


def is_about(name: str) -> Condition:
    """Build the condition that a piece is about a record that had or got this name."""
    hashed = key_hash(name)
    return sa.or_(edit_pieces.c.old_hash == hashed, edit_pieces.c.new_hash == hashed)


def mentions_any(texts: Collection[str]) -> Condition:
    """Build the condition that a piece speaks of one of these texts, in any letter case."""
    searches = [contains(edit_pieces.c.mentions, _delimited([text])) for text in sorted(texts)]
    return sa.or_(sa.false(), *searches)


def may_mention(texts: Collection[str]) -> Condition:
    """Build a condition like `mentions_any`, which lets all pieces pass if the texts are many."""
    return mentions_any(texts) if len(texts) <= _MOST_SEARCHES else sa.true()


def renames(connection: sa.Connection, kb_id: int) -> Iterator[tuple[int, Delta]]:
    """List the renamings of records, each with its edit's id, the oldest first."""
    has_both_names = edit_pieces.c.old_hash.is_not(None), edit_pieces.c.new_hash.is_not(None)
    query = select(kb_id).where(IS_ON_RECORD, *has_both_names)
    for piece in connection.execute(query.order_by(edit_pieces.c.edit_id)).all():
        yield piece.edit_id, delta_of(piece)


def _row(delta: Delta, part_name: str, names: Sequence[str], position: int) -> dict[str, Any]:
    changes, part = delta.parts.get(part_name, {}), delta.part(part_name)
    items = [(name, *changes[name]) for name in names]
    document = json.dumps([delta.old_name, delta.new_name, items], separators=(",", ":"))
    texts = dict.fromkeys(names)
    if part:
        states = [state for name in names for state in changes[name] if state is not None]
        texts |= dict.fromkeys(text for state in states for text in part.spellings(state))
    return {
        "position": position,
        "collection": delta.collection,
        "old_hash": None if delta.old_name is None else key_hash(delta.old_name),
        "new_hash": None if delta.new_name is None else key_hash(delta.new_name),
        "part": part_name,
        "mentions": _delimited(texts),
        "data": zlib.compress(document.encode(), _COMPRESSION_LEVEL),
    }


def _delimited(texts: Iterable[str]) -> bytes:
    return _SEPARATOR.join(["", *map(key, texts), ""]).encode(errors="surrogatepass")
