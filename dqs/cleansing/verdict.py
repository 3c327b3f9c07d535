"""What cleansing says of one cell."""

from enum import StrEnum
from typing import NamedTuple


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
    UNKNOWN = "Unknown value"


class Verdict(NamedTuple):
    output: str | None
    status: Status
    confidence: float
    reason: str
    suggestion: str | None
    step: Step
