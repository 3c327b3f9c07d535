"""Checking each new decision against those before it, so that a run can always obey them all."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from dqs.errors import ConflictError, InputError, quoted
from dqs.messages import Command, Remedy
from dqs.store.pairs import PairDecision

_MOST_STEPS_NAMED = 12


class Ledger:
    """The decisions that stand on one tracked table, with what follows from them.

    In a single table, a pair has no order and "same" is passed on: if 1 is 2 and 2 is 3, then 1 is
    3. Between linked tables, the first key and the second are of different tables, and a record of
    the first table has one partner.
    """

    def __init__(self, kb: str, decisions: Iterable[PairDecision], *, is_linked: bool) -> None:
        self._kb = kb
        self._is_linked = is_linked
        self._by_pair: dict[tuple[str, str], PairDecision] = {}
        self._same: dict[str, list[PairDecision]] = defaultdict(list)
        self._different: dict[str, list[PairDecision]] = defaultdict(list)
        # The keys that are one record share one set.
        self._groups: dict[str, set[str]] = {}
        for decision in decisions:
            self._enter(decision)

    def has(self, first: str, second: str) -> bool:
        """Tell whether there is a decision on this very pair."""
        return self._pair(first, second) in self._by_pair

    def add(self, decision: PairDecision) -> bool:
        """Enter a decision, unless it contradicts others. Return False if it was made before."""
        first, second = decision.first_key, decision.second_key
        if first == second and not self._is_linked:
            raise InputError(f"A pair is two records, but both keys are {quoted(first)}.")
        earlier = self._by_pair.get(self._pair(first, second))
        if earlier and earlier.is_same == decision.is_same:
            return False
        if obstacles := [earlier] if earlier else self._obstacles(decision):
            raise self._contradiction(decision, obstacles)
        self._enter(decision)
        return True

    def _pair(self, first: str, second: str) -> tuple[str, str]:
        return (first, second) if self._is_linked or first < second else (second, first)

    def _group(self, key: str) -> set[str]:
        return self._groups.setdefault(key, {key})

    def _enter(self, decision: PairDecision) -> None:
        first, second = decision.first_key, decision.second_key
        self._by_pair[self._pair(first, second)] = decision
        by_key = self._same if decision.is_same else self._different
        by_key[first].append(decision)
        if self._is_linked:
            return
        by_key[second].append(decision)
        smaller, larger = sorted([self._group(first), self._group(second)], key=len)
        if decision.is_same and smaller is not larger:
            larger |= smaller
            self._groups.update(dict.fromkeys(smaller, larger))

    def _obstacles(self, decision: PairDecision) -> Sequence[PairDecision]:
        """Return a chain of decisions that rules this one out, or nothing."""
        first, second = decision.first_key, decision.second_key
        if self._is_linked:
            return self._same[first] if decision.is_same else []
        if self._group(first) is self._group(second):
            return [] if decision.is_same else self._chain(first, second)
        if not decision.is_same:
            return []
        start, end = sorted([first, second], key=lambda key: len(self._group(key)))
        for near in sorted(self._group(start)):
            for parting in self._different[near]:
                far = _partner(parting, near)
                if far in self._group(end):
                    return [*self._chain(start, near), parting, *self._chain(far, end)]
        return []

    def _chain(self, start: str, end: str) -> list[PairDecision]:
        """Return the shortest chain of "same" decisions between two keys of one group."""
        reached_by: dict[str, PairDecision | None] = {end: None}
        waiting = deque([end])
        while start not in reached_by:
            key = waiting.popleft()
            for decision in self._same[key]:
                if (partner := _partner(decision, key)) not in reached_by:
                    reached_by[partner] = decision
                    waiting.append(partner)
        chain = []
        while step := reached_by[start]:
            chain.append(step)
            start = _partner(step, start)
        return chain

    def _contradiction(
        self, decision: PairDecision, obstacles: Sequence[PairDecision]
    ) -> ConflictError:
        steps = "; ".join(map(_described, obstacles[:_MOST_STEPS_NAMED]))
        if len(obstacles) > _MOST_STEPS_NAMED:
            steps += f"; and {len(obstacles) - _MOST_STEPS_NAMED:,} more"
        cause = f"{_keys(decision)} cannot be {_verdict(decision)}: {steps}."
        if self._is_linked and obstacles[0].second_key != decision.second_key:
            cause += " A record is linked to one partner."
        if all(obstacle.id is None for obstacle in obstacles):
            return ConflictError(cause, remedy="Change one of these decisions.")
        undoing = Command("pair undo", (self._kb, "ID"))
        return ConflictError(cause, remedy=Remedy("Take back what is wrong with ", undoing, "."))


def _partner(decision: PairDecision, key: str) -> str:
    return decision.second_key if key == decision.first_key else decision.first_key


def _keys(decision: PairDecision) -> str:
    return f"{quoted(decision.first_key)} and {quoted(decision.second_key)}"


def _verdict(decision: PairDecision) -> str:
    return "the same" if decision.is_same else "different"


def _described(decision: PairDecision) -> str:
    origin = "an earlier row"
    if decision.id is not None:
        origin = f"decision {decision.id}, by {decision.decided_by}"
    return f"{_keys(decision)} are {_verdict(decision)} ({origin})"
