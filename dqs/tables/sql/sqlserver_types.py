"""SQL Server's types, and cells in a form that no login's language or driver can change."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, time
from decimal import Context, Decimal
from functools import partial

from dqs.tables.sql.types import TIMES, ColumnType, Kind, narrowed, split_type

_NAMES = {
    Kind.TEXT: "char varchar text nchar nvarchar ntext",
    Kind.BYTES: "binary varbinary image",
    Kind.PACKED: "geography geometry hierarchyid",
    Kind.BOOLEAN: "bit",
    Kind.INTEGER: "tinyint smallint int bigint",
    Kind.DECIMAL: "decimal numeric",
    Kind.MONEY: "money smallmoney",
    Kind.FLOAT32: "real",
    Kind.FLOAT64: "float double",
    Kind.DATE: "date",
    Kind.TIME: "time",
    Kind.TIMESTAMP: "smalldatetime datetime datetime2 datetimeoffset",
    Kind.UUID: "uniqueidentifier",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_MONEY_DIGITS = {"money": 19, "smallmoney": 10}
# smalldatetime keeps minutes. datetime counts 300 to a second, shown as .000, .003 and .007.
_SECONDS = {"smalldatetime": r"00(\.0*)?", "datetime": r"[0-5]\d(\.(\d{0,2}|\d\d[037])0*)?"}
_FINEST_SCALE = 7  # one digit more than Python's times have
_TRUE = "true", "t", "yes", "y", "on", "1"
_MOMENT = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)?[ T]?"
    r"((?P<hour>-?\d+):(?P<minute>\d\d)(:(?P<second>\d\d)(?P<fraction>\.\d*)?)?)?"
    r" ?(Z|(?P<zone_hours>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?"
)


def column_type(sql: str) -> ColumnType:
    words, size, scale = split_type(sql)
    name = words.split()[0]
    kind = _KINDS.get(name, Kind.OTHER)
    if kind is Kind.TEXT and name.startswith("n"):  # where an emoji counts as two
        return ColumnType(sql, kind, size and 2 * size, "utf-16-le" if size else None)
    if kind in (Kind.TEXT, Kind.BYTES):
        return ColumnType(sql, kind, size, padded=name == "binary")
    if kind is Kind.DECIMAL:
        return ColumnType(sql, kind, precision=size, scale=scale or 0)
    if kind is Kind.MONEY:
        return ColumnType(sql, kind, precision=_MONEY_DIGITS[name], scale=4)
    if kind in (Kind.TIME, Kind.TIMESTAMP):
        zoned = name == "datetimeoffset"
        return ColumnType(sql, kind, scale=size, seconds=_SECONDS.get(name), zoned=zoned)
    return ColumnType(sql, kind, portable=kind is not Kind.OTHER or name == "xml")


def described(
    name: str | None,
    size: int,
    precision: int,
    scale: int,
    collation: str | None,
    code_page: int | None,
) -> ColumnType:
    """A type as the catalog lists it, with its `size` in bytes or -1 for `max`."""
    sql = name or "unknown"
    if name == "timestamp":  # a rowversion, whose values another column can hold only as bytes
        sql = "binary(8)"
    elif name in ("char", "varchar", "binary", "varbinary"):
        sql += f"({size if size > 0 else 'max'})"
    elif name in ("nchar", "nvarchar"):
        sql += f"({size // 2 if size > 0 else 'max'})"
    elif name in ("decimal", "numeric"):
        sql += f"({precision},{scale})"
    elif name in ("time", "datetime2", "datetimeoffset"):
        sql += f"({scale})"
    declared = replace(column_type(sql), collation=collation)
    if name in ("char", "varchar", "text"):
        return replace(declared, encoding="utf-8" if code_page == 65001 else f"cp{code_page}")
    return declared


def is_finer_than_python(declared: ColumnType) -> bool:
    return declared.kind in TIMES and declared.scale == _FINEST_SCALE


def cell_reader(declared: ColumnType) -> Callable[[str], object] | None:
    if declared.kind is Kind.FLOAT32:
        return narrowed
    if is_finer_than_python(declared):
        return partial(_time_or_text, time if declared.kind is Kind.TIME else datetime)
    return None


def _time_or_text(kind: type[time] | type[datetime], text: str) -> object:
    """A cell that uses the seventh digit of its seconds stays text, which keeps it."""
    iso = re.sub(r" (?=[-+])", "", text)
    return iso if re.search(r"\.\d{6}[1-9]", iso) else kind.fromisoformat(iso)


def converter(target: ColumnType) -> Callable[[str], object] | None:
    """What makes a value to bind from the text of a cell that fits."""
    if target.kind in TIMES:
        return partial(_iso_8601, target)
    if target.kind in (Kind.DECIMAL, Kind.MONEY):
        step = Decimal(1).scaleb(-(target.scale or 0))
        return lambda text: Decimal(text).quantize(step, context=Context(prec=38))
    if target.kind in (Kind.FLOAT32, Kind.FLOAT64):
        return float
    if target.kind is Kind.INTEGER:
        return _whole_number
    if target.kind is Kind.BOOLEAN:
        return lambda text: text.strip().lower() in _TRUE
    if target.kind is Kind.UUID:
        return lambda text: re.sub(
            r"(.{8})(.{4})(.{4})(.{4})", r"\1-\2-\3-\4-", re.sub(r"[-{}\s]", "", text)
        )
    return None


def _whole_number(text: str) -> int | Decimal:
    """The driver raises its own error for an int beyond bigint, so that is left to the server."""
    number = int(Decimal(text))
    return number if -(2**63) <= number < 2**63 else Decimal(number)


def _iso_8601(target: ColumnType, text: str) -> str:
    """The form with a T and seconds, which is the one that SET LANGUAGE has no say in.

    As text it also keeps the zone and the seventh digit, which a driver would drop.
    """
    match = _MOMENT.fullmatch(text.strip().upper())
    if match is None:  # the server will refuse it
        return text
    day, hour, minute, second = (
        match[part] or "00" for part in ("day", "hour", "minute", "second")
    )
    fraction = (match["fraction"] or "").rstrip("0").rstrip(".")
    clock = f"{hour:0>2}:{minute}:{second}{fraction}"
    if target.kind is not Kind.TIMESTAMP:
        return day if target.kind is Kind.DATE else clock
    zone = f"{match['zone_hours'] or '+00'}:{match['zone_minutes'] or '00'}"
    return f"{day}T{clock}{zone if target.zoned else ''}"
