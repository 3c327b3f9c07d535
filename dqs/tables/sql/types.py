"""Columns' types, in the same terms for every database, and their counterparts in Arrow."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.dialects import mssql, mysql


class Kind(Enum):
    """Types of one kind change a cell in the same ways, and so are checked alike."""

    TEXT = auto()
    CHOICE = auto()  # an enum
    CHOICES = auto()  # MariaDB's SET
    BYTES = auto()
    PACKED = auto()  # bytes that only the server can make, such as those of a shape
    BITS = auto()
    BOOLEAN = auto()
    INTEGER = auto()
    DECIMAL = auto()
    MONEY = auto()
    FLOAT32 = auto()
    FLOAT64 = auto()
    YEAR = auto()
    DATE = auto()
    TIME = auto()
    TIMESTAMP = auto()
    UUID = auto()
    VERBATIM = auto()  # the server keeps a cell whole or refuses it
    OTHER = auto()


NUMBERS = Kind.INTEGER, Kind.DECIMAL, Kind.MONEY, Kind.FLOAT32, Kind.FLOAT64
TIMES = Kind.DATE, Kind.TIME, Kind.TIMESTAMP


@dataclass(frozen=True)
class ColumnType:
    sql: str
    kind: Kind
    length: int | None = None  # in characters, or in bytes where there is an `encoding`
    encoding: str | None = None
    padded: bool = False  # what is shorter than `length` is filled up with zeros
    precision: int | None = None
    scale: int | None = None  # digits after the point, of a number or of seconds
    seconds: str | None = None  # a pattern for those that are kept, where `scale` cannot say
    zoned: bool = False
    infinite: bool = False  # it also takes infinity, NaN and years BC
    choices: tuple[str, ...] = ()
    collation: str | None = field(default=None, compare=False)  # quoted as the database wants
    portable: bool = True  # another database of the same kind can be counted on to have it

    @property
    def definition(self) -> str:
        return f"{self.sql} COLLATE {self.collation}" if self.collation else self.sql


class TableColumn(NamedTuple):
    """The server works out a `generated` column itself, and numbers an `identity` by default."""

    name: str
    type: ColumnType
    generated: bool = False
    identity: bool = False


def split_type(sql: str) -> tuple[str, int | None, int | None]:
    """`NUMERIC(8, 2)` as `numeric`, 8 and 2. Words after the brackets stay in the name."""
    sizes = re.search(r"\(\s*(\d+)\s*(?:,\s*(-?\d+)\s*)?\)", sql)
    name = " ".join(re.sub(r"(?s)\(.*\)", " ", sql).lower().split())
    if not sizes:
        return name, None, None
    return name, int(sizes[1]), int(sizes[2]) if sizes[2] else None


def narrowed(cell: Any) -> float:
    """A 32-bit float with its own few digits: 0.1, which a driver widens to 0.10000000149."""
    return float(str(np.float32(cell)))


_ARROW_TYPES = {
    Kind.BOOLEAN: pa.bool_(),
    Kind.BYTES: pa.binary(),
    Kind.INTEGER: pa.int64(),
    Kind.FLOAT32: pa.float64(),
    Kind.FLOAT64: pa.float64(),
    Kind.DATE: pa.date32(),
}


def arrow_type(declared: ColumnType) -> pa.DataType:
    """The type of a column that turns out to hold only NULL, and a decimal's full precision."""
    if declared.kind in (Kind.DECIMAL, Kind.MONEY) and declared.precision:
        scale = declared.scale or 0
        if 0 <= scale <= declared.precision <= 38:
            return pa.decimal128(declared.precision, scale)
    if declared.kind is Kind.TIMESTAMP:
        return pa.timestamp("us", "UTC" if declared.zoned else None)
    return _ARROW_TYPES.get(declared.kind, pa.null())


_SqlType = sa.types.TypeEngine[Any]


def _varied(usual: _SqlType, in_mysql: _SqlType, in_mssql: _SqlType) -> _SqlType:
    return usual.with_variant(in_mysql, "mysql", "mariadb").with_variant(in_mssql, "mssql")


_TEXT = _varied(sa.UnicodeText(), mysql.LONGTEXT(), mssql.NVARCHAR())
_BYTES = _varied(sa.LargeBinary(), mysql.LONGBLOB(), sa.VARBINARY())
_DATE = sa.Date().with_variant(mssql.DATE(), "mssql")
_TIME = _varied(sa.Time(), mysql.TIME(fsp=6), mssql.TIME(6))
_TIMESTAMP = _varied(sa.DateTime(), mysql.DATETIME(fsp=6), mssql.DATETIME2(6))
_ZONED = {"postgresql": sa.DateTime(timezone=True), "mssql": mssql.DATETIMEOFFSET(6)}
# SQLite keeps a decimal as a float, which holds 15 digits.
_MOST_DIGITS = {"sqlite": 15, "mysql": 65, "postgresql": 1000}


def type_for_cells(cells: pa.DataType, announced: pa.DataType, family: str) -> _SqlType:
    """A new column's type, for cells that their source had `announced` as of some type, or none."""
    if cells == pa.uint64():
        cells = announced = pa.decimal128(20)
    if pa.types.is_decimal(cells):
        return _decimal_type(cells, pa.types.is_decimal(announced), family)
    if pa.types.is_timestamp(cells) and cells.tz:
        return _ZONED.get(family, _TEXT)
    choices: list[tuple[Any, _SqlType]] = [
        (pa.types.is_boolean, sa.Boolean()),
        (pa.types.is_integer, sa.BigInteger()),
        (pa.types.is_floating, sa.Double()),
        (pa.types.is_date, _DATE),
        (pa.types.is_timestamp, _TIMESTAMP),
        (pa.types.is_time, _TIME),
        (pa.types.is_binary, _BYTES),
        (pa.types.is_large_binary, _BYTES),
    ]
    return next((sql for holds, sql in choices if holds(cells)), _TEXT)


def _decimal_type(cells: pa.DataType, size_is_declared: bool, family: str) -> _SqlType:
    """Where only today's cells tell the size, there is room left for tomorrow's."""
    most = _MOST_DIGITS.get(family, 38)
    if cells.precision > most or not 0 <= cells.scale <= 30:
        return _TEXT
    if size_is_declared:
        return sa.Numeric(cells.precision, cells.scale)
    if family == "postgresql":
        return sa.Numeric()
    return sa.Numeric(max(cells.precision, min(most, 38)), cells.scale)
