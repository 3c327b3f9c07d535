"""Verdicts as Arrow columns, kept between batches so that a distinct value is judged once."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.verdict import SEVERITY, Status, Step, Verdict

CACHE_BYTES = 32 << 20

VERDICTS = pa.schema(
    {
        "Source": pa.string(),
        "Output": pa.string(),
        "Status": pa.string(),
        "Confidence": pa.float64(),
        "Reason": pa.string(),
        "Suggestion": pa.string(),
        "plain": pa.string(),
        "step": pa.int8(),
        "severity": pa.int8(),
    }
)
STEPS = list(Step)
_EMPTY = pa.RecordBatch.from_pylist([], VERDICTS)


def to_columns(
    cells: Sequence[str | None] | pa.Array, verdicts: Sequence[Verdict]
) -> pa.RecordBatch:
    if not verdicts:
        return _EMPTY
    *fields, steps = zip(*verdicts, strict=True)
    numbers = [STEPS.index(step) for step in steps], [SEVERITY[status] for status in fields[1]]
    return pa.record_batch([cells, *fields, *numbers], VERDICTS)


def from_columns(columns: pa.RecordBatch) -> list[tuple[str | None, Verdict]]:
    """Each cell with its verdict."""
    rows = zip(*(column.to_pylist() for column in columns.columns[:-1]), strict=True)
    return [
        (cell, Verdict(output, Status(status), confidence, reason, suggestion, plain, STEPS[step]))
        for cell, output, status, confidence, reason, suggestion, plain, step in rows
    ]


class Cache:
    """For each key, `width` verdicts. Finding a batch's keys runs no Python for each of them."""

    def __init__(self, width: int = 1, most_bytes: int = CACHE_BYTES) -> None:
        self._most_bytes = most_bytes
        self._keys = pa.array([], pa.string())
        self._known = [_EMPTY] * width

    @property
    def nbytes(self) -> int:
        return int(self._keys.nbytes + sum(part.nbytes for part in self._known))

    def get(
        self, keys: pa.Array, judge: Callable[[np.ndarray], list[pa.RecordBatch]]
    ) -> list[pa.RecordBatch]:
        """A row for each of the distinct keys. `judge` is given the positions of those unknown."""
        positions = pc.index_in(keys, self._keys)
        if positions.null_count:
            missing = np.flatnonzero(positions.is_null())
            places = np.array(positions.fill_null(0))
            places[missing] = np.arange(len(missing)) + len(self._keys)
            pairs = zip(self._known, judge(missing), strict=True)
            self._known = [pa.concat_batches(pair) for pair in pairs]
            self._keys, positions = pa.concat_arrays([self._keys, keys.take(missing)]), places
        found = [part.take(positions) for part in self._known]
        if self.nbytes > self._most_bytes:  # what this batch used is the likeliest to come again
            self._keys, self._known = keys, found
        if self.nbytes > self._most_bytes:
            self._keys, self._known = pa.array([], pa.string()), [_EMPTY] * len(found)
        return found
