"""The sinks that write a cleanse's result and its reports, or keep its first records."""

import json
from contextlib import ExitStack
from typing import Any

import pandas as pd
import pyarrow as pa

from dqs.cleansing.batches.cleanser import CleansedBatch
from dqs.cleansing.batches.reject_reasons import reject_reasons
from dqs.cleansing.layout import REJECT_REASON, ResultColumn, ResultLayout
from dqs.columnar.cells import batch_of, columns_of
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.findings import Findings
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.results import PREVIEW_ROWS
from dqs.messages import Wording, worded
from dqs.tables.places import Destination
from dqs.tables.table import Column, Table, styled_columns
from dqs.tables.writing import Writer, commit, guard_notes, open_results, staged_text

_REPORTED_PER_STATUS = 10


class ResultWriter(Sink):
    """Writes the result and, if the job has rejects, takes the Invalid records out into those.

    One sink does both, since two tables of one database are committed together.
    """

    def __init__(self, job: CleanseJob, wording: Wording) -> None:
        self._job = job
        self._destinations = job.destinations
        self._wording = wording

    def start(self, source: Table, layout: ResultLayout, cleanup: ExitStack) -> None:
        columns, rejects_columns = self._describe(source, layout)
        places = self._destinations
        results = [(places.result, columns), (places.rejects, rejects_columns)]
        self._result, self._rejects = cleanup.enter_context(
            open_results([self._job.needed_source()], results)
        )

    def add(self, batch: CleansedBatch) -> None:
        accepted, rejected = self._split(batch)
        _write(self._result, accepted)
        if rejected is not None:
            _write(self._rejects, rejected)

    def _describe(self, source: Table, layout: ResultLayout) -> tuple[list[Column], list[Column]]:
        """Take note of the source, and describe the columns of the result and of the rejects."""
        self._source_name = source.name
        self._layout = layout
        columns = [column_to_write(column, layout, source) for column in layout.columns]
        rejects_columns = layout.arrange_rejects(
            columns, Column(REJECT_REASON, pa.string(), cleansed=True)
        )
        style = self._job.names
        return styled_columns(columns, style), styled_columns(rejects_columns, style)

    def _split(self, batch: CleansedBatch) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        """Divide a batch into the records of the result and, if it has any, the rejects."""
        if self._destinations.rejects is None:
            return batch.result, None
        accepted, invalid = batch.split_off_invalid()
        return accepted, self._with_reasons(invalid, batch) if len(invalid) else None

    def _with_reasons(self, invalid: pd.DataFrame, batch: CleansedBatch) -> pd.DataFrame:
        if not self._layout.data_only:
            return invalid
        reasons = reject_reasons(batch).drop_null()
        cells = self._layout.arrange_rejects(columns_of(invalid), reasons)
        names = self._layout.arrange_rejects(self._layout.names, REJECT_REASON)
        return batch_of(names, cells, invalid.index)

    def finish(self, summary: Summary) -> None:
        guarded_cells = sum(writer.guarded for writer in self._writers_due(summary))
        summary.notes.extend(guard_notes(guarded_cells))

    def commit(self, summary: Summary) -> None:
        heading = [["Source", self._source_name], ["Knowledge base", summary.kb]]
        notes = [[worded(note, self._wording)] for note in summary.spacing_lines() + summary.notes]
        commit(self._writers_due(summary), [*heading, [], *summary.table(), [], *notes])

    def _writers_due(self, summary: Summary) -> list[Writer]:
        due = self._destinations.due(summary.failed)
        candidates = (self._rejects, due.rejects), (self._result, due.result)
        return [writer for writer, place in candidates if writer and place]


class Preview(Sink):
    """Puts the first records of a result that is not written into the summary."""

    def __init__(self, *, without_invalid: bool) -> None:
        self._without_invalid = without_invalid
        self._parts: list[pd.DataFrame] = []

    def add(self, batch: CleansedBatch) -> None:
        room = PREVIEW_ROWS - sum(map(len, self._parts))
        if room:
            records = batch.split_off_invalid()[0] if self._without_invalid else batch.result
            self._parts.append(records.head(room).astype(object))

    def finish(self, summary: Summary) -> None:
        if self._parts:
            summary.preview = pd.concat(self._parts)


class FiguresFile(Sink):
    """Writes the figures of a cleanse as JSON, also when the job has failed. They hold no cell."""

    def __init__(self, destination: Destination, findings: Findings, wording: Wording) -> None:
        self._destination = destination
        self._findings = findings
        self._wording = wording

    def start(self, source: Table, layout: ResultLayout, cleanup: ExitStack) -> None:
        self._source_name = source.name
        self._staging = cleanup.enter_context(ExitStack())
        self._write_text = self._staging.enter_context(staged_text(self._destination))

    def finish(self, summary: Summary) -> None:
        about: dict[str, Any] = {
            "source": self._source_name,
            "kb": summary.kb,
            "failed": summary.failed,
            "gates_met": [worded(gate, self._wording) for gate in summary.gates_met],
            "notes": [worded(note, self._wording) for note in summary.notes],
        }
        if summary.rows:
            about["rows"] = summary.rows
        self._write_text(self._text(about, summary))

    def commit(self, summary: Summary) -> None:
        self._staging.close()  # a staged text appears when its block ends without an error

    def _text(self, about: dict[str, Any], summary: Summary) -> str:
        return json.dumps(about | self._findings.figures(summary), indent=2) + "\n"


class ReportFile(FiguresFile):
    """Writes the figures as a page for people, with the commonest cells of each status."""

    def _text(self, about: dict[str, Any], summary: Summary) -> str:
        from dqs.reports.cleansing import render  # only a job with a report pays for Jinja

        return render(about | self._findings.figures(summary, _REPORTED_PER_STATUS))


def _write(writer: Writer | None, records: pd.DataFrame) -> None:
    if writer and len(records):
        writer.write(records)


def column_to_write(column: ResultColumn, layout: ResultLayout, source: Table) -> Column:
    """Describe a column to a writer, with what the source knows of its type and its formats."""
    if column.origin is None:
        return Column(column.name, column.type, cleansed=True)
    original = source.columns[column.origin]
    if layout.keeps_type(column, original.type):
        return original._replace(cleansed=not column.is_copy)
    return Column(column.name, column.type, cleansed=True, number_formats=original.number_formats)
