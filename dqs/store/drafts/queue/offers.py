"""Adding proposals to the queue, so that each value of a domain has one candidate."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa

from dqs.knowledge.candidates import Action, Proposal
from dqs.store.drafts.queue.decisions import DecisionLog
from dqs.store.drafts.queue.places import (
    IS_OPEN,
    IS_UNDECIDED,
    DomainQueue,
    Rank,
    place_of,
    update_each,
)
from dqs.store.rows import Row, insert
from dqs.store.schema import candidates, key_hash
from dqs.store.searching import search_key

_MOST_ORIGINS = 20
_MOST_CACHED_ORIGINS = 1_000  # most candidates are rare, and so have the same few counts
AUTOMATIC_AUTHOR = "dqs"

_Columns: TypeAlias = dict[str, Any]


class _KnownCandidate(NamedTuple):
    """The columns that are needed of a candidate whose value is offered again."""

    key_hash: str
    id: int
    value: str
    origins: str
    arrival: int
    decided: bool
    is_open: bool


def offer(queue: DomainQueue, proposals: Iterable[Proposal], origin: str) -> int:
    """Add or update a candidate for each proposal, and return how many of those are open.

    The proposals must have passed `queue.drop_answered`. An origin is a job and a source, as in
    `cleanse orders.csv`. Each source counts once, whichever jobs have read it.
    """
    offered = {queue.values.hash_of(proposal.value): proposal for proposal in proposals}
    known = _known_candidates(queue, offered)
    lapsed = _reopen_lapsed(queue, known, offered)
    changed_rows = [
        _changed_row(candidate, offered[hashed], origin)
        for hashed, candidate in known.items()
        if not candidate.decided or candidate.id in lapsed
    ]
    new = {hashed: proposal for hashed, proposal in offered.items() if hashed not in known}
    new_rows = _new_rows(queue, new, origin)
    rows = [*changed_rows, *new_rows]
    values = {row["value"] for row in rows}
    other_members = _values_proposed_for(queue, values) - values
    _set_places(queue, rows)
    update_each(queue.connection, changed_rows)
    insert(queue.connection, candidates, new_rows)
    open_before = sum(1 for candidate in known.values() if candidate.is_open)
    queue.add_to_count(len(rows) - open_before)
    queue.refresh(other_members)  # their heads may have moved
    return len(rows)


def retarget(queue: DomainQueue, old: str, new: str) -> None:
    """Make the undecided candidates that were proposed for a value follow it to its new text."""
    query = sa.select(*candidates.c["id", "value", "target"]).where(IS_UNDECIDED)
    old_hash = queue.values.hash_of(old)
    rows = [
        row
        for row in queue.find(query, candidates.c.target_hash, [old])
        if queue.values.hash_of(row.target) == old_hash
    ]
    target = {"target": new, "target_hash": key_hash(new)}
    update_each(queue.connection, [{"candidate_id": row.id, **target} for row in rows])
    queue.refresh([row.value for row in rows])


def rekey(queue: DomainQueue) -> None:
    """Give each value one candidate again, after the domain's rule for case may have changed.

    Where several candidates are now one value, the one that is decided, or else the commonest,
    stands for it. The others are set aside, so that their ids and their lines in the log remain.
    The caller refreshes the queue afterwards.
    """
    query = sa.select(*candidates.c["id", "value", "key_hash", "frequency"])
    rows = queue.connection.execute(query.where(queue.in_domain)).all()
    hashes = {row.id: queue.values.hash_of(row.value) for row in rows}
    taken = {row.key_hash for row in rows}

    def is_keyed_rightly(row: Row) -> bool:
        if row.key_hash == _set_aside_hash(row.id):
            return hashes[row.id] in taken
        return bool(row.key_hash == hashes[row.id])

    if all(map(is_keyed_rightly, rows)):
        return
    standing = DecisionLog(queue.connection, queue.kb_id).standing_on(hashes)
    decided = {decision.id for decision in standing}
    chosen_ids: dict[str, int] = {}
    for row in sorted(rows, key=lambda row: (row.id not in decided, -row.frequency, row.id)):
        chosen_ids.setdefault(hashes[row.id], row.id)
    # All are set aside first, since no two may have one hash even for a moment.
    update_each(
        queue.connection,
        [{"candidate_id": id, "key_hash": _set_aside_hash(id), "decided": True} for id in hashes],
    )
    update_each(
        queue.connection,
        [
            {"candidate_id": id, "key_hash": hashed, "decided": id in decided}
            for hashed, id in chosen_ids.items()
        ],
    )


def rebuild_lookup_columns(connection: sa.Connection, kb_id: int) -> None:
    """Compute again the columns by which a knowledge base's candidates are found and ordered.

    All are left closed. The caller then refreshes the queue of each domain.
    """
    query = sa.select(*candidates.c["id", "value", "target"]).where(candidates.c.kb_id == kb_id)
    changes: list[dict[str, object]] = [
        {
            "candidate_id": row.id,
            "arrival": row.id,
            "is_open": False,
            "value_hash": key_hash(row.value),
            "target_hash": _target_hash(row.target),
            "search_key": search_key(row.value),
        }
        for row in connection.execute(query)
    ]
    update_each(connection, changes)


def _known_candidates(
    queue: DomainQueue, offered: Mapping[str, Proposal]
) -> dict[str, _KnownCandidate]:
    """Find the candidates that the offered values have already, by their hashes."""
    query = sa.select(*candidates.c[_KnownCandidate._fields])
    spellings = [proposal.value for proposal in offered.values()]
    rows = queue.find(query, candidates.c.value_hash, spellings)
    stored = (_KnownCandidate._make(row[: len(_KnownCandidate._fields)]) for row in rows)
    return {candidate.key_hash: candidate for candidate in stored if candidate.key_hash in offered}


def _reopen_lapsed(
    queue: DomainQueue, known: Mapping[str, _KnownCandidate], offered: Mapping[str, Proposal]
) -> set[int]:
    """End the decisions that do not answer what is offered now. Return their candidates' ids.

    A value is offered only if the draft says nothing about it, so a decision on it has been lost,
    as by a restore. A rejection is different: it keeps the value from being proposed by itself.
    It does not keep out a guess that the draft has not rejected, such as the next best one.
    """
    proposals = {row.id: offered[hashed] for hashed, row in known.items() if row.decided}
    log = DecisionLog(queue.connection, queue.kb_id)
    lapsed = {
        decision.id
        for decision in log.standing_on(proposals)
        if decision.action is not Action.REJECT or proposals[decision.id].target
    }
    log.mark_undone(lapsed, AUTOMATIC_AUTHOR)
    return lapsed


def _values_proposed_for(queue: DomainQueue, targets: set[str]) -> set[str]:
    """Return the values of the open candidates that have one of these targets."""
    query = sa.select(*candidates.c["value", "target"])
    query = query.where(IS_OPEN, candidates.c.target.is_not(None))
    rows = queue.find(query, candidates.c.target_hash, targets)
    return {row.value for row in rows if row.target in targets}


def _new_rows(queue: DomainQueue, new: Mapping[str, Proposal], origin: str) -> list[_Columns]:
    """Make the rows of new candidates. The most frequent come first, and so get the lowest ids."""
    # Arrivals must rise as ids do. No arrival is above its own id, so the highest id is a start.
    highest_id = queue.connection.scalar(sa.select(sa.func.max(candidates.c.id))) or 0
    domain_hash = key_hash(queue.domain)
    in_order = sorted(new, key=lambda hashed: (-new[hashed].frequency, new[hashed].value))
    rows = []
    for arrival, hashed in enumerate(in_order, start=highest_id + 1):
        proposal = new[hashed]
        frequency, origins = _with_origin("{}", origin, proposal.frequency)
        rows.append(
            {
                "kb_id": queue.kb_id,
                "domain": queue.domain,
                "domain_hash": domain_hash,
                "key_hash": hashed,
                "value": proposal.value,
                "value_hash": key_hash(proposal.value) if queue.values.case_sensitive else hashed,
                "search_key": search_key(proposal.value),
                "arrival": arrival,
                "decided": False,
                "frequency": frequency,
                "origins": origins,
                **_proposed_columns(proposal),
            }
        )
    return rows


def _changed_row(candidate: _KnownCandidate, proposal: Proposal, origin: str) -> _Columns:
    """Make the change to a candidate whose value is proposed again."""
    frequency, origins = _with_origin(candidate.origins, origin, proposal.frequency)
    return {
        "candidate_id": candidate.id,
        "value": candidate.value,
        "arrival": candidate.arrival,
        "frequency": frequency,
        "origins": origins,
        **_proposed_columns(proposal),
    }


def _proposed_columns(proposal: Proposal) -> _Columns:
    """Return the columns in which a value's latest proposal replaces any earlier one."""
    return {
        "action": proposal.action.value,
        "target": proposal.target,
        "target_hash": _target_hash(proposal.target),
        "confidence": proposal.confidence,
        "is_open": True,
    }


