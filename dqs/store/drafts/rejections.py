"""The guesses that a steward has rejected in one domain of a draft."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import sqlalchemy as sa

from dqs.store.drafts.summary import Summary
from dqs.store.rows import MOST_LOOKUPS, Query, insert, select_among
from dqs.store.schema import key_hash, rejections

# A cell, and the value that it was taken for.
Guess: TypeAlias = tuple[str, str]
_Hashes: TypeAlias = tuple[str, str]


@dataclass(frozen=True)
class RejectionRows:
    """The rows that hold one domain's rejected guesses. Case never matters to a rejection."""

    connection: sa.Connection
    domain_id: int

    def load(self) -> tuple[Guess, ...]:
        """Load all rejected guesses, in order."""
        rows = self.connection.execute(self._select())
        return tuple(sorted((row.text, row.target) for row in rows))

    def page(self, offset: int, limit: int) -> list[Guess]:
        """Load some rejected guesses. Their order is that of the table's key, so it is quick."""
        query = self._select().order_by(rejections.c.key_hash, rejections.c.target_hash)
        rows = self.connection.execute(query.offset(offset).limit(limit))
        return sorted((row.text, row.target) for row in rows)

    def count(self) -> int:
        """Count the rejected guesses."""
        query = sa.select(sa.func.count()).where(rejections.c.domain_id == self.domain_id)
        return self.connection.scalar(query) or 0

    def rejected_among(self, guesses: Collection[Guess]) -> set[Guess]:
        """Return those of the guesses that were rejected."""
        stored = self._stored(guesses)
        if not stored:
            return set()
        return {guess for guess in guesses if _hashes(guess) in stored}

    def add(self, guesses: Sequence[Guess]) -> list[Guess]:
        """Store guesses as rejected, and return the new ones. The others keep their spelling."""
        stored = self._stored(guesses)
        offered = {_hashes(guess): guess for guess in guesses}
        new = {hashes: guess for hashes, guess in offered.items() if hashes not in stored}
        rows = [
            {
                "domain_id": self.domain_id,
                "key_hash": text_hash,
                "target_hash": target_hash,
                "text": text,
                "target": target,
            }
            for (text_hash, target_hash), (text, target) in new.items()
        ]
        insert(self.connection, rejections, rows)
        Summary(self.connection, self.domain_id).follow_rejections(new.values())
        return list(new.values())

    def remove(self, guesses: Sequence[Guess]) -> list[Guess]:
        """Lift the rejection of these guesses, where there is one, and return them as stored."""
        stored = self._stored(guesses)
        lifted = {hashes: stored[hashes] for hashes in map(_hashes, guesses) if hashes in stored}
        if not lifted:
            return []
        delete = rejections.delete().where(
            rejections.c.domain_id == self.domain_id,
            rejections.c.key_hash == sa.bindparam("of_text"),
            rejections.c.target_hash == sa.bindparam("of_target"),
        )
        self.connection.execute(
            delete, [{"of_text": text, "of_target": target} for text, target in lifted]
        )
        Summary(self.connection, self.domain_id).follow_rejections(lifted.values())
        return list(lifted.values())

    def _stored(self, guesses: Collection[Guess]) -> dict[_Hashes, Guess]:
        """Load at least the rejections that are about the cells of these guesses."""
        if len(guesses) > MOST_LOOKUPS:
            rows = list(self.connection.execute(self._select()))
        else:
            text_hashes = [key_hash(text) for text, _ in guesses]
            rows = select_among(self.connection, self._select(), rejections.c.key_hash, text_hashes)
        return {(row.key_hash, row.target_hash): (row.text, row.target) for row in rows}

    def _select(self) -> Query:
        return rejections.select().where(rejections.c.domain_id == self.domain_id)


def _hashes(guess: Guess) -> _Hashes:
    text, target = guess
    return key_hash(text), key_hash(target)
