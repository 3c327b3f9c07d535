"""Giving a result to the sinks of a cleanse again, with the decisions in it and with no judging.

The source is read once more, so its cells have the types and number formats that a cleanse sees.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cleanser import CleansedBatch
from dqs.cleansing.batches.columns import JudgedColumn
from dqs.cleansing.batches.grades import WORST_GRADE_OF
from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.plan import Plan
from dqs.columnar.cells import as_text, columns_of
from dqs.errors import ConflictError
from dqs.jobs.cleanse import runner
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.projects.result import filters
from dqs.jobs.projects.result.files import Numbers
from dqs.jobs.projects.result.filters import Filter
from dqs.jobs.projects.result.objections import Objections
from dqs.jobs.projects.result.opened import Result
from dqs.jobs.projects.result.rulings import verdicts_of
from dqs.tables.reading import open_table
from dqs.tables.table import Table
from dqs.valuetypes.kinds import ValueKind


class Replay:
    """The records that a filter shows, as they are at one moment. Later decisions do not show."""

    def __init__(self, result: Result, wanted: Filter) -> None:
        self._result = result
        self._columns = {}
        with result.current():
            self._objections = result.objections.snapshot() if result.objections else None
            self._shown = filters.shown_records(result, wanted)
            for column in result.columns.values():
                # Values are only ever added, so only the cells need a copy of their own.
                self._columns[column.mapped.name] = moment = copy(column)
                moment.value_of_cell = column.value_of_cell.copy()
        self._records_of_batches: deque[Numbers] = deque()
        self.record_count = int(np.count_nonzero(self._shown))
        self.plan = _KeptPlan(result)

    def run(self, job: CleanseJob, sinks: Sequence[Sink]) -> Summary:
        """Feed the records to some sinks, as the cleanse of this job would."""
        return runner.run(job, self.plan, self.opening(), sinks, cleansing=self.with_verdicts)

    @contextmanager
    def opening(self) -> Iterator[Table]:
        """Open the source. Each of its batches must be given to `with_verdicts`, in order."""
        with open_table(self._result.source, list(self._columns)) as table:
            if table.names != self._result.manifest.names:
                raise _read_otherwise()
            yield replace(table, batches=self._shown_batches(table))

    def with_verdicts(self, batch: pd.DataFrame, layout: ResultLayout) -> CleansedBatch:
        """Give the source's next batch its verdicts."""
        records = self._records_of_batches.popleft()
        judged = {}
        for name, column in self._columns.items():
            indices, values = pd.factorize(column.value_of_cell.take(records))
            shared_indices = pa.array(indices, pa.int32())
            judged[name] = [
                JudgedColumn(shared_indices, part) for part in verdicts_of(column, values)
            ]
        cleansed = CleansedBatch(batch, layout, judged)
        if self._objections:
            self._add_objections(cleansed, self._objections, records)
        return cleansed

    def _add_objections(
        self, batch: CleansedBatch, objections: Objections, records: Numbers
    ) -> None:
        """Give the records that misfit their status, and add why to the reasons of their cells."""
        numbers, distinct = pd.factorize(objections.number_of_record.take(records))
        in_batch = [objections.distinct[number] for number in distinct]
        grades = np.array([WORST_GRADE_OF[each.status] for each in in_batch], np.int8)
        batch.record_grades = np.maximum(batch.record_grades, grades.take(numbers))
        for name, column in self._columns.items():
            texts = [objection.text(column.mapped.position) or None for objection in in_batch]
            if any(texts):
                [judged] = batch.judged[name]  # a column that is checked with others is not split
                verdicts = judged.verdicts.take(judged.indices)
                sentences = pa.array(texts, pa.string()).take(numbers)
                reasons = pc.binary_join_element_wise(
                    verdicts["Reason"], sentences, ". ", null_handling="skip"
                )
                place = verdicts.schema.get_field_index("Reason")
                own_rows = pa.array(np.arange(len(records), dtype=np.int32))
                batch.judged[name] = [
                    JudgedColumn(own_rows, verdicts.set_column(place, "Reason", reasons))
                ]

    def _shown_batches(self, table: Table) -> Iterator[pd.DataFrame]:
        first = 0
        for batch in table.batches:
            self._check_unchanged(batch, first)
            rows = np.flatnonzero(self._shown[first : first + len(batch)])
            if len(rows):
                self._records_of_batches.append(rows + first)
                yield batch if len(rows) == len(batch) else batch.iloc[rows]
            first += len(batch)
        if first != self._result.record_count:
            raise _read_otherwise()

    def _check_unchanged(self, batch: pd.DataFrame, first: int) -> None:
        """A later release may read the file otherwise, and no verdict may land on another cell."""
        kept = self._result.cells.slice(first, len(batch))
        columns = columns_of(batch)
        for position in self._result.columns:
            texts = pa.chunked_array([as_text(columns[position], exact=True)])
            if not texts.equals(kept[str(position)]):
                raise _read_otherwise()


class _KeptPlan(Plan):
    """The plan of a cleanse that is over. It has no judges, and knows what a layout asks of it."""

    def __init__(self, result: Result) -> None:
        self._manifest = result.manifest
        self._columns = {column.mapped.name: column for column in result.columns.values()}
        self.judges = dict.fromkeys(self._columns)  # type: ignore[assignment]
        self.groups = []

    @property
    def kb_label(self) -> str:
        return self._manifest.kb

    def in_date_system(self, year: int) -> Plan:
        return self

    def members(self, column: str) -> list[str]:
        return self._columns[column].mapped.members

    def value_kind(self, column: str) -> ValueKind:
        return self._columns[column].value_type.kind

    def notes(self) -> list[str]:
        return list(self._manifest.notes)


def _read_otherwise() -> ConflictError:
    return ConflictError(
        "The file no longer reads as it did when it was cleansed.", remedy="Cleanse it again."
    )
