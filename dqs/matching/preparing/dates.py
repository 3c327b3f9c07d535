"""Writing dates as eight digits, year first, whatever their layout.

A mistyped date such as 1850-83-19 keeps its digits, since it is still close to the right one.
"""

import re

import pyarrow as pa

_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)(?:[t ].*)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ](\d\d?)[-/. ](\d{4}|\d\d)(?:[t ].*)?")
_MONTH_NAME = re.compile(r"[^\W\d]{3}")
_NOT_A_DIGIT = re.compile(r"\D")
_MONTHS = 12
_LAST_YEAR_OF_THIS_CENTURY = 30  # of those written with two digits, which are mostly of births
# Systems put these in place of a date that they lack.
_PLACEHOLDERS = frozenset(["00000000", "00010101", "17530101", "18991230", "19000101", "99991231"])


def date_form(texts: pa.Array) -> pa.Array:
    """Write each folded text as `yyyymmdd`, or else as the digits that it has."""
    cells = texts.to_pylist()
    day_first = _is_day_first(cells)
    dates = (_digits(cell, day_first) for cell in cells)
    return pa.array(["" if date in _PLACEHOLDERS else date for date in dates], texts.type)


def _is_day_first(cells: list[str]) -> bool:
    """Tell whether more of a column's dates can only be day first than can only be month first."""
    parts = [match for match in map(_YEAR_LAST.fullmatch, cells) if match]
    day_first_count = sum(int(match[1]) > _MONTHS for match in parts)
    return day_first_count > sum(int(match[2]) > _MONTHS for match in parts)


def _digits(cell: str, day_first: bool) -> str:
    if match := _YEAR_FIRST.fullmatch(cell):
        year, month, day = match.groups()
        return f"{year}{month:0>2}{day:0>2}"
    if match := _YEAR_LAST.fullmatch(cell):
        month, day, year = match.groups()
        if int(month) > _MONTHS or (day_first and int(day) <= _MONTHS):
            month, day = day, month
        return f"{_full_year(year)}{month:0>2}{day:0>2}"
    if _MONTH_NAME.search(cell):
        # Importing the reader takes longer than matching a small table, and few tables need it.
        from dqs.valuetypes.dates.reading import read_date

        if days := read_date(cell, None):
            return days[0].day.isoformat().replace("-", "")
    return _NOT_A_DIGIT.sub("", cell)


def _full_year(year: str) -> str:
    if len(year) > 2:
        return year
    return f"20{year}" if int(year) <= _LAST_YEAR_OF_THIS_CENTURY else f"19{year}"
