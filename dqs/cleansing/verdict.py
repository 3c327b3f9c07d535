"""What cleansing says of one cell: its output, its status, and the reason for them."""

from enum import StrEnum
from typing import NamedTuple

from dqs.reasons import Reason, ReasonCode

_NEW_VALUE = Reason(ReasonCode.NEW_VALUE)


class Status(StrEnum):
    """How a cell fared, from best to worst."""

    CORRECT = "Correct"
    CORRECTED = "Corrected"
    NEW = "New"
    SUGGESTED = "Suggested"
    INVALID = "Invalid"


SEVERITY = {status: position for position, status in enumerate(Status)}


class Step(StrEnum):
    """The steps of cleansing, in order. The first that applies decides."""

    REWRITE = "Rewrites"
    BLANK = "Blank"
    STORED = "Stored value"
    ENCODING = "Misread encoding"
    LOOSE = "Accents and periods"
    RELATION = "Term relations"
    GUESS = "Guess"
    RULES = "Type and rules"
    UNKNOWN = "Unknown value"
    COMPOSITE = "Composite domain"


STEPS_THAT_FIND_A_VALUE = (Step.STORED, Step.ENCODING, Step.LOOSE, Step.RELATION)


class Verdict(NamedTuple):
    """The outcome of cleansing one cell. Build it with the constructor named for its status.

    If the output is a number or a date, `canonical` has it as bare digits or as an ISO date,
    whatever the domain's format. `step` is the step of cleansing that decided.
    """

    output: str | None
    status: Status
    confidence: float
    reason: Reason
    suggestion: str | None
    canonical: str | None
    step: Step

    # The constructors pass their fields by position, since they run for every distinct value.

    @staticmethod
    def correct(
        cell: str | None, reason: Reason, *, step: Step, canonical: str | None = None
    ) -> "Verdict":
        """The cell is right as it stands."""
        return Verdict(cell, Status.CORRECT, 1, reason, None, canonical, step)

    @staticmethod
    def corrected(
        output: str | None,
        reason: Reason,
        *,
        step: Step,
        confidence: float = 1,
        canonical: str | None = None,
    ) -> "Verdict":
        """The cell is replaced by `output`. This is the only verdict that changes a cell."""
        return Verdict(output, Status.CORRECTED, confidence, reason, None, canonical, step)

    @staticmethod
    def new(cell: str, *, suggestion: str | None = None, canonical: str | None = None) -> "Verdict":
        """The domain does not know the value, and has nothing against it."""
        return Verdict(cell, Status.NEW, 0, _NEW_VALUE, suggestion, canonical, Step.UNKNOWN)

    @staticmethod
    def suggested(
        cell: str | None, reason: Reason, *, step: Step, suggestion: str | None, confidence: float
    ) -> "Verdict":
        """The cell probably means `suggestion`, but that is not sure enough to apply."""
        return Verdict(cell, Status.SUGGESTED, confidence, reason, suggestion, None, step)

    @staticmethod
    def invalid(
        cell: str | None, reason: Reason, *, step: Step, suggestion: str | None = None
    ) -> "Verdict":
        """The cell is wrong, and is left as it is."""
        return Verdict(cell, Status.INVALID, 1, reason, suggestion, None, step)

    def for_result(self) -> tuple[str | None, Status, float, str, str | None]:
        """Return what a result shows: output, status, confidence, reason in words, suggestion."""
        return self.output, self.status, self.confidence, str(self.reason), self.suggestion


# For each member of a composite domain, its cell and the verdict on it.
Record = dict[str, tuple[str | None, Verdict]]
