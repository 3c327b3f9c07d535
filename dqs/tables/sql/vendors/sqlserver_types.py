"""SQL Server's types, and converting cells so that no language or driver changes them."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, time
from decimal import Context, Decimal
from functools import partial

from dqs.tables.sql.types import (
    TIMES,
    ColumnType,
    TypeKind,
    kinds_by_name,
    shortest_float32,
    split_type,
)

_NAMES_BY_KIND = {
    TypeKind.TEXT: "char varchar text nchar nvarchar ntext",
    TypeKind.BYTES: "binary varbinary image",
    TypeKind.PACKED: "geography geometry hierarchyid",
    TypeKind.BOOLEAN: "bit",
    TypeKind.INTEGER: "tinyint smallint int bigint",
    TypeKind.DECIMAL: "decimal numeric",
    TypeKind.MONEY: "money smallmoney",
    TypeKind.FLOAT32: "real",
    TypeKind.FLOAT64: "float double",
    TypeKind.DATE: "date",
    TypeKind.TIME: "time",
    TypeKind.TIMESTAMP: "smalldatetime datetime datetime2 datetimeoffset",
    TypeKind.UUID: "uniqueidentifier",
}
_KINDS = kinds_by_name(_NAMES_BY_KIND)
_UTF8_CODE_PAGE = 65001
_MOST_DECIMAL_DIGITS = 38
_MONEY_SCALE = 4
_MONEY_DIGITS = {"money": 19, "smallmoney": 10}
# smalldatetime keeps minutes. datetime counts 300 to a second, shown as .000, .003 and .007.
_SECONDS = {"smalldatetime": r"00(\.0*)?", "datetime": r"[0-5]\d(\.(\d{0,2}|\d\d[037])0*)?"}
FINEST_SCALE = 7  # one digit more than Python's times have
_TRUE = "true", "t", "yes", "y", "on", "1"
_MOMENT = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)?[ T]?"
    r"((?P<hour>-?\d+):(?P<minute>\d\d)(:(?P<second>\d\d)(?P<fraction>\.\d*)?)?)?"
    r" ?(Z|(?P<zone_hours>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?"
)


def column_type(sql: str) -> ColumnType:
    """Work out what a column can hold from its type in SQL, such as `nvarchar(20)`."""
    words, size, scale = split_type(sql)
    name = words.split()[0]
    kind = _KINDS.get(name, TypeKind.OTHER)
    if kind is TypeKind.TEXT and name.startswith("n"):  # where an emoji counts as two
        if not size:
            return ColumnType(sql, kind, length=size)
        return ColumnType(sql, kind, length=2 * size, encoding="utf-16-le")
    if kind in (TypeKind.TEXT, TypeKind.BYTES):
        return ColumnType(sql, kind, size, padded=name == "binary")
    if kind is TypeKind.DECIMAL:
        return ColumnType(sql, kind, precision=size, scale=scale or 0)
    if kind is TypeKind.MONEY:
        return ColumnType(sql, kind, precision=_MONEY_DIGITS[name], scale=_MONEY_SCALE)
    if kind in (TypeKind.TIME, TypeKind.TIMESTAMP):
        zoned = name == "datetimeoffset"
        return ColumnType(sql, kind, scale=size, seconds_pattern=_SECONDS.get(name), zoned=zoned)
    return ColumnType(sql, kind, portable=kind is not TypeKind.OTHER or name == "xml")


def from_catalog(
    name: str | None,
    size: int,
    precision: int,
    scale: int,
    collation: str | None,
    code_page: int | None,
) -> ColumnType:
    """Make a type from the fields that the catalog lists. `size` is in bytes, or -1 for `max`."""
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
        return replace(
            declared, encoding="utf-8" if code_page == _UTF8_CODE_PAGE else f"cp{code_page}"
        )
    return declared


def is_finer_than_python(declared: ColumnType) -> bool:
    """Whether the type keeps a seventh digit of a second, which Python's times lack."""
    return declared.kind in TIMES and declared.scale == FINEST_SCALE


def cell_reader(declared: ColumnType) -> Callable[[str], object] | None:
    """Return a function that converts a selected cell to its real value, if one is needed."""
    if declared.kind is TypeKind.FLOAT32:
        return shortest_float32
    if is_finer_than_python(declared):
        return partial(_time_or_text, time if declared.kind is TypeKind.TIME else datetime)
    return None


def _time_or_text(kind: type[time] | type[datetime], text: str) -> object:
    """Parse a time, unless it uses the seventh digit of its seconds, which only text keeps."""
    iso = re.sub(r" (?=[-+])", "", text)
    return iso if re.search(r"\.\d{6}[1-9]", iso) else kind.fromisoformat(iso)


def converter(target: ColumnType) -> Callable[[str], object] | None:
    """Return a function that turns the text of a fitting cell into a value to bind, if needed."""
    if target.kind in TIMES:
        return partial(_iso_8601, target)
    if target.kind in (TypeKind.DECIMAL, TypeKind.MONEY):
        step = Decimal(1).scaleb(-(target.scale or 0))
        return lambda text: Decimal(text).quantize(step, context=Context(prec=_MOST_DECIMAL_DIGITS))
    if target.kind in (TypeKind.FLOAT32, TypeKind.FLOAT64):
        return float
    if target.kind is TypeKind.INTEGER:
        return _whole_number
    if target.kind is TypeKind.BOOLEAN:
        return lambda text: text.strip().lower() in _TRUE
    if target.kind is TypeKind.UUID:
        return _hyphenated_uuid
    return None


def _hyphenated_uuid(text: str) -> str:
    digits = re.sub(r"[-{}\s]", "", text)
    return re.sub(r"(.{8})(.{4})(.{4})(.{4})", r"\1-\2-\3-\4-", digits)


def _whole_number(text: str) -> int | Decimal:
    """Parse an integer. One beyond bigint becomes a Decimal, for the server to refuse.

    For so large an `int`, the driver would raise an error of its own.
    """
    number = int(Decimal(text))
    return number if -(2**63) <= number < 2**63 else Decimal(number)


def _iso_8601(target: ColumnType, text: str) -> str:
    """Write a time with a T and with seconds, the only form that SET LANGUAGE does not affect.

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
    if target.kind is not TypeKind.TIMESTAMP:
        return day if target.kind is TypeKind.DATE else clock
    zone = f"{match['zone_hours'] or '+00'}:{match['zone_minutes'] or '00'}"
    return f"{day}T{clock}{zone if target.zoned else ''}"
