"""Reading dates as people write them, with dateutil and Babel's month names and field orders."""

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

_LONGEST_DATE = 60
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
_DIGITS_OF_A_DAY_NUMBER = 5
# A day number is read only within these years. One outside them is likelier to be a mistake.
_NUMBERED_YEARS = range(1980, 2061)
# For each language that uses the Buddhist or the Hijri calendar, the years around the present.
_OTHER_CALENDARS = {
    **dict.fromkeys(["th", "lo", "km"], range(2400, 2700)),
    **dict.fromkeys(["fa", "ps", "ar"], range(1250, 1550)),
}
# dateutil takes what a text lacks from a default day. So a text is parsed with two defaults, and is
# a whole date only if both give the same. They are over a week apart, since a day of the week in
# the text moves the default.
_DEFAULT_DAYS = datetime(2000, 1, 1), datetime(2004, 3, 15)
_LAST_YEAR_OF_THIS_CENTURY = 68  # of those written with two digits
_FIELD_BY_STRFTIME_CODE = {"Y": "yyyy", "y": "yy", "m": "mm", "d": "dd", "b": "mmm", "B": "mmmm"}


class PossibleDay(NamedTuple):
    """A day that a text may mean. `doubt` says what would be assumed or lost in taking it so."""

    day: date
    doubt: ReasonCode | None = None


def read_date(text: str, locale: str | None, date_system: int = 1900) -> list[PossibleDay]:
    """Return each day that the text may be: none, one, or several where nothing decides.

    `date_system` is the year from which the source's workbook numbers its days.
    """
    if len(text) > _LONGEST_DATE:
        return []
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return [PossibleDay(date.fromisoformat(text))]
        return []
    if text.isdecimal():
        return _read_day_number(text, date_system) if len(text) == _DIGITS_OF_A_DAY_NUMBER else []
    text = _DOT_AND_SPACE.sub(" ", _EAST_ASIAN.sub(r"\1-\2-\3 ", text))
    orders = _orders(text, locale)
    possible_days: dict[date, PossibleDay] = {}
    for order in orders:
        if possible := _parse(text, order, locale):
            possible_days.setdefault(possible.day, possible)
    if len(orders) == 1:
        return [
            _held_to_order(possible, text, orders[0], locale) for possible in possible_days.values()
        ]
    return list(possible_days.values())


def write_date(day: date, layout: str | None, locale: str | None) -> str:
    """Write a day in a spreadsheet's layout (`dd/mm/yyyy`, in any case) or in one for strftime."""
    if not layout:
        return day.isoformat()
    if "%" in layout:
        # An unknown code becomes a letter that the check below refuses.
        layout = re.sub("%(.)", lambda code: _FIELD_BY_STRFTIME_CODE.get(code[1], "?x"), layout)
    if re.search(r"[^\W\dymd]", layout.lower(), re.ASCII):
        raise ValueError("a date's layout is made of d, m and y")
    return format_date(day, layout.lower().replace("m", "M"), locale or "en_US")


def _read_day_number(digits: str, date_system: int) -> list[PossibleDay]:
    """Read five digits as a spreadsheet's day number, and as each date that they also spell.

    `31224` spells 3/12/24 and 12/3/24.
    """
    numbered = _DAY_ZERO[date_system] + timedelta(int(digits))
    if numbered.year not in _NUMBERED_YEARS:
        return []
    days = {numbered}
    year = _full_year(int(digits[3:]))
    for cut in 1, 2:
        first, second = int(digits[:cut]), int(digits[cut:3])
        for month, day in (first, second), (second, first):
            with suppress(ValueError):
                days.add(date(year, month, day))
    return [PossibleDay(day) for day in sorted(days)]


def _orders(text: str, locale: str | None) -> list[str]:
    """Return the orders of year, month and day that the text may be in."""
    if _YEAR_FIRST.match(text):
        return ["ymd"]
    order = _order_of(locale) if locale else None
    if order in ("dmy", "mdy"):
        return [order]
    # A locale that puts the year first says nothing of a date that has it last.
    may_start_with_year = order and not _FULL_YEAR.search(text)
    return ["mdy", "dmy", "ymd"] if may_start_with_year else ["mdy", "dmy"]


def _held_to_order(possible: PossibleDay, text: str, order: str, locale: str | None) -> PossibleDay:
    """Doubt a date for which dateutil swapped day and month, as it does where 15 is no month.

    Its column is then probably in the other order, and the cells that fit both are misread.
    """
    if any(_month_names(locale).month(word) for word in _WORD.findall(text)):
        return possible
    numbers = dict(zip(order, re.findall(r"\d+", _CLOCK.sub(" ", text)), strict=False))
    if len(numbers) == 3 and int(numbers["d"]) == possible.day.month != possible.day.day:
        doubt = ReasonCode.MONTH_BEFORE_DAY if order == "dmy" else ReasonCode.DAY_BEFORE_MONTH
        return PossibleDay(possible.day, doubt)
    return possible


def _parse(text: str, order: str, locale: str | None) -> PossibleDay | None:
    """Read the text as a whole date whose fields are in this order."""
    parse = partial(parser.parse, text, _month_names(locale), ignoretz=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            first, second = (
                parse(default=day, dayfirst=order == "dmy", yearfirst=order == "ymd")
                for day in _DEFAULT_DAYS
            )
    except (ValueError, ArithmeticError):
        return None
    if first != second or first.year < _FIRST_YEAR:
        return None
    if locale and first.year in _OTHER_CALENDARS.get(parsed_locale(locale).language, ()):
        return None
    weekdays = {_month_names(locale).weekday(word) for word in _WORD.findall(text)}
    if weekdays - {None, first.weekday()}:
        return PossibleDay(first.date(), ReasonCode.WRONG_WEEKDAY)
    if not _FULL_YEAR.search(text):
        return PossibleDay(first.date(), ReasonCode.TWO_DIGIT_YEAR)
    return PossibleDay(first.date(), None if first.time() == time() else ReasonCode.TIME_OF_DAY)


def _full_year(two_digits: int) -> int:
    """Add the century as POSIX does. dateutil's own choice moves with today's date."""
    return two_digits + (1900 if two_digits > _LAST_YEAR_OF_THIS_CENTURY else 2000)


@cache
def _order_of(locale: str) -> str:
    """Return the order of the fields in the locale's short date, such as `dmy`."""
    pattern = re.sub("'[^']*'", "", parsed_locale(locale).date_formats["short"].pattern)
    return "".join(dict.fromkeys(re.findall("[ymd]", pattern.lower())))


@cache
def _month_names(locale: str | None) -> parser.parserinfo:
    """Give dateutil the English month names and the locale's, less any that two months share."""
    months = parsed_locale(locale or "en").months

    def spellings(month: int) -> set[str]:
        names = []
        for use in "format", "stand-alone":
            for width in "wide", "abbreviated":
                names.append(months[use][width][month].rstrip(".").lower())
        english = map(str.lower, parser.parserinfo.MONTHS[month - 1])
        return {*english, *names, *map(loose_key, names)}

    by_month = [spellings(month) for month in range(1, 13)]
    uses = Counter(name for names in by_month for name in names)
    unique: Any = []
    for names in by_month:
        unique.append(tuple(name for name in names if uses[name] == 1))

    class LocalNames(parser.parserinfo):
        MONTHS = unique
        JUMP = [*parser.parserinfo.JUMP, "de", "er"]  # noqa: RUF012

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year > 99 else _full_year(year)

    return LocalNames()
