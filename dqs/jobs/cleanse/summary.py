"""What a cleanse tells its user when it is done: counts of statuses, and notes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.verdict import Status
from dqs.jobs.cleanse.description import CleanseJob

StatusCounts: TypeAlias = dict[Status, int]


@dataclass
class Summary:
    """The outcome of a cleanse, to which the sinks add. `failed` means that a limit was met.

    A result that is not written has a `preview` of its first records. `queue_note` says what was
    queued for review, and `figures` are those of a report, if the caller asked for them.
    """

    kb: str
    records: StatusCounts
    columns: dict[str, StatusCounts]
    notes: list[str]
    failed: bool
    preview: pd.DataFrame | None = None
    queue_note: str | None = None
    figures: dict[str, Any] | None = None

    @classmethod
    def of(
        cls,
        job: CleanseJob,
        layout: ResultLayout,
        records: StatusCounts,
        columns: Mapping[str, StatusCounts],
    ) -> "Summary":
        """Sum up a job from its counts. The columns come in the source's order."""
        return cls(
            kb=layout.plan.kb_label,
            records=records,
            columns={column.strip(): columns[column] for column in layout.mapped.values()},
            notes=layout.plan.notes(),
            failed=job.fails(records),
        )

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
