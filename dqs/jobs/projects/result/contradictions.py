"""Holding decisions against the other cells of their records.

Columns that a composite domain checked together are checked again, with the decisions in them. That
finds a rule which a decision breaks, and a correction that rested on the cell which it changes. The
same check warns before a decision is made, and marks the records that misfit afterwards.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from dqs.cleansing.batches.cache import from_columns
from dqs.cleansing.composites.records import is_accepted
from dqs.cleansing.plan import ColumnGroup, JudgedCell, Plan
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import SEVERITY, Status, Step, Verdict
from dqs.errors import ConflictError, InputError, NotFoundError, counted, quoted
from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.result import verdicts
from dqs.jobs.projects.result.column import CleansedColumn
from dqs.jobs.projects.result.files import Manifest, Numbers
from dqs.jobs.projects.result.log import Action, Change
from dqs.jobs.projects.result.objections import Objection
from dqs.jobs.projects.result.opened import Result, result_of
from dqs.jobs.projects.result.rulings import verdicts_of
from dqs.reasons import Reason, ReasonCode

_MOST_NAMED = 3
_NO_OUTPUT = -1
_DECIDED = Reason(ReasonCode.KEPT, ("a steward",))


class ContradictionError(ConflictError):
    """A composite domain objects to records as a decision would leave them."""


class _Proposal(NamedTuple):
    """What a decision that is not yet made would do to one column."""

    action: Action
    change: Change


class _Cell(NamedTuple):
    """A cell as the result would show it, and as a composite domain is given it."""

    shown: Verdict
    alone: JudgedCell
    needs_checking: bool


class _Finding(NamedTuple):
    """Some records that are alike, and the objection to them."""

    records: Numbers
    objection: Objection


def checked_result(library: Library, project: Project) -> Result:
    """Open a project's result, with the records marked that its decisions have made misfit."""
    result = result_of(project)
    catch_up(library, result)
    return result


def catch_up(library: Library, result: Result) -> None:
    """Check the decisions that another process has made, or all if the result was just opened."""
    if result.manifest.together:
        with result.current():
            mark_records(library, result)


def mark_records(library: Library, result: Result) -> str:
    """Renew the objections to the records that have changed, and say what they are, if any."""
    if not result.unchecked:
        return ""
    records = np.unique(np.concatenate(result.unchecked))
    findings = [
        finding
        for group in _groups(library, result.manifest)
        for finding in _findings(result, group, records, {})
    ]
    result.renew_objections(records, findings)
    return _described(result, findings)


def against(library: Library, result: Result, action: Action, changes: Sequence[Change]) -> str:
    """Say what the composite domains would have against a decision, if anything."""
    names = result.manifest.names
    if not any(names[change.position] in result.manifest.together for change in changes):
        return ""
    proposals = {change.position: _Proposal(action, change) for change in changes}
    findings: list[_Finding] = []
    for group in _groups(library, result.manifest):
        in_group = group.columns.values()
        if touched := [change.records for change in changes if names[change.position] in in_group]:
            findings += _findings(result, group, np.unique(np.concatenate(touched)), proposals)
    return _described(result, findings)


def _described(result: Result, findings: Sequence[_Finding]) -> str:
    if not findings:
        return ""
    count = len(np.unique(np.concatenate([finding.records for finding in findings])))
    lines = [
        f"Row {result.cells['row'][int(records[0])].as_py()}: {objection.text()}"
        for records, objection in findings[:_MOST_NAMED]
    ]
    return " ".join([f"This does not fit the other cells of {counted(count, 'record')}.", *lines])


def _groups(library: Library, manifest: Manifest) -> list[ColumnGroup]:
    """Find the groups of the cleanse. Knowledge that no longer has them objects to nothing."""
    try:
        plan = Plan(library.get(manifest.kb).judges, manifest.together, manifest.fill)
    except (NotFoundError, InputError):
        return []
    return plan.in_date_system(manifest.date_system).groups


