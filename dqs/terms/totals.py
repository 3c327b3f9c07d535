"""Adding up batches' counts, in memory that follows the distinct keys and not the batches."""

from collections.abc import Sequence

import pyarrow as pa


class Totals:
    """Sums every column of the tables added but the keys."""

    def __init__(self, schema: pa.Schema, keys: Sequence[str]) -> None:
        self._keys = list(keys)
        self._parts = [schema.empty_table()]

    def add(self, counts: pa.Table) -> None:
        self._parts.append(counts)
        if sum(map(len, self._parts[1:])) > max(len(self._parts[0]), 200_000):
            self.table()

    def table(self) -> pa.Table:
        self._parts = [summed(pa.concat_tables(self._parts), self._keys)]
        return self._parts[0]


def summed(table: pa.Table, keys: Sequence[str]) -> pa.Table:
    counted = [name for name in table.column_names if name not in keys]
    sums = table.group_by(keys, use_threads=False).aggregate([(name, "sum") for name in counted])
    return sums.rename_columns({f"{name}_sum": name for name in counted}).select(table.column_names)
