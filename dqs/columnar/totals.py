"""Adds up counts over many batches. Memory grows with the distinct keys, not with the batches."""

from collections.abc import Sequence
from math import inf

import pyarrow as pa
import pyarrow.compute as pc

_FEWEST_ROWS_WORTH_SUMMING = 200_000


class Totals:
    """Running sums of tables of counts. Rows with the same keys are added together.

    When the sums take more than `most_bytes`, only the half of the rows with the highest sums in
    the last column is kept.
    """

    def __init__(self, schema: pa.Schema, keys: Sequence[str], most_bytes: float = inf) -> None:
        self._keys = list(keys)
        self._most_bytes = most_bytes
        self._sums = schema.empty_table()
        self._waiting: list[pa.Table] = []

    def add(self, counts: pa.Table) -> None:
        """Add one batch's counts."""
        self._waiting.append(counts)
        # Summing goes through all the sums again, so it waits until there is as much that is new.
        waiting_rows = sum(map(len, self._waiting))
        if waiting_rows > max(len(self._sums), _FEWEST_ROWS_WORTH_SUMMING):
            self.table()

    def table(self) -> pa.Table:
        """Return the sums of all that was added so far."""
        sums = summed(pa.concat_tables([self._sums, *self._waiting]), self._keys)
        if sums.nbytes > self._most_bytes:
            order = pc.sort_indices(sums, [(sums.column_names[-1], "descending")])
            sums = sums.take(order[: len(sums) // 2])
        self._sums = sums
        self._waiting = []
        return sums


def summed(table: pa.Table, keys: Sequence[str]) -> pa.Table:
    """Merge the rows that have the same keys, by summing every other column."""
    counted = [name for name in table.column_names if name not in keys]
    sums = table.group_by(keys, use_threads=False).aggregate([(name, "sum") for name in counted])
    return sums.rename_columns({f"{name}_sum": name for name in counted}).select(table.column_names)
