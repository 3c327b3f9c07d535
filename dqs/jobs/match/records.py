"""A table that is held in memory to be matched, with the key of each record.

The batches are kept as they were read, so that each record comes out unchanged. The texts that
are compared share their memory.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import arrow_of, as_text, cells_of
from dqs.columnar.column_names import find_column
from dqs.errors import InputError, NotFoundError, quoted
from dqs.jobs.match.headings import Field, carried_columns, fields_of
from dqs.jobs.pairs.keys import key_texts
from dqs.jobs.progress import Progress
from dqs.matching import check_size
from dqs.messages import Option, Remedy
from dqs.profiling.hashing import Hashes, hashes_of
from dqs.similarity.arrays import Ints
from dqs.tables.table import Column, Table
from dqs.text.keys import key

# Any odd number serves to combine hashes. Cluster ids depend on this one, so it must not change.
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# Arrow cannot take rows from a column of views, or from more than 2 GB of plain strings.
_TAKEN_AS = {
    pa.string(): pa.large_string(),
    pa.string_view(): pa.large_string(),
    pa.binary_view(): pa.large_binary(),
}


@dataclass
class Records:
    """All the records of a table. Without a `key_position`, the rows' numbers serve as keys."""

    name: str
    columns: list[Column]
    batches: list[pd.DataFrame]
    key_position: int | None
    date_system: int
    notes: list[str]  # what the reader skipped, or decided by itself
    _texts: dict[int, pa.ChunkedArray] = dataclasses.field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return sum(map(len, self.batches))

    @property
    def headings(self) -> list[str]:
        """The names of the columns, which may repeat."""
        return [column.name for column in self.columns]

    @property
    def key_name(self) -> str | None:
        """The heading of the key's column, if there is one."""
        return None if self.key_position is None else self.headings[self.key_position]

    def is_key(self, name: str) -> bool:
        """Whether a user means the key by this name."""
        return self.key_name is not None and key(name) == key(self.key_name)

    def carried_before(self, added: Sequence[Column]) -> dict[int, Column]:
        """Describe, by position, the columns that stand before the `added` ones in a result."""
        names = carried_columns(self.headings, [column.name for column in added], self.key_position)
        return {
            position: self.columns[position]._replace(name=name) for position, name in names.items()
        }

    @cached_property
    def fields(self) -> dict[str, Field]:
        """The fields that can be compared, by name. The key is none of them."""
        return {
            field.name: field
            for field in fields_of(self.headings)
            if self.key_position not in (field.position, *field.companions)
        }

    def field_named(self, name: str) -> Field:
        """Find the field that a user means, by its own name or by that of one of its columns."""
        names = [field_name for field_name in self.fields if key(field_name) == key(name)]
        if names and self.headings.count(name) < 2:
            return self.fields[names[0]]
        position = find_column(name, self.headings, self.name)
        for field in self.fields.values():
            if position in (field.position, *field.companions):
                return field
        kind = "the key" if position == self.key_position else "a verdict of an earlier job"
        raise InputError(f"The column {quoted(name)} of {self.name} is {kind}, not a field.")

    def texts(self, position: int) -> pa.ChunkedArray:
        """Return the cells of a column as text."""
        if position not in self._texts:
            chunks = [as_text(batch.iloc[:, position]) for batch in self.batches]
            self._texts[position] = pa.chunked_array(chunks, pa.string())
        return self._texts[position]

    def field_texts(self, name: str) -> pa.ChunkedArray:
        """Return the cells of a field as text."""
        return self.texts(self.fields[name].position)

    def field_texts_at(self, name: str, rows: Ints) -> pa.ChunkedArray:
        """Return a field's cells in these rows as text, even if the field has more than 2 GB."""
        return self.field_texts(name).cast(pa.large_string()).take(rows).cast(pa.string())

    def cells(self, position: int, rows: Ints) -> pd.Series:
        """Return a column's cells in these rows, in their own types. The row -1 gives a NULL."""
        return _taken([batch.iloc[:, position] for batch in self.batches], rows)

    @cached_property
    def row_labels(self) -> pd.Index:
        """Each row's number as a spreadsheet would show it, or its label in a DataFrame."""
        indexes = [batch.index for batch in self.batches] or [pd.RangeIndex(0)]
        return indexes[0].append(indexes[1:])

    @cached_property
    def keys(self) -> pa.ChunkedArray:
        """Each record's key as text, which is the same for `7`, `7.0` and `"7 "`."""
        if self.key_position is None:
            return pa.chunked_array([as_text(self._row_keys)])
        return key_texts(self.texts(self.key_position))

    def key_cells(self, rows: Ints) -> pd.Series:
        """Return the keys of these rows in their own type. The row -1 gives a NULL."""
        if self.key_position is None:
            return _taken([self._row_keys], rows)
        return self.cells(self.key_position, rows)

    def key_column(self, name: str) -> Column:
        """Describe a result's column that holds these keys."""
        if self.key_position is None:
            return Column(name, pa.int64(), cleansed=True)
        return Column(name, self.columns[self.key_position].type, cleansed=True)

    @cached_property
    def fingerprints(self) -> Hashes:
        """A number for each record that does not depend on the order of the rows.

        It comes from the key, or else from all the record's fields.
        """
        if self.key_position is not None:
            return text_hashes(self.keys)
        return self.cell_hashes()

    def cell_hashes(self, rows: Ints | None = None) -> Hashes:
        """Give each record, or each of these, a number that comes from all its fields."""
        hashes = np.zeros(len(self if rows is None else rows), np.uint64)
        for name in self.fields:
            texts = self.field_texts(name) if rows is None else self.field_texts_at(name, rows)
            hashes = hashes * _HASH_MULTIPLIER + text_hashes(texts)
        return hashes

    @cached_property
    def _row_keys(self) -> pd.Series:
        labels = self.row_labels
        if not labels.is_unique or isinstance(labels, pd.MultiIndex):
            labels = pd.RangeIndex(len(labels))
        if pd.api.types.is_integer_dtype(labels):
            return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(labels)))
        return pd.Series(labels)


