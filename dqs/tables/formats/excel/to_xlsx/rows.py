"""The XML of many rows at once.

Each distinct value of a column is written once. Arrow writes ordinary texts, numbers and dates, and
leaves the others to `cell_ending`, which decides how any cell is written.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import arrow_of, as_text, cells_in, is_text
from dqs.tables.formats.excel.addresses import letters_of
from dqs.tables.formats.excel.to_xlsx import cells
from dqs.tables.formats.excel.to_xlsx.cells import cell_ending, number_style
from dqs.tables.formats.excel.to_xlsx.styles import STATUS_COLOURS, Style, Styles
from dqs.tables.table import Column

Key = TypeVar("Key")

_XML = pa.large_string()
_ARROW_TYPES = {
    int: pa.int64(),
    float: pa.float64(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
}
# Finds any text that may need more than its tags around it.
_UNUSUAL_TEXT = r"[&<>\x00-\x1f\x{fffe}\x{ffff}]|_x|^[\pZ\x85]|[\pZ\x85]$"
_NEEDS_ESCAPE = r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]|_x"
_MICROSECONDS_A_SECOND = 1_000_000


def rows_xml(endings: Sequence[pa.Array], first_row: int) -> pa.Buffer:
    """Join the endings of each column's cells into rows. A null leaves its cell out."""
    numbers = pa.array(np.arange(first_row, first_row + len(endings[0]))).cast(pa.string())
    numbers = _joined(numbers, '"')
    pieces: list[pa.Array | str] = ['<row r="', numbers, ">"]
    for position, column in enumerate(endings):
        cell_start = f'<c r="{letters_of(position)}'
        if column.null_count == 0:
            pieces += [cell_start, numbers, column]
        elif column.null_count < len(column):
            pieces.append(_joined(cell_start, numbers, column).fill_null(""))
    rows = _joined(*pieces, "</row>")
    return rows.buffers()[2][: pc.sum(pc.binary_length(rows)).as_py()]


def column_endings(cells_of_column: pd.Series, column: Column, styles: Styles) -> pa.Array:
    """Write the ending of each cell of a column, in the number format that its source gave it."""
    formats, rows = column.number_formats, cells_of_column.index
    is_status = column.name.endswith(("_Status", " Status"))
    codes = formats.used_in(rows.min(), rows.max()) if formats else {None}
    if formats is None or len(codes) == 1:
        return _endings(cells_of_column, codes.pop(), is_status, styles)
    return _in_order(
        [
            (places, _endings(cells_of_column.iloc[places], code or None, is_status, styles))
            for code, places in _grouped([formats.at(row) or "" for row in rows])
        ]
    )


def _endings(column: pd.Series, code: str | None, is_status: bool, styles: Styles) -> pa.Array:
    array = arrow_of(column)
    if array is not None and pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if array is not None:
        return _of_array(array, code, is_status, styles)
    objects = column.to_numpy(object)
    groups = []
    for cell_type, places in _grouped(list(map(type, objects))):
        array = _as_array(objects[places], cell_type)
        if array is None:
            endings = _one_by_one(objects[places].tolist(), code, styles)
        else:
            endings = _of_array(array, code, is_status, styles)
        groups.append((places, endings))
    return _in_order(groups)


def _as_array(objects: np.ndarray, cell_type: type) -> pa.Array | None:
    """Convert objects of one type to Arrow, if that changes none."""
    if issubclass(cell_type, str):
        return as_text(pd.Series(objects, dtype=object))
    if cell_type is datetime and any(moment.tzinfo for moment in objects):
        return None
    if cell_type in _ARROW_TYPES:
        with suppress(OverflowError):
            return pa.array(objects, _ARROW_TYPES[cell_type])
    return None


def _of_array(array: pa.Array, code: str | None, is_status: bool, styles: Styles) -> pa.Array:
    if array.null_count == len(array):
        return pa.nulls(len(array), _XML)
    try:
        encoded = (array.cast(_XML) if is_text(array.type) else array).dictionary_encode()
    except pa.ArrowNotImplementedError:  # such as for lists
        return _one_by_one(cells_in(array), code, styles)
    distinct = encoded.dictionary
    holds_text = is_text(distinct.type)
    endings = _of_texts(distinct) if holds_text else _of_numbers(distinct, code, styles)
    if endings.null_count:
        is_left = endings.is_null()
        others = _one_by_one(cells_in(distinct.filter(is_left)), code, styles)
        endings = pc.replace_with_mask(endings, is_left, others)
    if is_status and holds_text:
        endings = _joined(_status_styles(distinct, styles), endings)
    return endings.take(encoded.indices)


