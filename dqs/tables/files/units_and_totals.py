"""Leaving out the rows of a spreadsheet that are no records: its units, and its totals.

To lose a record would be far worse than to keep such a row, so each is left out only on proof.
"""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, islice

import pandas as pd

from dqs.columnar.cells import as_text, columns_of
from dqs.tables.table import Notes

_MOST_BATCHES_ADDED_UP = 3  # adding up a longer table would slow every job
_ROWS_BELOW_UNITS = 20  # so many are checked for numbers
_CURRENCY_SIGNS = "$€£¥₹"
_UNIT = re.compile(
    rf"[{_CURRENCY_SIGNS}%#]|USD|EUR|GBP|CHF|CAD|AUD|JPY|[mk]?g|t|lbs?|oz|[mck]?m[²³23]?|in|ft|mi"
    r"|m?[lL]|m?s|sec|min|h|hours|days|years|pcs|units|°[CF]|k?Wh?|V|k?Pa|km/h|m/s|mph"
)
_NO_UNIT = {"", "-", "–"}
_TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|totalt|sum|summe|gesamt|suma|итого):?", re.I)


def records_only(batches: Iterator[pd.DataFrame], notes: Notes) -> Iterator[pd.DataFrame]:
    """Pass on a table's batches without a first row of units or a last row of totals."""
    head = list(islice(batches, _MOST_BATCHES_ADDED_UP))
    if not head:
        return
    if _starts_with_units(head[0]):
        notes.units_row = int(head[0].index[0])
        head[0] = head[0].iloc[1:]
    last = head[-1]
    is_whole_table = len(head) < _MOST_BATCHES_ADDED_UP
    if is_whole_table and _looks_like_totals(last) and _last_row_adds_up(head):
        notes.totals_row = int(last.index[-1])
        head[-1] = last.iloc[:-1]
    for last in chain(head, batches):
        if len(last):
            yield last
    if not notes.totals_row and _looks_like_totals(last):
        notes.doubtful_totals_row = int(last.index[-1])


def _starts_with_units(batch: pd.DataFrame) -> bool:
    """Whether the first row holds nothing but units, each at the top of a column of numbers."""
    units_found = False
    for column in columns_of(batch.iloc[: 1 + _ROWS_BELOW_UNITS]):
        first, *others = _texts([column])
        unit = first.strip("()[]")
        if unit in _NO_UNIT:
            continue
        filled = list(filter(None, others))
        if not (_UNIT.fullmatch(unit) and filled and all(map(_readings, filled))):
            return False
        units_found = True
    return units_found


def _looks_like_totals(batch: pd.DataFrame) -> bool:
    """Whether the last row has a word such as `Total`, and after that only numbers."""
    filled = list(filter(None, _texts(columns_of(batch.iloc[-1:]))))
    return len(filled) > 1 and bool(_TOTAL.fullmatch(filled[0])) and all(map(_readings, filled[1:]))


def _last_row_adds_up(batches: list[pd.DataFrame]) -> bool:
    """Whether some number in the last row is the sum of several above it."""
    for parts in zip(*map(columns_of, batches), strict=True):
        if not _readings(_texts([parts[-1].iloc[-1:]])[0]):
            continue
        *numbers, total = map(_readings, filter(None, _texts(parts)))
        if len(numbers) < 2 or not all(numbers) or not any(total):
            continue
        # `1,234` has two readings, and a column means either all the smaller or all the larger.
        for choose in min, max:
            if sum(choose(readings, key=abs) for readings in numbers) in total:
                return True
    return False


def _texts(columns: Iterable[pd.Series]) -> list[str]:
    return [(text or "").strip() for column in columns for text in as_text(column).to_pylist()]


def _readings(text: str) -> set[Decimal]:
    from dqs.valuetypes.numbers import read_number  # few tables get here, and pay for Babel

    return read_number(text.strip(f"{_CURRENCY_SIGNS}% "), locale=None)
