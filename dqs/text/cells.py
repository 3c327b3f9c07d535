"""Cells as text: how a typed cell reads, and the Arrow column behind a batch's column."""

import json
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def render(cell: object) -> str | None:
    """A cell written plainly: `501.0` as `501`, dates as ISO. NULL stays None."""
    if cell is None or isinstance(cell, str):
        return cell
    if cell is pd.NA or cell is pd.NaT:
        return None
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    if isinstance(cell, float | np.floating):
        return None if cell != cell else np.format_float_positional(cell, trim="-")
    if isinstance(cell, Decimal):
        return format(cell, "f")
    if isinstance(cell, datetime):
        return cell.isoformat(sep=" ").removesuffix(" 00:00:00")
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, bytes | bytearray | memoryview):
        return f"\\x{cell.hex()}"
    if isinstance(cell, dict | list | tuple):
        return json.dumps(cell, ensure_ascii=False, default=render)
    return str(cell)


def arrow_of(column: pd.Series) -> pa.Array | None:
    """The column as one Arrow array, or None where it holds Python objects."""
    if not isinstance(column.array, pd.arrays.ArrowExtensionArray):
        return None
    chunks = pa.chunked_array(pa.array(column.array))
    return chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def as_text(column: pd.Series) -> pa.Array:
    """Each cell rendered. A column that is text already is not copied."""
    array = arrow_of(column)
    if array is not None:
        return _render_array(array)
    if column.dtype == object:
        return pa.array([render(cell) for cell in column.to_numpy()], pa.string())
    codes, distinct = pd.factorize(column)
    texts = pa.array([render(cell) for cell in distinct.array], pa.string())
    return texts.take(pa.array(codes, mask=codes < 0))


def _render_array(array: pa.Array) -> pa.Array:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return _render_array(array.dictionary).take(array.indices)
    if is_text(kind) or pa.types.is_integer(kind) or kind in (pa.bool_(), pa.date32(), pa.null()):
        return array.cast(pa.string())
    if pa.types.is_floating(kind):
        # NumPy's scalars keep their width, so a 32-bit 0.1 is not written 0.10000000149.
        encoded = pc.dictionary_encode(array)
        cells = encoded.dictionary.to_numpy()
    elif pa.types.is_temporal(kind) or pa.types.is_decimal(kind):
        encoded = pc.dictionary_encode(array)
        cells = encoded.dictionary.to_pylist()
    else:
        return pa.array([render(cell) for cell in array.to_pylist()], pa.string())
    return pa.array([render(cell) for cell in cells], pa.string()).take(encoded.indices)


def batch_of(names: Sequence[str], columns: Sequence[object], index: pd.Index) -> pd.DataFrame:
    """A batch from Arrow arrays or pandas columns, uncopied. Its column names may repeat."""
    wrapped = [
        pd.arrays.ArrowExtensionArray(column)
        if isinstance(column, pa.Array | pa.ChunkedArray)
        else column
        for column in columns
    ]
    batch = pd.DataFrame(dict(enumerate(wrapped)), index=index, copy=False)
    batch.columns = pd.Index(names, dtype=object, tupleize_cols=False)
    return batch


def columns_of(batch: pd.DataFrame) -> list[pd.Series]:
    return [column for _, column in batch.items()]