def _status_styles(texts: pa.Array, styles: Styles) -> pa.Array:
    attributes = [styles.attribute(Style(colour=colour)) for colour in STATUS_COLOURS.values()]
    statuses = pc.index_in(texts, pa.array(list(STATUS_COLOURS), _XML))
    return pa.array(attributes).take(statuses).fill_null("")


def _of_texts(texts: pa.Array) -> pa.Array:
    """Write the texts that need no escape of Excel's own, and give null for the others."""
    is_left = pc.greater(pc.binary_length(texts), cells.LONGEST_CELL)
    starts = cells.TEXT_START
    if pc.any(pc.match_substring_regex(texts, _UNUSUAL_TEXT)).as_py():
        is_left = pc.or_(is_left, pc.match_substring_regex(texts, _NEEDS_ESCAPE))
        is_trimmed = pc.equal(texts, pc.utf8_trim_whitespace(texts))
        starts = pc.if_else(is_trimmed, cells.TEXT_START, cells.SPACED_TEXT_START)
        for character, entity in ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"):
            texts = pc.replace_substring(texts, character, entity)
    return pc.if_else(is_left, None, _joined(starts, texts, cells.TEXT_END))


def _of_numbers(values: pa.Array, code: str | None, styles: Styles) -> pa.Array:
    """Write the numbers and dates that Excel surely holds, and give null for any other value."""
    if pa.types.is_integer(values.type) or values.type == pa.float64():
        numbers = values.to_numpy().astype(np.float64)
        is_held = np.abs(numbers) < 10**cells.KEPT_DIGITS
    elif values.type in (pa.date32(), *map(pa.timestamp, ("s", "ms", "us"))):
        numbers, is_held = _as_days(values.to_numpy(zero_copy_only=False))
    else:
        is_held = np.zeros(len(values), bool)
    if not is_held.any():
        return pa.nulls(len(values), _XML)
    # All values that are held have the style of the first, since they have its type.
    style = number_style(values[is_held.argmax()].as_py(), code) or Style()
    numbers = np.where(is_held, numbers, 0)
    digits = pa.array(numbers.astype(np.int64), mask=~is_held).cast(_XML)
    if (is_fraction := numbers != np.floor(numbers)).any():
        digits = pc.if_else(is_fraction, pa.array(numbers).cast(_XML), digits)
    return _joined(styles.attribute(style) + cells.NUMBER_START, digits, cells.NUMBER_END)


def _as_days(moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count the days of dates or moments, and say which of them Excel holds."""
    dates = moments.astype("datetime64[D]")
    since_midnight = (moments - dates).astype("timedelta64[us]").astype(np.int64)
    seconds, microseconds = np.divmod(since_midnight, _MICROSECONDS_A_SECOND)
    days = (dates - np.datetime64(cells.DAY_ZERO, "D")).astype(np.int64)
    is_held = (dates >= np.datetime64(cells.FIRST_DATE)) & (dates <= np.datetime64(date.max))
    is_held &= microseconds < cells.LAST_MILLISECOND
    return days + (seconds + microseconds / _MICROSECONDS_A_SECOND) / cells.SECONDS_A_DAY, is_held


def _one_by_one(objects: list[object], code: str | None, styles: Styles) -> pa.Array:
    return pa.array([cell_ending(cell, code, styles) for cell in objects], _XML)


def _grouped(keys: list[Key]) -> list[tuple[Key, np.ndarray]]:
    """Give each distinct key with the places that have it."""
    numbers, distinct = pd.factorize(np.array(keys, object))
    return [(key, np.flatnonzero(numbers == number)) for number, key in enumerate(distinct)]


def _in_order(groups: list[tuple[np.ndarray, pa.Array]]) -> pa.Array:
    """Make one array of groups of items, each of which comes with its items' places."""
    places, arrays = zip(*groups, strict=True)
    return pa.concat_arrays(arrays).take(np.argsort(np.concatenate(places), kind="stable"))


def _joined(*pieces: pa.Array | str) -> pa.Array:
    """Join texts item by item. The result is null where any piece is."""
    typed = [
        pa.scalar(piece, _XML) if isinstance(piece, str) else piece.cast(_XML)
        for piece in (*pieces, "")
    ]
    return pc.binary_join_element_wise(*typed)
