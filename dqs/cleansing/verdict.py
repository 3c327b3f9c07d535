"""What cleansing says of one cell."""

from enum import StrEnum
from typing import NamedTuple

# Reasons that more than one step gives.
RELATION = "Term based relation"
STANDARDIZED = "Standardized"


class Status(StrEnum):
    """From best to worst."""

    CORRECT = "Correct"
    CORRECTED = "Corrected"
    NEW = "New"
    SUGGESTED = "Suggested"
    INVALID = "Invalid"


SEVERITY = {status: position for position, status in enumerate(Status)}


class Step(StrEnum):
    """The steps of cleansing, in order. The first that applies decides."""

    BLANK = "Blank"
    STORED = "Stored value"
    LOOSE = "Accents and periods"
    RELATION = "Term relations"
    GUESS = "Guess"
    RULES = "Type and rules"
    UNKNOWN = "Unknown value"
    COMPOSITE = "Composite domain"


class Verdict(NamedTuple):
    """`plain` is a typed domain's output as plain digits or an ISO date."""

    output: str | None
    status: Status
    confidence: float
    reason: str
    suggestion: str | None
    plain: str | None
    step: Step


# For each member of a composite domain, its cell and the verdict on it.
Record = dict[str, tuple[str | None, Verdict]]
