"""The terms that a draft excludes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from dqs.knowledge.history.deltas import BASE
from dqs.knowledge.records import KnowledgeBase
from dqs.store.drafts.journal import journal_of
from dqs.store.rows import execute_among, insert, select_among
from dqs.store.schema import exclusions, key_hash


@dataclass(frozen=True)
class ExclusionRows:
    """The rows that hold one knowledge base's exclusions. Case never matters to an exclusion."""

    connection: sa.Connection
    kb_id: int

    def load(self) -> tuple[str, ...]:
        """Load all the terms, in order."""
        query = sa.select(exclusions.c.term).where(exclusions.c.kb_id == self.kb_id)
        return tuple(sorted(self.connection.scalars(query)))

    def stored_spellings(self, terms: Collection[str]) -> dict[str, str]:
        """Map each of the terms that is an exclusion to the spelling in which it is stored."""
        hashes = {term: key_hash(term) for term in terms}
        query = exclusions.select().where(exclusions.c.kb_id == self.kb_id)
        rows = select_among(self.connection, query, exclusions.c.key_hash, hashes.values())
        stored = {row.key_hash: row.term for row in rows}
        return {term: stored[hashed] for term, hashed in hashes.items() if hashed in stored}

    def covered_among(self, texts: Sequence[str]) -> set[str]:
        """Return those of the texts that have an exclusion in them, as whole words."""
        terms = self.load() if texts else ()
        if not terms:
            return set()
        from dqs.english.exclusions import excluded  # needs NumPy and Arrow, which load slowly

        verdicts = zip(texts, excluded(texts, terms), strict=True)
        return {text for text, is_excluded in verdicts if is_excluded}

    def add(self, terms: Sequence[str]) -> list[str]:
        """Store the terms that are new, each in its first spelling, and return them."""
        stored = self.stored_spellings(terms)
        new = {key_hash(term): term for term in reversed(terms) if term not in stored}
        rows = [
            {"kb_id": self.kb_id, "key_hash": hashed, "term": term} for hashed, term in new.items()
        ]
        insert(self.connection, exclusions, rows)
        self._report(added=tuple(new.values()))
        return list(new.values())

    def remove(self, terms: Collection[str]) -> None:
        """Delete these terms, which are spelled as they are stored."""
        self._report(removed=tuple(terms))
        delete = exclusions.delete().where(exclusions.c.kb_id == self.kb_id)
        execute_among(self.connection, delete, exclusions.c.key_hash, set(map(key_hash, terms)))

    def _report(self, added: tuple[str, ...] = (), removed: tuple[str, ...] = ()) -> None:
        before, after = KnowledgeBase(exclusions=removed), KnowledgeBase(exclusions=added)
        journal_of(self.connection).changes.replaced(BASE, before, after)
