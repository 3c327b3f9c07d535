"""Holding a result in a temporary file until every cell has been seen, and so each column's type.

A spreadsheet's or a query's column can be empty for a million rows and then hold dates, or hold
numbers and then a word. Parquet and SQL need one type, before the first row.
"""

import pickle
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import arrow_of, as_text, columns_of, render, value_type
from dqs.tables.files.opening import close_quietly
from dqs.tables.table import Column

_COMPATIBLE_TYPES: list[set[type]] = [  # each is a mix of Python types that one Arrow type can hold
    {int},
    {int, float},
    {int, Decimal},
    {bool},
    {date},
    {timedelta},
    {bytes},
]
_LARGEST_EXACT_IN_FLOAT = 2**53
_INT64_LIMIT = 2**63
_INT64_DIGITS = 19
_DECIMAL128_DIGITS = 38
_NANOSECONDS_PER_MICROSECOND = 1000

# The smallest part of a second that a destination's own types keep.
TimeUnit = Literal["ns", "us"]


@dataclass
class _ColumnSurvey:
    """What has been seen of one column, from which its type is chosen."""

    declared_type: pa.DataType
    seen_type: pa.DataType
    has_long_integers: bool = False  # some would be rounded in a float
    has_nanoseconds: bool = False

    def add(self, column: pd.Series) -> None:
        """Take the column's cells in one more batch into account."""
        array = _as_one_type(column)
        if array is None:
            self.seen_type = pa.string()
            return
        if pa.types.is_integer(array.type):
            extremes = pc.min_max(array).as_py().values()
            if any(abs(extreme or 0) > _LARGEST_EXACT_IN_FLOAT for extreme in extremes):
                self.has_long_integers = True
        if getattr(array.type, "unit", None) == "ns":
            nanoseconds = array.cast(pa.int64()).drop_null().to_numpy()
            if (nanoseconds % _NANOSECONDS_PER_MICROSECOND).any():
                self.has_nanoseconds = True
        self.seen_type = _common_type(self.seen_type, value_type(array.type))

    def exact_type(self, finest: TimeUnit) -> pa.DataType:
        """Choose a type that holds all the cells exactly. Text is the last resort."""
        chosen = self.seen_type
        if chosen == pa.null():
            chosen = value_type(self.declared_type)
        elif pa.types.is_decimal(chosen) and pa.types.is_decimal(self.declared_type):
            chosen = _common_type(chosen, self.declared_type)
        loses_digits = self.has_long_integers and pa.types.is_floating(chosen)
        loses_nanoseconds = self.has_nanoseconds and finest == "us"
        if loses_digits or loses_nanoseconds or chosen == pa.null():
            return pa.string()
        return chosen


