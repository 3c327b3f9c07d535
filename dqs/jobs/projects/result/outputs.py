"""What cells become when a steward approves them, or types a value for them."""

from typing import Any

import numpy as np
import pandas as pd

from dqs.cleansing.plan import Plan, judge_with_members
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status
from dqs.errors import InputError, NotFoundError, quoted
from dqs.jobs.knowledge.library import Library
from dqs.jobs.projects.result.column import CleansedColumn, one_if_all_alike
from dqs.jobs.projects.result.files import Numbers
from dqs.jobs.projects.result.log import Change, Output
from dqs.knowledge.checks import check_text


def approved(column: CleansedColumn, records: Numbers) -> Change:
    """Give cells the correction or the suggestion of the cleanse, or let a new value stand.

    Cells that have none of these are left out of the change.
    """
    values = one_if_all_alike(column.value_of_cell.take(records))
    verdict_of_cell, kept_rows = pd.factorize(column.verdict_of_value.take(values))
    kept = column.kept.drop_columns(["Source", "Confidence", "Reason"]).take(kept_rows)
    outputs: list[Output] = []
    numbers = []
    for verdict in kept.to_pylist():
        output = _proposed(verdict, column.mapped.members)
        if output and output not in outputs[-1:]:
            outputs.append(output)
        numbers.append(len(outputs) - 1 if output else -1)
    output_of_record = np.array(numbers, np.int32).take(verdict_of_cell)
    if -1 in numbers:
        has_output = np.broadcast_to(output_of_record >= 0, len(records))
        records, output_of_record = records[has_output], output_of_record[output_of_record >= 0]
    chosen = output_of_record if len(outputs) > 1 else None
    return Change(column.mapped.position, records, outputs, chosen)


def retyped(
    library: Library, kb: str, column: CleansedColumn, text: str, warnings: list[str]
) -> Output:
    """Check a text that a steward typed. A number or a date is written in its domain's format.

    The steward has the last word on any other text, and is warned if its domain objects to it.
    """
    check_text(text, "value")
    text = text.strip()
    if not text:
        return Output("")
    if column.mapped.members:
        return Output(text, _split(library, kb, column, text))
    value_type = column.value_type
    reading = value_type.read(text)
    if value_type.kind.keeps_typed_cells:
        if reading.value is None:
            raise InputError(
                f"{quoted(text)} cannot stand in {column.name}. {reading.fault}.",
                remedy="Type it as the other values are written, or mark the cell invalid.",
            )
        return Output(value_type.write(reading.value) or text)
    if reading.fault:
        warnings.append(f"{quoted(text)} does not look right for {column.name}. {reading.fault}.")
    else:
        warnings += _doubts(library, kb, column, text)
    return Output(text)


def _doubts(library: Library, kb: str, column: CleansedColumn, text: str) -> list[str]:
    """Say so if cleansing would not let a typed text stand. It may be a slip, or half a name."""
    try:
        judge = library.get(kb).judges.domain(column.mapped.domain)
    except NotFoundError:  # the knowledge has been deleted since
        return []
    [verdict] = judge.judge([text])
    meant = verdict.suggestion or verdict.output
    if meant and meant != text:
        return [f"{quoted(text)} is not how {judge.name} spells it. Did you mean {quoted(meant)}?"]
    if verdict.status is Status.INVALID:
        return [f"{quoted(text)} does not look right for {column.name}. {verdict.reason}."]
    if verdict.status is Status.NEW:
        return [f"{quoted(text)} is not among the values of {judge.name}."]
    return []


def _proposed(verdict: dict[str, Any], members: list[str]) -> Output | None:
    if verdict["Status"] != Status.CORRECTED and verdict["Suggestion"] is None:
        return Output() if verdict["Status"] in (Status.NEW, Status.SUGGESTED) else None
    of_members = {name: _best(verdict[f"member {number}"]) for number, name in enumerate(members)}
    return Output(_best(verdict), of_members or None)


def _best(verdict: dict[str, Any]) -> str | None:
    suggestion: str | None = verdict["Suggestion"]
    return verdict["Output"] or "" if suggestion is None else suggestion


def _split(library: Library, kb: str, column: CleansedColumn, text: str) -> dict[str, str | None]:
    """Cut a text into the members of the column's composite domain, each as it was typed."""
    judge = Plan(library.get(kb).judges, {column.name: column.mapped.domain}).judges[column.name]
    if isinstance(judge, Judge):
        return {}
    [[_, *parts]] = judge_with_members(judge, [text])
    return {name: part for name, (part, _) in zip(judge.members, parts, strict=True)}
