"""Keeping each candidate's row up to date on whether it is open, and on its place in the queue.

A candidate is *open* while it is undecided and the draft says nothing about it: its value is not
stored, its guess is not rejected, and it holds no exclusion.

A *cluster* is an open new value, its *head*, with the open candidates whose target is that value.
Any other candidate is a cluster by itself. Clusters are listed by the frequency of their heads.

Whatever changes a draft or its queue tells `DomainQueue` which values it touched. Only those
candidates and their clusters are then read and written.
"""

import secrets
import struct
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

import sqlalchemy as sa

from dqs.knowledge.candidates import Action
from dqs.store.drafts.exclusions import ExclusionRows
from dqs.store.drafts.rejections import RejectionRows
from dqs.store.drafts.values import ValueRows
from dqs.store.rows import (
    MOST_LOOKUPS,
    Condition,
    Query,
    Row,
    execute_among,
    execute_for_each,
    select_among,
)
from dqs.store.schema import candidates, domains, key_hash

IS_OPEN = candidates.c.is_open == sa.true()
IS_UNDECIDED = candidates.c.decided == sa.false()
# A deleted domain's candidates are *parked*: they have a ticket in place of their domain's hash.
_TICKET_START = "parked"
_TICKET_BYTES = 12
IS_PARKED = candidates.c.domain_hash.startswith(_TICKET_START)

_LARGEST_FREQUENCY = 2**63 - 1
# Big-endian numbers sort as bytes the way that they do as numbers.
_PLACE = struct.Struct(">QI?QI")


class HasValueAndTarget(Protocol):
    """A proposal or a candidate."""

    @property
    def value(self) -> str: ...
    @property
    def target(self) -> str | None: ...


T = TypeVar("T", bound=HasValueAndTarget)


class _QueueEntry(NamedTuple):
    """The columns of a candidate that decide whether it is open, and where it stands."""

    id: int
    value: str
    target: str | None
    action: str
    frequency: int
    arrival: int
    decided: bool
    is_open: bool
    place: bytes | None


class Rank(NamedTuple):
    """What puts a candidate in order: how often it was seen, and then when it was queued."""

    frequency: int
    arrival: int


def new_ticket() -> str:
    """Make a ticket under which a domain's candidates can be parked."""
    return _TICKET_START + secrets.token_hex(_TICKET_BYTES)


def place_of(rank: Rank, head: Rank | None) -> bytes:
    """Return a candidate's place in the queue: behind its head, and behind commoner members."""
    head = head or rank
    head_rarity = _LARGEST_FREQUENCY - head.frequency
    rarity = _LARGEST_FREQUENCY - rank.frequency
    is_member = head != rank
    return _PLACE.pack(head_rarity, head.arrival, is_member, rarity, rank.arrival)


