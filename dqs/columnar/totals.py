"""Adding up batches' counts, in memory that follows the distinct keys and not the batches."""

from collections.abc import Sequence
from math import inf

import pyarrow as pa
import pyarrow.compute as pc


class Totals:
    """Sums every column of the tables added but the keys.

    Past `most_bytes`, only the half with the highest sums in the last column is kept.
    """

    def __init__(self, schema: pa.Schema, keys: Sequence[str], most_bytes: float = inf) -> None:
        self._keys, self._most_bytes = list(keys), most_bytes
        self._parts = [schema.empty_table()]

    def add(self, counts: pa.Table) -> None:
        self._parts.append(counts)
        if sum(map(len, self._parts[1:])) > max(len(self._parts[0]), 200_000):
            self.table()

    def table(self) -> pa.Table:
        table = summed(pa.concat_tables(self._parts), self._keys)
        if table.nbytes > self._most_bytes:
            order = pc.sort_indices(table, [(table.column_names[-1], "descending")])
            table = table.take(order[: len(table) // 2])
        self._parts = [table]
        return table


def summed(table: pa.Table, keys: Sequence[str]) -> pa.Table:
    counted = [name for name in table.column_names if name not in keys]
    sums = table.group_by(keys, use_threads=False).aggregate([(name, "sum") for name in counted])
    return sums.rename_columns({f"{name}_sum": name for name in counted}).select(table.column_names)
