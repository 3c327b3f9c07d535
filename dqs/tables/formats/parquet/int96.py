"""Timestamps in Parquet's old INT96 type, which Spark, Hive and Data Factory still write.

It has nanoseconds in any year, and no Arrow type has both: as nanoseconds, 9999 wraps round to
1816. So it is read as microseconds, and again as nanoseconds for the last three digits.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

_MOST_MICROSECONDS = 2**63 // 1000 - 1  # beyond this, the same time in nanoseconds overflows


def columns_in(file: pq.ParquetFile) -> list[str]:
    """List the columns that are stored as INT96, apart from those nested in others."""
    leaves = (file.schema.column(position) for position in range(len(file.schema)))
    return [
        leaf.name for leaf in leaves if leaf.physical_type == "INT96" and leaf.path == leaf.name
    ]


def exact_type(pairs: Iterable[tuple[pa.Array, pa.Array]]) -> pa.DataType:
    """Choose the type that loses nothing of a column.

    Each pair is a stretch of the column, read as microseconds and as nanoseconds.
    """
    has_nanoseconds = False
    has_far_years = False
    for micro, nano in pairs:
        has_nanoseconds = has_nanoseconds or bool(_last_digits(micro, nano).any())
        has_far_years = has_far_years or bool((np.abs(_numbers(micro)) > _MOST_MICROSECONDS).any())
    if has_nanoseconds and has_far_years:
        return pa.string()
    return pa.timestamp("ns" if has_nanoseconds else "us")


def exact(micro: pa.Array, nano: pa.Array, arrow_type: pa.DataType) -> pa.Array:
    """Combine the two readings of a column that has nanoseconds, in the type of `exact_type`."""
    if arrow_type != pa.string():
        return nano
    digits = pc.utf8_lpad(pa.array(_last_digits(micro, nano)).cast(arrow_type), 3, "0")
    return pc.binary_join_element_wise(micro.cast(pa.timestamp("us")).cast(arrow_type), digits, "")


def _last_digits(micro: pa.Array, nano: pa.Array) -> np.ndarray:
    """Find the nanoseconds past each microsecond.

    Both terms overflow in the same way, so their difference is right in any year.
    """
    return np.asarray(_numbers(nano) - 1000 * _numbers(micro))


def _numbers(timestamps: pa.Array) -> np.ndarray:
    return np.asarray(timestamps.cast(pa.int64()).fill_null(0))
