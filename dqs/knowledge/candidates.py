"""Values that wait for a steward's decision, and what each decision does to a domain's values."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from dqs.errors import ConflictError, InputError, quoted
from dqs.knowledge.groups import Groups
from dqs.knowledge.records import Kind


class Action(StrEnum):
    """The first four can be proposed. A decision can be any."""

    NEW = "new"
    SYNONYM = "synonym"
    ERROR = "error"
    PLACEHOLDER = "placeholder"
    INVALID = "invalid"
    REJECT = "reject"
    EXCLUDE = "exclude"


class Proposal(NamedTuple):
    domain: str
    value: str
    frequency: int
    action: Action = Action.NEW
    target: str | None = None
    confidence: float = 0.0


class Candidate(NamedTuple):
    id: int
    domain: str
    value: str
    frequency: int
    action: Action
    target: str | None
    confidence: float
    origins: tuple[str, ...]

    def as_json(self) -> dict[str, object]:
        """With the name `count`, which a tuple cannot give a field."""
        return {"count" if k == "frequency" else k: v for k, v in self._asdict().items()}


class Choice(NamedTuple):
    """With no action, what was proposed. With no target, the proposed one."""

    id: int
    action: Action | None = None
    target: str | None = None


def add_to(groups: Groups, value: str, action: Action, target: str | None) -> list[str]:
    """Carry out a decision that stores the value, and return the spellings that it added."""
    spellings = [value]
    if action in (Action.SYNONYM, Action.ERROR):
        if not target:
            raise InputError(f"Say which value {quoted(value)} is the {action} of.")
        found = groups.get(target)
        if found and (action is Action.SYNONYM or found.kind is Kind.ERROR):
            target = groups.head(found)
        spellings.insert(0, target)
    added = [spelling for spelling in spellings if groups.get(spelling) is None]
    if value not in added:
        raise ConflictError(f"{quoted(value)} has been added to the draft meanwhile.")
    if action in (Action.INVALID, Action.PLACEHOLDER):
        groups.mark(value, Kind(action))
    elif action is Action.ERROR:
        groups.correct(value, spellings[0])
    else:
        groups.add(spellings[0], spellings[1:])
    return added


def take_back(groups: Groups, added: Sequence[tuple[str, Sequence[str]]]) -> None:
    """Remove what decisions added: for each its value, and all the spellings that it added."""
    values = {groups.key(value) for value, _ in added}
    targets = {
        groups.key(v.target) for v in groups if v.target and groups.key(v.text) not in values
    }
    for value, _ in added:
        if groups.key(value) in targets:
            raise ConflictError(f"Other values now depend on {quoted(value)}. Undo those first.")
    spellings = (spelling for _, own in added for spelling in own)
    groups.remove([s for s in spellings if groups.get(s) and groups.key(s) not in targets])
