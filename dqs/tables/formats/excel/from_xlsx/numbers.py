"""What many stored numbers mean in one number format.

`NumberFormat.value` decides that for one number. The common cases are done here for all at once,
and the others are left to it.
"""

from collections.abc import Iterator
from math import isfinite

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.tables.formats.excel.number_formats import (
    LARGEST_EXACT_INTEGER,
    MILLISECONDS_A_DAY,
    Calendar,
    NumberFormat,
)
from dqs.tables.formats.excel.sheets import Bools, Values, objects

# Between these counts of days, every calendar has a date, and none has a quirk.
_FIRST_PLAIN_DAY = 61
_LAST_PLAIN_DAY = 2_900_000

_Read = Iterator[tuple[Bools, Values]]  # which of the numbers, and their values


def read_numbers(texts: pa.Array, style: NumberFormat, calendar: Calendar) -> _Read:
    """Give the values of the numbers, in groups of one type."""
    try:
        numbers = texts.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:  # Python takes more spellings, such as spaces around the digits
        numbers = np.full(len(texts), np.nan)
    is_left = np.ones(len(texts), bool)
    for is_read, values in _common_cases(numbers, style, calendar):
        is_left &= ~is_read
        yield is_read, values
    left = texts.filter(is_left).dictionary_encode()
    distinct = [_one_value(text, style, calendar) for text in left.dictionary.to_pylist()]
    yield is_left, objects(distinct)[left.indices.to_numpy()]


def _one_value(text: str, style: NumberFormat, calendar: Calendar) -> object:
    number = int(text) if text.removeprefix("-").isdecimal() else float(text)
    return style.value(number, calendar) if isfinite(number) else text


def _common_cases(numbers: np.ndarray, style: NumberFormat, calendar: Calendar) -> _Read:
    is_exact = np.abs(numbers) < LARGEST_EXACT_INTEGER
    is_whole = is_exact & (numbers == np.floor(numbers))
    if style.sections:
        yield from _with_leading_zeros(numbers, is_whole & (numbers >= 0), style)
    elif style.kind == "number":
        is_fraction = is_exact & ~is_whole
        yield is_whole, pa.array(numbers[is_whole].astype(np.int64))
        yield is_fraction, pa.array(numbers[is_fraction])
    elif style.kind != "duration":
        yield from _dates(numbers, style, calendar)


def _dates(days: np.ndarray, style: NumberFormat, calendar: Calendar) -> _Read:
    is_plain = (days >= _FIRST_PLAIN_DAY) & (days <= _LAST_PLAIN_DAY)
    whole, fraction = np.divmod(np.where(is_plain, days, 0), 1)
    milliseconds = whole * MILLISECONDS_A_DAY + np.rint(fraction * MILLISECONDS_A_DAY)
    moments = np.datetime64(calendar.day_zero, "ms") + milliseconds.astype("timedelta64[ms]")
    is_date = is_plain & (milliseconds % MILLISECONDS_A_DAY == 0) & (style.kind == "date")
    is_moment = is_plain & ~is_date
    yield is_date, pa.array(moments[is_date].astype("datetime64[D]"))
    yield is_moment, moments[is_moment].astype(object)


def _with_leading_zeros(numbers: np.ndarray, is_open: Bools, style: NumberFormat) -> _Read:
    """Show the numbers that are marked as open, each by the first section that applies to it."""
    for section in style.sections:
        applies = is_open & section.applies_to(numbers)
        is_open = is_open & ~applies
        if section.mask and not section.decimals and {"#", "?"}.isdisjoint(section.mask):
            yield applies, _in_mask_of_zeros(numbers[applies].astype(np.int64), section.mask)


def _in_mask_of_zeros(numbers: np.ndarray, mask: tuple[str, ...]) -> pa.Array:
    """Write whole numbers in a mask such as `000-00-0000`, whose first zero takes spare digits."""
    digit_count = mask.count("0")
    texts = pc.utf8_lpad(pa.array(numbers).cast(pa.string()), digit_count, "0")
    first_digit = mask.index("0")
    end = len(mask) - mask[::-1].index("0")
    # A literal among the digits is put in by its distance from the right, the furthest first.
    for position in range(first_digit, end):
        if mask[position] != "0":
            place = -mask[position:].count("0")
            texts = pc.utf8_replace_slice(texts, place, place, mask[position][1:])
    before = "".join(token[1:] for token in mask[:first_digit]).lstrip()
    after = "".join(token[1:] for token in mask[end:]).rstrip()
    return pc.binary_join_element_wise(before, texts, after, "")
