"""The log of decisions on a knowledge base's candidates.

A decision *stands* until it is undone. Decisions that were made together share a *batch* number.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from dqs.knowledge.candidates import Action
from dqs.knowledge.history.deltas import DECISIONS, ChangedItems, DecisionItem
from dqs.store.drafts.journal import journal_of
from dqs.store.drafts.queue.places import IS_PARKED, DomainQueue
from dqs.store.rows import Query, Row, execute_among, insert, paged, possible_ids, select_among
from dqs.store.schema import candidates, decisions
from dqs.store.stamps import in_utc, now
from dqs.text.keys import key

_RECENT_DECISIONS = 50
_STANDS = decisions.c.undone_at.is_(None)
_NEWEST_FIRST = decisions.c.batch.desc(), decisions.c.candidate_id


class PendingDecision(NamedTuple):
    """A decision that has been carried out in the draft, and is still to be logged."""

    candidate_id: int
    action: Action
    target: str | None
    added: list[str]


class Decision(NamedTuple):
    """A line of the log. `id` is the candidate's, and `added` is what was put in the draft."""

    id: int
    batch: int
    domain: str
    value: str
    action: Action
    target: str | None
    decided_by: str
    decided_at: datetime
    undone_by: str | None
    undone_at: datetime | None
    added: tuple[str, ...]


