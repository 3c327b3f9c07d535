"""Writing Parquet."""

from collections.abc import Sequence
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dqs.tables.spool import Spool
from dqs.tables.table import Column, distinct_names

_ROW_GROUP_BYTES = 32 << 20


class ParquetWriter:
    guarded = 0

    def __init__(self, stream: IO[bytes], columns: Sequence[Column]) -> None:
        self._stream = stream
        self._names = distinct_names(columns, "Parquet", str)
        self._spool = Spool(columns)

    def write(self, batch: pd.DataFrame) -> None:
        self._spool.add(batch)

    def finish(self, summary: Sequence[Sequence[object]]) -> None:
        schema = pa.schema(zip(self._names, self._spool.types(), strict=True))
        with pq.ParquetWriter(self._stream, schema) as writer:
            group: list[pa.RecordBatch] = []
            for columns in self._spool.batches():
                group.append(pa.record_batch(columns, schema))
                if sum(batch.nbytes for batch in group) >= _ROW_GROUP_BYTES:
                    writer.write_table(pa.Table.from_batches(group))
                    group = []
            if group:
                writer.write_table(pa.Table.from_batches(group))

    def close(self) -> None:
        self._spool.close()
