"""Verdicts as Arrow columns, kept between batches so that a distinct value is judged once."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.grades import SEVERITY_OF_GRADE, grades_of
from dqs.cleansing.verdict import Status, Step, Verdict
from dqs.reasons import Reason, ReasonCode

CACHE_BYTES = 32 << 20

# The columns with a capital go into a result as they are. The others are for the code to read.
VERDICTS = pa.schema(
    {
        "Source": pa.string(),
        "Output": pa.string(),
        "Status": pa.string(),
        "Confidence": pa.float64(),
        "Reason": pa.string(),
        "Suggestion": pa.string(),
        "reason_code": pa.int8(),
        "reason_details": pa.string(),  # as JSON, or NULL for a reason that has none
        "canonical": pa.string(),
        "step": pa.int8(),
        "severity": pa.int8(),
        "grade": pa.int8(),
    }
)
STEPS = list(Step)
_STEP_NUMBERS = {step: number for number, step in enumerate(STEPS)}
_EMPTY = pa.RecordBatch.from_pylist([], VERDICTS)


def to_columns(
    cells: Sequence[str | None] | pa.Array, verdicts: Sequence[Verdict]
) -> pa.RecordBatch:
    """Turn cells and their verdicts into a batch with the schema `VERDICTS`."""
    if not verdicts:
        return _EMPTY
    outputs, statuses, confidences, reasons, suggestions, canonicals, steps = zip(
        *verdicts, strict=True
    )
    source_texts, output_texts = pa.array(cells, pa.string()), pa.array(outputs, pa.string())
    grades = grades_of(source_texts, output_texts, statuses)
    columns = {
        "Source": source_texts,
        "Output": output_texts,
        "Status": statuses,
        "Confidence": confidences,
        "Suggestion": suggestions,
        "canonical": canonicals,
        "step": [_STEP_NUMBERS[step] for step in steps],
        "severity": SEVERITY_OF_GRADE[grades],
        "grade": grades,
        **_reason_columns(reasons),
    }
    return pa.record_batch([columns[name] for name in VERDICTS.names], VERDICTS)


def from_columns(columns: pa.RecordBatch) -> list[tuple[str | None, Verdict]]:
    """Turn a batch that `to_columns` made back into each cell and its verdict."""

    def column(name: str) -> list[Any]:
        return list(columns[name].to_pylist())

    fields = {
        "output": column("Output"),
        "status": map(Status, column("Status")),
        "confidence": column("Confidence"),
        "reason": map(_decoded_reason, column("reason_code"), column("reason_details")),
        "suggestion": column("Suggestion"),
        "canonical": column("canonical"),
        "step": [STEPS[number] for number in column("step")],
    }
    verdicts = map(Verdict, *(fields[name] for name in Verdict._fields))
    return list(zip(column("Source"), verdicts, strict=True))


def _reason_columns(reasons: Sequence[Reason]) -> dict[str, pa.Array]:
    """Word and encode the reasons. Most verdicts share a few, so each is done only once."""
    distinct: dict[Reason, int] = {}
    positions = [distinct.setdefault(reason, len(distinct)) for reason in reasons]
    indices = pa.array(positions, pa.int32())
    words = pa.array([str(reason) for reason in distinct], pa.string())
    codes = pa.array([int(reason.code) for reason in distinct], pa.int8())
    details = pa.array([_encoded_details(reason) for reason in distinct], pa.string())
    return {
        "Reason": words.take(indices),
        "reason_code": codes.take(indices),
        "reason_details": details.take(indices),
    }


def _encoded_details(reason: Reason) -> str | None:
    if not (reason.details or reason.of_members):
        return None
    return json.dumps([reason.details, reason.of_members])


@lru_cache
def _decoded_reason(code: int, encoded_details: str | None) -> Reason:
    if encoded_details is None:
        return Reason(ReasonCode(code))
    return _reason_from_json(code, *json.loads(encoded_details))


def _reason_from_json(code: int, details: list[str], of_members: list[Any]) -> Reason:
    members = tuple((member, _reason_from_json(*fields)) for member, fields in of_members)
    return Reason(ReasonCode(code), tuple(details), members)


class Cache:
    """Remembers the verdicts on texts, and finds a whole batch's with no Python for each text.

    A key has `width` verdicts, since a composite domain gives one for each member.
    """

    def __init__(self, width: int = 1, most_bytes: int = CACHE_BYTES) -> None:
        self._most_bytes = most_bytes
        self._keys = pa.array([], pa.string())
        self._known = [_EMPTY] * width

    @property
    def nbytes(self) -> int:
        """How much memory the cache takes."""
        return int(self._keys.nbytes + sum(part.nbytes for part in self._known))

    def get(
        self, keys: pa.Array, judge: Callable[[np.ndarray], list[pa.RecordBatch]]
    ) -> list[pa.RecordBatch]:
        """Return a row for each distinct key. `judge` gets the positions of the unknown ones."""
        positions = pc.index_in(keys, self._keys)
        if positions.null_count:
            missing = np.flatnonzero(positions.is_null())
            positions = np.array(positions.fill_null(0))
            positions[missing] = len(self._keys) + np.arange(len(missing))  # they go at the end
            pairs = zip(self._known, judge(missing), strict=True)
            self._known = [pa.concat_batches(pair) for pair in pairs]
            self._keys = pa.concat_arrays([self._keys, keys.take(missing)])
        answers = [part.take(positions) for part in self._known]
        if self.nbytes > self._most_bytes:  # what this batch used is the likeliest to come again
            self._keys, self._known = keys, answers
        if self.nbytes > self._most_bytes:
            self._keys, self._known = pa.array([], pa.string()), [_EMPTY] * len(answers)
        return answers
