"""Putting decisions into words, with each record named as its pages name it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from dqs.errors import counted
from dqs.jobs.projects.duplicates.log import Action, Entry

_MOST_NAMED = 4


class Naming(Protocol):
    """A kept match, or a kept link between two tables."""

    def named(self, records: Sequence[int]) -> str:
        """Name some of its records."""


@dataclass(frozen=True)
class Decision:
    """A decision as it is listed. `record` is one of those that it is about."""

    id: int
    batch: int
    author: str
    at: datetime
    action: Action
    record: int
    description: str

    @classmethod
    def of(cls, kept: Naming, entry: Entry) -> "Decision":
        """Describe an entry of the log that is no undoing."""
        assert entry.action is not None
        return cls(
            id=entry.id,
            batch=entry.batch,
            author=entry.author,
            at=entry.at,
            action=entry.action,
            record=entry.sides[0][0],
            description=sentence(_clause(kept, entry)),
        )


def sentence(clause: str) -> str:
    """Give a clause its capital and its full stop."""
    return f"{clause[0].upper()}{clause[1:]}."


def with_authors(kept: Naming, decisions: Sequence[Entry]) -> str:
    """Tell who decided what: `ann decided that rows 2 and 7 are the same`."""
    clauses = [
        f"{each.author} decided that {_clause(kept, each)}" for each in decisions[:_MOST_NAMED]
    ]
    if len(decisions) > _MOST_NAMED:
        clauses.append(f"and there are {len(decisions) - _MOST_NAMED:,} more such decisions")
    return "; ".join(clauses)


def of_batch(kept: Naming, decisions: Sequence[Entry]) -> str:
    """Say what the decisions of one request were."""
    if len(decisions) == 1:
        return sentence(_clause(kept, decisions[0]))
    are_pairs = all(len(decision.records) == 2 for decision in decisions)
    count = counted(len(decisions), "pair" if are_pairs else "cluster")
    verdict = "the same" if decisions[0].action is Action.SAME else "different"
    return f"The records of each of {count} are {verdict}."


def _clause(kept: Naming, decision: Entry) -> str:
    if decision.action is Action.TAKE_OUT:
        taken, rest = decision.sides
        verb = "does" if len(taken) == 1 else "do"
        return f"{kept.named(taken)} {verb} not belong with {kept.named(rest)}"
    verdict = "the same" if decision.action is Action.SAME else "different"
    return f"{kept.named(decision.records)} are {verdict}"
