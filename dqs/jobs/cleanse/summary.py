"""What a cleanse tells its user when it is done: counts of statuses, and notes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from dqs.cleansing.batches.grades import SPACING_ONLY, STATUS_OF_GRADE
from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.verdict import Status
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.gates import record_gates_met

if TYPE_CHECKING:
    from dqs.tables.sql.in_place.writer import Changes

StatusCounts: TypeAlias = dict[Status, int]
GradeCounts: TypeAlias = list[int]  # by grade


@dataclass
class Summary:
    """The outcome of a cleanse, to which the sinks add. `gates_met` says why it failed, if so.

    A result that is not written has a `preview` of its first records. `queue_note` says what was
    queued for review, and `figures` are those of a report, if the caller asked for them.

    Of the Corrected records and cells, `spacing_only` and `spacing_only_by_column` count those
    that changed in spacing alone. After `merge` or `since`, `rows` counts the table's rows that
    were `inserted`, `updated`, `unchanged` and `deleted`.
    """

    kb: str
    records: StatusCounts
    columns: dict[str, StatusCounts]
    spacing_only: int
    spacing_only_by_column: dict[str, int]
    notes: list[str]
    gates_met: list[str]
    preview: pd.DataFrame | None = None
    queue_note: str | None = None
    figures: dict[str, Any] | None = None
    rows: dict[str, int] | None = None
    changes: "Changes | None" = None  # of a job in place

    @classmethod
    def of(
        cls,
        job: CleanseJob,
        layout: ResultLayout,
        records: GradeCounts,
        columns: Mapping[str, GradeCounts],
    ) -> "Summary":
        """Sum up a job from its counts. The columns come in the source's order."""
        by_name = {column.strip(): columns[column] for column in layout.mapped.values()}
        record_statuses = _by_status(records)
        column_statuses = {name: _by_status(counts) for name, counts in by_name.items()}
        return cls(
            kb=layout.plan.kb_label,
            records=record_statuses,
            columns=column_statuses,
            spacing_only=records[SPACING_ONLY],
            spacing_only_by_column={name: counts[SPACING_ONLY] for name, counts in by_name.items()},
            notes=layout.plan.notes(),
            gates_met=_gates_met(job, record_statuses, column_statuses),
        )

    @property
    def failed(self) -> bool:
        """Whether a gate was met, so that the result is not written."""
        return bool(self.gates_met)

    @property
    def all_notes(self) -> list[str]:
        """The notes, followed by the one on the review queue if there is one."""
        return [*self.notes, self.queue_note] if self.queue_note else self.notes

    def table(self) -> list[list[object]]:
        """Lay out each column's counts under a heading. Several are followed by the records'."""
        rows = list(self.columns.items())
        if len(rows) > 1:
            rows.append(("(records)", self.records))
        heading: list[object] = ["Column", *map(str, Status)]
        return [heading, *([name, *counts.values()] for name, counts in rows)]

    def spacing_lines(self) -> list[str]:
        """Say, for each column that has changes of spacing alone, how many real ones it has."""
        lines = []
        for name, spacing_only in self.spacing_only_by_column.items():
            if spacing_only:
                corrected = self.columns[name][Status.CORRECTED]
                lines.append(
                    f"Of {corrected:,} Corrected in {name}, {spacing_only:,} changed in spacing"
                    f" only, and {corrected - spacing_only:,} in other ways."
                )
        return lines


def _gates_met(
    job: CleanseJob, records: StatusCounts, columns: Mapping[str, StatusCounts]
) -> list[str]:
    places = job.destinations
    in_result = sum(records.values())
    if places.rejects and not job.in_place:
        in_result -= records[Status.INVALID]
    findings = [limit.finding(records, columns) for limit in job.limits]
    return [*filter(None, findings), *record_gates_met(in_result, job.min_records, [places.result])]


def _by_status(grade_counts: GradeCounts) -> StatusCounts:
    counts = dict.fromkeys(Status, 0)
    for status, count in zip(STATUS_OF_GRADE, grade_counts, strict=True):
        counts[status] += count
    return counts
