"""From a batch of records to its result."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqs.cleansing.batches.columns import ColumnJudge, Judged
from dqs.cleansing.batches.composite_columns import GroupJudge, WholeJudge
from dqs.cleansing.plan import Plan
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status
from dqs.columnar.cells import batch_of, columns_of
from dqs.columnar.column_names import find_column
from dqs.errors import InputError, quoted
from dqs.text.keys import key

PARTS = ("Source", "Output", "Status", "Confidence", "Reason", "Suggestion")
RECORD_STATUS = "Record Status"

_STATUSES = pa.array([status.value for status in Status])


class Cleansed(NamedTuple):
    """A batch's result. `severity` is each record's status, as its position in `Status`."""

    batch: pd.DataFrame
    severity: NDArray[np.int8]
    judged: dict[str, list[Judged]]


class ResultColumn(NamedTuple):
    """`origin` is the source's column that it is or stands for, unless it is part of a verdict."""

    name: str
    origin: int | None
    cleansed: bool = False

    @property
    def type(self) -> pa.DataType:
        """That of a generated column."""
        return (
            pa.float64()
            if self.origin is None and self.name.endswith("_Confidence")
            else pa.string()
        )


class Cleanser:
    """Cleanses batches that have the given columns, and counts their statuses."""

    def __init__(
        self, plan: Plan, columns: Sequence[str], place: str, *, data_only: bool = False
    ) -> None:
        self.plan, self._data_only = plan, data_only
        self._mapped: dict[int, str] = {}
        for name in plan.judges:
            position = find_column(name, columns, place)
            if self._mapped.setdefault(position, name) != name:
                raise InputError(f"The column {quoted(columns[position])} is mapped twice.")
        # Columns of one domain share its verdicts.
        shared = {
            j: ColumnJudge(j) if isinstance(j, Judge) else WholeJudge(j)
            for j in plan.judges.values()
        }
        self._judges = {name: shared[judge] for name, judge in plan.judges.items()}
        self._groups = [GroupJudge(judge, list(members)) for judge, members in plan.groups]
        self._counts = {
            name: np.zeros(len(Status), np.int64) for _, name in sorted(self._mapped.items())
        }
        self._records = np.zeros(len(Status), np.int64)
        self.columns = [ResultColumn(name, n, n in self._mapped) for n, name in enumerate(columns)]
        if not data_only:
            self._widen(place)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def keeps_type(self, column: ResultColumn, kind: pa.DataType) -> bool:
        """Whether this column of the result has the type of its origin, which is `kind`."""
        if column.origin is None or not column.cleansed:
            return column.origin is not None
        judge = self._judges[self._mapped[column.origin]]
        return isinstance(judge, ColumnJudge) and judge.keeps_type(kind)

    def cleanse(self, batch: pd.DataFrame) -> Cleansed:
        columns = columns_of(batch)
        judged = self._judged(columns)
        severity = np.zeros(len(batch), np.int8)
        results: list[object] = []
        for position, column in enumerate(columns):
            if (name := self._mapped.get(position)) is None:
                results.append(column)
                continue
            own = judged[name][0].verdicts["severity"].take(judged[name][0].indices).to_numpy()
            np.maximum(severity, own, out=severity)
            self._counts[name] += np.bincount(own, minlength=len(Status))
            if self._data_only:
                results.append(self._output(name, column, judged[name][0]))
            else:
                results += [_part(each, part) for each in judged[name] for part in PARTS]
        self._records += np.bincount(severity, minlength=len(Status))
        if not self._data_only:
            results.append(pa.DictionaryArray.from_arrays(severity, _STATUSES, safe=False))
        return Cleansed(batch_of(self.names, results, batch.index), severity, judged)

    def record_counts(self) -> dict[Status, int]:
        return dict(zip(Status, self._records.tolist(), strict=True))

    def column_counts(self) -> dict[str, dict[Status, int]]:
        return {
            n.strip(): dict(zip(Status, c.tolist(), strict=True)) for n, c in self._counts.items()
        }

    def _judged(self, columns: list[pd.Series]) -> dict[str, list[Judged]]:
        judged = {}
        for position, name in self._mapped.items():
            found = self._judges[name].judged(columns[position])
            judged[name] = [found] if isinstance(found, Judged) else found
        for group, judge in zip(self.plan.groups, self._groups, strict=True):
            names = group.columns.values()
            resolved = judge.judged([judged[name][0] for name in names])
            judged |= {name: [each] for name, each in zip(names, resolved, strict=True)}
        return judged

    def _output(self, name: str, column: pd.Series, judged: Judged) -> object:
        judge = self._judges[name]
        typed = judge.in_own_type(column, judged) if isinstance(judge, ColumnJudge) else None
        return _part(judged, "Output") if typed is None else typed

    def _widen(self, place: str) -> None:
        """Put the generated columns in the place of each mapped one."""
        own, self.columns = self.columns, []
        for position, column in enumerate(own):
            parts = self.plan.parts(self._mapped[position]) if column.cleansed else []
            generated = [ResultColumn(f"{name}_{part}", None) for name in parts for part in PARTS]
            self.columns += generated or [column]
        self.columns.append(ResultColumn(RECORD_STATUS, None))
        keys = [key(name) for name in self.names]
        for name, origin, _ in self.columns:
            if origin is None and keys.count(key(name)) > 1:
                raise InputError(
                    f"The result needs a column {quoted(name)}, but {place} has one already."
                    " Rename that column, or use --data-only."
                )


def _part(judged: Judged, part: str) -> pa.Array:
    """The parts stay dictionaries over one set of indices, so a writer can render each one once."""
    return pa.DictionaryArray.from_arrays(judged.indices, judged.verdicts[part], safe=False)
