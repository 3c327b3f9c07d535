"""The sink that writes a cleanse's corrections into its source table."""

from contextlib import ExitStack

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.cleansing.batches.cleanser import CleansedBatch
from dqs.cleansing.batches.grades import SEVERITY_OF_GRADE
from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.verdict import SEVERITY, Status
from dqs.columnar.cells import arrow_of, as_text
from dqs.errors import InputError, counted
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.cleanse.summary import Summary
from dqs.messages import Command, Message, Option, Remedy
from dqs.system import databases
from dqs.tables.sql.in_place.writer import Changes, Corrections, InPlaceWriter
from dqs.tables.table import Table


class InPlace(Sink):
    """Changes the Corrected cells to what a result with `data_only` would hold."""

    def __init__(self, job: CleanseJob, actor: str) -> None:
        self._job = job
        self._actor = actor
        self._source = job.needed_source()
        self._refuse_second_writer()

    def start(self, source: Table, layout: ResultLayout, cleanup: ExitStack) -> None:
        self._mapped = layout.mapped
        names = list(layout.mapped.values())
        self._checked_together = [
            [names.index(column) for column in group.columns.values()]
            for group in layout.plan.groups
        ]
        job = self._job
        self._writer = cleanup.enter_context(
            InPlaceWriter(self._source, source, job.key, list(layout.mapped), job.changes_table)
        )

    def add(self, batch: CleansedBatch) -> None:
        changes = [_is_changed(batch, position, name) for position, name in self._mapped.items()]
        rows = np.flatnonzero(np.logical_or.reduce(changes))
        if not len(rows):
            return
        corrections = [
            _corrections(batch, position, name, rows, is_changed[rows])
            for (position, name), is_changed in zip(self._mapped.items(), changes, strict=True)
        ]
        self._writer.write(batch.source.take(rows), corrections)

    def finish(self, summary: Summary) -> None:
        if not summary.failed:
            summary.changes = self._writer.finish(self._checked_together, self._actor)
            summary.notes.extend(self._notes(summary.changes))

    def commit(self, summary: Summary) -> None:
        if not summary.failed:
            self._writer.commit()

    def _notes(self, changes: Changes) -> list[str]:
        table = self._source.name
        notes = [f"Changed {counted(changes.changed, 'cell')} in {table}."]
        if changes.skipped:
            notes.append(f"Skipped {counted(changes.skipped, 'cell')} that had changed meanwhile.")
        if changes.run is not None:
            options = [Option("table", table), Option("run", changes.run)]
            if self._job.changes_table:
                options.append(Option("changes_table", self._job.changes_table))
            remedy = Remedy("Undo them with ", Command("revert", ("URL",), tuple(options)), ".")
            notes.append(Message(f"The changes are listed in {changes.changes_table}. ", remedy))
        return notes

    def _refuse_second_writer(self) -> None:
        """A table of rejects in the source's SQLite file would wait for this sink's lock."""
        rejects = self._job.destinations.rejects
        if rejects is None or not rejects.table:
            return
        source_file, rejects_file = (
            databases.sqlite_file(databases.parse_url(place.location))
            for place in (self._source, rejects)
        )
        if source_file and rejects_file and source_file.resolve() == rejects_file.resolve():
            raise InputError(
                "A SQLite file that is changed in place cannot take the rejects too.",
                remedy=Remedy("Give ", Option("rejects"), " a file, or another database."),
            )


def _is_changed(batch: CleansedBatch, position: int, name: str) -> NDArray[np.bool_]:
    """Mark the Corrected cells, but not a number or a date that is corrected only in its form."""
    is_corrected = SEVERITY_OF_GRADE[batch.column_grades[name]] == SEVERITY[Status.CORRECTED]
    if not is_corrected.any():
        return np.zeros(len(is_corrected), bool)
    old, new = (as_text(table.iloc[:, position]) for table in (batch.source, batch.result))
    return np.asarray(is_corrected & np.asarray(pc.not_equal(old, new).fill_null(True)))


def _corrections(
    batch: CleansedBatch,
    position: int,
    name: str,
    rows: NDArray[np.intp],
    is_changed: NDArray[np.bool_],
) -> Corrections:
    """Take a column's new cells and their reasons at some rows, with NULL where none changes."""
    changed_rows = pa.array(rows, mask=~is_changed)
    judged = batch.judged[name][0]
    reasons = judged.verdicts["Reason"].take(judged.indices.take(changed_rows))
    cleansed = batch.result.iloc[:, position]
    array = arrow_of(cleansed)
    if array is not None:
        return Corrections(array.take(changed_rows), reasons)
    cells = cleansed.to_numpy()[rows]
    cells[~is_changed] = None
    return Corrections(pd.Series(cells, cleansed.index[rows], dtype=object), reasons)
