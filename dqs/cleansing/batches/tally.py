"""Counting how often a column got each verdict, for proposals and reports.

Correct cells are left out, and so are those that changed in spacing alone.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cache import STEPS, VERDICTS
from dqs.cleansing.batches.columns import JudgedColumn
from dqs.cleansing.batches.grades import SPACING_ONLY
from dqs.cleansing.verdict import Status, Step
from dqs.columnar.totals import Totals

_KEYS = ["Source", "Output", "Status", "Confidence", "Reason", "Suggestion", "step"]
_SCHEMA = pa.schema([*map(VERDICTS.field, _KEYS), ("count", pa.int64())])
_MOST_BYTES = 64 << 20


class CountedVerdict(NamedTuple):
    """A cell with its verdict, whose reason is in words, and how many rows had the two."""

    source: str | None
    output: str | None
    status: Status
    confidence: float
    reason: str
    suggestion: str | None
    step: Step
    frequency: int


class Tally:
    """The counts of one column's verdicts, and in `blank` of its outputs that are blank.

    Past a bound in bytes, the rarest verdicts are forgotten.
    """

    def __init__(self) -> None:
        self._totals = Totals(_SCHEMA, _KEYS, _MOST_BYTES)
        self.blank = 0

    def add(self, judged: JudgedColumn) -> None:
        """Count the verdicts of one batch."""
        verdicts = judged.verdicts
        counts = np.bincount(judged.indices, minlength=len(verdicts))
        is_blank = pc.equal(pc.utf8_trim_whitespace(verdicts["Output"]), "").fill_null(True)
        self.blank += int(counts[np.asarray(is_blank)].sum())
        table = pa.table([*verdicts.select(_KEYS).columns, counts], schema=_SCHEMA)
        self._totals.add(table.filter(np.asarray(verdicts["grade"]) > SPACING_ONLY))

    def commonest(self, *statuses: Status, most: int | None = None) -> list[CountedVerdict]:
        """List the verdicts that have one of these statuses, the most frequent first."""
        is_wanted = pc.field("Status").isin([status.value for status in statuses])
        wanted = self._totals.table().filter(is_wanted)
        ranked = wanted.sort_by([("count", "descending"), ("Source", "ascending")])
        return [
            CountedVerdict(
                source=row["Source"],
                output=row["Output"],
                status=Status(row["Status"]),
                confidence=row["Confidence"],
                reason=row["Reason"],
                suggestion=row["Suggestion"],
                step=STEPS[row["step"]],
                frequency=row["count"],
            )
            for row in ranked[:most].to_pylist()
        ]
