"""Deciding on pairs and clusters, taking records out of a cluster, and undoing.

A decision that contradicts an earlier one is refused, so all that stand can always be obeyed.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from dqs.errors import ConflictError, InputError, NotFoundError
from dqs.jobs.projects.duplicates import descriptions, filters
from dqs.jobs.projects.duplicates.descriptions import Decision, sentence, with_authors
from dqs.jobs.projects.duplicates.filters import Filter, State
from dqs.jobs.projects.duplicates.following import LogFollower
from dqs.jobs.projects.duplicates.grouping import Groups
from dqs.jobs.projects.duplicates.log import Action, Entry, Log, Sides
from dqs.jobs.projects.duplicates.opened import PARTED, Match, Standing
from dqs.jobs.session import Session
from dqs.matching import MatchStatus

MOST_AT_ONCE = 10_000
_MOST_WARNINGS = 3


@dataclass(frozen=True)
class Selection:
    """Pairs or clusters as they were at `revision`: by id, or the undecided ones of a filter."""

    revision: str
    pairs: Sequence[int] = ()
    clusters: Sequence[int] = ()
    shown_pairs: Filter | None = None
    shown_clusters: Filter | None = None


@dataclass(frozen=True)
class Outcome:
    """How many decisions were made or undone. The warnings say which were left out, and why."""

    batch: int
    count: int
    description: str
    warnings: Sequence[str] = ()


def decide(session: Session, match: Match, selection: Selection, *, same: bool) -> Outcome:
    """Decide that the records of each selected pair or cluster are the same, or all different.

    Those that conflict with earlier decisions are left out. If all do, that is an error.
    """
    with match.current(writing=True) as log:
        unseen = unseen_entries(session, match, selection.revision)
        pairs, clusters = _selected(match, selection, unseen)
        if pairs:
            attempts = list(_on_pairs(match, pairs, same=same))
        else:
            attempts = [_on_cluster(match, leader, unseen, same=same) for leader in clusters]
        return add_attempts(session, match, log, attempts, same=same)


def add_attempts(
    session: Session,
    match: LogFollower,
    log: Log,
    attempts: Sequence[Sides | ConflictError],
    *,
    same: bool,
) -> Outcome:
    """Add the decisions that nothing stands in the way of, and warn of the others."""
    conflicts = [each for each in attempts if isinstance(each, ConflictError)]
    decided = [each for each in attempts if not isinstance(each, ConflictError)]
    if not decided:
        raise conflicts[0]
    outcome = _add(session, match, log, Action.SAME if same else Action.DIFFERENT, decided)
    warnings = [f"Left out: {conflict.cause}" for conflict in conflicts[:_MOST_WARNINGS]]
    if len(conflicts) > _MOST_WARNINGS:
        warnings.append(f"{len(conflicts):,} were left out in all.")
    return replace(outcome, warnings=warnings)


def take_out(session: Session, match: Match, revision: str, records: Sequence[int]) -> Outcome:
    """Take records out of their cluster. They stay together, and so do the others."""
    with match.current(writing=True) as log:
        unseen = unseen_entries(session, match, revision)
        if not records:
            raise InputError("Tick the records to take out.")
        check_ids(records, len(match.kept), "record")
        members = match.members(records[0]).tolist()
        if conflict := _changed_unseen(match, members, unseen):
            raise conflict
        taken, rest = set(records), set(members) - set(records)
        if len(members) == 1:
            raise ConflictError(sentence(f"{match.kept.named(members)} is in no cluster"))
        if not rest or not taken <= set(members):
            raise InputError("Take some of the records of one cluster out, and leave the others.")
        holding = [each for each in _same_among(match, records) if rest & set(each.records)]
        if holding:
            clause = f"{match.kept.named(list(taken))} cannot be taken out"
            raise contradiction(match, clause, holding)
        return _add(session, match, log, Action.TAKE_OUT, [[sorted(taken), sorted(rest)]])


def undo(
    session: Session, match: LogFollower, *, id: int | None = None, batch: int | None = None
) -> Outcome:
    """Undo one decision, or those of one batch. By default that is the caller's own last batch."""
    with match.current(writing=True) as log:
        if id is not None:
            undone = [match.decisions[id]] if id in match.decisions else []
        else:
            batch = _last_batch(session, match) if batch is None else batch
            following = _entries_after(match, batch - 1)
            entries = takewhile(lambda entry: entry.batch == batch, following)
            undone = [entry for entry in entries if entry.id in match.decisions]
        if not undone:
            raise ConflictError("That decision has been undone already.")
        match.play(log.add_undoing(session.actor, undone))
        return Outcome(undone[0].batch, len(undone), descriptions.of_batch(match.kept, undone))


