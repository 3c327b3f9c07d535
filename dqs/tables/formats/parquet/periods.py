"""Periods, such as months, which pandas stores in Parquet as a count from 1970."""

import json

import pandas as pd
import pyarrow as pa

_EXTENSION_NAME = "pandas.period"


def frequency(field: pa.Field) -> str | None:
    """Return the length of a column's periods as pandas names it, or None if it holds none."""
    # Arrow knows the type only once pandas has used it. Until then, it is in the metadata.
    if getattr(field.type, "extension_name", None) == _EXTENSION_NAME:
        return str(field.type.freq)
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == _EXTENSION_NAME.encode():
        return str(json.loads(metadata[b"ARROW:extension:metadata"])["freq"])
    return None


def as_text(counts: pa.ChunkedArray, frequency: str) -> pa.Array:
    """Write the periods as pandas shows them: `2024-01` or `2024Q1`."""
    numbers = counts.cast(pa.int64())
    periods = pd.PeriodIndex.from_ordinals(numbers.fill_null(0).to_numpy(), freq=frequency)
    return pa.array(list(periods.astype(str)), pa.string(), mask=numbers.is_null().to_numpy())