class Spool:
    """Keeps batches in a temporary file, and gives them back with one type for each column."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._batch_count = 0
        self._surveys = [
            _ColumnSurvey(declared_type=column.type, seen_type=pa.null()) for column in columns
        ]

    def add(self, batch: pd.DataFrame) -> None:
        """Keep a batch, and note the types of its cells."""
        for survey, column in zip(self._surveys, columns_of(batch), strict=True):
            survey.add(column)
        pickle.dump(batch, self._file, pickle.HIGHEST_PROTOCOL)
        self._batch_count += 1

    def types(self, finest: TimeUnit = "ns") -> list[pa.DataType]:
        """Choose for each column a type that holds all its cells exactly."""
        return [survey.exact_type(finest) for survey in self._surveys]

    def batches(
        self,
        mixed: Collection[int] = (),
        texts: Collection[int] = (),
        finest: TimeUnit = "ns",
        only: Sequence[int] | None = None,
    ) -> Iterator[list[pa.Array]]:
        """Give back the columns of each batch, in the types that `types` chooses.

        The columns at the positions in `texts` come as text instead. In those at the positions in
        `mixed`, each cell keeps its own type. `only` has the positions to give, if not all.
        """
        types = self.types(finest)
        for position in texts:
            types[position] = pa.string()
        for batch in self.as_added():
            columns = columns_of(batch)
            yield [
                _as_union(columns[at]) if at in mixed else cast_column(columns[at], types[at])
                for at in (range(len(columns)) if only is None else only)
            ]

    def as_added(self) -> Iterator[pd.DataFrame]:
        """Give back each batch just as it was added."""
        self._file.seek(0)
        for _ in range(self._batch_count):
            # Unpickling is safe here: the file has no name, and only this object has written it.
            yield pickle.load(self._file)

    def close(self) -> None:
        """Delete the temporary file."""
        close_quietly(self._file)


def types_for(batch: pd.DataFrame, columns: Sequence[Column]) -> list[pa.DataType]:
    """Choose the types that a `Spool` would, if it held only this batch."""
    types = []
    for cells, column in zip(columns_of(batch), columns, strict=True):
        survey = _ColumnSurvey(declared_type=column.type, seen_type=pa.null())
        survey.add(cells)
        types.append(survey.exact_type("ns"))
    return types


def _as_one_type(column: pd.Series) -> pa.Array | None:
    """Convert a column to one Arrow type, or return None if only text can hold all its cells."""
    if (array := arrow_of(column)) is not None:
        return array
    cells = column.tolist()
    cell_types = set(map(type, cells)) - {type(None)}
    if cell_types == {date, datetime}:
        cells = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
    elif not _are_compatible(cell_types):
        return None
    have_zone = [cell.tzinfo is not None for cell in cells if isinstance(cell, datetime | time)]
    if any(have_zone):
        # Arrow has no time of day with a zone, and no column of which only some cells have one.
        if time in cell_types or not all(have_zone):
            return None
        return pa.array(cells, pa.timestamp("us", "UTC"))
    if Decimal in cell_types or cell_types == {int}:
        if not all(Decimal(cell).is_finite() for cell in cells if cell is not None):
            return None
        if Decimal in cell_types or any(abs(cell or 0) >= _INT64_LIMIT for cell in cells):
            cells = [None if cell is None else Decimal(cell) for cell in cells]
    try:
        return pa.array(cells)
    except (pa.ArrowException, OverflowError):
        return None


def _are_compatible(cell_types: set[type]) -> bool:
    if cell_types in ({datetime}, {time}):
        return True
    return any(cell_types <= compatible for compatible in _COMPATIBLE_TYPES)


def _common_type(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    """Find a type that holds the cells of both types. Text is the last resort."""
    if first == pa.null():
        return second
    if second in (first, pa.null()):
        return first
    for narrow, wide in (first, second), (second, first):
        if narrow == pa.date32() and pa.types.is_timestamp(wide) and wide.tz is None:
            return wide
        if narrow == pa.int64() and pa.types.is_decimal(wide):
            return _common_type(pa.decimal128(_INT64_DIGITS), wide)
        if narrow == pa.int64() and wide == pa.float64():
            return wide
    if pa.types.is_decimal(first) and pa.types.is_decimal(second):
        scale = max(first.scale, second.scale)
        digits = scale + max(first.precision - first.scale, second.precision - second.scale)
        decimal_type = pa.decimal128 if digits <= _DECIMAL128_DIGITS else pa.decimal256
        with suppress(ValueError):  # too many digits for any decimal type
            return decimal_type(digits, scale)
    return pa.string()


def cast_column(column: pd.Series, arrow_type: pa.DataType) -> pa.Array:
    """Convert a column to the type that was chosen for it."""
    array = None if arrow_type == pa.string() else _as_one_type(column)
    return as_text(column, exact=True) if array is None else array.cast(arrow_type)


def _as_union(column: pd.Series) -> pa.Array:
    """Make an array in which integers, floats and bytes keep their types, and the rest is text."""
    if (array := arrow_of(column)) is not None:
        return array
    type_codes: dict[type, int] = {int: 0, float: 1, bytes: 2}
    text_code = len(type_codes)
    cells = [
        cell if type(cell) in type_codes else render(cell, exact=True) for cell in column.tolist()
    ]
    codes = [type_codes.get(type(cell), text_code) for cell in cells]
    children = []
    for child_code in range(text_code + 1):
        pairs = zip(cells, codes, strict=True)
        children.append(pa.array([cell if code == child_code else None for cell, code in pairs]))
    return pa.UnionArray.from_sparse(pa.array(codes, pa.int8()), children)
