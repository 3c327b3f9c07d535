"""Cleansing one batch of records at a time, with caches that last from batch to batch."""

from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqs.cleansing.batches.columns import ColumnJudge, JudgedColumn
from dqs.cleansing.batches.composite_columns import CompositeColumnJudge, GroupJudge
from dqs.cleansing.batches.grades import SEVERITY_OF_GRADE, WORST_GRADE_OF
from dqs.cleansing.batches.typed_columns import column_in_own_type
from dqs.cleansing.layout import VERDICT_FIELDS, ResultLayout
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status
from dqs.columnar.cells import batch_of, columns_of
from dqs.system.workers import Workers

_STATUSES = pa.array([status.value for status in Status])


class CleansedBatch:
    """A batch of the source with its verdicts, and the result that the two make.

    `judged` has the verdicts on each mapped column, followed by those on its members if it has
    any. The grades, which `grades.py` describes, are one for each row.
    """

    def __init__(
        self, source: pd.DataFrame, layout: ResultLayout, judged: dict[str, list[JudgedColumn]]
    ) -> None:
        self.source = source
        self.judged = judged
        self.column_grades = {name: _grades(columns[0]) for name, columns in judged.items()}
        self.record_grades = np.maximum.reduce(list(self.column_grades.values()))
        self._layout = layout

    @cached_property
    def result(self) -> pd.DataFrame:
        """The batch in the columns of the layout. It is only built for a sink that asks for it."""
        source = columns_of(self.source)
        replacements = {
            name: self._replacements(name, source[position])
            for position, name in self._layout.mapped.items()
        }
        severities = SEVERITY_OF_GRADE.take(self.record_grades)
        statuses = pa.DictionaryArray.from_arrays(severities, _STATUSES, safe=False)
        columns = self._layout.arrange(source, replacements, statuses)
        return batch_of(self._layout.names, columns, self.source.index)

    def split_off_invalid(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the result without its Invalid records, and those records."""
        is_invalid = self.record_grades == WORST_GRADE_OF[Status.INVALID]
        if not is_invalid.any():
            return self.result, self.result.iloc[:0]
        return self.result[~is_invalid], self.result[is_invalid]

    def _replacements(self, name: str, cells: pd.Series) -> list[pa.Array | pd.Series]:
        """Make the columns that stand in the place of a mapped one."""
        judged = self.judged[name]
        if not self._layout.data_only:
            return [_field(column, field) for column in judged for field in VERDICT_FIELDS]
        typed = column_in_own_type(self._layout.plan.value_kind(name), cells, judged[0])
        return [_field(judged[0], "Output") if typed is None else typed]


class Cleanser:
    """Cleanses the batches of one source into the columns of a layout.

    Without `workers` it uses one core, as suits Spark, which has a cleanser on each.
    """

    def __init__(self, layout: ResultLayout, workers: Workers | None = None) -> None:
        self.layout = layout
        # Columns of one domain share a judge, and so its cache.
        self._column_judges = {
            judge: ColumnJudge(judge, workers)
            if isinstance(judge, Judge)
            else CompositeColumnJudge(judge)
            for judge in layout.plan.judges.values()
        }
        self._group_judges = {group: GroupJudge(group) for group in layout.plan.groups}

    def cleanse(self, batch: pd.DataFrame) -> CleansedBatch:
        """Judge the mapped columns of a batch."""
        source = columns_of(batch)
        mapped = {name: source[position] for position, name in self.layout.mapped.items()}
        judged = self.layout.plan.apply(
            lambda name: self._judge_column(name, mapped[name]),
            lambda group, columns: self._group_judges[group].resolve(columns),
        )
        return CleansedBatch(batch, self.layout, judged)

    def _judge_column(self, name: str, cells: pd.Series) -> list[JudgedColumn]:
        judge = self._column_judges[self.layout.plan.judges[name]]
        return [judge.judged(cells)] if isinstance(judge, ColumnJudge) else judge.judged(cells)


def _grades(judged: JudgedColumn) -> NDArray[np.int8]:
    return np.asarray(judged.verdicts["grade"].take(judged.indices))


def _field(judged: JudgedColumn, field: str) -> pa.Array:
    """Make one field of the verdicts a column, as a dictionary that a writer can render once."""
    return pa.DictionaryArray.from_arrays(judged.indices, judged.verdicts[field], safe=False)
