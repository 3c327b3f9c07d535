"""The counts and the checksum that a domain's row keeps about the rows that belong to it.

They let dqs say how large a domain is, and whether it has changed, without reading its values.
Each edit brings them up to date, under the knowledge base's lock.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from hashlib import blake2b

import sqlalchemy as sa

from dqs.knowledge.records import Kind, Value
from dqs.store.schema import domains


def checksum_of(records: Iterable[tuple[str | None, ...]]) -> int:
    """Combine the hashes of values or rejected guesses into one number.

    They are combined by exclusive or. So their order does not matter, and to take a record out
    of a checksum is the same step as to put it in.
    """
    checksum = 0
    for record in records:
        text = "\0".join([field or "" for field in record])
        checksum ^= int.from_bytes(blake2b(text.encode(), digest_size=16).digest())
    return checksum


@dataclass(frozen=True)
class Summary:
    """Reads and updates the summary of one domain."""

    connection: sa.Connection
    domain_id: int

    def value_counts(self) -> Counter[Kind]:
        """Return how many values of each kind the domain has."""
        stored = json.loads(self._read(domains.c.value_counts) or "{}")
        return Counter({Kind(kind): count for kind, count in stored.items()})

    def checksum(self) -> int:
        """Return the checksum of the domain's values and rejected guesses."""
        return int(self._read(domains.c.checksum) or "0", base=16)

    def follow_values(self, added: Collection[Value], removed: Collection[Value] = ()) -> None:
        """Take in an edit of the values. A value that changed is both removed and added."""
        if not (added or removed):
            return
        counts = self.value_counts()
        counts.update(value.kind for value in added)
        counts.subtract(value.kind for value in removed)
        checksum = self.checksum() ^ checksum_of(added) ^ checksum_of(removed)
        self._write(value_counts=json.dumps(counts), checksum=f"{checksum:x}")

    def follow_rejections(self, added_or_removed: Collection[tuple[str, str]]) -> None:
        """Take in an edit of the rejected guesses."""
        if added_or_removed:
            self._write(checksum=f"{self.checksum() ^ checksum_of(added_or_removed):x}")

    def clear(self) -> None:
        """Start again from the summary of an empty domain."""
        self._write(value_counts=None, checksum=None)

    def _read(self, column: sa.Column[str]) -> str | None:
        return self.connection.scalar(sa.select(column).where(domains.c.id == self.domain_id))

    def _write(self, **columns: str | None) -> None:
        update = domains.update().where(domains.c.id == self.domain_id)
        self.connection.execute(update.values(columns))
