"""Composite domains on a batch: each distinct combination of cells is resolved once."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cache import Cache, from_columns, to_columns
from dqs.cleansing.batches.columns import Judged
from dqs.cleansing.composites.judge import UNMAPPED, CompositeJudge
from dqs.columnar.cells import as_text


class GroupJudge:
    """For columns that are mapped to these members."""

    def __init__(self, judge: CompositeJudge, members: list[str]) -> None:
        self._judge, self._members = judge, members
        self._cache = Cache(len(members))

    def judged(self, columns: list[Judged]) -> list[Judged]:
        codes = np.zeros(len(columns[0].indices), np.int64)
        for column in columns:
            codes, _ = pd.factorize(codes * len(column.verdicts) + np.asarray(column.indices))
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
        own = [column.indices.take(firsts) for column in columns]
        prints = (_fingerprints(c.verdicts).take(at) for c, at in zip(columns, own, strict=True))

        def resolve(missing: np.ndarray) -> list[pa.RecordBatch]:
            cells = (
                from_columns(c.verdicts.take(at.take(missing)))
                for c, at in zip(columns, own, strict=True)
            )
            blank = dict.fromkeys(self._judge.members, UNMAPPED)
            records = [
                blank | dict(zip(self._members, row, strict=True))
                for row in zip(*cells, strict=True)
            ]
            self._judge.resolve(records)
            return [to_columns(*zip(*(r[m] for r in records), strict=True)) for m in self._members]

        verdicts = self._cache.get(pc.binary_join_element_wise(*prints, ""), resolve)
        indices = pa.array(codes, pa.int32())
        return [Judged(indices, each) for each in verdicts]


class WholeJudge:
    """For a column whose cells each hold all members."""

    def __init__(self, judge: CompositeJudge) -> None:
        self._judge = judge
        self._cache = Cache(1 + len(judge.members))

    def judged(self, column: pd.Series) -> list[Judged]:
        """The verdicts on the whole, then on each member."""
        encoded = pc.dictionary_encode(as_text(column), null_encoding="encode")

        def judge(missing: np.ndarray) -> list[pa.RecordBatch]:
            cells = encoded.dictionary.take(missing)
            wholes, records = zip(*self._judge.judge(cells.to_pylist()), strict=True)
            parts = (
                zip(*(r[member] for r in records), strict=True) for member in self._judge.members
            )
            return [to_columns(cells, wholes), *(to_columns(*part) for part in parts)]

        return [
            Judged(encoded.indices, each) for each in self._cache.get(encoded.dictionary, judge)
        ]


def _fingerprints(verdicts: pa.RecordBatch) -> pa.Array:
    """Texts that are equal only for equal verdicts, also when joined: each field has its length."""
    fields = []
    for name in "Source", "Output", "Status", "Reason", "Suggestion", "canonical":
        fields += [pc.binary_length(verdicts[name]).cast(pa.string()), verdicts[name]]
    return pc.binary_join_element_wise(*fields, "", ":", null_handling="replace")