@dataclass(frozen=True)
class DomainQueue:
    """The candidates of one domain, together with the rows that decide which of them are open."""

    connection: sa.Connection
    kb_id: int
    domain: str
    values: ValueRows

    @property
    def in_domain(self) -> Condition:
        """The condition that a candidate belongs to this domain."""
        domain_hash = key_hash(self.domain)
        return sa.and_(candidates.c.kb_id == self.kb_id, candidates.c.domain_hash == domain_hash)

    def is_empty(self) -> bool:
        """Tell whether the domain has no candidate at all, open or not."""
        query = sa.select(candidates.c.id).where(self.in_domain).limit(1)
        return self.connection.scalar(query) is None

    def drop_answered(self, proposals: Sequence[T]) -> list[T]:
        """Drop the proposals or candidates that are already stored, rejected or excluded."""
        stored = self.values.stored_among([proposal.value for proposal in proposals])
        kept = [proposal for proposal in proposals if proposal.value not in stored]
        guesses = [(proposal.value, proposal.target) for proposal in kept if proposal.target]
        rejected = RejectionRows(self.connection, self.values.domain_id).rejected_among(guesses)
        kept = [proposal for proposal in kept if (proposal.value, proposal.target) not in rejected]
        exclusions = ExclusionRows(self.connection, self.kb_id)
        excluded = exclusions.covered_among([proposal.value for proposal in kept])
        return [proposal for proposal in kept if proposal.value not in excluded]

    def find(self, query: Query, column: sa.Column[str], spellings: Collection[str]) -> list[Row]:
        """Run a query on the candidates whose value or target is one of these spellings.

        `column` is `value_hash` or `target_hash`, so case is ignored. If there are many spellings,
        the domain's other candidates are returned too.
        """
        if len(spellings) > MOST_LOOKUPS:
            return list(self.connection.execute(query.where(self.in_domain)).all())
        # The domain is checked here and not in SQL. A database that has no statistics yet would
        # otherwise choose the index on the domain, and read all of its candidates.
        query = query.add_columns(candidates.c.kb_id, candidates.c.domain_hash)
        rows = select_among(self.connection, query, column, [*map(key_hash, spellings)])
        wanted = self.kb_id, key_hash(self.domain)
        return [row for row in rows if (row.kb_id, row.domain_hash) == wanted]

    def refresh(self, spellings: Collection[str]) -> None:
        """Bring the candidates for these spellings, and their clusters, up to date."""
        if len(spellings) > MOST_LOOKUPS:
            self.refresh_all()
            return
        touched = self._entries(sa.or_(IS_UNDECIDED, IS_OPEN), candidates.c.value_hash, spellings)
        if not touched:
            return
        now_open = self._open_or_close(touched)
        possible_heads = [entry.value for entry in touched]
        members = self._entries(IS_OPEN, candidates.c.target_hash, possible_heads)
        moving = list({entry.id: entry for entry in (*now_open, *members)}.values())
        targets = {entry.target for entry in moving if entry.target}
        self._move(moving, self.heads_among(targets))

    def refresh_all(self) -> None:
        """Bring all of the domain's candidates up to date."""
        query = _select_entries(sa.or_(IS_UNDECIDED, IS_OPEN)).where(self.in_domain)
        entries = [_QueueEntry._make(row) for row in self.connection.execute(query).all()]
        if entries:
            now_open = self._open_or_close(entries)
            self._move(now_open, _heads(now_open))

    def heads_among(self, values: Collection[str]) -> dict[str, Rank]:
        """Return the ranks of at least those of these values that are open as new values."""
        return _heads(self._entries(IS_OPEN, candidates.c.value_hash, values))

    def close_all(self) -> None:
        """Close all of the domain's candidates, without deciding them."""
        update = candidates.update().where(self.in_domain, IS_OPEN)
        self.add_to_count(-self.connection.execute(update.values(is_open=False)).rowcount)

    def add_to_count(self, change: int) -> None:
        """Adjust the count of open candidates that the domain's row keeps."""
        if change:
            update = domains.update().where(domains.c.id == self.values.domain_id)
            count = domains.c.open_candidates + change
            self.connection.execute(update.values(open_candidates=count))

    def _entries(
        self, condition: Condition, column: sa.Column[str], spellings: Collection[str]
    ) -> list[_QueueEntry]:
        rows = self.find(_select_entries(condition), column, spellings)
        return [_QueueEntry._make(row[: len(_QueueEntry._fields)]) for row in rows]

    def _open_or_close(self, entries: Sequence[_QueueEntry]) -> list[_QueueEntry]:
        """Store whether each of these candidates is open now, and return those that are."""
        now_open = self.drop_answered([entry for entry in entries if not entry.decided])
        open_ids = {entry.id for entry in now_open}
        earlier_open_ids = {entry.id for entry in entries if entry.is_open}
        self._set_open(open_ids - earlier_open_ids, is_open=True)
        self._set_open(earlier_open_ids - open_ids, is_open=False)
        self.add_to_count(len(open_ids) - len(earlier_open_ids))
        return now_open

    def _set_open(self, ids: Collection[int], is_open: bool) -> None:
        update = candidates.update().values(is_open=is_open)
        execute_among(self.connection, update, candidates.c.id, ids)

    def _move(self, entries: Sequence[_QueueEntry], heads: Mapping[str, Rank]) -> None:
        """Store each candidate's place, if it has changed."""
        moves = []
        for entry in entries:
            place = place_of(Rank(entry.frequency, entry.arrival), heads.get(entry.target or ""))
            if place != entry.place:
                moves.append({"candidate_id": entry.id, "place": place})
        update_each(self.connection, moves)


def update_each(connection: sa.Connection, changes: Sequence[dict[str, object]]) -> None:
    """Update many candidates. Each change has a `candidate_id`, and the columns to set."""
    update = candidates.update().where(candidates.c.id == sa.bindparam("candidate_id"))
    execute_for_each(connection, update, changes)


def _heads(open_entries: Sequence[_QueueEntry]) -> dict[str, Rank]:
    """Return the rank of each of these open candidates that can head a cluster, by its value."""
    return {
        entry.value: Rank(entry.frequency, entry.arrival)
        for entry in open_entries
        if entry.action == Action.NEW
    }


def _select_entries(condition: Condition) -> Query:
    return sa.select(*candidates.c[_QueueEntry._fields]).where(condition)
