"""Holding a decision against the other cells of its records, before it is made.

Columns that a composite domain checked together are checked again, with the decision in them. That
finds a rule which the decision breaks, and a correction that rested on the cell which it changes.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from dqs.cleansing.batches.cache import from_columns
from dqs.cleansing.composites.records import is_accepted
from dqs.cleansing.plan import ColumnGroup, JudgedCell, Plan
from dqs.cleansing.verdict import Step, Verdict
from dqs.errors import ConflictError, NotFoundError, counted, quoted
from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects.result.column import CleansedColumn
from dqs.jobs.projects.result.files import Manifest, Numbers
from dqs.jobs.projects.result.log import Action, Change
from dqs.jobs.projects.result.opened import Result
from dqs.jobs.projects.result.rulings import verdicts_of
from dqs.reasons import Reason, ReasonCode

_MOST_NAMED = 3
_NO_OUTPUT = -1
_DECIDED = Reason(ReasonCode.KEPT, ("a steward",))


class ContradictionError(ConflictError):
    """A decision would leave records looking right that a composite domain objects to."""


class _Cell(NamedTuple):
    """A cell as the result would show it, and as a composite domain is given it."""

    shown: Verdict
    alone: JudgedCell


def described(library: Library, result: Result, action: Action, changes: Sequence[Change]) -> str:
    """Say what the composite domains have against a decision. If nothing, the text is empty."""
    names = result.manifest.names
    if not any(names[change.position] in result.manifest.together for change in changes):
        return ""
    findings = [
        finding
        for group in _groups(library, result.manifest)
        for finding in _findings(result, group, action, changes)
    ]
    if not findings:
        return ""
    count = len(np.unique(np.concatenate([records for records, _ in findings])))
    lines = [
        f"Row {result.cells['row'][int(records[0])].as_py()}: {objection}"
        for records, objection in findings[:_MOST_NAMED]
    ]
    return " ".join([f"This does not fit the other cells of {counted(count, 'record')}.", *lines])


def _groups(library: Library, manifest: Manifest) -> list[ColumnGroup]:
    """Find the groups of the cleanse. Knowledge that has been deleted since objects to nothing."""
    try:
        plan = Plan(library.get(manifest.kb).judges, manifest.together, manifest.fill)
    except NotFoundError:
        return []
    return plan.in_date_system(manifest.date_system).groups


def _findings(
    result: Result, group: ColumnGroup, action: Action, changes: Sequence[Change]
) -> Iterator[tuple[Numbers, str]]:
    """Yield each objection of a group with its records. Records that are alike are checked once."""
    columns = [result.column(name.strip()) for name in group.columns.values()]
    change_at = {change.position: change for change in changes}
    touched = [
        _records_to_check(column, action, change_at[column.mapped.position])
        for column in columns
        if column.mapped.position in change_at
    ]
    if not sum(map(len, touched)):
        return
    records = np.unique(np.concatenate(touched))
    kind_of_record = np.zeros(len(records), np.int64)
    numbers_by_column, cells_by_column = [], []
    for member, column in zip(group.columns, columns, strict=True):
        change = change_at.get(column.mapped.position)
        numbers, cells = _cells_after(column, records, action, change, group, member)
        numbers_by_column.append(numbers)
        cells_by_column.append(cells)
        kind_of_record, _ = pd.factorize(kind_of_record * len(cells) + numbers)
    _, firsts, counts = np.unique(kind_of_record, return_index=True, return_counts=True)
    records_by_kind = np.split(records[np.argsort(kind_of_record, kind="stable")], counts.cumsum())

    pairs = list(zip(numbers_by_column, cells_by_column, strict=True))
    rows = [[cells[numbers[first]] for numbers, cells in pairs] for first in firsts]
    revised_rows = group.resolve([cell.alone for cell in row] for row in rows)
    for kind, (row, revised) in enumerate(zip(rows, revised_rows, strict=True)):
        objections = [
            _objection(column.name, cell.shown, verdict)
            for column, cell, (_, verdict) in zip(columns, row, revised, strict=True)
        ]
        if any(objections):
            yield records_by_kind[kind], " ".join(filter(None, objections))


def _records_to_check(column: CleansedColumn, action: Action, change: Change) -> Numbers:
    """Leave out the cells that are kept against a composite domain, whose objection was shown."""
    if action is not Action.KEEP:
        return change.records
    kept_rows = column.verdict_of_value.take(column.value_of_cell.take(change.records))
    steps = column.kept["step"].take(kept_rows).to_numpy(zero_copy_only=False)
    return change.records[np.flatnonzero(steps != Step.COMPOSITE.name)]


def _cells_after(
    column: CleansedColumn,
    records: Numbers,
    action: Action,
    change: Change | None,
    group: ColumnGroup,
    member: str,
) -> tuple[Numbers, list[_Cell]]:
    """List the distinct cells that a column would have in these records, and which each has."""
    values = column.value_of_cell.take(records)
    outputs = np.full(len(records), _NO_OUTPUT)
    if change:
        is_changed = np.isin(records, change.records)
        if action is Action.RESET:
            values = np.where(is_changed, column.verdict_of_value.take(values), values)
        elif change.output_of_record is None:
            outputs[is_changed] = 0
        else:
            outputs[is_changed] = change.output_of_record[np.isin(change.records, records)]
    pairs, numbers = np.unique(np.stack([values, outputs], axis=1), axis=0, return_inverse=True)

    shown = from_columns(verdicts_of(column, pairs[:, 0])[0])
    is_decided = ((pairs[:, 0] >= column.kept_count) | (pairs[:, 1] != _NO_OUTPUT)).tolist()
    texts = []
    for (source, verdict), (value, output) in zip(shown, pairs.tolist(), strict=True):
        if change and output != _NO_OUTPUT:
            text = change.outputs[output].text
            texts.append(source if text is None else text)
        else:
            texts.append(verdict.output if value >= column.kept_count else source)

    cells = []
    for place, own in enumerate(group.judge.members[member].judge(texts)):
        text, (_, verdict) = texts[place], shown[place]
        if pairs[place, 1] != _NO_OUTPUT:
            make = Verdict.invalid if action is Action.INVALID else Verdict.correct
            verdict = make(text, _DECIDED, step=Step.COMPOSITE)
        if is_decided[place]:
            alone = verdict._replace(canonical=own.canonical, step=Step.COMPOSITE)
        else:
            alone = own if verdict.step is Step.COMPOSITE else verdict
        cells.append(_Cell(verdict, (text, alone)))
    return numbers.ravel(), cells


def _objection(column: str, shown: Verdict, revised: Verdict) -> str:
    """Word what is wrong with a cell that would be shown as right, if anything is."""
    if not is_accepted(shown):
        return ""
    if is_accepted(revised) and (revised.output or "") == (shown.output or ""):
        return ""
    cell = f"{column} is {quoted(shown.output) if shown.output else 'blank'}"
    if revised.step is not Step.COMPOSITE:
        return f"{cell} only because of what the other cells held."
    if better := revised.output if is_accepted(revised) else revised.suggestion:
        return f"{cell}, where {quoted(better)} is expected ({revised.reason})."
    return f"{cell} ({revised.reason})."