@dataclass(frozen=True)
class DecisionLog:
    """Reads and writes one knowledge base's decisions. Every list has the newest first.

    After making or undoing any, the caller refreshes the queue for the values concerned.
    """

    connection: sa.Connection
    kb_id: int

    def page(self, offset: int = 0, limit: int | None = None) -> list[Decision]:
        """Return a page of the log, with the decisions that were undone."""
        query = _select().where(decisions.c.kb_id == self.kb_id).order_by(*_NEWEST_FIRST)
        return self._decisions(self.connection.execute(paged(query, offset, limit)))

    def count(self, most: int) -> int:
        """Count the lines of the log, but no further than `most`."""
        query = sa.select(decisions.c.batch).join_from(decisions, candidates)
        lines = query.where(decisions.c.kb_id == self.kb_id, ~IS_PARKED).limit(most).subquery()
        return self.connection.execute(sa.select(sa.func.count()).select_from(lines)).scalar_one()

    def last_standing(self, by: str) -> Decision | None:
        """Return a person's newest decision that stands."""
        # It is nearly always among the newest. Asked for it outright, a database that has no
        # statistics yet would sort the whole log.
        for decision in self.page(limit=_RECENT_DECISIONS):
            if decision.undone_at is None and key(decision.decided_by) == key(by):
                return decision
        query = _select().where(decisions.c.kb_id == self.kb_id, _STANDS).order_by(*_NEWEST_FIRST)
        query = query.where(decisions.c.decided_by == by)
        with self.connection.execute(query) as rows:  # a collation may let other names through
            return next((_decision(row) for row in rows if key(row.decided_by) == key(by)), None)

    def standing_in_batch(self, batch: int) -> list[Decision]:
        """Return the decisions of one batch that stand."""
        query = _select().where(decisions.c.kb_id == self.kb_id, decisions.c.batch == batch)
        return self._decisions(self.connection.execute(query.where(_STANDS)).all())

    def standing_on(self, ids: Iterable[int]) -> list[Decision]:
        """Return the decisions that stand on the candidates with these ids."""
        query = _select().where(_STANDS)
        rows = select_among(self.connection, query, decisions.c.candidate_id, possible_ids(ids))
        return self._decisions(rows)

    def standing_on_values(self, queue: DomainQueue, spellings: Collection[str]) -> list[Decision]:
        """Return at least the decisions that stand on these spellings, in one domain."""
        decided = sa.select(candidates.c.id).where(candidates.c.decided == sa.true())
        rows = queue.find(decided, candidates.c.value_hash, spellings)
        return self.standing_on(row.id for row in rows)

    def record(self, pending: Sequence[PendingDecision], by: str) -> None:
        """Log decisions as one batch, and mark their candidates as decided."""
        newest = sa.select(sa.func.max(decisions.c.batch)).where(decisions.c.kb_id == self.kb_id)
        batch = (self.connection.scalar(newest) or 0) + 1
        shared = {"kb_id": self.kb_id, "batch": batch, "decided_by": by, "decided_at": now()}
        rows = [
            {
                "candidate_id": decision.candidate_id,
                "action": decision.action.value,
                "target": decision.target,
                "added": json.dumps(decision.added),
                **shared,
            }
            for decision in pending
        ]
        insert(self.connection, decisions, rows)
        self._mark([decision.candidate_id for decision in pending], decided=True)
        self._report(self.standing_in_batch(batch), stand=True)

    def take_back(self, standing: Sequence[Decision], by: str) -> None:
        """Log that a person undid these decisions."""
        self.mark_undone({decision.id for decision in standing}, by)
        self._report(standing, stand=False)

    def make_again(self, undone: Sequence[DecisionItem]) -> None:
        """Let decisions that were undone stand again, where their candidates are still there."""
        ids_by_batch = defaultdict(list)
        for item in undone:
            ids_by_batch[item.batch].append(item.candidate_id)
        for batch, ids in ids_by_batch.items():
            update = decisions.update().where(decisions.c.batch == batch)
            update = update.values(undone_by=None, undone_at=None)
            execute_among(self.connection, update, decisions.c.candidate_id, ids)
        standing = self.standing_on(item.candidate_id for item in undone)
        self._mark([decision.id for decision in standing], decided=True)
        self._report(standing, stand=True)

    def mark_undone(self, ids: Collection[int], by: str) -> None:
        """Log that the decisions on these candidates were undone, and mark them as undecided."""
        update = decisions.update().where(_STANDS).values(undone_by=by, undone_at=now())
        execute_among(self.connection, update, decisions.c.candidate_id, ids)
        self._mark(ids, decided=False)

    def add_spelling(self, decision: Decision, spelling: str) -> None:
        """Count a spelling among those that a decision added, so that undoing it removes it."""
        update = decisions.update().where(
            decisions.c.candidate_id == decision.id, decisions.c.batch == decision.batch
        )
        self.connection.execute(update.values(added=json.dumps([spelling, *decision.added])))

    def _report(self, made_or_undone: Iterable[Decision], stand: bool) -> None:
        by_domain: dict[str, ChangedItems] = defaultdict(dict)
        for decision in made_or_undone:
            item = DecisionItem(decision.id, decision.batch, decision.action, decision.target)
            by_domain[decision.domain][decision.value] = (None, item) if stand else (item, None)
        for domain, items in by_domain.items():
            journal_of(self.connection).of_domain(domain).note(DECISIONS, items)

    def _mark(self, ids: Collection[int], decided: bool) -> None:
        update = candidates.update().values(decided=decided)
        execute_among(self.connection, update, candidates.c.id, ids)

    def _decisions(self, rows: Iterable[Row]) -> list[Decision]:
        """Turn rows into decisions. An id from a user may be that of another knowledge base."""
        ours = [_decision(row) for row in rows if row.kb_id == self.kb_id]
        return sorted(ours, key=lambda decision: (-decision.batch, decision.id))


def _select() -> Query:
    """Select the fields of `Decision`, followed by the knowledge base's id."""
    logged = decisions.c["action", "target", "decided_by", "decided_at", "undone_by", "undone_at"]
    query = sa.select(
        *decisions.c["candidate_id", "batch"],
        *candidates.c["domain", "value"],
        *logged,
        *decisions.c["added", "kb_id"],
    )
    return query.join_from(decisions, candidates).where(~IS_PARKED)


def _decision(row: Row) -> Decision:
    # Unpacking a row is much quicker than reading its columns by name.
    id, batch, domain, value, action, target, by, made_at, undone_by, undone_at, added, _ = row
    return Decision(
        id=id,
        batch=batch,
        domain=domain,
        value=value,
        action=Action(action),
        target=target,
        decided_by=by,
        decided_at=in_utc(made_at),
        undone_by=undone_by,
        undone_at=in_utc(undone_at) if undone_at else None,
        added=tuple(json.loads(added)),
    )
