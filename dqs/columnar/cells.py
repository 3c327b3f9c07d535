"""Turns cells of any type into text, and moves columns between pandas and Arrow."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.errors import InputError, quoted
from dqs.text.keys import key, without_accents

# A Decimal with a larger exponent keeps it, because written out it might fill the memory.
_MOST_ZEROS = 1000
# `str` refuses an integer of thousands of digits, so a longer one is written by way of Decimal.
_MOST_INTEGER_BITS = 1000
_BYTES_PER_OFFSET = 4
# The types of time that Arrow and Python agree on, without any list of zones.
_PLAIN_TIMESTAMPS = pa.timestamp("us"), pa.timestamp("us", "UTC")

# Matches a text with a character outside printable ASCII, or with spaces that `key` would remove.
_NEEDS_FULL_KEY = r"[^ -~]|  |^ | $"


def render(cell: object, exact: bool = False) -> str | None:
    """Write a cell of any type as text: `501.0` as `501`, and a date as ISO. NULL stays None.

    Many programs hold a date as its midnight, and NULL as NaN. So the time 00:00:00 is left out and
    NaN is taken for NULL, unless `exact` is set.
    """
    if cell is None or isinstance(cell, str):
        return cell
    if cell is pd.NA or cell is pd.NaT:
        return None
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    if isinstance(cell, float | np.floating):
        if cell != cell:  # only NaN differs from itself
            return "NaN" if exact else None
        return np.format_float_positional(cell, trim="-")
    if isinstance(cell, Decimal):
        return format(cell, "f") if abs(cell.adjusted()) <= _MOST_ZEROS else str(cell)
    if isinstance(cell, int) and cell.bit_length() > _MOST_INTEGER_BITS:
        return str(Decimal(cell))
    if isinstance(cell, datetime):
        text = cell.isoformat(sep=" ")
        return text if exact else text.removesuffix(" 00:00:00")
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return _as_hours(cell)
    if isinstance(cell, bytes | bytearray | memoryview):
        return f"\\x{cell.hex()}"
    if isinstance(cell, dict | list | tuple):
        return _as_json(cell)
    return str(cell)


def _as_hours(duration: timedelta) -> str:
    """Write a duration as hours, minutes and seconds, such as `-36:05:00`."""
    sign = "-" if duration.days < 0 else ""
    hours, remainder = divmod(abs(duration), timedelta(hours=1))
    minutes, seconds = divmod(remainder.seconds, 60)
    fraction = f".{remainder.microseconds:06}" if remainder.microseconds else ""
    return f"{sign}{hours:02}:{minutes:02}:{seconds:02}{fraction}"


def _as_json(cell: object) -> str:
    try:
        return json.dumps(cell, ensure_ascii=False, default=render)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"A cell holds a list or object that is no JSON: {error}.") from None


def arrow_of(column: pd.Series) -> pa.Array | None:
    """Return the Arrow array behind a column, or None if the column is not backed by Arrow."""
    if not isinstance(column.array, pd.arrays.ArrowExtensionArray):
        return None
    chunks = pa.chunked_array(pa.array(column.array))
    return chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()


def is_text(kind: pa.DataType) -> bool:
    """Whether a type is one of Arrow's types for text."""
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def value_type(kind: pa.DataType) -> pa.DataType:
    """Return the type of the cells themselves, even if they are stored in a dictionary."""
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def decoded_size(array: pa.Array) -> int:
    """Estimate how many bytes the cells take once those in a dictionary are written out."""
    if isinstance(array, pa.DictionaryArray):
        return int(len(array) * array.dictionary.nbytes // max(len(array.dictionary), 1))
    return int(array.nbytes)


def as_text(column: pd.Series, exact: bool = False) -> pa.Array:
    """Write each cell of a column as `render` does. A column of text is not copied."""
    array = arrow_of(column)
    if array is not None:
        return render_array(array, exact)
    if column.dtype == object:
        if (array := _as_numbers_or_moments(column.to_numpy())) is not None:
            return render_array(array, exact)
        try:
            return pa.array([render(cell, exact) for cell in column.to_numpy()], pa.string())
        except UnicodeEncodeError as error:
            raise InputError(f"The cell {quoted(error.object)} is not valid Unicode.") from None
    codes, distinct = pd.factorize(column)
    texts = pa.array([render(cell, exact) for cell in distinct.array], pa.string())
    return texts.take(pa.array(codes, mask=codes < 0))


def _as_numbers_or_moments(cells: np.ndarray) -> pa.Array | None:
    """Convert a workbook's amounts or its moments to Arrow, which writes them far faster."""
    cell_types = set(map(type, cells)) - {type(None)}
    if cell_types == {datetime} and not any(cell and cell.tzinfo for cell in cells):
        return pa.array(cells, pa.timestamp("us"))
    if cell_types in ({float}, {int, float}):
        with suppress(pa.ArrowInvalid, OverflowError):  # for an integer that a float would round
            return pa.array(cells, pa.float64())
    return None


def _render_floats(array: pa.Array, exact: bool) -> pa.Array:
    """Arrow writes the same digits as `render`, except for an exponent, `inf` and `nan`."""
    texts = array.cast(pa.string())
    differs = pc.or_(pc.match_substring(texts, "e"), pc.invert(pc.is_finite(array)))
    rendered = [render(cell, exact) for cell in array.filter(differs).to_numpy()]
    return pc.replace_with_mask(texts, differs, pa.array(rendered, pa.string()))


def render_array(array: pa.Array, exact: bool) -> pa.Array:
    """Write each cell of an Arrow array as `render` does, with as little Python as can be."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        return render_array(array.dictionary, exact).take(array.indices)
    if is_text(kind) or pa.types.is_integer(kind) or kind in (pa.bool_(), pa.date32(), pa.null()):
        return array.cast(pa.string())
    if kind in _PLAIN_TIMESTAMPS:
        return _render_timestamps(array, exact)
    if pa.types.is_floating(kind):
        # NumPy's scalars keep their width, so a 32-bit 0.1 is not written 0.10000000149.
        encoded = pc.dictionary_encode(array.cast("float32") if kind == pa.float16() else array)
        if kind == pa.float64():
            return _render_floats(encoded.dictionary, exact).take(encoded.indices)
        cells = encoded.dictionary.to_numpy()
    elif pa.types.is_temporal(kind) or pa.types.is_decimal128(kind):
        encoded = pc.dictionary_encode(array)
        cells = _python_values(encoded.dictionary)
    else:
        return pa.array([render(cell, exact) for cell in _python_values(array)], pa.string())
    return pa.array([render(cell, exact) for cell in cells], pa.string()).take(encoded.indices)


def _render_timestamps(array: pa.Array, exact: bool) -> pa.Array:
    without_zone = array.cast(pa.timestamp("us"))
    extremes = pc.min_max(without_zone.cast(pa.int64())).as_py().values()
    _python_values(pa.array(extremes, without_zone.type))  # which refuses a year beyond Python's
    texts = pc.replace_substring(without_zone.cast(pa.string()), ".000000", "")
    if array.type.tz:
        return pc.binary_join_element_wise(texts, "+00:00", "")
    return texts if exact else pc.replace_substring_regex(texts, " 00:00:00$", "")


def batch_of(names: Sequence[str], columns: Sequence[object], index: pd.Index) -> pd.DataFrame:
    """Make a batch of Arrow arrays or pandas columns, without copying. Names may repeat."""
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
    """List a batch's columns in order. Unlike a look-up by name, this allows repeated names."""
    return [column for _, column in batch.items()]


def cells_of(column: pd.Series) -> list[object]:
    """List a column's cells as Python values, with None for NULL."""
    array = arrow_of(column)
    return column.tolist() if array is None else cells_in(array)


def cells_in(array: pa.Array) -> list[object]:
    """List an array's cells as Python values, with None for NULL."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if array.type == pa.float32():  # by way of text, so that 0.1 gains no digits
        array = array.cast(pa.string()).cast(pa.float64())
    return _python_values(array)


def _python_values(array: pa.Array) -> list[object]:
    try:
        return list(array.to_pylist())
    except OverflowError:
        raise InputError("A date or a time lies outside the years 1 to 9999.") from None


def bytes_of(texts: pa.Array) -> tuple[pa.Buffer, np.ndarray]:
    """Return the bytes of all the texts together, and the position at which each text starts."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(
        offsets, np.int32, count=len(texts) + 1, offset=_BYTES_PER_OFFSET * texts.offset
    )
    return data[bounds[0] : bounds[-1]], bounds[:-1] - bounds[0]


def keys_of(texts: pa.Array, case_sensitive: bool) -> pa.Array:
    """Return the `key` of each text.

    For most texts that is just their lower case, which Arrow computes. Python does the others.
    """
    needs_python = pc.match_substring_regex(texts, _NEEDS_FULL_KEY).fill_null(False)
    python_keys = [key(text, case_sensitive) for text in texts.filter(needs_python).to_pylist()]
    ascii_keys = texts if case_sensitive else pc.ascii_lower(texts)
    return pc.replace_with_mask(ascii_keys, needs_python, pa.array(python_keys, pa.string()))


def bare_texts(texts: pa.Array) -> pa.Array:
    """Return texts without case and accents. NULL becomes the empty text."""
    texts = texts.fill_null("")
    needs_python = pc.invert(pc.string_is_ascii(texts))
    bare = [without_accents(key(text)) for text in texts.filter(needs_python).to_pylist()]
    return pc.replace_with_mask(pc.ascii_lower(texts), needs_python, pa.array(bare, texts.type))
