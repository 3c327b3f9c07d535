"""What a cell that is a number or a date becomes when only the cleansed data is written.

It stays one if its domain has that type. A domain's format, such as `#,##0.00`, is only for text.
"""

from datetime import date

from dqs.cleansing.verdict import Status, Verdict
from dqs.reasons import ReasonCode
from dqs.valuetypes.kinds import ValueKind


def changes_value(text: str | None, verdict: Verdict) -> bool:
    """Whether a correction gives another value, and not the same one in another form."""
    return verdict.canonical != text and verdict.reason.code is not ReasonCode.STANDARDIZED


def output_in_own_type(kind: ValueKind, cell: object, text: str | None, verdict: Verdict) -> object:
    """Return the cleansed value of a cell, which was judged as `text`.

    A text stays a text, and a cell that is not corrected stays as it is. Any other becomes NULL if
    it is emptied, a `Decimal` or a `date` if it is corrected to one, and else a text.
    """
    if isinstance(cell, str):
        return verdict.output
    if verdict.status is not Status.CORRECTED:
        return cell
    if kind.keeps_cell(cell) and not changes_value(text, verdict):
        return cell
    if verdict.canonical is None:
        return verdict.output or None
    return kind.from_canonical(verdict.canonical)


def output_in_json(kind: ValueKind, cell: object, text: str | None, verdict: Verdict) -> object:
    """Return the cleansed value for JSON, which has no dates and no NaN."""
    if text is None:
        return verdict.output
    output = output_in_own_type(kind, cell, text, verdict)
    return verdict.output if isinstance(output, date) else output
