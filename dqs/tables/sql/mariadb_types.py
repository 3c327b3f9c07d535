"""MariaDB's and MySQL's types, from a table's catalog and from a query's description."""

import re
from dataclasses import replace
from typing import Any

from dqs.tables.sql.types import ColumnType, Kind, split_type

_NAMES = {
    Kind.TEXT: "char varchar tinytext text mediumtext longtext",
    Kind.CHOICE: "enum",
    Kind.CHOICES: "set",
    Kind.BYTES: "binary varbinary tinyblob blob mediumblob longblob",
    Kind.PACKED: "geometry point linestring polygon multipoint multilinestring multipolygon"
    " geometrycollection geomcollection vector",
    Kind.BITS: "bit",
    Kind.INTEGER: "bool tinyint smallint mediumint int bigint",
    Kind.DECIMAL: "decimal numeric",
    Kind.FLOAT32: "float",
    Kind.FLOAT64: "double",
    Kind.YEAR: "year",
    Kind.DATE: "date",
    Kind.TIME: "time",
    Kind.TIMESTAMP: "datetime timestamp",
    Kind.UUID: "uuid",
    Kind.VERBATIM: "inet4 inet6 json",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
# Past these sizes in bytes, the server cuts spaces off without an error.
_TEXT_BYTES = {"tinytext": 2**8 - 1, "text": 2**16 - 1, "mediumtext": 2**24 - 1}
_ESCAPES = {"''": "'", "\\\\": "\\", "\\n": "\n", "\\r": "\r", "\\0": "\0"}


def column_type(sql: str, collation: str | None = None) -> ColumnType:
    words, size, scale = split_type(sql)
    name = words.split()[0]
    kind = _KINDS.get(name, Kind.OTHER)
    plain = ColumnType(sql, kind, collation=collation)
    if kind in (Kind.CHOICE, Kind.CHOICES):
        return replace(plain, choices=_choices(sql), portable=kind is Kind.CHOICES)
    if name in _TEXT_BYTES and (collation or "utf8").startswith("utf8"):
        return replace(plain, length=_TEXT_BYTES[name], encoding="utf-8")
    if kind in (Kind.TEXT, Kind.BYTES, Kind.BITS):
        return replace(plain, length=_TEXT_BYTES.get(name, size), padded=name == "binary")
    if kind is Kind.INTEGER and "zerofill" in words:
        return replace(plain, length=size, padded=True)
    if kind in (Kind.DECIMAL, Kind.FLOAT32, Kind.FLOAT64):
        return replace(plain, precision=size, scale=scale)
    if kind is Kind.YEAR:  # which one release lists as year(4), and another does not
        return ColumnType("year", kind)
    if kind in (Kind.TIME, Kind.TIMESTAMP):
        return replace(plain, scale=size or 0)
    return plain


def _choices(sql: str) -> tuple[str, ...]:
    listed = re.findall(r"'((?:[^']|'')*)'", sql)
    return tuple(re.sub(r"''|\\[\\nr0]", lambda m: _ESCAPES[m[0]], text) for text in listed)


# The client protocol's numbers for types and flags.
_INTEGERS = {1: "tinyint", 2: "smallint", 3: "int", 8: "bigint", 9: "mediumint"}
_FLOATS = {4: "float", 5: "double"}
_TIMES = {7: "timestamp", 11: "time", 12: "datetime"}
_UNSIZED = {10: "date", 13: "year", 255: "geometry"}
_FLOAT, _BIT, _DECIMAL, _VARCHAR, _CHAR = 4, 16, 246, 253, 254
_UNSIGNED, _ZEROFILL, _ENUM_OR_SET = 32, 64, 256 | 2048
_BINARY_CHARSET = 63
_ANY_SCALE = 31  # of a float that was declared without one
# Lengths are described in bytes of the connection's character set. Taking 1 errs on the long side.
_BYTES_PER_CHARACTER = {"utf8mb4": 4, "utf8mb3": 3, "utf8": 3}
_ROW_CHARACTERS = 15_000  # a little under what all the VARCHARs of a table may take


def described(cursor: Any, driver: str) -> list[ColumnType | None]:
    """The types of a query's columns. Of other drivers than PyMySQL, only a FLOAT is known."""
    if driver != "pymysql":
        return [column_type("float") if c[1] == _FLOAT else None for c in cursor.description]
    fields = cursor._result.fields  # `description` leaves out the flags and the character set
    width = _BYTES_PER_CHARACTER.get(cursor.connection.charset, 1)
    sqls = [_field_sql(field, width, _ROW_CHARACTERS // len(fields)) for field in fields]
    return [column_type(sql) if sql else None for sql in sqls]


def _field_sql(field: Any, character_bytes: int, longest: int) -> str | None:
    code, length, scale = field.type_code, field.length, field.scale
    sign = " unsigned" if field.flags & _UNSIGNED else ""
    if code in _INTEGERS:
        if not field.org_table:  # an expression, which is sized by today's literals
            return f"bigint{sign}"
        return f"{_INTEGERS[code]}({length}){sign}{' zerofill' if field.flags & _ZEROFILL else ''}"
    if code == _DECIMAL:
        digits = length - (1 if scale else 0) - (0 if sign else 1)  # less the point and the sign
        return f"decimal({min(max(digits, scale, 1), 65)},{scale}){sign}"
    if code in _TIMES:
        return f"{_TIMES[code]}({min(scale, 6)})" if scale else _TIMES[code]
    if code == _BIT:
        return f"bit({length})"
    if code in _FLOATS and field.org_table and scale < _ANY_SCALE:
        return f"{_FLOATS[code]}({length},{scale})"
    if code in _FLOATS or code in _UNSIZED:
        return (_FLOATS | _UNSIZED)[code]
    is_binary = field.charsetnr == _BINARY_CHARSET
    size = length if is_binary else length // character_bytes
    is_sized = code in (_VARCHAR, _CHAR) and field.org_table and 0 < size <= longest
    if field.flags & _ENUM_OR_SET or not is_sized:
        return None
    return f"{'var' if code == _VARCHAR else ''}{'binary' if is_binary else 'char'}({size})"
