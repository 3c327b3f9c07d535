"""How often each verdict other than Correct was given in a column, for proposals and reports."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cache import STEPS, VERDICTS
from dqs.cleansing.batches.columns import Judged
from dqs.cleansing.verdict import Status, Step
from dqs.columnar.totals import Totals

_KEYS = ["Source", "Output", "Status", "Confidence", "Reason", "Suggestion", "step"]
_SCHEMA = pa.schema([*map(VERDICTS.field, _KEYS), ("count", pa.int64())])
_MOST_BYTES = 64 << 20


class Tallied(NamedTuple):
    source: str | None
    output: str | None
    status: Status
    confidence: float
    reason: str
    suggestion: str | None
    step: Step
    frequency: int


class Tally:
    """Past a bound in bytes, the rarest verdicts are forgotten."""

    def __init__(self) -> None:
        self._totals = Totals(_SCHEMA, _KEYS, _MOST_BYTES)
        self.blank = 0

    def add(self, judged: Judged) -> None:
        verdicts = judged.verdicts
        counts = np.bincount(judged.indices, minlength=len(verdicts))
        blank = pc.equal(pc.utf8_trim_whitespace(verdicts["Output"]), "").fill_null(True)
        self.blank += int(counts[np.asarray(blank)].sum())
        table = pa.table([*verdicts.select(_KEYS).columns, counts], schema=_SCHEMA)
        self._totals.add(table.filter(pc.field("Status") != Status.CORRECT.value))

    def commonest(self, *statuses: Status, most: int | None = None) -> list[Tallied]:
        found = self._totals.table().filter(pc.field("Status").isin([s.value for s in statuses]))
        found = found.sort_by([("count", "descending"), ("Source", "ascending")])[:most]
        rows = zip(*(column.to_pylist() for column in found.columns), strict=True)
        return [Tallied(*row)._replace(status=Status(row[2]), step=STEPS[row[6]]) for row in rows]
