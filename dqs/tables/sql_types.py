"""Column types between Arrow and SQL, and whether cells fit a column that exists."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from sqlalchemy.dialects import mssql, mysql

from dqs.errors import quoted
from dqs.tables.table import Column
from dqs.text.cells import is_text, render_array

SqlType = sa.types.TypeEngine[Any]

_MYSQL = "mysql", "mariadb"
_TEXT = (
    sa.UnicodeText().with_variant(mysql.LONGTEXT(), *_MYSQL).with_variant(mssql.NVARCHAR(), "mssql")
)
_BYTES = (
    sa.LargeBinary().with_variant(mysql.LONGBLOB(), *_MYSQL).with_variant(sa.VARBINARY(), "mssql")
)
_DATETIME = (
    sa.DateTime()
    .with_variant(mysql.DATETIME(fsp=6), *_MYSQL)
    .with_variant(mssql.DATETIME2(), "mssql")
)
_TIME = sa.Time().with_variant(mysql.TIME(fsp=6), *_MYSQL).with_variant(mssql.TIME(), "mssql")
# SQLite keeps a decimal as a float, which holds 15 digits.
_MOST_DIGITS = {"sqlite": 15, "mysql": 65, "postgresql": 1000}
_NUMBERS = sa.Integer, sa.Numeric, sa.Float
_NEVER_EMPTY = *_NUMBERS, sa.Boolean, sa.Date, sa.DateTime, sa.Time, sa.Uuid, sa.JSON
_WITH_TIME_ZONES = "postgresql", "mssql"


def arrow_type(declared: SqlType) -> pa.DataType:
    """The type of a column that turns out to hold only NULL, and a decimal's full precision."""
    if isinstance(declared, sa.Float):
        return pa.float64()
    if isinstance(declared, sa.Numeric) and declared.precision and declared.precision <= 38:
        return pa.decimal128(declared.precision, declared.scale or 0)
    if isinstance(declared, sa.DateTime):
        return pa.timestamp("us", "UTC" if declared.timezone else None)
    plain = {sa.Integer: pa.int64(), sa.Boolean: pa.bool_(), sa.Date: pa.date32()}
    return next((kind for sql, kind in plain.items() if isinstance(declared, sql)), pa.null())


def sql_type(column: Column, kind: pa.DataType, family: str) -> SqlType:
    """The source's own type in the same kind of database, or else one that holds the cells."""
    origin, declared = column.declared or (None, None)
    # An enum or a domain would have to exist in the destination, and be shared with the source.
    named = isinstance(declared, sa.Enum) or hasattr(declared, "create_type")
    if origin == family == "sqlite" and isinstance(declared, sa.types.NullType):
        return sa.BLOB()  # the one type that leaves each cell as it is
    if origin == family and not named and not isinstance(declared, sa.types.NullType):
        return declared  # type: ignore[return-value]
    if kind == pa.uint64():
        kind = pa.decimal128(20)
    if pa.types.is_decimal(kind):
        fits = kind.precision <= _MOST_DIGITS.get(family, 38) and 0 <= kind.scale <= 30
        return sa.Numeric(kind.precision, kind.scale) if fits else _TEXT
    if pa.types.is_timestamp(kind) and kind.tz:
        return sa.DateTime(timezone=True) if family in _WITH_TIME_ZONES else _TEXT
    choices: list[tuple[Any, SqlType]] = [
        (pa.types.is_boolean, sa.Boolean()),
        (pa.types.is_integer, sa.BigInteger()),
        (pa.types.is_floating, sa.Double()),
        (pa.types.is_date, sa.Date().with_variant(mssql.DATE(), "mssql")),
        (pa.types.is_timestamp, _DATETIME),
        (pa.types.is_time, _TIME),
        (pa.types.is_binary, _BYTES),
        (pa.types.is_large_binary, _BYTES),
    ]
    return next((sql for holds, sql in choices if holds(kind)), _TEXT)


def for_column(cells: pa.Array, target: SqlType) -> pa.Array:
    """Text for a text column. In a column of numbers or dates, empty text can only be NULL."""
    if isinstance(target, sa.String) and not pa.types.is_union(cells.type):
        return render_array(cells, exact=True)
    if is_text(cells.type) and isinstance(target, _NEVER_EMPTY):
        return pc.if_else(pc.equal(cells, ""), None, cells)
    return cells


def misfit(cells: pa.Array, target: SqlType) -> str | None:
    """The first cell that a database would cut, round or strip of its zeros without a word."""
    numeric = isinstance(target, _NUMBERS)
    length = target.length if isinstance(target, sa.String) else None
    if not (numeric or length or isinstance(target, sa.Date)):
        return None
    texts = render_array(cells, exact=False)
    if length:
        bad = pc.greater(pc.utf8_length(texts), length)
    elif numeric:
        scale = 0 if isinstance(target, sa.Integer) else getattr(target, "scale", None)
        rounded = "" if scale is None else rf"|\.\d{{{scale}}}\d*[1-9]"
        bad = pc.match_substring_regex(texts, rf"^0\d{rounded}")
    else:
        bad = pc.match_substring_regex(texts, r"\d:\d")
    first = pc.index(bad, True).as_py()
    return quoted(texts[first].as_py()) if first >= 0 else None
