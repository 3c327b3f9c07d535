"""Which records and values a filter shows."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import pyarrow as pa

from dqs.cleansing.verdict import SEVERITY, Status
from dqs.errors import InputError
from dqs.jobs.projects.result import verdicts, words
from dqs.jobs.projects.result.column import CleansedColumn
from dqs.jobs.projects.result.files import Mask, Numbers
from dqs.jobs.projects.result.opened import Result
from dqs.jobs.projects.result.words import Term


@dataclass(frozen=True)
class Filter:
    """What to show. With a `column`, the other fields are about its cell, and else the record.

    `decided` asks for what a steward has decided on, or with False for the rest. `value` asks for
    the records that have one of the column's values. A record's confidence is its cells' lowest.
    `misfits` asks for the records that decisions have set against a composite domain.
    """

    column: str | None = None
    status: Status | None = None
    search: str = ""
    decided: bool | None = None
    value: int | None = None
    min_confidence: float | None = None
    misfits: bool | None = None

    def __post_init__(self) -> None:
        if self.value is not None and self.column is None:
            raise InputError("Say which column the value is of.")


def shown_records(result: Result, wanted: Filter) -> Mask:
    """Mark the records that a filter shows."""
    column = None if wanted.column is None else result.column(wanted.column)
    columns = [column] if column else list(result.columns.values())
    shown = np.ones(result.record_count, bool)
    if wanted.status:
        severities = column.severity_of_cell if column else result.severities
        shown &= severities == SEVERITY[wanted.status]
    if wanted.decided is not None:
        are_decided = (each.value_of_cell >= each.kept_count for each in columns)
        shown &= reduce(np.logical_or, are_decided) == wanted.decided
    if column and wanted.value is not None:
        shown &= column.value_of_cell == wanted.value
    if wanted.min_confidence:
        for each in columns:
            shown &= each.are_as_sure_as(wanted.min_confidence).take(each.value_of_cell)
    if wanted.misfits is not None:
        shown &= (result.objections.number_of_record != 0) == wanted.misfits
    positions = [column.mapped.position] if column else range(len(result.manifest.names))
    for term in words.terms_of(wanted.search):
        found = np.zeros(result.record_count, bool)
        for position in positions:
            found[_records_with(result, position, term)] = True
        for each in columns:
            if values := _values_given(each, term):
                found[each.cells_of(values)] = True
        shown &= found
    return shown


def shown_values(result: Result, column: CleansedColumn, wanted: Filter) -> Mask:
    """Mark the values of a column that a filter shows. They are those of its records."""
    shown = column.counts > 0
    if wanted.status:
        shown &= column.severities == SEVERITY[wanted.status]
    if wanted.decided:
        shown[: column.kept_count] = False
    elif wanted.decided is False:
        shown[column.kept_count :] = False
    if wanted.value is not None:
        shown &= np.arange(column.value_count) == wanted.value
    if wanted.min_confidence:
        shown &= column.are_as_sure_as(wanted.min_confidence)
    if wanted.misfits is not None:
        raise InputError("It is records that misfit, not values.")
    for term in words.terms_of(wanted.search):
        found = np.zeros(column.value_count, bool)
        found[column.value_of_cell.take(_records_with(result, column.mapped.position, term))] = True
        found[_values_given(column, term)] = True
        shown &= found
    return shown


def _records_with(result: Result, position: int, term: Term) -> Numbers:
    """List the records whose cell has a term in its source or in its kept verdict."""
    if not term.anywhere:
        return words.records_with(result.index(f"words-{position}"), term.text)
    if column := result.columns.get(position):
        found = term.found_in(verdicts.searched(column.kept))
        return np.flatnonzero(found.take(np.asarray(column.judged["verdict"])))
    return np.flatnonzero(term.found_in(result.cells[str(position)].combine_chunks()))


def _values_given(column: CleansedColumn, term: Term) -> list[int]:
    """List the values that have a term in an output which a steward gave them."""
    if not column.other_outputs:
        return []
    texts = pa.array(list(column.other_outputs), pa.string())
    found = texts.filter(term.found_in(texts)).to_pylist()
    return [value for text in found for value in column.other_outputs[text]]
