"""Dates as people write them, read by dateutil, with Babel's month names and field order."""

import re
import warnings
from collections import Counter
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from typing import Any, NamedTuple

from babel.dates import format_date
from dateutil import parser

from dqs.reasons import ReasonCode
from dqs.text.keys import loose_key
from dqs.valuetypes.locales import parsed_locale

_LONGEST = 60
_FIRST_YEAR = 1000  # unless in ISO's form, an earlier one is a slip
_ISO = re.compile(r"\d{4}-\d\d-\d\d|[12]\d{7}")
_YEAR_FIRST = re.compile(r"\d{4}\D|[12]\d{7}[T ]")
_FULL_YEAR = re.compile(r"(?<![\d+])\d{4}(?!\d)|^[12]\d{7}[T ]")
_DOT_AND_SPACE = re.compile(r"(?<=\w)\.(?=\s|$)")
_WORD = re.compile(r"[^\W\d]+")
_CLOCK = re.compile(r"\d+(?::\d+)+(?:[.,]\d+)?")
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
# For each of a workbook's date systems, the day that has the number 0.
_DAY_ZERO = {1900: date(1899, 12, 30), 1904: date(1904, 1, 1)}
# The day numbers of other years are likelier to be mistakes.
_NUMBERED_YEARS = range(1980, 2061)
# The present in the Buddhist and the Hijri calendars, for the languages that are written with them.
_OTHER_CALENDARS = {
    **dict.fromkeys(["th", "lo", "km"], range(2400, 2700)),
    **dict.fromkeys(["fa", "ps", "ar"], range(1250, 1550)),
}
# dateutil fills in what a text lacks. With two defaults, that shows as a difference,
# even where a day of the week moves the day, since they are over a week apart.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 15)


class PossibleDay(NamedTuple):
    """`doubt` says what would be assumed or lost in taking the text as this day."""

    day: date
    doubt: ReasonCode | None = None


def read_date(text: str, locale: str | None, date_system: int = 1900) -> list[PossibleDay]:
    """Each day that the text may be: none, one, or several where nothing decides.

    `date_system` is the year from which the source's workbook numbers its days.
    """
    if len(text) > _LONGEST:
        return []
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return [PossibleDay(date.fromisoformat(text))]
        return []
    if text.isdecimal():
        return _read_day_number(text, date_system) if len(text) == 5 else []
    text = _DOT_AND_SPACE.sub(" ", _EAST_ASIAN.sub(r"\1-\2-\3 ", text))
    orders = _orders(text, locale)
    readings: dict[date, PossibleDay] = {}
    for order in orders:
        if reading := _parse(text, order, locale):
            readings.setdefault(reading.day, reading)
    if len(orders) == 1:
        return [_held_to_order(reading, text, orders[0], locale) for reading in readings.values()]
    return list(readings.values())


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


def _read_day_number(digits: str, date_system: int) -> list[PossibleDay]:
    """A spreadsheet's day number, and each date that the same five digits spell without signs."""
    numbered = _DAY_ZERO[date_system] + timedelta(int(digits))
    if numbered.year not in _NUMBERED_YEARS:
        return []
    days, year = {numbered}, _full_year(int(digits[3:]))
    for cut in 1, 2:
        first, second = int(digits[:cut]), int(digits[cut:3])
        for month, day in (first, second), (second, first):
            with suppress(ValueError):
                days.add(date(year, month, day))
    return [PossibleDay(day) for day in sorted(days)]


def _orders(text: str, locale: str | None) -> list[str]:
    """The orders of year, month and day that the text may be in."""
    if _YEAR_FIRST.match(text):
        return ["ymd"]
    order = _order_of(locale) if locale else None
    if order in ("dmy", "mdy"):
        return [order]
    # A locale that puts the year first says nothing of a date that has it last.
    may_start_with_year = order and not _FULL_YEAR.search(text)
    return ["mdy", "dmy", "ymd"] if may_start_with_year else ["mdy", "dmy"]


def _held_to_order(reading: PossibleDay, text: str, order: str, locale: str | None) -> PossibleDay:
    """Doubt a date for which dateutil swapped day and month, as it does where 15 is no month.

    Its column is then probably in the other order, and the cells that fit both are misread.
    """
    if any(_names(locale).month(word) for word in _WORD.findall(text)):
        return reading
    numbers = dict(zip(order, re.findall(r"\d+", _CLOCK.sub(" ", text)), strict=False))
    if len(numbers) == 3 and int(numbers["d"]) == reading.day.month != reading.day.day:
        doubt = ReasonCode.MONTH_BEFORE_DAY if order == "dmy" else ReasonCode.DAY_BEFORE_MONTH
        return PossibleDay(reading.day, doubt)
    return reading


def _parse(text: str, order: str, locale: str | None) -> PossibleDay | None:
    parse = partial(parser.parse, text, _names(locale), ignoretz=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            first, second = (
                parse(default=day, dayfirst=order == "dmy", yearfirst=order == "ymd")
                for day in _DEFAULTS
            )
    except (ValueError, ArithmeticError):
        return None
    if first != second or first.year < _FIRST_YEAR:
        return None
    if locale and first.year in _OTHER_CALENDARS.get(parsed_locale(locale).language, ()):
        return None
    weekdays = {_names(locale).weekday(word) for word in _WORD.findall(text)}
    if weekdays - {None, first.weekday()}:
        return PossibleDay(first.date(), ReasonCode.WRONG_WEEKDAY)
    if not _FULL_YEAR.search(text):
        return PossibleDay(first.date(), ReasonCode.TWO_DIGIT_YEAR)
    return PossibleDay(first.date(), None if first.time() == time() else ReasonCode.TIME_OF_DAY)


def _full_year(two_digits: int) -> int:
    """As POSIX does it. dateutil's own choice of century moves with today's date."""
    return two_digits + (1900 if two_digits > 68 else 2000)


@cache
def _order_of(locale: str) -> str:
    """The fields of the locale's short date, such as `dmy`."""
    pattern = re.sub("'[^']*'", "", parsed_locale(locale).date_formats["short"].pattern)
    return "".join(dict.fromkeys(re.findall("[ymd]", pattern.lower())))


@cache
def _names(locale: str | None) -> parser.parserinfo:
    """English month names, and the locale's, less any that two months share."""
    months = parsed_locale(locale or "en").months

    def spellings(month: int) -> set[str]:
        forms = (
            months[use][width]
            for use in ("format", "stand-alone")
            for width in ("wide", "abbreviated")
        )
        names = [form[month].rstrip(".").lower() for form in forms]
        english = map(str.lower, parser.parserinfo.MONTHS[month - 1])
        return {*english, *names, *map(loose_key, names)}

    by_month = [spellings(month) for month in range(1, 13)]
    uses = Counter(name for names in by_month for name in names)
    unique: Any = [tuple(name for name in names if uses[name] == 1) for names in by_month]

    class Names(parser.parserinfo):
        MONTHS = unique
        JUMP = [*parser.parserinfo.JUMP, "de", "er"]  # noqa: RUF012

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year > 99 else _full_year(year)

    return Names()
