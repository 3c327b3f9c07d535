"""Writing a table as a Parquet file."""

from collections.abc import Sequence
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dqs.tables import limits
from dqs.tables.batches.spool import Spool
from dqs.tables.formats.interface import FormatWriter, Summary
from dqs.tables.places import Destination
from dqs.tables.table import Column, distinct_names

_ROW_GROUP_BYTES = 32 * limits.MEGABYTE


class ParquetWriter(FormatWriter):
    """Keeps all batches until the end, since Parquet needs each column's type before any row."""

    def __init__(
        self, stream: IO[bytes], destination: Destination, columns: Sequence[Column]
    ) -> None:
        self._stream = stream
        self._names = distinct_names(columns, "Parquet", compare_by=str)
        self._spool = Spool(columns)

    def write(self, batch: pd.DataFrame) -> None:
        """Keep the batch in a temporary file."""
        self._spool.add(batch)

    def finish(self, summary: Summary) -> None:
        """Write all the batches, gathered into row groups."""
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
        """Delete the temporary file."""
        self._spool.close()
