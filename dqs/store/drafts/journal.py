"""What the edit that is under way has done to a draft so far.

Each class that writes content reports to the journal, and `history/recording.py` stores it at the
end. It is kept on the connection, which all of those classes have, so no job has to pass it on.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import sqlalchemy as sa

from dqs.knowledge.history.deltas import Delta, Deltas
from dqs.knowledge.parts.table import DOMAINS
from dqs.store.seen import Seen

_KEY = "dqs journal"


@dataclass
class Journal:
    """The changes of one edit, and what its job has to say about it."""

    seen: Seen = field(default_factory=Seen)
    changes: Deltas = field(default_factory=Deltas)
    relied_on: Deltas = field(default_factory=Deltas)
    """The items that the author named, which must be as they saw them although they may stay."""
    title: str = ""
    """What was done, if the changes do not tell, as in `Restored version 2`."""
    undoes: int | None = None
    """The entry that this edit takes back."""
    is_kept: bool = True
    """Whether the edit is to have an entry. It has none if the knowledge base is being deleted."""
    entry_id: int | None = None
    """Set when the edit has ended, if it changed anything."""

    def of_domain(self, name: str) -> Delta:
        """Return the changes to a domain that exists."""
        return self.changes.of(DOMAINS.field, name, name)

    def rely_on(self, domain: str, part_name: str = "", names: Iterable[str] = ()) -> None:
        """Note that the edit takes a domain, or some of its items, to be as its author saw them."""
        delta = self.relied_on.of(DOMAINS.field, domain, domain)
        delta.note(part_name, dict.fromkeys(names, (None, None)))


def journal_of(connection: sa.Connection) -> Journal:
    """Return the journal of the edit that is under way, or outside of one a journal to ignore."""
    return connection.info.get(_KEY) or Journal(is_kept=False)


@contextmanager
def keeping(connection: sa.Connection, journal: Journal) -> Iterator[None]:
    """Make the writes on a connection report to this journal."""
    info = connection.info
    outer = info.get(_KEY)
    info[_KEY] = journal
    try:
        yield
    finally:
        info[_KEY] = outer