def read_records(
    table: Table, key_name: str | None, progress: Progress | None = None, *, records_before: int = 0
) -> Records:
    """Read a whole table, and check its keys.

    It stops as soon as there are too many records, counting the `records_before` of another table.
    """
    key_position = None if key_name is None else find_column(key_name, table.names, table.name)
    batches = []
    record_count = records_before
    for batch in table.batches:
        batches.append(batch)
        record_count += len(batch)
        check_size(record_count)
        if progress:
            progress(record_count, None)
    records = Records(
        name=table.name,
        columns=table.columns,
        batches=batches,
        key_position=key_position,
        date_system=table.date_system,
        notes=table.notes.lines(),
    )
    if key_position is not None:
        _check_keys(records, table.names[key_position])
    return records


def read_linked(table: Table, key_name: str | None, progress: Progress | None = None) -> Records:
    """Read a source that is to be linked. A key that it lacks may be meant for the other table."""
    _require_key(
        table, key_name, Remedy("For the other table's key, use ", Option("with_key"), ".")
    )
    return read_records(table, key_name, progress)


def read_other(
    table: Table,
    key_name: str | None,
    other_key_name: str | None,
    progress: Progress | None,
    records_before: int,
) -> Records:
    """Read the table to link with. By default, its key has the same name as the source's."""
    if other_key_name is None:
        _require_key(table, key_name, Remedy("Name its key with ", Option("with_key"), "."))
    return read_records(table, other_key_name or key_name, progress, records_before=records_before)


def text_hashes(texts: pa.ChunkedArray) -> Hashes:
    """Hash each text in the same way in every run. NULL counts as an empty text."""
    hashes = [hashes_of(chunk.fill_null("")) for chunk in texts.chunks]
    return np.concatenate(hashes) if hashes else np.empty(0, np.uint64)


def _require_key(table: Table, key_name: str | None, remedy: Remedy) -> None:
    if key_name is None:
        return
    try:
        find_column(key_name, table.names, table.name)
    except NotFoundError as error:
        raise NotFoundError(error.cause, remedy=remedy) from None


def _check_keys(records: Records, heading: str) -> None:
    remedy = Remedy(
        "A key must tell every record from all others",
        Remedy(". Without ", Option("key"), ", row numbers serve"),
        ".",
    )
    is_blank = pc.equal(records.keys, "").fill_null(True)
    blank_row = pc.index(is_blank, True).as_py()
    if blank_row >= 0:
        place = f"{records.name}, row {records.row_labels[blank_row]}"
        raise InputError(f"{place}: the key {quoted(heading)} is blank.", remedy=remedy)
    # Equal keys have equal fingerprints, so few keys need to be compared as texts.
    suspects = np.flatnonzero(pd.Series(records.fingerprints).duplicated(keep=False))
    first_row_of: dict[str, int] = {}
    suspect_keys = records.keys.take(suspects).to_pylist()
    for row, key_text in zip(suspects.tolist(), suspect_keys, strict=True):
        first_row = first_row_of.setdefault(key_text, row)
        if first_row != row:
            rows = f"rows {records.row_labels[first_row]} and {records.row_labels[row]}"
            raise InputError(
                f"{records.name}, {rows}: the key {quoted(heading)} is {quoted(key_text)} in both.",
                remedy=remedy,
            )


def _taken(parts: list[pd.Series], rows: Ints) -> pd.Series:
    """Take rows from a column that comes in parts, whose types may differ, and change no cell."""
    arrays = [arrow_of(part) for part in parts]
    if any(array is None for array in arrays):
        if len(parts) == 1:
            return _taken_from_series(parts[0], rows)
    else:
        types = {array.type for array in arrays if array is not None} - {pa.null()}
        if len(types) <= 1:
            kind = types.pop() if types else pa.null()
            typed = [array.cast(kind) for array in arrays if array is not None]
            whole = pa.chunked_array(typed, kind).cast(_TAKEN_AS.get(kind, kind))
            taken = whole.take(pa.array(rows, mask=rows < 0)).cast(kind)
            if len(parts) == 1:  # a caller's column keeps its very dtype
                return pd.Series(pd.array(taken, parts[0].dtype), copy=False)
            return pd.Series(pd.arrays.ArrowExtensionArray(taken), copy=False)
    mixed = [cell for part in parts for cell in cells_of(part)]
    return _taken_from_series(pd.Series(mixed, dtype=object), rows)


def _taken_from_series(column: pd.Series, rows: Ints) -> pd.Series:
    if not (rows < 0).any():
        return column.take(rows).reset_index(drop=True)
    if column.dtype == object:
        return pd.Series(np.append(column.to_numpy(), np.array([None]))[rows], dtype=column.dtype)
    # Plain integers have no NULL, and would be rounded if they became floats.
    return pd.Series(column.convert_dtypes().array.take(rows, allow_fill=True))
