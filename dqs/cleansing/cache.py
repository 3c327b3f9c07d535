"""Verdicts kept between batches, so that a distinct value is judged once."""

import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.judge import Judge
from dqs.cleansing.verdict import SEVERITY

CACHE_BYTES = 32 << 20

_SCHEMA = pa.schema(
    {
        "Source": pa.string(),
        "Output": pa.string(),
        "Status": pa.string(),
        "Confidence": pa.float64(),
        "Reason": pa.string(),
        "Suggestion": pa.string(),
        "severity": pa.int8(),
    }
)


_EMPTY = pa.RecordBatch.from_pylist([], _SCHEMA)


class VerdictCache:
    """Verdicts as Arrow columns: finding a batch's values in it runs no Python per value."""

    def __init__(self, judge: Judge, most_bytes: int = CACHE_BYTES) -> None:
        self._judge = judge
        self._most_bytes = most_bytes
        self._known = _EMPTY

    @property
    def nbytes(self) -> int:
        return int(self._known.nbytes)

    def verdicts(self, distinct: pa.Array) -> pa.RecordBatch:
        """A row for each of the distinct values, in their order."""
        positions = pc.index_in(distinct, self._known["Source"])
        if not positions.null_count:
            return self._known.take(positions)
        missing = distinct.filter(positions.is_null())
        *fields, _ = zip(*self._judge.judge(missing.to_pylist()), strict=True)
        fresh = pa.record_batch([missing, *fields, [SEVERITY[s] for s in fields[1]]], _SCHEMA)
        self._known = pa.concat_batches([self._known, fresh])
        verdicts = self._known.take(pc.index_in(distinct, self._known["Source"]))
        if self.nbytes > self._most_bytes:  # what this batch used is the likeliest to come again
            self._known = verdicts if verdicts.nbytes <= self._most_bytes else _EMPTY
        return verdicts
