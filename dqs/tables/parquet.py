"""Parquet in and out."""

from collections.abc import Iterator, Sequence
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.spool import Spool
from dqs.tables.table import Column, Table, distinct_names
from dqs.text.cells import batch_of

_SAMPLE_ROWS = 64
_MOST_ROWS = 65_536
_ROW_GROUP_BYTES = 32 << 20


def read_parquet(stream: IO[bytes], name: str) -> Table:
    def unreadable(error: Exception) -> InputError:
        return InputError(f"Cannot read {name} as Parquet: {str(error).splitlines()[0]}")

    try:
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise unreadable(error) from None
    schema, done = file.schema_arrow, 0

    def batches() -> Iterator[pd.DataFrame]:
        nonlocal done
        try:
            for sample in file.iter_batches(_SAMPLE_ROWS):
                rows = limits.BATCH_BYTES * len(sample) // max(sample.nbytes, 1)
                break
            else:
                return
            for batch in file.iter_batches(min(max(rows, 1), _MOST_ROWS)):
                index = pd.RangeIndex(done + 1, done + 1 + len(batch))
                done += len(batch)
                yield batch_of(schema.names, batch.columns, index)
        except (pa.ArrowException, OSError) as error:
            raise unreadable(error) from None

    table = Table(name, [Column(field.name, field.type) for field in schema], batches())
    table.share_read = lambda: done / max(file.metadata.num_rows, 1)
    return table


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
