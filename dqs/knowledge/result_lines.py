"""Reading verdicts back from a result file, written by Data Quality Services (DQS) or by dqs.

This is the one place where the words of a status or a reason are parsed.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from dqs.reasons import WORDINGS, ReasonCode
from dqs.text.keys import key

DQS_NULL = "DQS_NULL"  # how DQS writes a blank


class Outcome(Enum):
    """What a status says became of a cell."""

    CORRECT = auto()
    CORRECTED = auto()
    SUGGESTED = auto()
    NEW_OR_INVALID = auto()


_OUTCOME_BY_STATUS = {
    "correct": Outcome.CORRECT,
    "corrected": Outcome.CORRECTED,
    "suggested": Outcome.SUGGESTED,
    "autosuggest": Outcome.SUGGESTED,
    "autosuggested": Outcome.SUGGESTED,
    "new": Outcome.NEW_OR_INVALID,
    "invalid": Outcome.NEW_OR_INVALID,
}
_SEPARATORS = re.compile("[ _-]")  # `Auto suggest` is written with any of them, or with none

_CODE_BY_WORDING = {
    **{key(wording): code for code, wording in WORDINGS.items() if "{" not in wording},
    # DQS has words of its own for some reasons.
    "leading value": ReasonCode.SYNONYM,
    "domain value correction": ReasonCode.KNOWN_ERROR,
    "corrected to domain value": ReasonCode.KNOWN_ERROR,
}
# A wording with details is known by the words before them. DQS does not always quote its details.
_CODE_BY_OPENING = {
    wording[: wording.index("{")].removesuffix("'").lower(): code
    for code, wording in WORDINGS.items()
    if "{" in wording and not wording.startswith("{")
}
# Any other reason is known by a telling word, unless that stands in a user's quoted value.
_CODE_BY_TELLING_WORD = {
    re.compile(r"^[^:]+: "): ReasonCode.OF_MEMBERS,
    re.compile(r"\brules?\b"): ReasonCode.CORRECTED_BY_RULE,
    re.compile(r"term.based"): ReasonCode.TERM_RELATION,
    re.compile(r"combination"): ReasonCode.CORRECTED_BY_COMBINATION,
}
_QUOTED_VALUE = re.compile(r"""['"].*['"]""")
_CONFIDENCE = re.compile(
    r"(?P<number>(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,3})?)\s*(?P<percent>%?)"
)


class Line(NamedTuple):
    """The cells that a result has for one mapped column of one record, as they are written.

    Each field is named for the end of its column's heading, such as `X_Source`.
    """

    source: str
    output: str
    status: str
    reason: str
    confidence: str
    suggestion: str

    @property
    def outcome(self) -> Outcome | None:
        """What the status says, or None for a status that dqs does not know."""
        return _OUTCOME_BY_STATUS.get(_SEPARATORS.sub("", key(self.status)))

    @property
    def reason_code(self) -> ReasonCode | None:
        """The kind of the reason, or None for a reason that dqs does not know."""
        return read_reason(self.reason)

    @property
    def is_correct(self) -> bool:
        return self.outcome is Outcome.CORRECT

    @property
    def has_known_status(self) -> bool:
        return self.outcome is not None

    @property
    def is_blank(self) -> bool:
        return not (without_null(self.source) or without_null(self.output))

    @property
    def may_teach(self) -> bool:
        """Whether the line can say anything about a value. A New or Invalid one cannot."""
        return not self.is_blank and self.outcome is not Outcome.NEW_OR_INVALID


@lru_cache
def read_reason(text: str) -> ReasonCode | None:
    """Return the kind of a reason that is given in words, or None if it is of no known kind."""
    words = key(text)
    if words in _CODE_BY_WORDING:
        return _CODE_BY_WORDING[words]
    for opening, code in _CODE_BY_OPENING.items():
        if words.startswith(opening):
            return code
    unquoted = _QUOTED_VALUE.sub("", words)
    for telling_word, code in _CODE_BY_TELLING_WORD.items():
        if telling_word.search(unquoted):
            return code
    return None


def without_null(cell: str) -> str:
    """Return the cell without white space at its ends, or empty if it is DQS's blank."""
    text = cell.strip()
    return "" if text == DQS_NULL else text


def confidence_of(line: Line) -> float:
    """Read a share or a percentage, with either decimal sign. DQS writes 95% as `.9500000`."""
    match = _CONFIDENCE.fullmatch(line.confidence.strip())
    if match is None:
        return 0.0
    number = float(match["number"].replace(",", "."))
    if match["percent"] or number > 1:
        number /= 100
    return min(number, 1.0)