def _set_places(queue: DomainQueue, rows: list[_Columns]) -> None:
    """Add its place to each row that is about to be stored. Its head may be stored already."""
    targets = {row["target"] for row in rows if row["target"]}
    heads = queue.heads_among(targets)
    for row in rows:
        if row["value"] in targets:
            if row["action"] == Action.NEW:
                heads[row["value"]] = Rank(row["frequency"], row["arrival"])
            else:
                heads.pop(row["value"], None)
    for row in rows:
        row["place"] = place_of(Rank(row["frequency"], row["arrival"]), heads.get(row["target"]))


@lru_cache(_MOST_CACHED_ORIGINS)
def _with_origin(earlier: str, origin: str, frequency: int) -> tuple[int, str]:
    """Put one source's count among a candidate's origins. Return the total and the new JSON."""
    counts = [
        (earlier_origin, count)
        for earlier_origin, count in json.loads(earlier).items()
        if not _are_one_source(earlier_origin, origin)
    ]
    counts.append((origin, frequency))
    latest = dict(counts[-_MOST_ORIGINS:])
    return sum(latest.values()), json.dumps(latest)


def _target_hash(target: str | None) -> str | None:
    return key_hash(target) if target else None


def _set_aside_hash(candidate_id: int) -> str:
    """Return what a candidate that is set aside has in place of the hash of its value."""
    return f"aside {candidate_id}"


@lru_cache(_MOST_CACHED_ORIGINS)
def _are_one_source(origin: str, other_origin: str) -> bool:
    """Tell whether two origins name one source, whatever their jobs.

    A command names a file as it was typed, and a job file by its whole path. So a relative path
    is taken for the absolute one that ends with it.
    """
    first, second = _source(origin), _source(other_origin)
    if first.is_absolute() == second.is_absolute():
        return first == second
    absolute, relative = (first, second) if first.is_absolute() else (second, first)
    ending = tuple(part for part in relative.parts if part != "..")
    return absolute.parts[-len(ending) :] == ending


def _source(origin: str) -> PurePath:
    """Return an origin without the name of its job, as a path without detours."""
    return PurePath(os.path.normpath(origin.partition(" ")[2]))
