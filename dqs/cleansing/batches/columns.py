"""Judging a column of cells in one domain. Each distinct cell is judged once."""

import re
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.batches.cache import CACHE_BYTES, VERDICTS, Cache, to_columns
from dqs.cleansing.values.judge import Judge
from dqs.cleansing.verdict import Step, Verdict
from dqs.columnar.cells import arrow_of, as_text, is_text, value_type
from dqs.system.workers import Workers
from dqs.valuetypes.protocol import ChecksInBulk

# Typed values are slow to read again. This holds about 400,000 addresses, or 600,000 phones.
_CACHE_BYTES_OF_A_TYPE = 2 * CACHE_BYTES
# Cells go to a worker process in parts that take about a tenth of a second to read as addresses.
_CELLS_IN_A_PART = 1000

# The service keeps a judge for many requests, and must not go through its values for each of them.
_bare_values_of: WeakKeyDictionary[Judge, pa.Array] = WeakKeyDictionary()


class JudgedColumn(NamedTuple):
    """The verdicts on a column. Each cell has the row of `verdicts` that `indices` gives."""

    indices: pa.Array
    verdicts: pa.RecordBatch


class ColumnJudge:
    """Judges the columns of one domain, and remembers its verdicts from batch to batch.

    If the domain has a type, whose reading is pure Python, `workers` share the new cells.
    """

    def __init__(
        self, judge: Judge, workers: Workers | None = None, cache_bytes: int | None = None
    ) -> None:
        self.judge = judge
        self._workers = None if judge.value_type.is_free_text else workers
        self._tasks = {had_type: partial(_verdicts, judge, had_type) for had_type in (False, True)}
        if cache_bytes is None:
            cache_bytes = CACHE_BYTES if judge.value_type.is_free_text else _CACHE_BYTES_OF_A_TYPE
        # A number can read otherwise than the same digits in a text, so each sort has a cache.
        self.caches = {had_type: Cache(most_bytes=cache_bytes) for had_type in (False, True)}
        may_change_text = (
            judge.guesses
            or judge.settings.format
            or judge.settings.keep_case
            or judge.terms.has_terms
            or judge.rewrites.has_rewrites
        )
        needs_no_reading = judge.value_type.is_free_text or isinstance(
            judge.value_type, ChecksInBulk
        )
        self._has_shortcut = needs_no_reading and not may_change_text

    def judged(self, column: pd.Series) -> JudgedColumn:
        """Give the verdict on each cell of a column."""
        texts = as_text(column)
        if not self.judge.value_type.kind.keeps_typed_cells:
            return self._judge_texts(texts, had_type=False)
        has_type = _has_type(column)
        if has_type.all() or not has_type.any():
            return self._judge_texts(texts, had_type=bool(has_type.any()))
        written = self._judge_texts(texts.filter(~has_type), had_type=False)
        typed = self._judge_texts(texts.filter(has_type), had_type=True)
        indices = np.empty(len(texts), np.int32)
        indices[~has_type] = written.indices
        indices[has_type] = np.asarray(typed.indices) + len(written.verdicts)
        verdicts = pa.concat_batches([written.verdicts, typed.verdicts])
        return JudgedColumn(pa.array(indices), verdicts)

    def _judge_texts(self, texts: pa.Array, *, had_type: bool) -> JudgedColumn:
        encoded = pc.dictionary_encode(texts, null_encoding="encode")
        distinct = encoded.dictionary
        is_simple = self._is_simple(distinct)
        if is_simple.all():
            return JudgedColumn(encoded.indices, self._judge_by_rules(distinct))
        verdicts = self._judge_in_full(distinct.filter(~is_simple), had_type)
        if not is_simple.any():
            return JudgedColumn(encoded.indices, verdicts)
        # The verdicts on the simple texts go after the others.
        positions = np.where(is_simple, len(verdicts) + np.cumsum(is_simple), np.cumsum(~is_simple))
        indices = pa.array(positions - 1, pa.int32()).take(encoded.indices)
        simple_verdicts = self._judge_by_rules(distinct.filter(is_simple))
        return JudgedColumn(indices, pa.concat_batches([verdicts, simple_verdicts]))

    def _judge_in_full(self, distinct: pa.Array, had_type: bool) -> pa.RecordBatch:
        """Put the texts that are not in the cache through all steps, in Python."""

        def judge_new(positions: np.ndarray) -> list[pa.RecordBatch]:
            cells = distinct.take(positions).to_pylist()
            task = self._tasks[had_type]
            if self._workers is None or len(cells) <= _CELLS_IN_A_PART:
                return [task(cells)]
            starts = range(0, len(cells), _CELLS_IN_A_PART)
            parts = [cells[start : start + _CELLS_IN_A_PART] for start in starts]
            return [pa.concat_batches(list(self._workers.map(task, parts)))]

        [verdicts] = self.caches[had_type].get(distinct, judge_new)
        return verdicts

    def _is_simple(self, texts: pa.Array) -> np.ndarray:
        """Mark the texts that only a rule can object to: printable ASCII, trimmed, not stored.

        If the domain has a type, they must also be in its standard form.
        """
        if not self._has_shortcut:
            return np.zeros(len(texts), bool)
        is_tidy = pc.and_(pc.ascii_is_printable(texts), pc.equal(pc.ascii_trim(texts, " "), texts))
        is_simple = pc.and_(is_tidy, pc.not_equal(texts, ""))
        if isinstance(self.judge.value_type, ChecksInBulk):
            is_simple = pc.and_(is_simple, self.judge.value_type.are_standard(texts))
        if self.judge.lexicon.values:
            without_periods = pc.replace_substring(pc.ascii_lower(texts), ".", "")
            bare = pc.replace_substring(without_periods, " ", "")
            is_simple = pc.and_not(is_simple, pc.is_in(bare, _bare_values(self.judge)))
        return np.asarray(is_simple.fill_null(False))

    def _judge_by_rules(self, texts: pa.Array) -> pa.RecordBatch:
        """Give simple texts the verdicts that `Judge.judge` would, on the whole array at once."""
        rules = self.judge.rules
        failures = [Verdict.invalid("", reason, step=Step.RULES) for reason in rules.reasons]
        outcomes = [self.judge.unlisted.as_it_stands(""), *failures]
        outcome_of_text = rules.first_failed(texts) + 1  # it is -1 where no rule fails
        verdicts = to_columns([""] * len(outcomes), outcomes).take(outcome_of_text)
        columns = [
            texts if name in ("Source", "Output") else verdicts[name] for name in VERDICTS.names
        ]
        return pa.record_batch(columns, VERDICTS)


def _verdicts(judge: Judge, had_type: bool, cells: list[str | None]) -> pa.RecordBatch:
    return to_columns(cells, judge.judge(cells, had_type))


def _bare_values(judge: Judge) -> pa.Array:
    """List a domain's stored values in lower case, without accents, periods and spaces.

    A value also counts as its type writes it, since `60606-6306` finds the stored `606066306`.
    """
    if judge not in _bare_values_of:
        texts = [value.text for value in judge.lexicon.values]
        if not judge.value_type.is_free_text:
            texts += [judge.value_type.read(text).value or text for text in texts]
        keys = map(judge.lexicon.loose_key, texts)
        bare = [re.sub("[. ]", "", key.lower()) for key in keys]
        _bare_values_of[judge] = pa.array(bare, pa.string())
    return _bare_values_of[judge]


def _has_type(column: pd.Series) -> np.ndarray:
    """Mark the cells that are not texts."""
    array = arrow_of(column)
    if array is None:
        return np.array([not isinstance(cell, str) for cell in column.tolist()], bool)
    return np.full(len(column), not is_text(value_type(array.type)))
