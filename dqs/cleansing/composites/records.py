"""What the checks of a composite domain ask about a record's members."""

from dqs.cleansing.verdict import Record, Status, Step, Verdict
from dqs.reasons import Reason, ReasonCode

# Any member, or the knowledge itself, may be what is wrong, and nothing in a record says which.
CONFIDENCE_IN_A_SUGGESTION = 0.5

# The cell and the verdict of a member to which no column is mapped.
UNMAPPED = None, Verdict.correct(None, Reason(ReasonCode.EMPTY), step=Step.BLANK)


def is_accepted(verdict: Verdict) -> bool:
    """Whether cleansing stands behind the output: the cell was right, or has been corrected."""
    return verdict.status in (Status.CORRECT, Status.CORRECTED)


def blank_members(record: Record) -> list[str]:
    """List the members that have a cell, but no value: the cell is blank, or is a placeholder."""
    blanks = []
    for name, judged_cell in record.items():
        _, verdict = judged_cell
        is_emptied = is_accepted(verdict) and not (verdict.output or "").strip()
        if judged_cell is not UNMAPPED and (
            is_emptied or verdict.reason.code is ReasonCode.REQUIRED
        ):
            blanks.append(name)
    return blanks
