"""Checks of a text before it becomes a leading value, which cleansing then writes into cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dqs.errors import InputError, NotFoundError, quoted
from dqs.knowledge.records import Settings
from dqs.knowledge.settings import value_type_of
from dqs.valuetypes.kinds import TEXTS
from dqs.valuetypes.protocol import Reading

if TYPE_CHECKING:
    from dqs.store.drafts.domains import DomainRow

_MOST_OFFERED = 3


class UnknownTargetError(NotFoundError):
    """A domain lacks the value that another was to belong to. It may be half a name, or a slip."""

    def __init__(self, target: str, domain: str, nearest: Sequence[str]) -> None:
        guess = f" Did you mean {' or '.join(map(quoted, nearest))}?" if nearest else ""
        super().__init__(f"No value {quoted(target)} in {domain}.{guess}")
        self.target = target
        self.nearest = nearest


def refuse_unknown_target(row: DomainRow, target: str) -> None:
    """Raise an `UnknownTargetError`, with what may have been meant, unless the value is stored."""
    from dqs.jobs.review.targets import nearest_values  # other edits need not load rapidfuzz

    if row.values.stored_among([target]):
        return
    slips = nearest_values(row, {target}).values()
    completions = [value.text for value in row.values.completing(target, _MOST_OFFERED)]
    nearest = list(dict.fromkeys([*completions, *slips]))
    raise UnknownTargetError(target, row.name, nearest)


def refuse_wrong_type(settings: Settings, leading: str) -> None:
    """Refuse a leading value that is no number or date, in a domain of numbers or dates."""
    if value_type_of(settings).kind is TEXTS:
        return
    reading = _failed_reading(settings, leading)
    if reading and not reading.deciding_option:  # an ambiguous date is still a date
        raise InputError(
            f"{quoted(leading)} cannot be a leading value of type {settings.type}"
            f" ({reading.fault}).",
            remedy="It can be a synonym, an error, an invalid value or a placeholder.",
        )


def exception_notes(settings: Settings, leading: str) -> list[str]:
    """Warn of a leading value that its type refuses. It may be meant, as the phone 911 is."""
    if reading := _failed_reading(settings, leading):
        fault = reading.fault
        return [f"{quoted(leading)} will now pass, although its type refuses it ({fault})."]
    return []


def _failed_reading(settings: Settings, text: str) -> Reading | None:
    """Return what the type makes of a text, if it can read it neither as typed nor as stored."""
    value_type = value_type_of(settings)
    if value_type.is_free_text:
        return None
    readings = value_type.read(text), value_type.read(text, had_type=True)
    return readings[0] if all(reading.value is None for reading in readings) else None
