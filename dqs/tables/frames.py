"""Taking a caller's Arrow table or Polars frame as pandas, and giving back the same kind.

Polars is never imported here. A caller who has one of its frames has imported it already.
"""

import os
import sys
from collections.abc import Sequence
from typing import Any, TypeVar, cast

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import as_text, batch_of, cells_of, columns_of, is_text
from dqs.errors import InputError

# A pandas or Polars DataFrame, or an Arrow table.
Frame = TypeVar("Frame")

# Arrow has no such types, so these columns of Polars pass through as Python objects.
_ONLY_IN_POLARS = ("Object", "Int128", "UInt128")


def as_pandas(frame: Any) -> pd.DataFrame:
    """Present a frame as a pandas DataFrame. Its cells stay in Arrow, and keep their types."""
    if isinstance(frame, pd.DataFrame):
        return frame
    if isinstance(frame, pa.Table):
        return batch_of(frame.column_names, frame.columns, pd.RangeIndex(len(frame)))
    polars = sys.modules.get("polars")
    if polars and isinstance(frame, polars.DataFrame):
        columns = [
            pd.Series(column.to_list(), dtype=object)
            if _is_only_in_polars(column.dtype)
            else column.to_arrow()
            for column in frame.get_columns()
        ]
        return batch_of(frame.columns, columns, pd.RangeIndex(len(frame)))
    kind = f"{type(frame).__module__}.{type(frame).__name__}".removeprefix("builtins.")
    remedy = None
    if isinstance(frame, str | os.PathLike):
        kind, remedy = "path", "Read the file into one first."
    elif polars and isinstance(frame, polars.LazyFrame):
        remedy = "Collect it first."
    raise InputError(
        f"dqs takes a pandas or Polars DataFrame or an Arrow table, not a {kind}.", remedy=remedy
    )


def like(original: Frame, result: pd.DataFrame, origins: Sequence[str | None]) -> Frame:
    """Turn a result into the kind of frame that the caller handed over.

    `origins` has, for each column, the name of the caller's column whose cells it carries, or None.
    """
    if isinstance(original, pd.DataFrame):
        return cast("Frame", result)
    columns = list(zip(map(str, result.columns), columns_of(result), origins, strict=True))
    build = _arrow_table if isinstance(original, pa.Table) else _polars_frame
    return cast("Frame", build(cast("Any", original).schema, columns))


def _arrow_table(schema: pa.Schema, columns: list[tuple[str, pd.Series, str | None]]) -> pa.Table:
    fields, arrays = [], []
    for name, cells, origin in columns:
        if origin is not None and schema.names.count(origin) == 1:
            field = schema.field(origin).with_name(name)
            array = _chunks(cells)
        else:
            array = _chunks(cells) if origin is not None else _made_chunks(cells)
            field = pa.field(name, array.type)
        fields.append(field)
        arrays.append(array)
    # What pandas noted about the columns is no longer true of them.
    metadata = {key: value for key, value in (schema.metadata or {}).items() if key != b"pandas"}
    return pa.table(arrays, schema=pa.schema(fields, metadata or None))


def _polars_frame(schema: Any, columns: list[tuple[str, pd.Series, str | None]]) -> Any:
    polars = sys.modules["polars"]
    series = []
    for name, cells, origin in columns:
        if origin is None:
            series.append(polars.Series(name, _made_chunks(cells)))
        elif _is_only_in_polars(schema[origin]):
            series.append(polars.Series(name, cells_of(cells), dtype=schema[origin]))
        else:
            series.append(polars.Series(name, _chunks(cells)).cast(schema[origin]))
    return polars.DataFrame(series)


def _is_only_in_polars(dtype: Any) -> bool:
    """Whether Arrow lacks a type, or that of a list's items or of a struct's fields."""
    if hasattr(dtype, "inner"):
        return _is_only_in_polars(dtype.inner)
    if hasattr(dtype, "fields"):
        return any(_is_only_in_polars(field.dtype) for field in dtype.fields)
    return str(dtype) in _ONLY_IN_POLARS


def _chunks(cells: pd.Series) -> pa.ChunkedArray:
    return pa.chunked_array(pa.array(cells.array))


def _made_chunks(cells: pd.Series) -> pa.ChunkedArray:
    """Convert a column that dqs made. Cells of mixed types become text, which holds them all."""
    if cells.dtype == object:
        return pa.chunked_array(as_text(cells))
    chunks = pa.chunked_array(pa.array(cells))
    return chunks.cast(pa.string()) if is_text(chunks.type) else chunks
