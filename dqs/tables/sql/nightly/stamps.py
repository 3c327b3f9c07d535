"""Stamps: the times or the numbers by which a column tells how new each row is."""

import math
import re
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import cells_of
from dqs.tables.sql.database import Database
from dqs.tables.sql.types import NUMBERS, ColumnType, TypeKind

# A time has no zone here. One that had a zone is in UTC.
Stamp = datetime | int | Decimal

ORDERED_KINDS = (*NUMBERS, TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TEXT)

_NUMBER = re.compile(r"-?\d{1,65}(\.\d+)?", re.ASCII)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_ROWVERSION_BYTES = 8
# These have dates that are no stamps, and that come before all others: 0000-00-00 and -infinity.
_WITH_ZERO_DATES = "mysql", "postgresql"
_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)
_SECONDS_SINCE_EPOCH = {
    # SQLite would round a fraction of a second, so that is cut out from before the zone.
    "sqlite": "CAST(strftime('%s', CASE WHEN substr({0}, 20, 1) = '.' THEN substr({0}, 1, 19)"
    " || ltrim(substr({0}, 20), '.0123456789') ELSE {0} END) AS INTEGER)",
    "postgresql": "CAST(floor(date_part('epoch', {})) AS bigint)",
    "mysql": "TIMESTAMPDIFF(SECOND, '1970-01-01', {})",
    "mssql": "DATEDIFF_BIG(second, '1970-01-01', {})",
}


def stamp_of(cell: object) -> Stamp | None:
    """Read a cell as a stamp, or return None if it is no time or number, as NULL is not.

    Digits beyond the microsecond are dropped, so such rows share a stamp.
    """
    if isinstance(cell, datetime):
        return _without_zone(cell)
    if isinstance(cell, int):
        return cell
    if isinstance(cell, str):
        return _stamp_of_text(cell.strip())
    if isinstance(cell, date):
        return datetime.combine(cell, time())
    if isinstance(cell, float | Decimal):
        number = Decimal(str(cell))
        return number if number.is_finite() else None
    if isinstance(cell, bytes) and len(cell) == _ROWVERSION_BYTES:
        return int.from_bytes(cell)
    return None


def stamps_in(batch: pd.DataFrame, position: int) -> list[Stamp | None]:
    """Read the cells of one column as stamps."""
    return list(map(stamp_of, cells_of(without_zones(batch.iloc[:, position]))))


def without_zones(column: pd.Series) -> pd.Series:
    """Give a column of Arrow's times in UTC as the same times without a zone."""
    if column.dtype == pd.ArrowDtype(pa.timestamp("us", "UTC")):
        times = pa.array(column.array).cast(pa.timestamp("us"))
        return pd.Series(pd.arrays.ArrowExtensionArray(times), column.index)
    return column


def _stamp_of_text(text: str) -> Stamp | None:
    if _ISO_DATE.match(text):
        try:
            return _without_zone(datetime.fromisoformat(text))
        except ValueError:
            return None
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def _without_zone(moment: datetime) -> datetime | None:
    if type(moment) is not datetime:  # one of pandas, which may have nanoseconds
        moment = datetime.combine(moment.date(), moment.timetz())
    if moment.tzinfo is None:
        return moment
    try:
        return moment.astimezone(UTC).replace(tzinfo=None)
    except OverflowError:
        return None


def is_before(first: Any, second: Any) -> bool:
    """Whether one stamp is earlier than another. A time and a number have no order."""
    return isinstance(first, datetime) == isinstance(second, datetime) and first < second


def whole_number(stamp: Stamp) -> int:
    """Round a stamp down to a whole number, which for a time counts the seconds since 1970."""
    return (stamp - _EPOCH) // _SECOND if isinstance(stamp, datetime) else math.floor(stamp)


def whole_number_sql(
    database: Database, name: str, declared: ColumnType | None, mark: Stamp
) -> str | None:
    """Write `whole_number` in SQL, for a column that `condition_from` has a condition for.

    None means that the database might fail on some cell, as it may on a column of text.
    """
    column = database.quote(name)
    kind = declared.kind if declared else None
    if isinstance(mark, datetime):
        seconds = _SECONDS_SINCE_EPOCH.get(database.family)
        has_times = database.family == "sqlite" or kind in (TypeKind.DATE, TypeKind.TIMESTAMP)
        return seconds.format(column) if seconds and has_times else None
    if database.family == "sqlite":  # which may have been built without FLOOR
        return f"(CAST({column} AS bigint) - ({column} < CAST({column} AS bigint)))"
    if kind in (TypeKind.DECIMAL, TypeKind.FLOAT64):
        return f"CAST(FLOOR({column}) AS decimal(38, 0))"
    return column if database.family == "mysql" else f"CAST({column} AS bigint)"


def condition_from(
    database: Database, name: str, declared: ColumnType | None, mark: Stamp
) -> str | None:
    """Write SQL that holds for each row whose stamp is not before the mark, or that has none.

    It may hold for some earlier rows too, which are then dropped as they are read. None means that
    the column's type allows no such condition.
    """
    column = database.quote(name)
    kind = declared.kind if declared else None
    if isinstance(mark, datetime):
        condition = _from_time(database, column, declared, mark.replace(microsecond=0))
        if kind in (TypeKind.DATE, TypeKind.TIMESTAMP) and database.family in _WITH_ZERO_DATES:
            condition = f"{condition} OR {column} < '0001-01-01'"
    elif kind in NUMBERS and kind not in (TypeKind.FLOAT32, TypeKind.MONEY):
        condition = f"{column} >= {math.floor(mark)}"
    elif database.family == "sqlite" and kind is not TypeKind.TEXT:
        # With the plus, nothing is compared as text, and any text is greater than a number.
        condition = f"+{column} >= {math.floor(mark)}"
    elif database.family == "mssql" and kind is TypeKind.BYTES:
        condition = f"{column} >= 0x{int(mark):016x}"
    else:
        condition = None
    return condition and f"{condition} OR {column} IS NULL"


def _from_time(
    database: Database, column: str, declared: ColumnType | None, mark: datetime
) -> str | None:
    if database.family == "sqlite":  # whose times are texts in several forms, with or without zones
        is_later = f"julianday({column}) >= julianday('{mark}')"
        return f"typeof({column}) <> 'text' OR coalesce({is_later}, 1)"
    if declared is None:
        return None
    if declared.kind is TypeKind.DATE:
        return f"{column} >= '{mark.date()}'"
    if declared.kind is TypeKind.TIMESTAMP:
        return f"{column} >= '{mark.isoformat()}{'+00:00' if declared.zoned else ''}'"
    if declared.kind is TypeKind.TEXT and mark.year > 1:
        # In a zone west of UTC, a later time can have the date of the day before.
        return f"{column} >= '{mark.date() - timedelta(days=1)}' OR {column} NOT LIKE '____-__-__%'"
    return None
