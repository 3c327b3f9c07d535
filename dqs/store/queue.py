"""A knowledge base's candidates and the log of decisions on them, as rows."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from dqs.knowledge.candidates import Action, Candidate, Proposal
from dqs.store import rows
from dqs.store.schema import candidates, decisions, key_hash
from dqs.store.stamps import now, user

_MOST_ORIGINS = 20


class Made(NamedTuple):
    """A decision that is still to be logged. `id` is its candidate's."""

    id: int
    action: Action
    target: str | None
    added: list[str]


class Decision(NamedTuple):
    """`added` is what it put in the draft. Decisions made together share a `batch`."""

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
class Queue:
    connection: sa.Connection
    kb_id: int

    def offer(self, proposals: Iterable[Proposal], origin: str, case_sensitive: bool) -> int:
        """Add or update one domain's candidates, and count those that are not decided yet.

        An origin is a job and a source. Each source counts once, whichever jobs have read it.
        The proposals must be ones on which the draft has no word.
        """
        offered = {key_hash(each.value, case_sensitive): each for each in proposals}
        if not offered:
            return 0
        domain = next(iter(offered.values())).domain
        self.rekey(domain, case_sensitive)  # dqs 0.1.0 may have left them out of step
        query = sa.select(*candidates.c["key_hash", "id", "decided", "origins"])
        found = self.connection.execute(query.where(*self._of(domain)))
        known = {row.key_hash: row for row in found if row.key_hash in offered}
        lapsed = self._lapsed({r.id: offered[h] for h, r in known.items() if r.decided})
        self.reopen(sorted(lapsed), "dqs")
        new: list[dict[str, Any]] = []
        seen = []
        for hashed, proposal in offered.items():
            row = known.get(hashed)
            origins = json.loads(row.origins) if row else {}
            origins = {o: n for o, n in origins.items() if _source(o) != _source(origin)}
            origins = dict([*origins.items(), (origin, proposal.frequency)][-_MOST_ORIGINS:])
            fields: dict[str, Any] = {
                "frequency": sum(origins.values()),
                "origins": json.dumps(origins),
                "action": proposal.action.value,
                "target": proposal.target,
                "confidence": proposal.confidence,
            }
            if row is None:
                new.append(fields | {"key_hash": hashed, "value": proposal.value})
            elif not row.decided or row.id in lapsed:
                seen.append(fields | {"own": row.id})
        new.sort(key=lambda fields: (-fields["frequency"], fields["value"]))
        shared = {
            "kb_id": self.kb_id,
            "domain": domain,
            "domain_hash": key_hash(domain),
            "decided": False,
        }
        rows.insert(self.connection, candidates, [fields | shared for fields in new])
        if seen:
            self.connection.execute(
                candidates.update().where(candidates.c.id == sa.bindparam("own")), seen
            )
        return len(new) + len(seen)

    def rekey(self, domain: str, case_sensitive: bool) -> None:
        """Make the domain's candidates one for each value, under this rule for case.

        Where several are now one value, the one that is decided or commonest stands for it. The
        others are set aside, so that their ids and their lines in the log remain.
        """
        query = sa.select(*candidates.c["id", "value", "key_hash"]).where(*self._of(domain))
        stored = self.connection.execute(query).all()
        hashes = {row.id: key_hash(row.value, case_sensitive) for row in stored}
        taken = {row.key_hash for row in stored}
        if all(
            row.key_hash == hashes[row.id]
            or (row.key_hash == _aside(row.id) and hashes[row.id] in taken)
            for row in stored
        ):
            return
        decided = {decision.id for decision in self.standing()}
        commonest_first = query.order_by(candidates.c.frequency.desc(), candidates.c.id)
        ids = self.connection.scalars(commonest_first).all()
        chosen: dict[str, int] = {}
        for id in sorted(ids, key=lambda id: id not in decided):
            chosen.setdefault(hashes[id], id)
        # All are set aside first, since no two may have one hash even for a moment.
        update = candidates.update().where(candidates.c.id == sa.bindparam("own"))
        self.connection.execute(
            update, [{"own": id, "key_hash": _aside(id), "decided": True} for id in ids]
        )
        self.connection.execute(
            update,
            [{"own": id, "key_hash": h, "decided": id in decided} for h, id in chosen.items()],
        )

    def open(self) -> list[Candidate]:
        query = sa.select(*candidates.c[Candidate._fields])
        query = query.where(candidates.c.kb_id == self.kb_id, candidates.c.decided == sa.false())
        return [
            Candidate(*row)._replace(
                action=Action(row.action), origins=tuple(json.loads(row.origins))
            )
            for row in self.connection.execute(query).all()
        ]

    def record(self, made: Sequence[Made], by: str | None) -> None:
        own = decisions.c.kb_id == self.kb_id
        last = self.connection.scalar(sa.select(sa.func.max(decisions.c.batch)).where(own))
        stamp = {
            "kb_id": self.kb_id,
            "batch": (last or 0) + 1,
            "decided_by": by or user(),
            "decided_at": now(),
        }
        logged = [
            {
                "candidate_id": id,
                "action": action.value,
                "target": target,
                "added": json.dumps(added),
            }
            for id, action, target, added in made
        ]
        rows.insert(self.connection, decisions, [each | stamp for each in logged])
        self._mark([each.id for each in made], decided=True)

    def log(self) -> list[Decision]:
        """Newest first. A decision goes by its candidate's id."""
        own = [decisions.c[name] for name in Decision._fields[4:]]
        query = sa.select(
            candidates.c.id, decisions.c.batch, *candidates.c["domain", "value"], *own
        )
        query = query.join_from(decisions, candidates).where(decisions.c.kb_id == self.kb_id)
        found = self.connection.execute(query.order_by(decisions.c.batch.desc(), candidates.c.id))
        return [
            Decision(*row)._replace(
                action=Action(row.action),
                decided_at=row.decided_at.replace(tzinfo=UTC),
                undone_at=row.undone_at and row.undone_at.replace(tzinfo=UTC),
                added=tuple(json.loads(row.added)),
            )
            for row in found
        ]

    def standing(self) -> list[Decision]:
        return [each for each in self.log() if each.undone_at is None]

    def add_to_decision(self, decision: Decision, spelling: str) -> None:
        """Count a spelling among those that the decision added, so that undoing it removes it."""
        row = decisions.c.candidate_id == decision.id, decisions.c.batch == decision.batch
        added = json.dumps([spelling, *decision.added])
        self.connection.execute(decisions.update().where(*row).values(added=added))

    def reopen(self, ids: Sequence[int], by: str | None) -> None:
        for chunk in rows.chunks(ids):
            standing = decisions.c.candidate_id.in_(chunk), decisions.c.undone_at.is_(None)
            undone = {"undone_by": by or user(), "undone_at": now()}
            self.connection.execute(decisions.update().where(*standing).values(undone))
        self._mark(ids, decided=False)

    def rename_domain(self, old: str, new: str) -> None:
        if key_hash(old) != key_hash(new):
            self.clear(new)  # left by a domain that a restore or an import took away
        names = {"domain": new, "domain_hash": key_hash(new)}
        self.connection.execute(candidates.update().where(*self._of(old)).values(names))

    def clear(self, domain: str | None = None) -> None:
        own = self._of(domain)
        ids = sa.select(candidates.c.id).where(*own)
        self.connection.execute(decisions.delete().where(decisions.c.candidate_id.in_(ids)))
        self.connection.execute(candidates.delete().where(*own))

    def _lapsed(self, decided: Mapping[int, Proposal]) -> set[int]:
        """The decisions that the draft has lost, as by a restore. One to reject leaves no trace
        there, unless it was of this very guess."""
        return {
            each.id
            for each in (self.standing() if decided else ())
            if (proposal := decided.get(each.id))
            if each.action is not Action.REJECT or (each.target and each.target == proposal.target)
        }

    def _of(self, domain: str | None) -> list[sa.ColumnElement[bool]]:
        named = [candidates.c.domain_hash == key_hash(domain)] if domain else []
        return [candidates.c.kb_id == self.kb_id, *named]

    def _mark(self, ids: Sequence[int], decided: bool) -> None:
        for chunk in rows.chunks(ids):
            chosen = candidates.update().where(candidates.c.id.in_(chunk))
            self.connection.execute(chosen.values(decided=decided))


def _aside(id: int) -> str:
    """What a candidate that is set aside has in place of its hash."""
    return f"aside {id}"


def _source(origin: str) -> str:
    return origin.partition(" ")[2]
