"""Deciding what a verdict in an earlier result teaches a domain.

A correction goes straight into the draft only if its reason shows that stored knowledge made it.
Any other correction goes to review.
"""

from collections.abc import Iterable
from typing import NamedTuple

from dqs.knowledge.candidates import Action
from dqs.knowledge.result_lines import Line, Outcome, without_null
from dqs.reasons import ReasonCode
from dqs.text.keys import key

# The reasons of a correction that stored knowledge made, and how to store that knowledge again.
_ACTION_BY_REASON = {
    ReasonCode.SYNONYM: Action.SYNONYM,
    ReasonCode.KNOWN_ERROR: Action.ERROR,
    ReasonCode.DOMAIN_VALUE: Action.ERROR,  # DQS gives this reason for a known error too
    ReasonCode.PLACEHOLDER: Action.PLACEHOLDER,
    ReasonCode.STANDARDIZED: Action.NEW,
}
# What a rule, a rewrite, a term relation or the rest of a record decided holds for that record
# only. So does the choice between two readings of a number or a date.
_REASONS_OF_ONE_RECORD = {
    ReasonCode.PASSED_RULES,
    ReasonCode.FAILED_RULE,
    ReasonCode.CORRECTED_BY_RULE,
    ReasonCode.RULES_DISAGREE,
    ReasonCode.TERM_RELATION,
    ReasonCode.CORRECTED_BY_REWRITE,
    ReasonCode.REWRITE_DOES_NOT_SETTLE,
    ReasonCode.FILLED,
    ReasonCode.MOVED_FROM,
    ReasonCode.MOVED_TO,
    ReasonCode.KNOWN_COMBINATION,
    ReasonCode.CORRECTED_BY_COMBINATION,
    ReasonCode.UNKNOWN_COMBINATION,
    ReasonCode.OF_MEMBERS,
    ReasonCode.AMBIGUOUS_NUMBER,
    ReasonCode.AMBIGUOUS_DATE,
}
# A decision in a project may have been meant for one cell, so it is reviewed before it is stored.
_REASONS_OF_A_STEWARD = {ReasonCode.APPROVED, ReasonCode.KEPT, ReasonCode.RETYPED}
# Only a domain with a list of values gives these.
_REASONS_OF_A_LIST = {
    ReasonCode.DOMAIN_VALUE,
    ReasonCode.SYNONYM,
    ReasonCode.KNOWN_ERROR,
    ReasonCode.KNOWN_INVALID,
    ReasonCode.SIMILAR,
    ReasonCode.NEW_VALUE,
    ReasonCode.NOT_IN_DOMAIN,
}


class Lesson(NamedTuple):
    """What to make of a value. Unless the lesson is `certain`, a steward decides."""

    value: str
    action: Action
    target: str | None = None
    certain: bool = False


def has_list(lines: Iterable[Line]) -> bool:
    """Whether the reasons show that the domain had a list of values, and not only rules."""
    reasons = {line.reason_code for line in lines}
    return ReasonCode.PASSED_RULES not in reasons and not reasons.isdisjoint(_REASONS_OF_A_LIST)


def lesson_of(line: Line, from_list: bool) -> Lesson | None:
    """Return what the line says of its value, or None if that holds for its record only.

    `from_list` says that the domain which gave the verdict had a list of values.
    """
    source, output = without_null(line.source), without_null(line.output)
    outcome, reason = line.outcome, line.reason_code
    if not source or reason in _REASONS_OF_ONE_RECORD:
        return None
    if reason is ReasonCode.STANDARDIZED and not from_list:
        return None  # the cell was only trimmed or formatted, and is no stored value
    if outcome is Outcome.CORRECT and reason in _REASONS_OF_A_STEWARD:
        return Lesson(source, Action.NEW) if from_list else None
    if outcome is Outcome.CORRECT:
        return Lesson(output or source, Action.NEW, certain=True)
    if outcome is Outcome.CORRECTED:
        if reason in _ACTION_BY_REASON:
            return _stored_correction(source, output, _ACTION_BY_REASON[reason])
        return _unsure_correction(source, output)
    suggestion = line.suggestion.strip() or line.output.strip()
    if outcome is Outcome.SUGGESTED and suggestion and key(suggestion) != key(source):
        return _unsure_correction(source, without_null(suggestion))
    return None


def _stored_correction(source: str, output: str, action: Action) -> Lesson:
    if not output or action is Action.PLACEHOLDER:
        return Lesson(source, Action.PLACEHOLDER, certain=True)
    if action is Action.NEW:
        return Lesson(output, Action.NEW, certain=True)
    return Lesson(source, action, target=output, certain=True)


def _unsure_correction(source: str, output: str) -> Lesson:
    if not output:
        return Lesson(source, Action.PLACEHOLDER)
    if key(source) == key(output):
        return Lesson(output, Action.NEW)
    return Lesson(source, Action.ERROR, target=output)
