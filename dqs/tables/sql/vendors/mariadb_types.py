"""MariaDB's and MySQL's types, from a table's catalog and from a query's description."""

import re
from dataclasses import replace
from typing import Any

from dqs.tables.sql.types import ColumnType, TypeKind, kinds_by_name, split_type

_NAMES_BY_KIND = {
    TypeKind.TEXT: "char varchar tinytext text mediumtext longtext",
    TypeKind.CHOICE: "enum",
    TypeKind.CHOICES: "set",
    TypeKind.BYTES: "binary varbinary tinyblob blob mediumblob longblob",
    TypeKind.PACKED: "geometry point linestring polygon multipoint multilinestring multipolygon"
    " geometrycollection geomcollection vector",
    TypeKind.BITS: "bit",
    TypeKind.INTEGER: "bool tinyint smallint mediumint int bigint",
    TypeKind.DECIMAL: "decimal numeric",
    TypeKind.FLOAT32: "float",
    TypeKind.FLOAT64: "double",
    TypeKind.YEAR: "year",
    TypeKind.DATE: "date",
    TypeKind.TIME: "time",
    TypeKind.TIMESTAMP: "datetime timestamp",
    TypeKind.UUID: "uuid",
    TypeKind.VERBATIM: "inet4 inet6 json",
}
_KINDS = kinds_by_name(_NAMES_BY_KIND)
# Past these sizes in bytes, the server cuts spaces off without an error.
_TEXT_BYTES = {"tinytext": 2**8 - 1, "text": 2**16 - 1, "mediumtext": 2**24 - 1}
_ESCAPE = re.compile(r"''|\\[\\nr0]")
_ESCAPES = {"''": "'", "\\\\": "\\", "\\n": "\n", "\\r": "\r", "\\0": "\0"}


def column_type(sql: str, collation: str | None = None) -> ColumnType:
    """Work out what a column can hold from its type in SQL, such as `int(5) zerofill`."""
    words, size, scale = split_type(sql)
    name = words.split()[0]
    kind = _KINDS.get(name, TypeKind.OTHER)
    basic = ColumnType(sql, kind, collation=collation)
    if kind in (TypeKind.CHOICE, TypeKind.CHOICES):
        return replace(basic, choices=_choices(sql), portable=kind is TypeKind.CHOICES)
    if name in _TEXT_BYTES and (collation or "utf8").startswith("utf8"):
        return replace(basic, length=_TEXT_BYTES[name], encoding="utf-8")
    if kind in (TypeKind.TEXT, TypeKind.BYTES, TypeKind.BITS):
        return replace(basic, length=_TEXT_BYTES.get(name, size), padded=name == "binary")
    if kind is TypeKind.INTEGER and "zerofill" in words:
        return replace(basic, length=size, padded=True)
    if kind in (TypeKind.DECIMAL, TypeKind.FLOAT32, TypeKind.FLOAT64):
        return replace(basic, precision=size, scale=scale)
    if kind is TypeKind.YEAR:  # which one release lists as year(4), and another does not
        return ColumnType("year", kind)
    if kind in (TypeKind.TIME, TypeKind.TIMESTAMP):
        return replace(basic, scale=size or 0)
    return basic


def _choices(sql: str) -> tuple[str, ...]:
    """Read the members of an ENUM or a SET from its definition."""
    members = re.findall(r"'((?:[^']|'')*)'", sql)
    return tuple(_ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], member) for member in members)


# The client protocol's numbers for types and flags.
_INTEGERS = {1: "tinyint", 2: "smallint", 3: "int", 8: "bigint", 9: "mediumint"}
_FLOATS = {4: "float", 5: "double"}
_TIMES = {7: "timestamp", 11: "time", 12: "datetime"}
_UNSIZED = {10: "date", 13: "year", 255: "geometry"}
_FLOAT = 4
_BIT = 16
_DECIMAL = 246
_VARCHAR = 253
_CHAR = 254
_UNSIGNED_FLAG = 32
_ZEROFILL_FLAG = 64
_ENUM_OR_SET_FLAGS = 256 | 2048
_MOST_DECIMAL_DIGITS = 65
_MOST_SECOND_DIGITS = 6
_BINARY_CHARSET = 63
_ANY_SCALE = 31  # of a float that was declared without one
# Lengths are described in bytes of the connection's character set. Taking 1 errs on the long side.
_BYTES_PER_CHARACTER = {"utf8mb4": 4, "utf8mb3": 3, "utf8": 3}
_ROW_CHARACTERS = 15_000  # a little under what all the VARCHARs of a table may take


def types_of_result(cursor: Any) -> list[ColumnType | None]:
    """Find the types of a query's columns. With any driver but PyMySQL, only FLOAT is known."""
    # The public `description` leaves out the flags and the character set. PyMySQL keeps them in a
    # private place, so a release that moves them is treated as another driver.
    fields = getattr(getattr(cursor, "_result", None), "fields", None)
    if fields is None:
        codes = [type_code for _, type_code, *_ in cursor.description]
        return [column_type("float") if code == _FLOAT else None for code in codes]
    character_bytes = _BYTES_PER_CHARACTER.get(cursor.connection.charset, 1)
    longest = _ROW_CHARACTERS // len(fields)
    definitions = [_field_sql(field, character_bytes, longest) for field in fields]
    return [column_type(sql) if sql else None for sql in definitions]


def _field_sql(field: Any, character_bytes: int, longest: int) -> str | None:
    """Write the type of a result's field as SQL, or return None if it cannot be told."""
    code = field.type_code
    sign = " unsigned" if field.flags & _UNSIGNED_FLAG else ""
    if code in _INTEGERS:
        if not field.org_table:  # an expression, which is sized by today's literals
            return f"bigint{sign}"
        zerofill = " zerofill" if field.flags & _ZEROFILL_FLAG else ""
        return f"{_INTEGERS[code]}({field.length}){sign}{zerofill}"
    if code == _DECIMAL:
        # The field's length also counts the point and the sign.
        digits = field.length - (1 if field.scale else 0) - (0 if sign else 1)
        precision = min(max(digits, field.scale, 1), _MOST_DECIMAL_DIGITS)
        return f"decimal({precision},{field.scale}){sign}"
    if code in _TIMES:
        second_digits = min(field.scale, _MOST_SECOND_DIGITS)
        return f"{_TIMES[code]}({second_digits})" if second_digits else _TIMES[code]
    if code == _BIT:
        return f"bit({field.length})"
    if code in _FLOATS:
        is_sized = field.org_table and field.scale < _ANY_SCALE
        return f"{_FLOATS[code]}({field.length},{field.scale})" if is_sized else _FLOATS[code]
    if code in (_VARCHAR, _CHAR):
        return _string_sql(field, character_bytes, longest)
    return _UNSIZED.get(code)


def _string_sql(field: Any, character_bytes: int, longest: int) -> str | None:
    """Write the type of a field of text or bytes, if it is a table's column of a modest size."""
    is_binary = field.charsetnr == _BINARY_CHARSET
    size = field.length if is_binary else field.length // character_bytes
    if field.flags & _ENUM_OR_SET_FLAGS or not field.org_table or not 0 < size <= longest:
        return None
    name = "binary" if is_binary else "char"
    return f"var{name}({size})" if field.type_code == _VARCHAR else f"{name}({size})"
