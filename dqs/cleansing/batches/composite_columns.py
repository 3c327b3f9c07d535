"""Composite domains on a batch. Each distinct cell, or combination of cells, is judged once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cache import Cache, from_columns, to_columns
from dqs.cleansing.batches.columns import JudgedColumn
from dqs.cleansing.composites.judge import CompositeJudge
from dqs.cleansing.plan import ColumnGroup, JudgedCell, judge_with_members
from dqs.columnar.cells import as_text


class GroupJudge:
    """Checks the columns of one group against each other, and remembers the outcomes."""

    def __init__(self, group: ColumnGroup) -> None:
        self._group = group
        self._cache = Cache(len(group.columns))

    def resolve(self, columns: list[JudgedColumn]) -> list[JudgedColumn]:
        """Revise the verdicts that the group's columns got alone."""
        combination_of_row = _number_combinations(columns)
        first_rows = _first_occurrences(combination_of_row)
        # These have one row for each distinct combination.
        distinct = [
            JudgedColumn(column.indices.take(first_rows), column.verdicts) for column in columns
        ]
        fingerprints = [_fingerprints(column.verdicts).take(column.indices) for column in distinct]

        def resolve_new(positions: np.ndarray) -> list[pa.RecordBatch]:
            cells_by_column = [
                from_columns(column.verdicts.take(column.indices.take(positions)))
                for column in distinct
            ]
            return _as_arrow(self._group.resolve(zip(*cells_by_column, strict=True)))

        revised = self._cache.get(pc.binary_join_element_wise(*fingerprints, ""), resolve_new)
        indices = pa.array(combination_of_row, pa.int32())
        return [JudgedColumn(indices, verdicts) for verdicts in revised]


class CompositeColumnJudge:
    """Judges a column whose cells each hold all members, such as a whole address."""

    def __init__(self, judge: CompositeJudge) -> None:
        self._judge = judge
        self._cache = Cache(1 + len(judge.members))

    def judged(self, column: pd.Series) -> list[JudgedColumn]:
        """Return the verdicts on the whole cells, followed by those on each member."""
        encoded = pc.dictionary_encode(as_text(column), null_encoding="encode")

        def judge_new(positions: np.ndarray) -> list[pa.RecordBatch]:
            cells = encoded.dictionary.take(positions).to_pylist()
            return _as_arrow(judge_with_members(self._judge, cells))

        return [
            JudgedColumn(encoded.indices, verdicts)
            for verdicts in self._cache.get(encoded.dictionary, judge_new)
        ]


def _as_arrow(rows: Sequence[Sequence[JudgedCell]]) -> list[pa.RecordBatch]:
    """Turn rows of judged cells into a table of verdicts for each of their columns."""
    tables = []
    for column in zip(*rows, strict=True):
        cells, verdicts = zip(*column, strict=True)
        tables.append(to_columns(cells, verdicts))
    return tables


def _number_combinations(columns: list[JudgedColumn]) -> np.ndarray:
    """Give rows that have the same verdicts one number, counting from 0 as they first appear."""
    numbers = np.zeros(len(columns[0].indices), np.int64)
    for column in columns:
        numbers, _ = pd.factorize(numbers * len(column.verdicts) + np.asarray(column.indices))
    return numbers


def _first_occurrences(numbers: np.ndarray) -> np.ndarray:
    """Numbers first appear in rising order, so a row has a new one where the maximum rises."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))


def _fingerprints(verdicts: pa.RecordBatch) -> pa.Array:
    """Make a text for each verdict that no different verdict has.

    Each field follows its length, so that the texts stay unambiguous when they are joined.
    """
    fields = []
    for name in "Source", "Output", "Status", "Reason", "Suggestion", "canonical":
        fields += [pc.binary_length(verdicts[name]).cast(pa.string()), verdicts[name]]
    return pc.binary_join_element_wise(*fields, "", ":", null_handling="replace")
