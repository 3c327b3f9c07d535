"""Cleansing records that are dictionaries, as the service is sent them.

Each record is read by its own field names, and one that lacks a mapped field has it blank.
"""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache

import pandas as pd

from dqs.cleansing.batches.cache import from_columns
from dqs.cleansing.batches.cleanser import CleansedBatch
from dqs.cleansing.batches.columns import JudgedColumn
from dqs.cleansing.one_record import (
    Fields,
    RecordLayout,
    judge_record,
    judge_record_quickly,
    refuse_unused_columns,
)
from dqs.cleansing.plan import JudgedCell, Plan
from dqs.jobs.cleanse import runner
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.in_store import RunCounts, recording_cleanse
from dqs.jobs.knowledge.library import LoadedVersion
from dqs.jobs.session import Session
from dqs.tables.places import Source
from dqs.tables.table import Column, Table

_REQUEST = Source("-", label="a request")
_MOST_PLANS = 64
_MOST_LAYOUTS = 16  # each keeps its version in memory
_MOST_REMEMBERED_CHARACTERS = 1000  # in the field names of one layout


def cleanse_records(
    session: Session,
    version: LoadedVersion,
    records: Sequence[Fields],
    mapping: Mapping[str, str],
    *,
    data_only: bool = False,
    fill: bool = False,
) -> list[Fields]:
    """Cleanse records with a version that is in memory. One record alone leaves no run."""
    if len(records) <= 1:
        layouts = _layouts(_plan(version, mapping, fill), records, data_only)
        return [
            layout.result(record, judge_record(layout, record))
            for record, layout in zip(records, layouts, strict=True)
        ]
    job = CleanseJob(kb=version.kb.label, map=mapping, data_only=data_only, fill=fill)
    with recording_cleanse(session, job, _REQUEST) as run:
        run.kb = replace(version.kb, content_hash=version.content_hash)  # hashed only once
        plan = _plan(version, job.map, fill)
        collector = _RecordCollector(records, _layouts(plan, records, data_only))
        source = nullcontext(collector.mapped_cells(list(job.map)))
        runner.run(job, plan, source, [collector, RunCounts(run)])
    return collector.results


def cleanse_quickly(
    version: LoadedVersion, record: Fields, mapping: Mapping[str, str], data_only: bool
) -> Fields | None:
    """Cleanse one record if that takes only microseconds, and else return None.

    The mapping must have been used before, so it is checked and its domains are compiled. This
    way fills nothing.
    """
    plan = version.plans.get((tuple(mapping.items()), False))
    if plan is None:
        return None
    layout = _layout(plan, tuple(record), data_only)
    verdicts = judge_record_quickly(layout, record)
    return None if verdicts is None else layout.result(record, verdicts)


class _RecordCollector(runner.Sink):
    """Gives the runner the records' mapped cells, and lays out each record with its verdicts."""

    def __init__(self, records: Sequence[Fields], layouts: Sequence[RecordLayout]) -> None:
        self._records = list(zip(records, layouts, strict=True))
        self.results: list[Fields] = []

    def mapped_cells(self, columns: list[str]) -> Table:
        """Make a table of one batch. The other fields stay out, as they differ among records."""
        cells = {
            column: [layout.cell(record, column) for record, layout in self._records]
            for column in columns
        }
        batch = pd.DataFrame(cells, dtype=object)
        return Table("a record", [Column(name) for name in columns], iter([batch]))

    def add(self, batch: CleansedBatch) -> None:
        rows_by_column = [
            zip(*map(_judged_cells, judged), strict=True) for judged in batch.judged.values()
        ]
        for (record, layout), *row in zip(self._records, *rows_by_column, strict=True):
            self.results.append(layout.result(record, dict(zip(batch.judged, row, strict=True))))


def _judged_cells(column: JudgedColumn) -> list[JudgedCell]:
    """Give each row's cell and verdict, just as a record that is judged alone has them."""
    distinct = []
    for text, verdict in from_columns(column.verdicts):
        if verdict.confidence in (0, 1):  # Arrow made them floats, which JSON would write as 1.0
            verdict = verdict._replace(confidence=int(verdict.confidence))
        distinct.append((text, verdict))
    return [distinct[index] for index in column.indices.to_pylist()]


def _plan(version: LoadedVersion, mapping: Mapping[str, str], fill: bool) -> Plan:
    """Return the plan for a mapping, which the version remembers for the next request."""
    plan_key = tuple(mapping.items()), fill
    plan = version.plans.get(plan_key)
    if plan is None:
        if len(version.plans) >= _MOST_PLANS:
            version.plans.clear()
        job = CleanseJob(kb=version.kb.label, map=mapping)
        plan = version.plans[plan_key] = Plan(version.judges, job.map, fill)
    return plan


def _layouts(plan: Plan, records: Sequence[Fields], data_only: bool) -> list[RecordLayout]:
    """Return each record's layout. Records that have the same field names share one."""
    names_of_records = [tuple(record) for record in records]
    layout_of = {
        names: _layout(plan, names, data_only) for names in dict.fromkeys(names_of_records)
    }
    if records:
        refuse_unused_columns(plan, list(layout_of.values()))
    return [layout_of[names] for names in names_of_records]


def _layout(plan: Plan, names: tuple[str, ...], data_only: bool) -> RecordLayout:
    if sum(map(len, names)) < _MOST_REMEMBERED_CHARACTERS:
        return _remembered_layout(plan, names, data_only)
    return RecordLayout(plan, names, data_only=data_only)


@lru_cache(_MOST_LAYOUTS)
def _remembered_layout(plan: Plan, names: tuple[str, ...], data_only: bool) -> RecordLayout:
    return RecordLayout(plan, names, data_only=data_only)
