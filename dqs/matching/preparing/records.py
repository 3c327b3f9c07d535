"""The distinct records of one table, or of two that are to be linked.

Rows that are equal in every field become one record, and records are sorted by their values. So
ten thousand copies cost no more than one, and no later step can depend on the order of the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.matching.arrays import Ints, Pairs, combined_codes, distinct_of, ranks_of, stable_order
from dqs.matching.preparing.fields import Field, read_column
from dqs.matching.preparing.person_names import joined_names, part_of_names
from dqs.matching.preparing.words import clipped
from dqs.matching.roles import MatchColumn, Role
from dqs.matching.threads import in_threads

# A phone, an e-mail address or an identifier that more records share is a placeholder or a
# switchboard, and says nothing about who is who.
_MOST_HOLDERS = 100
_PERSONAL_ROLES = (Role.PHONE, Role.EMAIL, Role.IDENTIFIER)


@dataclass(frozen=True)
class Records:
    """Distinct records, numbered from 0. In linking, those of the second table come last."""

    fields: tuple[Field, ...]
    generations: Ints  # 1 for Sr, 2 for Jr and so on, and 0 if the name does not say
    sexes: Ints  # 1 for Mr, 2 for Mrs and the like, and 0 if the name does not say
    partitions: Ints  # only records of one partition can match, and none of the partition -1
    record_of_row: Ints  # the rows of a second table follow those of the first
    other_start: int | None  # the first record of the second table

    def __len__(self) -> int:
        return len(self.partitions)

    @property
    def roles(self) -> list[Role]:
        """The role of each field."""
        return [field.role for field in self.fields]

    @cached_property
    def copies(self) -> Ints:
        """How many rows each record stands for."""
        return np.bincount(self.record_of_row, minlength=len(self))

    @property
    def pair_count(self) -> int:
        """How many pairs of records could be compared."""
        if self.other_start is None:
            return len(self) * (len(self) - 1) // 2
        return self.other_start * (len(self) - self.other_start)

    def all_pairs(self) -> Pairs:
        """List every pair that could be compared. This is for small tables."""
        if self.other_start is None:
            return Pairs(*np.triu_indices(len(self), 1))
        first, second = np.indices((self.other_start, len(self) - self.other_start))
        return Pairs(first.ravel(), second.ravel() + self.other_start)

    def random_pairs(self, count: int) -> Pairs:
        """Draw pairs at random, the same ones each time. Of a small table, return all."""
        if self.pair_count <= count:
            return self.all_pairs()
        random = np.random.default_rng(0)
        first = random.integers(0, self.other_start or len(self), count)
        second = random.integers(self.other_start or 0, len(self), count)
        return Pairs(first, second).take(first != second)


def read_records(
    table: pa.Table, other: pa.Table | None, columns: Sequence[MatchColumn]
) -> Records:
    """Put the columns of the tables in standard form, and find the distinct records."""
    row_count = table.num_rows + (0 if other is None else other.num_rows)
    is_of_other = (np.arange(row_count) >= table.num_rows).astype(np.int64)
    fields: list[Field] = []
    generations, sexes = np.zeros((2, row_count), np.int64)
    for column_fields, column_generations, column_sexes in in_threads(
        lambda column: read_column(column, _cells(column, columns, table, other)), columns
    ):
        fields += column_fields
        generations = np.maximum(generations, column_generations)
        sexes = np.maximum(sexes, column_sexes)

    contents = combined_codes([is_of_other, *(field.codes for field in fields), generations, sexes])
    distinct_contents, record_of_row = distinct_of(contents)
    row_of_record = np.empty(len(distinct_contents), np.int64)
    row_of_record[record_of_row] = np.arange(row_count)  # any of a record's rows will do
    for position, field in enumerate(fields):
        fields[position] = field.take(row_of_record)
    required = {column.name for column in columns if column.must}
    return Records(
        fields=tuple(
            field if field.column in required else _without_crowded_values(field)
            for field in fields
        ),
        generations=generations[row_of_record],
        sexes=sexes[row_of_record],
        partitions=_partitions(fields, required, len(row_of_record)),
        record_of_row=record_of_row,
        other_start=None if other is None else int(np.sum(row_of_record < table.num_rows)),
    )


def rows_by_record(record_of_row: Ints, keys: pa.Array | None) -> Ints:
    """Sort rows by their record. Copies of a record are in the order of their keys, if given."""
    if keys is None:
        return stable_order(record_of_row)
    rows = pa.table({"record": record_of_row, "key": keys})
    order = pc.sort_indices(rows, [("record", "ascending"), ("key", "ascending")])
    return np.asarray(order).astype(np.int64)


def _cells(
    column: MatchColumn, columns: Sequence[MatchColumn], table: pa.Table, other: pa.Table | None
) -> pa.Array:
    """Return a column's cells in both tables, with names joined or split as the first has them."""
    cells = _texts(table, column.name)
    if other is None:
        return cells
    other_cells = _texts(other, column.name_in_other)
    sharing_roles = {
        compared.role for compared in columns if compared.name_in_other == column.name_in_other
    }
    if column.other_surname:
        other_cells = joined_names(other_cells, _texts(other, column.other_surname))
    elif sharing_roles == {Role.GIVEN_NAME, Role.SURNAME}:
        other_cells = part_of_names(other_cells, column.role)
    return pa.concat_arrays([cells, other_cells])


def _texts(table: pa.Table, name: str) -> pa.Array:
    return clipped(table[name]).combine_chunks().fill_null("")


def _without_crowded_values(field: Field) -> Field:
    if field.role not in _PERSONAL_ROLES:
        return field
    is_crowded = field.counts[field.codes] > _MOST_HOLDERS
    return replace(field, codes=np.where(is_crowded, 0, field.codes))


def _partitions(fields: Sequence[Field], required: set[str], record_count: int) -> Ints:
    """Number the combinations of values in the columns on which matches must agree."""
    partitions = np.zeros(record_count, np.int64)
    lacks_value = np.zeros(record_count, bool)
    for column in sorted(required):
        codes = combined_codes([field.codes for field in fields if field.column == column])
        partitions = ranks_of(combined_codes([partitions, codes]))
        lacks_value |= codes == 0
    return np.where(lacks_value, -1, partitions)
