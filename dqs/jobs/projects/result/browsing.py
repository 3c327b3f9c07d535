"""Looking through a result, a page of records or of distinct values at a time."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

import numpy as np

from dqs.cleansing.layout import VERDICT_FIELDS
from dqs.cleansing.verdict import Status
from dqs.errors import InputError
from dqs.jobs.projects.result import filters, orders
from dqs.jobs.projects.result.column import CleansedColumn, count_statuses
from dqs.jobs.projects.result.files import Mask, Numbers
from dqs.jobs.projects.result.filters import Filter
from dqs.jobs.projects.result.log import Action
from dqs.jobs.projects.result.opened import Result
from dqs.jobs.projects.result.rulings import verdicts_of

Item = TypeVar("Item")
_STATUSES = list(Status)


class Sort(StrEnum):
    """The orders of a page. None depends on a decision, so a row stays where it was decided."""

    CERTAINTY = "certainty"
    SOURCE = "source"
    COUNT = "count"  # only for values
    ROW = "row"  # only for records


@dataclass(frozen=True)
class Paging:
    """Which part of a list to show. For records, `by` is the position of the column to sort by."""

    sort: Sort = Sort.CERTAINTY
    by: int | None = None
    descending: bool = False
    offset: int = 0
    limit: int = 50


@dataclass(frozen=True)
class Member:
    """What one member of a composite domain has become, in a cell that holds them all."""

    name: str
    output: str | None
    status: Status


@dataclass(frozen=True)
class Value:
    """The cells of a column that have the same source, verdict and decision.

    `proposed` is the correction or the suggestion that the cleanse had, whatever was decided since.
    """

    id: int
    count: int
    source: str | None
    output: str | None
    status: Status
    confidence: float
    reason: str
    suggestion: str | None
    proposed: str | None
    decision: Action | None
    members: list[Member]


@dataclass(frozen=True)
class Record:
    """A record, with each cell of the source as text, and the value of each cleansed column.

    `objection` is what a composite domain has against it, as the decisions have left it.
    """

    id: int
    row: int
    status: Status
    cells: list[str | None]
    values: dict[str, Value]
    objection: str | None


@dataclass(frozen=True)
class Page(Generic[Item]):
    """A part of what a filter shows. Past the end of the list, it is the last page."""

    revision: str
    total: int
    offset: int
    items: list[Item]


@dataclass(frozen=True)
class ColumnCounts:
    """How many of a cleansed column's cells, and of its distinct values, have each status."""

    name: str
    position: int
    domain: str
    cells: dict[Status, int]
    values: dict[Status, int]


@dataclass(frozen=True)
class Overview:
    """A result in figures.

    `dormant` counts the decisions that are kept but do not apply: they were made while the file was
    read in another way, or on a column that is no longer mapped. `misfits` counts the records that
    have an objection.
    """

    revision: str
    kb: str
    names: list[str]
    records: dict[Status, int]
    columns: list[ColumnCounts]
    decisions: int
    dormant: int
    misfits: int


def overview(result: Result) -> Overview:
    """Count the statuses of a result, as the decisions have left them."""
    with result.current() as log:
        on_unmapped_columns = sum(
            all(change.position not in result.columns for change in entry.changes)
            for entry in result.standing.values()
        )
        return Overview(
            revision=result.revision,
            kb=result.manifest.kb,
            names=result.manifest.names,
            records=count_statuses(result.severities),
            columns=[_counts_of(column) for column in result.columns.values()],
            decisions=len(result.standing) - on_unmapped_columns,
            dormant=log.count_on_other_tables() + on_unmapped_columns,
            misfits=int(np.count_nonzero(result.objections.number_of_record)),
        )


def least_certain_column(result: Result) -> str:
    """Name the column in which a steward should begin: the one with the least certain change."""

    def lowest_certainty(column: CleansedColumn) -> float:
        return float(orders.certainty_of(column.kept[:1]).min(initial=np.inf))

    return min(result.columns.values(), key=lowest_certainty).name


