"""Leaving out the rows of a spreadsheet that are no records: its units, and its totals.

To lose a record would be far worse than to keep such a row, so each is left out only on proof.
"""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

import pandas as pd

from dqs.columnar.cells import as_text, columns_of
from dqs.tables import limits
from dqs.tables.table import Notes

_FULL_BATCHES_ADDED_UP = 2  # to keep a longer table would cost every job memory
_ROWS_BELOW_UNITS = 20  # so many are checked for numbers
_DIGITS_BEYOND_CHANCE = 3  # a number with fewer, such as 7 or 300, may equal a sum by chance
_CURRENCY_SIGNS = "$€£¥₹"
_UNIT = re.compile(
    rf"[{_CURRENCY_SIGNS}%#]|USD|EUR|GBP|CHF|CAD|AUD|JPY|[mk]?g|t|lbs?|oz|[mck]?m[²³23]?|in|ft|mi"
    r"|m?[lL]|m?s|sec|min|h|hours|days|years|pcs|units|°[CF]|k?Wh?|V|k?Pa|km/h|m/s|mph"
)
_NO_UNIT = {"", "-", "–"}
_TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|totalt|sum|summe|gesamt|suma|итого):?", re.I)


def records_only(batches: Iterator[pd.DataFrame], notes: Notes) -> Iterator[pd.DataFrame]:
    """Pass on a table's batches without a first row of units or a last row of totals."""
    last = next(batches, None)
    if last is None:
        return
    if _starts_with_units(last):
        notes.units_row = int(last.index[0])
        last = last.iloc[1:]
    earlier: list[pd.DataFrame] = []  # all batches before the last, while they are few enough
    earlier_bytes = 0
    most_bytes = _FULL_BATCHES_ADDED_UP * limits.BATCH_BYTES  # a reader may start with small ones
    for batch in batches:
        if len(last):
            yield last
        if earlier_bytes <= most_bytes:
            earlier_bytes += last.memory_usage(index=False).sum()
            earlier = [*earlier, last] if earlier_bytes <= most_bytes else []
        last = batch
    if not notes.totals_row and _looks_like_totals(last):
        if earlier_bytes <= most_bytes and _last_row_adds_up([*earlier, last]):
            notes.totals_row = int(last.index[-1])
            last = last.iloc[:-1]
        else:
            notes.doubtful_totals_row = int(last.index[-1])
    if len(last):
        yield last


def _starts_with_units(batch: pd.DataFrame) -> bool:
    """Whether the first row holds nothing but units, each at the top of a column of numbers."""
    if len(batch.columns) == 1:  # a list of sizes may well start with `L`
        return False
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
    """Whether the last row has sums of the numbers above it, which chance does not explain.

    One sum of many digits is proof, so other columns may hold averages. Short sums are proof only
    if all the row's numbers are sums.
    """
    has_short_sum = has_other_number = False
    for parts in zip(*map(columns_of, batches), strict=True):
        last = _readings(_texts([parts[-1].iloc[-1:]])[0])
        if not last:
            continue
        addends = _addends(_texts(parts)[:-1], last)
        if addends is None:
            has_other_number = True
            continue
        total = sum(addends, Decimal())
        if len(addends) < 2 or not total or addends == [1, 2]:  # 1, 2, 3 only numbers the rows
            continue
        if len(total.normalize().as_tuple().digits) >= _DIGITS_BEYOND_CHANCE:
            return True
        has_short_sum = True
    return has_short_sum and not has_other_number


def _addends(texts: list[str], total: set[Decimal]) -> list[Decimal] | None:
    """Return a column's numbers other than zero, if they add up to a reading of the total."""
    numbers = list(map(_readings, filter(None, texts)))
    if not all(numbers):
        return None
    # `1,234` has two readings, and a column means either all the smaller or all the larger.
    for choose in min, max:
        addends = [choose(readings, key=abs) for readings in numbers]
        if sum(addends, Decimal()) in total:
            return list(filter(None, addends))
    return None


def _texts(columns: Iterable[pd.Series]) -> list[str]:
    return [(text or "").strip() for column in columns for text in as_text(column).to_pylist()]


def _readings(text: str) -> set[Decimal]:
    from dqs.valuetypes.numbers.reading import read_number  # few tables get here, and pay for Babel

    return read_number(text.strip(f"{_CURRENCY_SIGNS}% "), locale=None)
