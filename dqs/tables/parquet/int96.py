"""Timestamps in Parquet's old INT96 type, which Spark, Hive and Data Factory still write.

It has nanoseconds in any year, and no Arrow type has both: as nanoseconds, 9999 wraps round to
1816. So it is read as microseconds, and again as nanoseconds for the last three digits.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

_MOST_MICROSECONDS = 2**63 // 1000 - 1  # that can be had as nanoseconds


def columns_in(file: pq.ParquetFile) -> list[str]:
    leaves = (file.schema.column(position) for position in range(len(file.schema)))
    return [
        leaf.name for leaf in leaves if leaf.physical_type == "INT96" and leaf.path == leaf.name
    ]


def exact_type(pairs: Iterable[tuple[pa.Array, pa.Array]]) -> pa.DataType:
    """The type that loses nothing of a column, given each stretch of it in both readings."""
    fine, far = False, False
    for micro, nano in pairs:
        fine = fine or bool(_last_digits(micro, nano).any())
        far = far or bool((np.abs(_numbers(micro)) > _MOST_MICROSECONDS).any())
    if fine and far:
        return pa.string()
    return pa.timestamp("ns" if fine else "us")


def exact(micro: pa.Array, nano: pa.Array, kind: pa.DataType) -> pa.Array:
    if kind != pa.string():
        return nano
    digits = pc.utf8_lpad(pa.array(_last_digits(micro, nano)).cast(kind), 3, "0")
    return pc.binary_join_element_wise(micro.cast(pa.timestamp("us")).cast(kind), digits, "")


def _last_digits(micro: pa.Array, nano: pa.Array) -> np.ndarray:
    """Both terms wrap round alike, so their difference is right in any year."""
    return np.asarray(_numbers(nano) - 1000 * _numbers(micro))


def _numbers(timestamps: pa.Array) -> np.ndarray:
    return np.asarray(timestamps.cast(pa.int64()).fill_null(0))
