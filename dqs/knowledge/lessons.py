"""What one verdict in an earlier result teaches, be it of Data Quality Services (DQS) or of dqs.

A reason can quote a user's value, as `Similar to 'Leading Value Fund'` does. So only a reason that
is known as a whole puts a correction into the draft, and any other sends it to review.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from dqs.knowledge.candidates import Action
from dqs.text.keys import key

DQS_NULL = "DQS_NULL"  # how DQS writes a blank

_CORRECT, _CORRECTED = "correct", "corrected"
_SUGGESTED = ("suggested", "autosuggest", "autosuggested")
_WITHOUT_LESSON = ("new", "invalid")

_STANDARDIZED = "standardized"
_STORED_CORRECTIONS = {
    "corrected to leading value": Action.SYNONYM,
    "leading value": Action.SYNONYM,
    "known error": Action.ERROR,
    "domain value": Action.ERROR,
    "domain value correction": Action.ERROR,
    "corrected to domain value": Action.ERROR,
    "placeholder": Action.PLACEHOLDER,
    _STANDARDIZED: Action.NEW,
}
_GUESS = "similar to "
_QUOTE = re.compile(r"""['"].*['"]""")
# What a rule, a term relation or the rest of a record decided holds for that record only.
# So does the verdict on a whole composite domain, whose reason starts with a member's name.
_OF_ONE_RECORD = re.compile(r"\brules?\b|term.based|combination|^[^:]+: ")
# Reasons that only a domain with a list of values gives.
_OF_A_LIST = {*_STORED_CORRECTIONS, "known invalid value", "new value", "not in domain"}
_OF_A_LIST -= {_STANDARDIZED, "placeholder"}
_CONFIDENCE = re.compile(r"((?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,3})?)\s*(%?)")


class Line(NamedTuple):
    """The cells of one mapped column in one record, named as the result's columns end."""

    source: str
    output: str
    status: str
    reason: str
    confidence: str
    suggestion: str

    @property
    def is_correct(self) -> bool:
        return _letters(self.status) == _CORRECT

    @property
    def has_known_status(self) -> bool:
        return _letters(self.status) in (_CORRECT, _CORRECTED, *_SUGGESTED, *_WITHOUT_LESSON)

    @property
    def is_blank(self) -> bool:
        return not (without_null(self.source) or without_null(self.output))

    @property
    def may_teach(self) -> bool:
        return not self.is_blank and _letters(self.status) not in _WITHOUT_LESSON


class Lesson(NamedTuple):
    """What to make of a value. Unless it is `certain`, a steward decides."""

    value: str
    action: Action
    target: str | None = None
    certain: bool = False


def without_null(cell: str) -> str:
    """The cell without white space at its ends, and blank if it is DQS's word for a blank."""
    return "" if (text := cell.strip()) == DQS_NULL else text


def has_list(lines: Iterable[Line]) -> bool:
    """Whether the reasons show that the domain had a list of values, and not only rules."""
    reasons = {key(line.reason) for line in lines}
    if "passed domain rules" in reasons:
        return False
    return any(reason in _OF_A_LIST or reason.startswith(_GUESS) for reason in reasons)


def lesson_of(line: Line, from_list: bool) -> Lesson | None:
    """What the line says of its value, or None if that holds for its record only."""
    source, output = without_null(line.source), without_null(line.output)
    status, reason = _letters(line.status), key(line.reason)
    if not source or _is_of_one_record(reason):
        return None
    if reason == _STANDARDIZED and not from_list:
        return None  # trimmed or formatted, and not a stored value
    if status == _CORRECT:
        return Lesson(output or source, Action.NEW, certain=True)
    if status == _CORRECTED:
        return _correction(source, output, _STORED_CORRECTIONS.get(reason))
    suggestion = line.suggestion.strip() or line.output.strip()
    if status in _SUGGESTED and suggestion and key(suggestion) != key(source):
        return _correction(source, without_null(suggestion), None)
    return None


def confidence_of(line: Line) -> float:
    """Read a share or a percentage, with either decimal sign. DQS writes 95% as `.9500000`."""
    match = _CONFIDENCE.fullmatch(line.confidence.strip())
    if match is None:
        return 0.0
    number = float(match[1].replace(",", "."))
    if match[2] or number > 1:
        number /= 100
    return min(number, 1.0)


def _correction(source: str, output: str, stored_as: Action | None) -> Lesson:
    certain = stored_as is not None
    if not output or stored_as is Action.PLACEHOLDER:
        return Lesson(source, Action.PLACEHOLDER, certain=certain)
    if stored_as is Action.NEW or (not certain and key(source) == key(output)):
        return Lesson(output, Action.NEW, certain=certain)
    return Lesson(source, stored_as or Action.ERROR, output, certain)


def _is_of_one_record(reason: str) -> bool:
    return not reason.startswith(_GUESS) and bool(_OF_ONE_RECORD.search(_QUOTE.sub("", reason)))


def _letters(status: str) -> str:
    """The status without the space or hyphen with which `Auto suggest` is variously written."""
    return re.sub(r"[ _-]", "", key(status))
