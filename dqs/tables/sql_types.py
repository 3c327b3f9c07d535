"""Column types between Arrow and SQL."""

from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.dialects import mssql, mysql

from dqs.tables.table import Column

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
