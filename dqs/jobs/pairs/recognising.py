"""Finding the records that decisions name in a table, if it is the table that they were made on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa

from dqs.jobs.pairs import fingerprints
from dqs.jobs.pairs.fingerprints import Words
from dqs.jobs.pairs.keys import key_texts, rows_by_key
from dqs.store.pairs import PairDecision, TrackedTable
from dqs.text.keys import key

_SAMPLE_SIZE = 100


@dataclass(frozen=True)
class KeyedTable:
    """All the columns of a table as text, and the position of its key if the user named one."""

    name: str
    cells: pa.Table
    key_position: int | None
    _key_columns: dict[int, pa.Array] = field(default_factory=dict, init=False, repr=False)

    @property
    def key(self) -> str | None:
        """The name of the key's column."""
        return None if self.key_position is None else self.cells.column_names[self.key_position]

    def rows_of(self, keys: Collection[str], position: int) -> dict[str, int]:
        """Find the rows that have these keys in the column at `position`."""
        if position not in self._key_columns:
            self._key_columns[position] = key_texts(self.cells.column(position).combine_chunks())
        return rows_by_key(self._key_columns[position], keys)

    def words_of(self, rows: Mapping[str, int], position: int) -> dict[str, Words]:
        """Return the words of each of these records, apart from its key."""
        return dict(zip(rows, self._words(list(rows.values()), position), strict=True))

    def sample(self) -> dict[str, str]:
        """Take the fingerprints of some records from all over the table, by their keys."""
        assert self.key_position is not None
        keys = self.cells.column(self.key_position).take(self._sample_rows).combine_chunks()
        words = self._words(self._sample_rows, self.key_position)
        keyed_words = zip(key_texts(keys).to_pylist(), words, strict=True)
        return {text: fingerprints.fingerprint(words) for text, words in keyed_words if text}

    @cached_property
    def common_words(self) -> Words:
        """The words that so many records have that they tell none from another."""
        return fingerprints.common_words(self._words(self._sample_rows, None))

    @cached_property
    def _sample_rows(self) -> np.ndarray:
        count = self.cells.num_rows
        return np.linspace(0, count - 1, min(count, _SAMPLE_SIZE)).round().astype(np.int64)

    def _words(self, rows: Sequence[int] | np.ndarray, left_out: int | None) -> list[Words]:
        records = self.cells.take(pa.array(rows, pa.int64()))
        columns = [
            column.to_pylist()
            for position, column in enumerate(records.columns)
            if position != left_out
        ]
        if not columns:
            return [frozenset()] * len(rows)
        return [fingerprints.words_of(cells) for cells in zip(*columns, strict=True)]


@dataclass(frozen=True)
class Located:
    """Where the keys of decisions are in a table that was recognised."""

    key_position: int
    rows: Mapping[str, int]
    changed: Collection[tuple[str, str]]  # each key and fingerprint that no longer go together


def recognise(
    tracked: TrackedTable,
    decisions: Sequence[PairDecision],
    table: KeyedTable,
    other: KeyedTable | None,
) -> tuple[Located, Located] | None:
    """Locate the first and the second keys of the decisions, or return None for another table."""
    if tracked.is_linked != (other is not None):
        return None
    firsts = [(decision.first_key, decision.first_fingerprint) for decision in decisions]
    seconds = [(decision.second_key, decision.second_fingerprint) for decision in decisions]
    if other is None or tracked.other_key is None:
        located = _locate(table, tracked.key, [*tracked.sample.items(), *firsts, *seconds])
        return (located, located) if located else None
    located = _locate(table, tracked.key, [*tracked.sample.items(), *firsts])
    in_other = _locate(other, tracked.other_key, [*tracked.other_sample.items(), *seconds])
    return (located, in_other) if located and in_other else None


def _locate(table: KeyedTable, key_column: str, known: Sequence[tuple[str, str]]) -> Located | None:
    """Try the column of the tracked name, and then the run's own key, which may be it renamed."""
    names = table.cells.column_names
    positions = [position for position, name in enumerate(names) if key(name) == key(key_column)]
    if table.key_position is not None and table.key_position not in positions:
        positions.append(table.key_position)
    for position in positions:
        rows = table.rows_of({record_key for record_key, _ in known}, position)
        records = table.words_of(rows, position)
        answers = fingerprints.resemblances(known, records, table.common_words)
        if fingerprints.mostly_resemble(answers):
            changed = {record for record, resembles in answers.items() if not resembles}
            return Located(key_position=position, rows=rows, changed=changed)
    return None
