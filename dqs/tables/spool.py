"""Holding a result in a temporary file until every cell has been seen, and so each column's type.

A spreadsheet's or a query's column can be empty for a million rows and then hold dates, or hold
numbers and then a word. Parquet and SQL need one type, before the first row.
"""

import pickle
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import arrow_of, as_text, columns_of, render
from dqs.tables.files.opening import close_quietly
from dqs.tables.table import Column

_ONE_TYPE: list[set[type]] = [
    {int},
    {int, float},
    {int, Decimal},
    {bool},
    {date},
    {timedelta},
    {bytes},
]
_EXACT_IN_FLOAT = 2**53


class Spool:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._batches = 0
        self._declared = [column.type for column in columns]
        self._seen = [pa.null()] * len(columns)
        self._long_integers = [False] * len(columns)
        self._nanoseconds = [False] * len(columns)

    def add(self, batch: pd.DataFrame) -> None:
        for position, column in enumerate(columns_of(batch)):
            array = _typed(column)
            kind = pa.string() if array is None else _plain(array.type)
            if array is not None and pa.types.is_integer(array.type):
                ends = pc.min_max(array).as_py().values()
                self._long_integers[position] |= any(abs(n or 0) > _EXACT_IN_FLOAT for n in ends)
            if array is not None and getattr(array.type, "unit", None) == "ns":
                counts = array.cast(pa.int64()).drop_null().to_numpy()
                self._nanoseconds[position] |= bool((counts % 1000).any())
            self._seen[position] = _unified(self._seen[position], kind)
        pickle.dump(batch, self._file, pickle.HIGHEST_PROTOCOL)
        self._batches += 1

    def types(self, finest: Literal["ns", "us"] = "ns") -> list[pa.DataType]:
        """For each column, a type that holds all its cells exactly. Text is the last resort.

        `finest` is the smallest part of a second that the destination's own types keep.
        """
        types = []
        for declared, seen, long, nanoseconds in zip(
            self._declared, self._seen, self._long_integers, self._nanoseconds, strict=True
        ):
            kind = _plain(declared) if seen == pa.null() else seen
            if pa.types.is_decimal(seen) and pa.types.is_decimal(declared):
                kind = _unified(seen, declared)
            lossy = (long and pa.types.is_floating(kind)) or (nanoseconds and finest == "us")
            types.append(pa.string() if lossy or kind == pa.null() else kind)
        return types

    def batches(
        self,
        mixed: Collection[int] = (),
        texts: Collection[int] = (),
        finest: Literal["ns", "us"] = "ns",
    ) -> Iterator[list[pa.Array]]:
        """Each batch's columns, in those types or as `texts`. `mixed` ones keep each cell's own."""
        types = [pa.string() if at in texts else kind for at, kind in enumerate(self.types(finest))]
        self._file.seek(0)
        for _ in range(self._batches):
            columns = columns_of(pickle.load(self._file))  # the file has no name, and is our own
            yield [
                _union(column) if at in mixed else _cast(column, types[at])
                for at, column in enumerate(columns)
            ]

    def close(self) -> None:
        close_quietly(self._file)


def _typed(column: pd.Series) -> pa.Array | None:
    """The column in one Arrow type, or None where only text can hold all its cells."""
    if (array := arrow_of(column)) is not None:
        return array
    cells = column.tolist()
    kinds = set(map(type, cells)) - {type(None)}
    if kinds == {date, datetime}:
        cells = [datetime.combine(c, time()) if type(c) is date else c for c in cells]
    elif not (kinds in ({datetime}, {time}) or any(kinds <= each for each in _ONE_TYPE)):
        return None
    zoned = {c.tzinfo is not None for c in cells if isinstance(c, datetime | time)}
    if True in zoned:
        return (
            pa.array(cells, pa.timestamp("us", "UTC"))
            if zoned == {True} and time not in kinds
            else None
        )
    if Decimal in kinds or kinds == {int}:
        if not all(Decimal(cell).is_finite() for cell in cells if cell is not None):
            return None
        if Decimal in kinds or any(abs(cell or 0) >= 2**63 for cell in cells):
            cells = [cell if cell is None else Decimal(cell) for cell in cells]
    try:
        return pa.array(cells)
    except (pa.ArrowException, OverflowError):
        return None


def _plain(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _unified(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second or pa.null() in (first, second):
        return second if first == pa.null() else first
    for one, other in (first, second), (second, first):
        if one == pa.date32() and pa.types.is_timestamp(other) and other.tz is None:
            return other
        if one == pa.int64() and pa.types.is_decimal(other):
            return _unified(pa.decimal128(19), other)
        if one == pa.int64() and other == pa.float64():
            return other
    if pa.types.is_decimal(first) and pa.types.is_decimal(second):
        scale = max(first.scale, second.scale)
        digits = scale + max(kind.precision - kind.scale for kind in (first, second))
        with suppress(ValueError):
            return (pa.decimal128 if digits <= 38 else pa.decimal256)(digits, scale)
    return pa.string()


def _cast(column: pd.Series, kind: pa.DataType) -> pa.Array:
    array = None if kind == pa.string() else _typed(column)
    return as_text(column, exact=True) if array is None else array.cast(kind)


def _union(column: pd.Series) -> pa.Array:
    if (array := arrow_of(column)) is not None:
        return array
    kinds = int, float, bytes
    cells = [cell if type(cell) in kinds else render(cell, exact=True) for cell in column.tolist()]
    codes = [kinds.index(type(cell)) if type(cell) in kinds else len(kinds) for cell in cells]
    children = [
        pa.array([cell if code == at else None for cell, code in zip(cells, codes, strict=True)])
        for at in range(len(kinds) + 1)
    ]
    return pa.UnionArray.from_sparse(pa.array(codes, pa.int8()), children)
