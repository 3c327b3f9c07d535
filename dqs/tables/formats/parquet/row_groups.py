"""Encoding rows as a Parquet file of known types, on a thread of its own.

Most of a result's columns are text in dictionaries. Arrow is given those as they are, which saves
writing each cell out and hashing it again. The file still says that they are plain text.
"""

import base64
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dqs.columnar.cells import decoded_size
from dqs.tables import limits

_ROW_GROUP_BYTES = 32 * limits.MEGABYTE
_CELLS_ENCODED_AT_ONCE = 65_536  # Arrow's default of 1,024 is slow for dictionaries
# Arrow finds a dictionary's least and greatest text anew for each page, slowly if it is long.
_MOST_TEXTS_WITH_STATISTICS = 1000
_CODED_TEXT = pa.dictionary(pa.int32(), pa.string())


class RowGroups:
    """A Parquet file in the making. One row group is encoded while the next is gathered."""

    def __init__(self, stream: IO[bytes], schema: pa.Schema) -> None:
        self.schema = schema
        self._stream = stream
        self._writer: pq.ParquetWriter | None = None
        self._gathered: list[list[pa.Array]] = []
        self._gathered_bytes = 0
        self._background = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None

    def add(self, columns: list[pa.Array]) -> None:
        """Take the next rows in the types of the schema. Text may be in a dictionary."""
        if self._writer is None:
            self._writer = _new_writer(self._stream, self.schema, columns)
        self._gathered.append(columns)
        self._gathered_bytes += sum(map(decoded_size, columns))
        if self._gathered_bytes >= _ROW_GROUP_BYTES:
            self._start_group(self._writer)

    def finish(self) -> None:
        """Write the last rows and the end of the file."""
        writer = self._writer or pq.ParquetWriter(self._stream, self.schema)
        if self._gathered:
            self._start_group(writer)
        self._wait()
        writer.close()
        self._background.shutdown()

    def read_back(self) -> Iterator[pa.Table]:
        """Give the row groups of the finished file."""
        with pq.ParquetFile(self._stream) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, use_threads=False)

    def close(self) -> None:
        """Stop, also after a failure such as a full disk."""
        self._background.shutdown()
        if self._writer:
            with suppress(OSError, pa.ArrowException):
                self._writer.close()
            self._writer.is_open = False  # or it tries again when it is collected

    def _start_group(self, writer: pq.ParquetWriter) -> None:
        self._wait()
        self._writing = self._background.submit(_write_group, writer, self._gathered)
        self._gathered = []
        self._gathered_bytes = 0

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()


def _new_writer(stream: IO[bytes], schema: pa.Schema, sample: list[pa.Array]) -> pq.ParquetWriter:
    """Start a file, and choose by a sample of each column how to store it."""
    fields = []
    with_dictionary = []
    with_statistics = []
    for field, cells in zip(schema, sample, strict=True):
        repeats = _is_flat(field.type) and _mostly_repeats(cells)
        is_coded = repeats and pa.types.is_dictionary(cells.type)
        fields.append(field.with_type(_CODED_TEXT) if is_coded else field)
        if repeats:
            with_dictionary.append(field.name)
        if not (is_coded and len(cells.dictionary) > _MOST_TEXTS_WITH_STATISTICS):
            with_statistics.append(field.name)
    can_name_all = all(map(_is_flat, schema.types))  # nested parts have names of their own
    writer = pq.ParquetWriter(
        stream,
        pa.schema(fields),
        use_dictionary=with_dictionary if can_name_all else True,
        write_statistics=with_statistics if can_name_all else True,
        write_batch_size=_CELLS_ENCODED_AT_ONCE,
        store_schema=False,
    )
    # This is what `store_schema` would write, but for the dictionaries.
    writer.add_key_value_metadata({"ARROW:schema": base64.b64encode(schema.serialize())})
    return writer


def _is_flat(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def _mostly_repeats(cells: pa.Array) -> bool:
    distinct = cells.dictionary if pa.types.is_dictionary(cells.type) else cells
    try:
        return 2 * len(pc.unique(distinct)) <= len(cells)
    except pa.ArrowNotImplementedError:  # a rare type, such as a narrow decimal
        return False


def _write_group(writer: pq.ParquetWriter, batches: list[list[pa.Array]]) -> None:
    columns = map(_joined, zip(*batches, strict=True), writer.schema.types)
    writer.write_table(pa.table(list(columns), schema=writer.schema))


def _joined(chunks: tuple[pa.Array, ...], kind: pa.DataType) -> pa.ChunkedArray:
    """Make one column of a row group, in the type that the writer expects."""
    if kind != _CODED_TEXT:
        return pa.chunked_array([chunk.cast(kind) for chunk in chunks], kind)
    # Arrow needs one dictionary for the group, with no text twice and no NULL.
    coded = [pc.dictionary_encode(chunk) for chunk in chunks]
    texts = pa.chunked_array(map(_texts_in_use, coded)).combine_chunks()
    united = pc.dictionary_encode(texts)
    starts = np.cumsum([0, *(len(chunk.dictionary) for chunk in coded)])
    indices = [
        united.indices[start:].take(chunk.indices)
        for start, chunk in zip(starts[:-1], coded, strict=True)
    ]
    column = pa.DictionaryArray.from_arrays(
        pa.concat_arrays(indices), united.dictionary, safe=False
    )
    return pa.chunked_array([column])


def _texts_in_use(chunk: pa.DictionaryArray) -> pa.Array:
    """Blank out the texts that no row has, such as those of rejects, so that none is written."""
    is_used = np.zeros(len(chunk.dictionary), bool)
    is_used[np.asarray(chunk.indices.drop_null())] = True
    return chunk.dictionary if is_used.all() else pc.if_else(is_used, chunk.dictionary, None)
