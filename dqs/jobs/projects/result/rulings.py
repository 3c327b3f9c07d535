"""The verdicts of a column's values, as both the pages and the downloads show them."""

import numpy as np
import pyarrow as pa

from dqs.cleansing.batches.cache import from_columns, to_columns
from dqs.cleansing.verdict import Status, Verdict
from dqs.jobs.projects.result import verdicts
from dqs.jobs.projects.result.column import CleansedColumn, Ruling
from dqs.jobs.projects.result.files import Numbers
from dqs.jobs.projects.result.log import Action
from dqs.jobs.users.roles import SERVICE_ACTOR
from dqs.reasons import Reason, ReasonCode
from dqs.valuetypes.protocol import ValueType

_REASONS = {
    Action.APPROVE: ReasonCode.APPROVED,
    Action.KEEP: ReasonCode.KEPT,
    Action.RETYPE: ReasonCode.RETYPED,
    Action.INVALID: ReasonCode.MARKED_INVALID,
}


def verdicts_of(column: CleansedColumn, values: Numbers) -> list[pa.RecordBatch]:
    """Return the verdicts on some values, followed by those on each of the column's members."""
    kept = verdicts.for_the_engine(column.kept.take(column.verdict_of_value.take(values)))
    decided = np.flatnonzero(values >= column.kept_count)
    if not len(decided):
        return kept
    rulings = [ruling for value in values[decided].tolist() if (ruling := column.ruling_on(value))]
    rows = np.arange(len(values))
    rows[decided] = len(values) + np.arange(len(decided))
    parts = []
    for member, part in zip([None, *column.mapped.members], kept, strict=True):
        judged = from_columns(part.take(decided))
        ruled = [
            _ruled(cell, verdict, ruling, member, column.value_type)
            for (cell, verdict), ruling in zip(judged, rulings, strict=True)
        ]
        ruled_part = to_columns([cell for cell, _ in judged], ruled)
        parts.append(
            pa.concat_batches([part, _with_codes_of(ruled_part, judged, ruled)]).take(rows)
        )
    return parts


def _ruled(
    cell: str | None, kept: Verdict, ruling: Ruling, member: str | None, value_type: ValueType
) -> Verdict:
    """Give a cell, or one member in it, the verdict that a steward's decision means."""
    entry, output = ruling
    assert entry.action
    # Without users everyone is "the service", which in a result would read as dqs itself.
    author = "a steward" if entry.author == SERVICE_ACTOR else entry.author
    reason = Reason(_REASONS[entry.action], (author,))
    if entry.action is Action.INVALID:
        return Verdict.invalid(cell, reason, step=kept.step)
    text = output.text
    if member and output.members is not None:
        text = output.members.get(member) or ""
    elif member and text is not None:
        text = ""  # it was decided while the column was not split, so its parts are unknown
    if text is None or text == (cell or ""):
        return Verdict.correct(cell, reason, step=kept.step)
    canonical = kept.canonical if text == kept.output else _canonical(text, value_type)
    return Verdict.corrected(text, reason, step=kept.step, canonical=canonical)


def _canonical(text: str, value_type: ValueType) -> str | None:
    """Read a number or a date, so that a column of those keeps its type."""
    if not (text and value_type.kind.keeps_typed_cells):
        return None
    value = value_type.read(text).value
    return None if value is None else value_type.kind.canonical(value)


def _with_codes_of(
    part: pa.RecordBatch, judged: list[tuple[str | None, Verdict]], ruled: list[Verdict]
) -> pa.RecordBatch:
    """Let an approved correction keep its reason's code, by which a typed cell is written."""
    codes = [
        kept.reason.code
        if kept.status is Status.CORRECTED and kept.output == new.output
        else new.reason.code
        for (_, kept), new in zip(judged, ruled, strict=True)
    ]
    position = part.schema.get_field_index("reason_code")
    return part.set_column(position, "reason_code", pa.array(codes, pa.int8()))
