"""Reading the column by which a rule goes, such as the date of each record's last change.

A merit is a number, and the highest wins. A record without a date or a preferred source has the
lowest.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.columnar.cells import keys_of
from dqs.errors import InputError, not_found, quoted
from dqs.matching.survivorship.rules import Preference, SurvivalRule
from dqs.similarity.arrays import Ints
from dqs.text.keys import key
from dqs.valuetypes.dates.reading import read_date

Floats = NDArray[np.float64]

_EPOCH = pd.Timestamp(0, tz="UTC")
_SECOND = pd.Timedelta(seconds=1)
_SECONDS_PER_DAY = 86_400
_MONTHS = 12
_CLOCK = r"(?i)[ T,]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?$"
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d{2,4}")
_RUN_TOGETHER = r"^([0-3]?\d)([0-3]\d)((?:19|20)\d\d)$"
_MOST_OFFERED_SOURCES = 1000


@dataclass(frozen=True)
class Merits:
    """Each record's merit under one rule.

    `if_day_first` is there if nothing says whether the dates have the day or the month first.
    `unread` counts the cells that are filled, but hold no date.
    """

    rule: SurvivalRule
    merits: Floats
    if_day_first: Floats | None = None
    unread: int = 0

    def of_members(self, rows: Ints, cluster: Ints) -> Floats:
        """Return the merits of these rows, unless their order in a cluster would be a guess."""
        merits = self.merits[rows]
        if self.if_day_first is not None:
            order = np.lexsort((merits, cluster))
            if not np.array_equal(order, np.lexsort((self.if_day_first[rows], cluster))):
                raise InputError(
                    f"Cannot tell which record is {self.rule.preference}: the dates under"
                    f" {quoted(str(self.rule.by))} may have the day first or the month first.",
                    remedy="Map the column to a domain of dates that has a locale.",
                )
        return merits


def read_merits(rule: SurvivalRule, cells: pa.ChunkedArray) -> Merits:
    """Give each record its merit, from its cell in the column that the rule goes by."""
    encoded = pc.utf8_trim_whitespace(cells).combine_chunks().dictionary_encode()
    distinct = encoded.dictionary
    positions = encoded.indices.fill_null(len(distinct)).to_numpy()

    def by_record(merits: Floats) -> Floats:
        known: Floats = np.nan_to_num(np.append(merits, np.nan), nan=-np.inf)
        return known[np.asarray(positions, np.int64)]

    if rule.preference is Preference.SOURCE:
        return Merits(rule, by_record(_source_merits(rule, distinct)))
    times, if_day_first = _times(pd.Series(distinct.to_pylist(), dtype=object))
    if len(times) and np.isnan(times).all():
        raise InputError(
            f"The column {quoted(str(rule.by))} holds no dates, by which to tell the"
            f" {rule.preference} record."
        )
    sign = 1 if rule.preference is Preference.NEWEST else -1
    return Merits(
        rule,
        merits=by_record(sign * times),
        if_day_first=None if if_day_first is None else by_record(sign * if_day_first),
        unread=int(np.append(np.isnan(times), False).take(positions).sum()),
    )


def _source_merits(rule: SurvivalRule, distinct: pa.Array) -> Floats:
    """Rank the sources. One of those named may be absent today, but not all of them."""
    preferred = pa.array([key(source) for source in rule.sources])
    ranks = pc.index_in(keys_of(distinct, case_sensitive=False), preferred)
    if len(ranks) and ranks.null_count == len(ranks):
        offered = distinct[:_MOST_OFFERED_SOURCES].to_pylist()
        raise not_found("value", rule.sources[0], offered, f"the column {quoted(str(rule.by))}")
    return -np.asarray(ranks.cast(pa.float64()), dtype=np.float64)


def _times(texts: pd.Series) -> tuple[Floats, Floats | None]:
    """Read texts as seconds, or NaN. A second reading has the day first, if that is in doubt."""
    if texts.str.fullmatch(_RUN_TOGETHER).all():  # as numbers, these would sort by day or by month
        texts = texts.str.replace(_RUN_TOGETHER, r"\1/\2/\3", regex=True)
    if texts.str.fullmatch(r"\d+(\.\d+)?").all():  # years, versions, or a workbook's day numbers
        return texts.to_numpy(np.float64), None
    moments = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
    times = np.array((moments - _EPOCH) / _SECOND, np.float64)
    is_written_out = np.isnan(times)
    if not is_written_out.any():
        return times, None

    written = texts[is_written_out]
    day_codes, days = pd.factorize(written.str.replace(_CLOCK, "", regex=True))
    clock_seconds = _clock_seconds(written)
    readings = [_possible_days(day) for day in days]

    def with_reading(position: int) -> Floats:
        midnights = np.array([possible[position] for possible in readings])
        filled_in = times.copy()
        filled_in[is_written_out] = midnights[day_codes] + clock_seconds
        return filled_in

    numbers = [parts for day in days if (parts := _YEAR_LAST.fullmatch(day))]
    shows_day_first = any(int(parts[1]) > _MONTHS for parts in numbers)
    shows_month_first = any(int(parts[2]) > _MONTHS for parts in numbers)
    if shows_day_first == shows_month_first:
        return with_reading(0), with_reading(-1)
    return with_reading(-1 if shows_day_first else 0), None


def _possible_days(text: str) -> list[float]:
    """List the midnights that a text may mean: that with the month first, then the other."""
    days = [possible.day - _EPOCH.date() for possible in read_date(text, None)]
    return [day.days * _SECONDS_PER_DAY for day in days] or [np.nan]


def _clock_seconds(texts: pd.Series) -> Floats:
    """Read the time of day with which a text ends, such as `2:05 PM`. Without one, it is 0."""
    clock = texts.str.extract(_CLOCK)
    hours, minutes, seconds = (clock[part].astype(float).fillna(0).to_numpy() for part in range(3))
    hours = np.where(clock[3].notna(), hours % 12, hours) + 12 * clock[3].isin(["p", "P"])
    return np.asarray((hours * 60 + minutes) * 60 + seconds, np.float64)
