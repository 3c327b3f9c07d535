"""Values that wait for a steward's decision, and what each decision does to a domain's values."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from dqs.errors import ConflictError, InputError, quoted
from dqs.knowledge.records import Kind
from dqs.knowledge.value_edits import Groups


class Action(StrEnum):
    """What is to become of a candidate. A job can propose the first four, a steward choose any."""

    NEW = "new"
    SYNONYM = "synonym"
    ERROR = "error"
    PLACEHOLDER = "placeholder"
    INVALID = "invalid"
    REJECT = "reject"
    EXCLUDE = "exclude"


class Proposal(NamedTuple):
    """A value that a job suggests for a domain, having seen it `frequency` times.

    `target` is the value that a synonym or an error would belong to.
    """

    domain: str
    value: str
    frequency: int
    action: Action = Action.NEW
    target: str | None = None
    confidence: float = 0.0


class Candidate(NamedTuple):
    """A proposal in the review queue. `origins` are the jobs and sources that it came from."""

    id: int
    domain: str
    value: str
    frequency: int
    action: Action
    target: str | None
    confidence: float
    origins: tuple[str, ...]

    def as_json(self) -> dict[str, object]:
        """Return the fields by their names in JSON.

        There the frequency is called `count`, which a named tuple cannot call a field.
        """
        fields = self._asdict().items()
        return {"count" if name == "frequency" else name: value for name, value in fields}


class Shown(NamedTuple):
    """What was proposed for a candidate when a steward looked. A later run may propose another."""

    action: Action
    target: str | None = None


class Choice(NamedTuple):
    """A steward's decision on a candidate. An action or a target left out is as was proposed.

    With `shown`, the decision holds only if that is still what is proposed.
    """

    id: int
    action: Action | None = None
    target: str | None = None
    shown: Shown | None = None


def add_to(groups: Groups, value: str, action: Action, target: str | None) -> list[str]:
    """Carry out a decision that stores the value, and return the spellings that it added."""
    spellings = [value]
    if action in (Action.SYNONYM, Action.ERROR):
        if not target:
            raise InputError(f"Say which value {quoted(value)} is the {action} of.")
        stored = groups.get(target)
        # A synonym belongs to a leading value, and an error cannot be corrected to another error.
        if stored and (action is Action.SYNONYM or stored.kind is Kind.ERROR):
            target = groups.head(stored)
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


def take_back(groups: Groups, additions: Sequence[tuple[str, Sequence[str]]]) -> None:
    """Remove what some decisions added, but keep a target that other values still need.

    Each addition is a decision's own value, and all the spellings that came with it.
    """
    leaving_keys = {groups.key(value) for value, _ in additions}
    needed_keys = {
        groups.key(value.target)
        for value in groups
        if value.target and groups.key(value.text) not in leaving_keys
    }
    unwanted: list[str] = []
    for value, spellings in additions:
        if groups.key(value) in needed_keys:
            raise ConflictError(
                f"Other values now depend on {quoted(value)}.", remedy="Undo those first."
            )
        unwanted += [spelling for spelling in spellings if groups.key(spelling) not in needed_keys]
    groups.remove([spelling for spelling in unwanted if groups.get(spelling)])
