"""The knowledge bases of a store: finding, locking, creating, renaming and deleting them."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import sqlalchemy as sa

from dqs.errors import ConflictError, NotFoundError, not_found, quoted
from dqs.knowledge.history.deltas import BASE, KB_NAME
from dqs.knowledge.records import KnowledgeBase
from dqs.store.bundled import REFERENCE
from dqs.store.connection import Store
from dqs.store.drafts import Draft
from dqs.store.schema import key_hash, knowledge_bases, versions

_FIRST_EDIT_COUNT_LIMIT = 2**30  # leaves as many edits again before the column is full


class Entry(NamedTuple):
    """A knowledge base in a listing, with its newest version."""

    name: str
    version: int | None
    description: str


def entries(store: Store) -> list[Entry]:
    """List the knowledge bases of a store, in the order of their names."""
    with store.transaction() as connection:
        return _entries(connection)


@contextmanager
def opening(store: Store, name: str, *, writing: bool = False) -> Iterator[Draft]:
    """Open a knowledge base inside one transaction. For writing, it is locked until that ends."""
    with store.transaction(writing=writing) as connection:
        draft = _find(connection, name, lock=writing) if connection else None
        if not draft:
            names = [REFERENCE, *(entry.name for entry in _entries(connection))]
            missing = f" There is no store at {store}." if store.named and not connection else ""
            raise NotFoundError(f"{not_found('knowledge base', name, names)}{missing}")
        yield draft


@contextmanager
def creating(store: Store, name: str, *, exist_ok: bool = False) -> Iterator[Draft]:
    """Add a knowledge base, and the store if need be, and open its draft to be filled."""
    if not store.exists():
        store.upgrade()
    with store.transaction(writing=True) as connection:
        assert connection is not None
        draft = _find(connection, name, lock=True) if exist_ok else None
        if draft is None:
            # Caches tell a draft's states apart by its name and its count of edits. The count
            # starts at random, so that a deleted knowledge base of this name is not taken for it.
            edits = secrets.randbelow(_FIRST_EDIT_COUNT_LIMIT)
            _write_with_name(
                connection, knowledge_bases.insert().values(description="", edits=edits), name
            )
            draft = _find(connection, name, lock=False)
        assert draft is not None
        yield draft


def rename(draft: Draft, name: str) -> None:
    """Give a knowledge base another name, unless that is taken."""
    draft.journal.changes.of(BASE, BASE, BASE).note(KB_NAME, {KB_NAME: (draft.name, name)})
    _write_with_name(
        draft.connection, knowledge_bases.update().where(knowledge_bases.c.id == draft.id), name
    )


def delete(draft: Draft) -> None:
    """Delete a knowledge base, with its versions, history, review queue and decisions."""
    draft.journal.is_kept = False
    draft.history.clear()
    draft.replace(KnowledgeBase())
    draft.queue.clear()
    for table in draft.pairs.tables():
        draft.pairs.delete_table(table.name)
    draft.connection.execute(versions.delete().where(versions.c.kb_id == draft.id))
    draft.connection.execute(knowledge_bases.delete().where(knowledge_bases.c.id == draft.id))


def _entries(connection: sa.Connection | None) -> list[Entry]:
    if connection is None:
        return []
    newest = sa.select(sa.func.max(versions.c.number))
    newest = newest.where(versions.c.kb_id == knowledge_bases.c.id)
    query = sa.select(
        knowledge_bases.c.name, newest.scalar_subquery(), knowledge_bases.c.description
    )
    unsorted = (Entry(*row) for row in connection.execute(query))
    return sorted(unsorted, key=lambda entry: entry.name.casefold())


def _find(connection: sa.Connection, name: str, lock: bool) -> Draft | None:
    """Find a knowledge base by its name, and lock it if asked to."""
    table = knowledge_bases
    named = table.c.name_hash == key_hash(name)
    if lock:  # an UPDATE is the one row lock that every database has
        connection.execute(table.update().where(named).values(edits=table.c.edits + 1))
    row = connection.execute(
        sa.select(*table.c["id", "name", "description", "edits"]).where(named)
    ).first()
    return Draft(connection, **row._mapping) if row else None


def _write_with_name(
    connection: sa.Connection, statement: sa.Insert | sa.Update, name: str
) -> None:
    """Run an insert or update that gives a knowledge base this name, unless it is taken."""
    try:
        connection.execute(statement.values(name=name, name_hash=key_hash(name)))
    except sa.exc.IntegrityError:
        raise ConflictError(f"There is already a knowledge base {quoted(name)}.") from None
