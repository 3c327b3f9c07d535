"""From a column of cells to a column of verdicts."""

import re
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cache import CACHE_BYTES, VERDICTS, Cache, to_columns
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Status, Step, Verdict
from dqs.columnar.cells import arrow_of, as_text, cells_of, is_text
from dqs.reasons import ReasonCode


class Judged(NamedTuple):
    """Each cell's verdict is the row of `verdicts` that `indices` gives."""

    indices: pa.Array
    verdicts: pa.RecordBatch


class ColumnJudge:
    def __init__(self, judge: Judge, cache_bytes: int = CACHE_BYTES) -> None:
        self.judge = judge
        self.caches = {plain: Cache(most_bytes=cache_bytes) for plain in (False, True)}
        self._value_kind = judge.value_type.kind
        reworks = judge.guesses or judge.settings.format or judge.rewriter.has_terms
        self._in_bulk = judge.value_type.is_free_text and not reworks

    def judged(self, column: pd.Series) -> Judged:
        texts = as_text(column)
        typed = _typed_cells(column) if self._value_kind.keeps_typed_cells else np.zeros(1, bool)
        if typed.all() or not typed.any():
            return self._judged(texts, bool(typed.any()))
        written, plain = (
            self._judged(texts.filter(~typed), False),
            self._judged(texts.filter(typed), True),
        )
        indices = np.empty(len(texts), np.int32)
        indices[~typed] = written.indices
        indices[typed] = np.asarray(plain.indices) + len(written.verdicts)
        return Judged(pa.array(indices), pa.concat_batches([written.verdicts, plain.verdicts]))

    def keeps_type(self, kind: pa.DataType) -> bool:
        return self._value_kind.keeps_column(kind)

    def in_own_type(self, column: pd.Series, judged: Judged) -> pd.Series | None:
        """The cleansed column with its numbers or dates still such, or None if it has none."""
        if not self._value_kind.keeps_typed_cells:
            return None
        array = arrow_of(column)
        if array is None and column.dtype != object:
            array = pa.array(column)
        if array is not None and not self.keeps_type(array.type):
            return None
        verdicts, indices = judged.verdicts, np.asarray(judged.indices)
        corrected = pc.equal(verdicts["Status"], Status.CORRECTED)
        moved = pc.not_equal(verdicts["canonical"], verdicts["Source"]).fill_null(True)
        restyled = pc.equal(verdicts["reason_code"], int(ReasonCode.STANDARDIZED))
        typed = _typed_cells(column)
        changed = np.asarray(corrected)[indices]
        kept = typed & ~np.asarray(pc.and_not(moved, restyled))[indices]
        if array is None:
            kept &= np.array([self._value_kind.keeps_cell(cell) for cell in column.tolist()], bool)
        changed &= ~kept
        if not changed.any():
            return column
        cells = cells_of(column) if array is None else array.to_pylist()
        outputs, plains = verdicts["Output"].to_pylist(), verdicts["canonical"].to_pylist()
        for row in np.flatnonzero(changed).tolist():
            output, plain = outputs[indices[row]], plains[indices[row]]
            if typed[row] and plain is not None:
                value = self._value_kind.from_canonical(plain)
                cells[row] = self._value_kind.in_type_of(cells[row], value)
            else:
                cells[row] = (output or None) if typed[row] else output
        if array is not None:
            with suppress(pa.ArrowException, TypeError, OverflowError):
                own = pd.arrays.ArrowExtensionArray(pa.array(cells).cast(array.type))
                return pd.Series(own, column.index)
        return pd.Series(cells, column.index, dtype=object)

    def _judged(self, texts: pa.Array, plain: bool) -> Judged:
        encoded = pc.dictionary_encode(texts, null_encoding="encode")
        distinct = encoded.dictionary
        simple = self._simple(distinct) if self._in_bulk else np.zeros(len(distinct), bool)
        if simple.all():
            return Judged(encoded.indices, self._by_rules(distinct))
        others = distinct.filter(~simple)

        def judge(missing: np.ndarray) -> list[pa.RecordBatch]:
            cells = others.take(missing)
            return [to_columns(cells, self.judge.judge(cells.to_pylist(), plain))]

        [verdicts] = self.caches[plain].get(others, judge)
        if not simple.any():
            return Judged(encoded.indices, verdicts)
        places = np.where(simple, len(others) + np.cumsum(simple), np.cumsum(~simple)) - 1
        both = pa.concat_batches([verdicts, self._by_rules(distinct.filter(simple))])
        return Judged(pa.array(places, pa.int32()).take(encoded.indices), both)

    def _simple(self, texts: pa.Array) -> np.ndarray:
        """The texts that only rules can say anything of: plain ASCII, trimmed, and not stored."""
        tidy = pc.and_(pc.ascii_is_printable(texts), pc.equal(pc.ascii_trim(texts, " "), texts))
        simple = pc.and_(tidy, pc.not_equal(texts, ""))
        if self.judge.lexicon.values:
            bare = pc.replace_substring(
                pc.replace_substring(pc.ascii_lower(texts), ".", ""), " ", ""
            )
            simple = pc.and_not(simple, pc.is_in(bare, self._stored))
        return np.asarray(simple.fill_null(False))

    @cached_property
    def _stored(self) -> pa.Array:
        keys = (self.judge.lexicon.loose_key(value.text) for value in self.judge.lexicon.values)
        return pa.array([re.sub("[. ]", "", loose.lower()) for loose in keys], pa.string())

    def _by_rules(self, texts: pa.Array) -> pa.RecordBatch:
        """`Judge.judge` for simple texts, on the whole array at once."""
        judge = self.judge
        passed = judge.unlisted.as_it_stands("")
        outcomes = [
            passed,
            *(Verdict.invalid("", reason, step=Step.RULES) for reason in judge.rules.reasons),
        ]
        verdicts = to_columns([""] * len(outcomes), outcomes)
        rest = verdicts.select(VERDICTS.names[2:]).take(judge.rules.first_failed(texts) + 1)
        return pa.record_batch([texts, texts, *rest.columns], VERDICTS)


def _typed_cells(column: pd.Series) -> np.ndarray:
    array = arrow_of(column)
    if array is None:
        return np.array([not isinstance(cell, str) for cell in column.tolist()], bool)
    kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    return np.full(len(column), not is_text(kind))
