"""The XML of one cell of any type. Text always goes in as a string, never as a formula.

Each function gives a cell's ending: what follows `<c r="B2"`, and so is the same in any place.
"""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from math import isfinite
from xml.sax.saxutils import escape

import pandas as pd

from dqs.columnar.cells import render
from dqs.tables.formats.excel.escapes import escaped
from dqs.tables.formats.excel.number_formats import Calendar, parsed
from dqs.tables.formats.excel.to_xlsx.styles import Style, Styles

LONGEST_CELL = 32_767
KEPT_DIGITS = 15  # what Excel keeps of a number
FIRST_DATE = date(1900, 3, 1)  # Excel has no earlier year, and a 29 February in this one
LAST_MILLISECOND = 999_500  # from this microsecond on, Excel rounds up to the next second
DAY_ZERO = Calendar().day_zero
SECONDS_A_DAY = 86_400

TEXT_START = ' t="inlineStr"><is><t>'
# Without this, Excel would trim the text.
SPACED_TEXT_START = ' t="inlineStr"><is><t xml:space="preserve">'
TEXT_END = "</t></is></c>"
NUMBER_START = "><v>"
NUMBER_END = "</v></c>"

_MOST_DECIMALS = 30  # that a number format can show
_SMALLEST_EXPONENT = -307


class TooLongError(Exception):
    """A text is longer than a cell of Excel can be."""

    def __init__(self, text: str) -> None:
        self.text = text


def cell_ending(cell: object, code: str | None, styles: Styles) -> str | None:
    """Write a cell in its own type, or as text if Excel would change it. NULL gives None.

    `code` is the number format that the cell had in its source, if that is a workbook.
    """
    if isinstance(cell, bool):
        return f' t="b"><v>{int(cell)}{NUMBER_END}'
    if style := number_style(cell, code):
        digits = repr(_as_number(cell)).removesuffix(".0")
        return f"{styles.attribute(style)}{NUMBER_START}{digits}{NUMBER_END}"
    text = render(cell, exact=True)
    return None if text is None else text_ending(text)


def text_ending(text: str) -> str:
    """Write a text with no style."""
    # Excel counts in units of UTF-16, of which an emoji takes two.
    if 2 * len(text) > LONGEST_CELL and len(text.encode("utf-16-le")) > 2 * LONGEST_CELL:
        raise TooLongError(text)
    start = TEXT_START if text == text.strip() else SPACED_TEXT_START
    return f"{start}{escape(escaped(text))}{TEXT_END}"


def number_style(cell: object, code: str | None) -> Style | None:
    """Choose the style in which a cell goes in as a number, or None if Excel cannot hold it so."""
    if isinstance(cell, float):
        own_code = "General" if isfinite(cell) else None
    else:
        own_code = _format_for_number(cell) or _format_for_time(cell)
    if own_code is None:
        return None
    if code and code != "General" and parsed(code).suits(cell):
        return Style(code=code)
    return Style(code=own_code)


def _as_number(cell: object) -> float:
    """Give a number as it is, and a date, a time or a duration as a count of days."""
    if isinstance(cell, int | float | Decimal):
        return float(cell)
    if isinstance(cell, timedelta):
        return cell.days + (cell.seconds + cell.microseconds / 1e6) / SECONDS_A_DAY
    days: float = cell.toordinal() - DAY_ZERO.toordinal() if isinstance(cell, date) else 0
    if isinstance(cell, datetime | time):
        seconds = 3600 * cell.hour + 60 * cell.minute + cell.second
        days += (seconds + cell.microsecond / 1e6) / SECONDS_A_DAY
    return days


def _format_for_number(cell: object) -> str | None:
    """Choose a format for an integer or a decimal, or None if Excel cannot hold it exactly."""
    if isinstance(cell, int):
        return "0" if abs(cell) < 10**KEPT_DIGITS else None
    if (
        isinstance(cell, Decimal)
        and cell.is_finite()
        and (cell.adjusted() >= _SMALLEST_EXPONENT or not cell)
        and Decimal(f"{cell:.{KEPT_DIGITS}g}") == cell
    ):
        decimals = min(max(-int(cell.as_tuple().exponent), 0), _MOST_DECIMALS)
        return f"0.{'0' * decimals}".removesuffix(".") if abs(cell) < 10**KEPT_DIGITS else None
    return None


def _format_for_time(cell: object) -> str | None:
    """Choose a format for a date, time or duration, or None if Excel cannot hold it exactly."""
    if cell is pd.NaT or getattr(cell, "tzinfo", None):  # Excel has no time zones
        return None
    if getattr(cell, "microsecond", 0) >= LAST_MILLISECOND:  # would become the next second, or day
        return None
    if isinstance(cell, datetime):
        return "yyyy-mm-dd hh:mm:ss" if cell.date() >= FIRST_DATE else None
    if isinstance(cell, date):
        return "yyyy-mm-dd" if cell >= FIRST_DATE else None
    if isinstance(cell, timedelta):
        return "[h]:mm:ss" if cell.days >= 0 else None
    return "hh:mm:ss" if isinstance(cell, time) else None
