"""Finding the records that decisions name in a table, if it is the table that they were made on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from dqs.columnar.cells import as_text
from dqs.jobs.match.records import Records
from dqs.jobs.pairs import fingerprints
from dqs.jobs.pairs.fingerprints import Words, words_in
from dqs.jobs.pairs.identity import Cell, keeps_identity
from dqs.jobs.pairs.keys import key_texts, rows_by_key
from dqs.matching import choose_setup
from dqs.similarity.arrays import Ints
from dqs.store.pairs import PairDecision, TrackedTable
from dqs.text.keys import key

_SAMPLE_SIZE = 100


class KeyedTable:
    """Looks records up by the keys in any of their columns, and gives their words."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self._key_columns: dict[int, pa.Array] = {}

    def key_positions(self, key_column: str) -> list[int]:
        """List the column of this name, and then the run's own key, which may be it renamed."""
        headings = self.records.headings
        positions = [place for place, name in enumerate(headings) if key(name) == key(key_column)]
        if self.records.key_position is not None and self.records.key_position not in positions:
            positions.append(self.records.key_position)
        return positions

    def rows_of(self, keys: Collection[str], position: int) -> dict[str, int]:
        """Find the rows that have these keys in the column at `position`."""
        if position not in self._key_columns:
            self._key_columns[position] = key_texts(self.records.texts(position).combine_chunks())
        return rows_by_key(self._key_columns[position], keys)

    def words_of(self, rows: Mapping[str, int], key_position: int) -> dict[str, Words]:
        """Return the words of each of these records, apart from its key."""
        words = self._words(np.fromiter(rows.values(), np.int64), key_position)
        return dict(zip(rows, words, strict=True))

    def fingerprints(self, keys: Collection[str]) -> dict[str, str]:
        """Take the fingerprints of the records that have these keys in the run's key column."""
        position = self.records.key_position
        assert position is not None
        records = self.words_of(self.rows_of(keys, position), position)
        return {text: fingerprints.fingerprint(words) for text, words in records.items()}

    def sample(self) -> dict[str, str]:
        """Take the fingerprints of some records from all over the table, by their keys."""
        keys = key_texts(self.records.keys.take(self._sample_rows).combine_chunks())
        return self.fingerprints(keys.to_pylist())

    def unconfirmed(
        self, changed: Sequence[tuple[str, str]], rows: Mapping[str, int], key_position: int
    ) -> set[tuple[str, str]]:
        """Pick the keys and fingerprints whose records have changed in what says who they are."""
        if not changed:
            return set()
        cells = self._cells(np.array([rows[text] for text, _ in changed]), key_position)
        return {
            (text, stored)
            for (text, stored), record_cells in zip(changed, cells, strict=True)
            if not keeps_identity(stored, record_cells)
        }

    @cached_property
    def common_words(self) -> Words:
        """The words that so many records have that they tell none from another."""
        return fingerprints.common_words(self._words(self._sample_rows, None))

    @cached_property
    def _sample_rows(self) -> Ints:
        count = len(self.records)
        return np.linspace(0, count - 1, min(count, _SAMPLE_SIZE)).round().astype(np.int64)

    def _cells(self, rows: Ints, left_out: int) -> list[list[Cell]]:
        """Return the cells of each row, in the columns that a match would choose by itself."""
        names = [name for name, field in self.records.fields.items() if field.position != left_out]
        setup = choose_setup(pa.table({name: self.records.field_texts(name) for name in names}))
        cells: list[list[Cell]] = [[] for _ in rows]
        for column in setup.columns:
            texts = self.records.field_texts_at(column.name, rows).to_pylist()
            for row_cells, text in zip(cells, texts, strict=True):
                row_cells.append(Cell(column.role, fingerprints.words_of([text])))
        return cells

    def _words(self, rows: Ints, left_out: int | None) -> list[Words]:
        columns = [
            as_text(self.records.cells(field.position, rows)).to_pylist()
            for field in self.records.fields.values()
            if field.position != left_out and len(rows)
        ]
        return [fingerprints.words_of(cells[i] for cells in columns) for i in range(len(rows))]


@dataclass(frozen=True)
class Located:
    """Where the keys of decisions are in a table that was recognised."""

    key_position: int
    rows: Mapping[str, int]
    replaced: Collection[tuple[str, str]]  # each key and fingerprint that no longer go together
    unconfirmed: Collection[tuple[str, str]]  # and those that may not


def recognise(
    tracked: TrackedTable,
    decisions: Sequence[PairDecision],
    table: KeyedTable,
    other: KeyedTable | None,
) -> tuple[Located, Located] | None:
    """Locate the first and the second keys of the decisions, or return None for another table."""
    firsts = [(decision.first_key, decision.first_fingerprint) for decision in decisions]
    seconds = [(decision.second_key, decision.second_fingerprint) for decision in decisions]
    if other is None or tracked.other_key is None:
        located = _locate(table, tracked.key, [*tracked.sample.items(), *firsts, *seconds])
        return (located, located) if located else None
    located = _locate(table, tracked.key, [*tracked.sample.items(), *firsts])
    in_other = _locate(other, tracked.other_key, [*tracked.other_sample.items(), *seconds])
    return (located, in_other) if located and in_other else None


def has_keys_of(
    tracked: TrackedTable,
    decisions: Sequence[PairDecision],
    table: KeyedTable,
    other: KeyedTable | None,
) -> bool:
    """Tell whether both keys of some decision are there, whatever records they belong to."""
    firsts = _present(table, tracked.key, {decision.first_key for decision in decisions})
    second_keys = {decision.second_key for decision in decisions}
    seconds = _present(other or table, tracked.other_key or tracked.key, second_keys)
    return any(
        decision.first_key in firsts and decision.second_key in seconds for decision in decisions
    )


def _present(table: KeyedTable, key_column: str, keys: Collection[str]) -> set[str]:
    positions = table.key_positions(key_column)
    return {text for position in positions for text in table.rows_of(keys, position)}


def _locate(table: KeyedTable, key_column: str, known: Sequence[tuple[str, str]]) -> Located | None:
    """Find a column in which the `known` keys lead to records that fit their fingerprints."""
    for position in table.key_positions(key_column):
        rows = table.rows_of({record_key for record_key, _ in known}, position)
        if not rows:
            continue
        records = table.words_of(rows, position)
        shares = fingerprints.shares_kept(known, records, table.common_words)
        if fingerprints.mostly_resemble(shares):
            changed = [
                (text, stored) for text, stored in shares if words_in(stored) - records[text]
            ]
            unconfirmed = table.unconfirmed(changed, rows, position)
            return Located(position, rows, fingerprints.replaced(shares), unconfirmed)
    return None