def history(match: LogFollower, offset: int, limit: int) -> list[Decision]:
    """List the decisions that stand, the newest first."""
    with match.current():
        entries = islice(reversed(match.decisions.values()), offset, offset + limit)
        return [Decision.of(match.kept, entry) for entry in entries]


def _add(
    session: Session, match: LogFollower, log: Log, action: Action, decided: Sequence[Sides]
) -> Outcome:
    entries = log.add_decisions(session.actor, action, decided)
    match.play(entries)
    return Outcome(entries[0].batch, len(entries), descriptions.of_batch(match.kept, entries))


def _last_batch(session: Session, match: LogFollower) -> int:
    for decision in reversed(match.decisions.values()):
        if decision.author == session.actor:
            return decision.batch
    raise ConflictError("You have no decision to undo.")


def _entries_after(match: LogFollower, id: int) -> list[Entry]:
    return match.entries[bisect_right(match.entries, id, key=lambda entry: entry.id) :]


def unseen_entries(session: Session, match: LogFollower, revision: str) -> dict[int, Entry]:
    """Return, by id, what was entered since the revision that the caller saw and may surprise them.

    Their own partings do not, since those leave only what they have seen.
    """
    match_id, _, seen = revision.partition(".")
    if match_id != match.id or not seen.isdecimal():
        raise ConflictError("The project has been matched again.", remedy="Look at it once more.")
    entries = _entries_after(match, int(seen))
    return {
        entry.id: entry
        for entry in entries
        if entry.author != session.actor or entry.action in (Action.SAME, None)
    }


def _selected(
    match: Match, selection: Selection, unseen: dict[int, Entry]
) -> tuple[list[int], list[int]]:
    """Return the selected pairs, and the leaders of the selected clusters."""
    kept = match.kept
    ways = [selection.pairs, selection.clusters, selection.shown_pairs, selection.shown_clusters]
    if sum(map(bool, ways)) != 1:
        raise InputError("Select either some pairs or some clusters.")
    refuse_changed_filter(selection, unseen)
    check_ids(selection.pairs, len(kept.status), "pair")
    check_ids(selection.clusters, len(kept), "cluster")
    pairs, records = list(selection.pairs), list(selection.clusters)
    if wanted := selection.shown_pairs:
        pairs = filters.shown_pairs(match, replace(wanted, state=State.UNDECIDED)).tolist()
    if wanted := selection.shown_clusters:
        places = filters.shown_clusters(match, replace(wanted, state=State.UNDECIDED))
        records = kept.order[places].tolist()
    check_count(len(pairs) + len(records))
    # Where not all pairs can be the same, the likelier ones are.
    return sorted(set(pairs)), list(dict.fromkeys(match.leader[records].tolist()))


def refuse_changed_filter(selection: Selection, unseen: dict[int, Entry]) -> None:
    """Refuse to decide on all that a filter shows, if its author has not seen that."""
    if unseen and (selection.shown_pairs or selection.shown_clusters):
        author = next(iter(unseen.values())).author
        raise ConflictError(
            f"What is shown may have changed, since {author} has been deciding meanwhile.",
            remedy="Look at it once more.",
        )


def check_count(count: int) -> None:
    """Refuse to decide on nothing, or on too many at once."""
    if not count:
        raise ConflictError("Nothing that is shown is undecided.")
    if count > MOST_AT_ONCE:
        raise InputError(
            f"At most {MOST_AT_ONCE:,} can be decided at once.", remedy="Narrow the filter."
        )