def values(result: Result, wanted: Filter, paging: Paging) -> Page[Value]:
    """List distinct values of the filter's column."""
    if wanted.column is None:
        raise InputError("Say which column's values to show.")
    if paging.sort is Sort.ROW:
        raise InputError("Values are sorted by certainty, source or count.")
    with result.current():
        column = result.column(wanted.column)
        order, places = None, column.verdict_of_value[column.kept_count :]
        if paging.sort is not Sort.CERTAINTY:
            order = np.asarray(column.value_orders[f"by_{paging.sort}"])
            places = np.asarray(column.value_orders[f"place_by_{paging.sort}"]).take(places)
        shown = filters.shown_values(result, column, wanted)
        total, offset, ids = _page(shown, order, paging, places)
        return Page(result.revision, total, offset, described(column, ids))


def records(result: Result, wanted: Filter, paging: Paging) -> Page[Record]:
    """List records."""
    with result.current():
        shown = filters.shown_records(result, wanted)
        total, offset, ids = _page(shown, _order_of_records(result, wanted, paging), paging)
        values_by_column = {
            column.name: described(column, column.value_of_cell.take(ids))
            for column in result.columns.values()
        }
        listed = []
        for place, id in enumerate(ids.tolist()):
            row, *cells = result.cells.slice(id, 1).to_pylist()[0].values()
            cleansed = {name: of_column[place] for name, of_column in values_by_column.items()}
            status = _STATUSES[result.severities[id]]
            objection = result.objections.of(id).text() or None
            listed.append(Record(id, row, status, cells, cleansed, objection))
        return Page(result.revision, total, offset, listed)


def described(column: CleansedColumn, ids: Numbers) -> list[Value]:
    """Describe some values of a column."""
    whole, *members = (
        part.select(list(VERDICT_FIELDS)).to_pylist() for part in verdicts_of(column, ids)
    )
    kept = column.kept.select(["Source", "Output", "Suggestion"])
    kept_rows = kept.take(column.verdict_of_value.take(ids)).to_pylist()
    listed = []
    for id, now, first, *parts in zip(ids.tolist(), whole, kept_rows, *members, strict=True):
        ruling = column.ruling_on(id)
        was_corrected = first["Output"] != first["Source"]
        value = Value(
            id=id,
            count=int(column.counts[id]),
            source=now["Source"],
            output=now["Output"],
            status=Status(now["Status"]),
            confidence=now["Confidence"],
            reason=now["Reason"],
            suggestion=now["Suggestion"],
            proposed=first["Output"] if was_corrected else first["Suggestion"],
            decision=ruling.entry.action if ruling else None,
            members=[
                Member(name, part["Output"], Status(part["Status"]))
                for name, part in zip(column.mapped.members, parts, strict=True)
            ],
        )
        listed.append(value)
    return listed


def _counts_of(column: CleansedColumn) -> ColumnCounts:
    of_values = count_statuses(column.severities, among=column.counts > 0)
    mapped = column.mapped
    return ColumnCounts(column.name, mapped.position, mapped.domain, column.statuses, of_values)


def _order_of_records(result: Result, wanted: Filter, paging: Paging) -> Numbers | None:
    column = None if wanted.column is None else result.column(wanted.column)
    if paging.sort is Sort.ROW:
        return None
    if paging.sort is Sort.CERTAINTY:
        return np.asarray((column.judged if column else result.index("records"))["by_certainty"])
    if paging.sort is Sort.COUNT:
        raise InputError("Records are sorted by certainty, source or row.")
    position = column.mapped.position if column and paging.by is None else paging.by
    if position not in range(len(result.manifest.names)):
        raise InputError("Say which of the file's columns to sort by.")
    return np.asarray(result.index(f"order-{position}")["by_source"])


def _page(
    shown: Mask, order: Numbers | None, paging: Paging, later_places: Numbers | None = None
) -> tuple[int, int, Numbers]:
    """Return how many items are shown, where the page starts, and its items."""
    total = int(np.count_nonzero(shown))
    offset = paging.offset
    if offset >= total:
        offset = max(total - 1, 0) // paging.limit * paging.limit
    start, stop = offset, min(offset + paging.limit, total)
    if paging.descending:
        start, stop = total - stop, total - start
    if order is not None and total == len(order) == len(shown):
        items = order[start:stop]
    else:
        items = orders.page_of(shown, order, start, stop, later_places)
    return total, offset, items[::-1] if paging.descending else items
