"""Dates as people write them, read by dateutil, with Babel's month names and field order."""

import re
import warnings
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any, NamedTuple

from babel import Locale
from babel.dates import format_date
from dateutil import parser

from dqs.text.keys import loose_key

_LONGEST = 60
_FIRST_YEAR = 1000  # unless in ISO's form, an earlier one is a slip
_ISO = re.compile(r"\d{4}-\d\d-\d\d|[12]\d{7}")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_FULL_YEAR = re.compile(r"(?<![\d+])\d{4}(?!\d)")
_DOT_AND_SPACE = re.compile(r"(?<=\w)\.(?=\s|$)")
# Excel counts days from here. Other numbers than those of 1980 to 2060 are likelier to be mistakes.
_EXCEL_EPOCH = date(1899, 12, 30)
_EXCEL_DAYS = range(29_221, 58_807)
# dateutil fills in what a text lacks. With two defaults, that shows as a difference.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2)


class Reading(NamedTuple):
    """`doubt` says what would be assumed or lost in taking the text as this day."""

    day: date
    doubt: str | None = None


def read_date(text: str, locale: str | None) -> list[Reading]:
    """Each day that the text may be: none, one, or two where no locale decides."""
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return [Reading(date.fromisoformat(text))]
        return []
    if text.isdecimal() and len(text) == 5 and int(text) in _EXCEL_DAYS:
        return [Reading(_EXCEL_EPOCH + timedelta(int(text)))]
    if len(text) > _LONGEST or text.isdecimal():
        return []
    text = _DOT_AND_SPACE.sub(" ", text)
    if _YEAR_FIRST.match(text):
        orders = [False]
    else:
        orders = [_is_day_first(locale)] if locale else [False, True]
    found = dict.fromkeys(_parse(text, day_first, locale) for day_first in orders)
    return [reading for reading in found if reading]


def write_date(day: date, layout: str | None, locale: str | None) -> str:
    """A layout is as in a spreadsheet, `dd/mm/yyyy` in any case, or as for strftime."""
    if not layout:
        return day.isoformat()
    if "%" in layout:
        fields = {"Y": "yyyy", "y": "yy", "m": "mm", "d": "dd", "b": "mmm", "B": "mmmm"}
        layout = re.sub("%(.)", lambda code: fields.get(code[1], "?x"), layout)
    if re.search(r"[^\W\dymd]", layout.lower(), re.ASCII):
        raise ValueError("a date's layout is made of d, m and y")
    return format_date(day, layout.lower().replace("m", "M"), locale or "en_US")


def _parse(text: str, day_first: bool, locale: str | None) -> Reading | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            first, second = (
                parser.parse(text, _names(locale), default=d, dayfirst=day_first, ignoretz=True)
                for d in _DEFAULTS
            )
    except (ValueError, ArithmeticError):
        return None
    if first != second or first.year < _FIRST_YEAR:
        return None
    weekdays = {_names(None).weekday(word) for word in re.findall("[A-Za-z]+", text)}
    if weekdays - {None, first.weekday()}:
        return Reading(first.date(), "Has another day of the week")
    if not _FULL_YEAR.search(text):
        return Reading(first.date(), "Year has two digits")
    return Reading(first.date(), None if first.time() == time() else "Has a time of day")


@cache
def _is_day_first(locale: str) -> bool:
    pattern = Locale.parse(locale).date_formats["short"].pattern
    return bool(pattern.index("d") < pattern.index("M"))


@cache
def _names(locale: str | None) -> parser.parserinfo:
    """English month names, and the locale's."""
    months = Locale.parse(locale or "en").months

    def spellings(month: int) -> Any:
        forms = (
            months[use][width]
            for use in ("format", "stand-alone")
            for width in ("wide", "abbreviated")
        )
        own = [form[month].rstrip(".") for form in forms]
        return *parser.parserinfo.MONTHS[month - 1], *own, *map(loose_key, own)

    class Names(parser.parserinfo):
        MONTHS = [spellings(month) for month in range(1, 13)]  # noqa: RUF012
        JUMP = [*parser.parserinfo.JUMP, "de", "er"]  # noqa: RUF012

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            """As POSIX does it. dateutil's own choice of century moves with today's date."""
            return year if century_specified or year > 99 else year + (1900 if year > 68 else 2000)

    return Names()