def check_ids(ids: Sequence[int], count: int, noun: str) -> None:
    """Refuse ids that are not those of `count` pairs, clusters or records."""
    if not all(0 <= id < count for id in ids):
        raise NotFoundError(f"The match has no such {noun}.")


def _on_pairs(match: Match, pairs: Sequence[int], *, same: bool) -> Iterator[Sides | ConflictError]:
    """Give the decision on each pair, or what stands in its way."""
    kept = match.kept
    joined_so_far = Groups(match.partings)
    for pair in pairs:
        first, second = records = kept.records_of(pair)
        leaders = match.leader[records].tolist()
        if match.pair_status[pair] != MatchStatus.POSSIBLE:
            yield _settled(match, pair, same=same)
        elif not same:
            yield [[first], [second]]
        elif joined_so_far.join(*leaders):
            yield [records]
        else:
            obstacles = [match.decisions[id] for id in joined_so_far.obstacles(*leaders)]
            yield contradiction(match, f"{kept.named(records)} cannot be the same", obstacles)


def settling(match: Match, pair: int) -> list[Entry]:
    """Return the decisions that have settled a pair: those on it, or else on its clusters."""
    first, second = match.kept.records_of(pair)
    if match.pair_status[pair] == PARTED:
        decisions = [match.decisions[id] for id in match.keeping_apart(first, second)]
    elif match.pair_status[pair] == MatchStatus.MATCHED:
        decisions = _same_among(match, match.members(first).tolist())
    else:
        return []
    return [each for each in decisions if {first, second} <= set(each.records)] or decisions


def _settled(match: Match, pair: int, *, same: bool) -> ConflictError:
    names = match.kept.named(match.kept.records_of(pair))
    if match.kept.status[pair] == match.pair_status[pair]:
        return ConflictError(
            sentence(f"{names} are in one cluster"), remedy="Decide on the cluster instead."
        )
    verdict = "the same" if same else "different"
    if (match.pair_status[pair] == MatchStatus.MATCHED) != same:
        return contradiction(match, f"{names} cannot be {verdict}", settling(match, pair))
    decisions = with_authors(match.kept, settling(match, pair))
    return ConflictError(sentence(f"{names} are {verdict} already: {decisions}"))


def _on_cluster(
    match: Match, leader: int, unseen: dict[int, Entry], *, same: bool
) -> Sides | ConflictError:
    """Give the decision on a cluster, or what stands in its way."""
    members = sorted(match.members(leader).tolist())
    if conflict := _changed_unseen(match, members, unseen):
        return conflict
    standing = match.standing_at_place[match.kept.place[leader]]
    if standing == Standing.ALONE:
        return ConflictError(sentence(f"{match.kept.named(members)} is in no cluster"))
    joining = _same_among(match, members)
    if same and standing == Standing.CONFIRMED:
        names, decisions = match.kept.named(members), with_authors(match.kept, joining)
        return ConflictError(sentence(f"{names} are the same already: {decisions}"))
    if same:
        return [members]
    if joining:
        return contradiction(match, f"{match.kept.named(members)} cannot all differ", joining)
    return [[member] for member in members]


def _same_among(match: Match, records: Sequence[int]) -> list[Entry]:
    return [each for each in match.decisions_on(records) if each.action is Action.SAME]


def _changed_unseen(
    match: Match, members: Sequence[int], unseen: dict[int, Entry]
) -> ConflictError | None:
    """Make the error for a cluster on which someone has decided since the caller saw it."""
    ids = unseen.keys() & set(match.last_changed_by[members].tolist())
    if not ids:
        return None
    entry = unseen[max(ids)]
    change = (
        with_authors(match.kept, [entry]) if entry.action else f"{entry.author} undid a decision"
    )
    return ConflictError(
        f"The cluster has changed meanwhile: {change}.", remedy="Look at it once more."
    )


def contradiction(match: LogFollower, clause: str, obstacles: Sequence[Entry]) -> ConflictError:
    """Make the error for a decision that earlier ones rule out."""
    return ConflictError(
        sentence(f"{clause}: {with_authors(match.kept, obstacles)}"),
        remedy="If that is wrong, undo it first.",
    )