def _findings(
    result: Result, group: ColumnGroup, records: Numbers, proposals: Mapping[int, _Proposal]
) -> Iterator[_Finding]:
    """Yield each objection of a group to some records. Those that are alike are checked once."""
    columns = [result.column(name.strip()) for name in group.columns.values()]
    kind_of_record = np.zeros(len(records), np.int64)
    numbered_cells = []
    for member, column in zip(group.columns, columns, strict=True):
        proposal = proposals.get(column.mapped.position)
        numbers, cells = _distinct_cells(column, records, proposal, group.judge.members[member])
        numbered_cells.append((numbers, cells))
        kind_of_record, _ = pd.factorize(kind_of_record * len(cells) + numbers)
    _, firsts, counts = np.unique(kind_of_record, return_index=True, return_counts=True)
    records_by_kind = np.split(records[np.argsort(kind_of_record, kind="stable")], counts.cumsum())

    row_by_kind = {}
    for kind, first in enumerate(firsts):
        row = [cells[numbers[first]] for numbers, cells in numbered_cells]
        if any(cell.needs_checking for cell in row):
            row_by_kind[kind] = row
    revised_rows = group.resolve([cell.alone for cell in row] for row in row_by_kind.values())
    for (kind, row), revised_row in zip(row_by_kind.items(), revised_rows, strict=True):
        sentences, statuses = [], []
        for column, cell, (_, revised) in zip(columns, row, revised_row, strict=True):
            if sentence := _misfit(column.name, cell.shown, revised):
                sentences.append((column.mapped.position, sentence))
                statuses.append(Status.SUGGESTED if is_accepted(revised) else revised.status)
        if sentences:
            worst = max(statuses, key=SEVERITY.__getitem__)
            yield _Finding(records_by_kind[kind], Objection(worst, tuple(sentences)))


def _distinct_cells(
    column: CleansedColumn, records: Numbers, proposal: _Proposal | None, judge: Judge
) -> tuple[Numbers, list[_Cell]]:
    """Number the distinct cells that a column would have in these records, and list them."""
    numbers, values, outputs = _distinct_values(column, records, proposal)
    standing = from_columns(verdicts_of(column, values)[0])
    kept_rows = column.kept.take(column.verdict_of_value.take(values))
    cleansed = from_columns(verdicts.for_the_engine(kept_rows)[0])

    shown = []
    for (source, verdict), output in zip(standing, outputs.tolist(), strict=True):
        if proposal and output != _NO_OUTPUT:
            text = proposal.change.outputs[output].text
            make = Verdict.invalid if proposal.action is Action.INVALID else Verdict.correct
            shown.append(make(source if text is None else text, _DECIDED, step=Step.COMPOSITE))
        else:
            shown.append(verdict)
    are_decided = ((values >= column.kept_count) | (outputs != _NO_OUTPUT)).tolist()
    texts = [
        verdict.output if is_decided else source
        for verdict, is_decided, (source, _) in zip(shown, are_decided, cleansed, strict=True)
    ]

    cells = []
    for place, own in enumerate(judge.judge(texts)):
        verdict = shown[place]
        if are_decided[place]:
            alone = verdict._replace(canonical=own.canonical, step=Step.COMPOSITE)
        else:
            alone = own if verdict.step is Step.COMPOSITE else verdict
        cells.append(_Cell(verdict, (texts[place], alone), _is_news(verdict, *cleansed[place])))
    return numbers, cells


def _distinct_values(
    column: CleansedColumn, records: Numbers, proposal: _Proposal | None
) -> tuple[Numbers, Numbers, Numbers]:
    """Number the records' distinct pairs of a value and a proposed output, and list both parts."""
    values = column.value_of_cell.take(records)
    outputs = np.full(len(records), _NO_OUTPUT)
    if proposal:
        action, change = proposal
        is_changed = np.isin(records, change.records)
        if action is Action.RESET:
            values = np.where(is_changed, column.verdict_of_value.take(values), values)
        elif change.output_of_record is None:
            outputs[is_changed] = 0
        else:
            outputs[is_changed] = change.output_of_record[np.isin(change.records, records)]
    numbers, pairs = pd.factorize(outputs * column.value_count + values)
    distinct_outputs, distinct_values = np.divmod(pairs, column.value_count)
    return numbers, distinct_values, distinct_outputs


def _is_news(shown: Verdict, source: str | None, cleansed: Verdict) -> bool:
    """Tell whether a cell has become something that the cleanse did not check its record with.

    To let the source stand against a composite domain is to answer an objection that was shown.
    """
    output = shown.output or ""
    if cleansed.step is Step.COMPOSITE and is_accepted(shown) and output == (source or ""):
        return False
    return output != (cleansed.output or "") or is_accepted(shown) != is_accepted(cleansed)


def _misfit(column: str, shown: Verdict, revised: Verdict) -> str:
    """Word what is wrong with a cell that would be shown as right, if anything is."""
    if not is_accepted(shown):
        return ""
    if is_accepted(revised) and (revised.output or "") == (shown.output or ""):
        return ""
    cell = f"{column} is {quoted(shown.output) if shown.output else 'blank'}"
    if revised.step is not Step.COMPOSITE:
        return f"{cell} only because of what the other cells held."
    if better := revised.output if is_accepted(revised) else revised.suggestion:
        if revised.reason.code is ReasonCode.CORRECTED_BY_RULE:
            [rule] = revised.reason.details
            return f"{cell}, where {quoted(better)} is expected by the rule {quoted(rule)}."
        return f"{cell}, where {quoted(better)} is expected ({revised.reason})."
    return f"{cell} ({revised.reason})."
