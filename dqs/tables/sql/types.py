"""Columns' types, in the same terms for every database, and their counterparts in Arrow."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.dialects import mssql, mysql


class TypeKind(Enum):
    """A family of column types that change a cell in the same ways, and so are checked alike."""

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


NUMBERS = TypeKind.INTEGER, TypeKind.DECIMAL, TypeKind.MONEY, TypeKind.FLOAT32, TypeKind.FLOAT64
TIMES = TypeKind.DATE, TypeKind.TIME, TypeKind.TIMESTAMP


@dataclass(frozen=True)
class ColumnType:
    """A column's type as its database writes it, and the limits on what it holds."""

    sql: str
    kind: TypeKind
    length: int | None = None  # in characters, or in bytes where there is an `encoding`
    encoding: str | None = None
    padded: bool = False  # what is shorter than `length` is filled up with zeros
    precision: int | None = None
    scale: int | None = None  # digits after the point, of a number or of seconds
    seconds_pattern: str | None = None  # matches the seconds that are kept, if `scale` cannot say
    zoned: bool = False
    infinite: bool = False  # it also takes infinity, NaN and years BC
    choices: tuple[str, ...] = ()
    collation: str | None = field(default=None, compare=False)  # quoted as the database wants
    portable: bool = True  # another database of the same kind can be counted on to have it

    @property
    def definition(self) -> str:
        """The type as it is written in CREATE TABLE."""
        return f"{self.sql} COLLATE {self.collation}" if self.collation else self.sql


class TableColumn(NamedTuple):
    """A column of a database table.

    The server computes the cells of a `generated` column itself, and numbers those of an `identity`
    column unless it is given values.
    """

    name: str
    type: ColumnType
    generated: bool = False
    identity: bool = False


def kinds_by_name(names_by_kind: dict[TypeKind, str]) -> dict[str, TypeKind]:
    """Invert a table that lists, for each kind, its types' names with spaces between them."""
    kinds: dict[str, TypeKind] = {}
    for kind, names in names_by_kind.items():
        kinds |= dict.fromkeys(names.split(), kind)
    return kinds


def split_type(sql: str) -> tuple[str, int | None, int | None]:
    """Split `NUMERIC(8, 2)` into `numeric`, 8 and 2. Words after the brackets stay in the name."""
    sizes = re.search(r"\(\s*(\d+)\s*(?:,\s*(-?\d+)\s*)?\)", sql)
    name = " ".join(re.sub(r"(?s)\(.*\)", " ", sql).lower().split())
    if not sizes:
        return name, None, None
    return name, int(sizes[1]), int(sizes[2]) if sizes[2] else None


def shortest_float32(cell: Any) -> float:
    """Give a 32-bit float its own few digits: 0.1, which a driver widens to 0.10000000149."""
    return float(str(np.float32(cell)))


_USUAL_MOST_DIGITS = 38  # of a decimal in Arrow, in SQL Server and in most other databases
_MOST_DECIMALS = 30
_UINT64_DIGITS = 20
_ARROW_TYPES = {
    TypeKind.BOOLEAN: pa.bool_(),
    TypeKind.BYTES: pa.binary(),
    TypeKind.INTEGER: pa.int64(),
    TypeKind.FLOAT32: pa.float64(),
    TypeKind.FLOAT64: pa.float64(),
    TypeKind.DATE: pa.date32(),
}


def arrow_type(declared: ColumnType) -> pa.DataType:
    """Return the Arrow type that a column is known to have before any of its cells is read.

    It matters for a column that holds only NULL, and for a decimal's full precision.
    """
    if declared.kind in (TypeKind.DECIMAL, TypeKind.MONEY) and declared.precision:
        scale = declared.scale or 0
        if 0 <= scale <= declared.precision <= _USUAL_MOST_DIGITS:
            return pa.decimal128(declared.precision, scale)
    if declared.kind is TypeKind.TIMESTAMP:
        return pa.timestamp("us", "UTC" if declared.zoned else None)
    return _ARROW_TYPES.get(declared.kind, pa.null())


_SqlType = sa.types.TypeEngine[Any]


def _with_variants(usual: _SqlType, in_mysql: _SqlType, in_mssql: _SqlType) -> _SqlType:
    return usual.with_variant(in_mysql, "mysql", "mariadb").with_variant(in_mssql, "mssql")


_TEXT = _with_variants(sa.UnicodeText(), mysql.LONGTEXT(), mssql.NVARCHAR())
_BYTES = _with_variants(sa.LargeBinary(), mysql.LONGBLOB(), sa.VARBINARY())
_DATE = sa.Date().with_variant(mssql.DATE(), "mssql")
_TIME = _with_variants(sa.Time(), mysql.TIME(fsp=6), mssql.TIME(6))
_TIMESTAMP = _with_variants(sa.DateTime(), mysql.DATETIME(fsp=6), mssql.DATETIME2(6))
_ZONED = {"postgresql": sa.DateTime(timezone=True), "mssql": mssql.DATETIMEOFFSET(6)}
# SQLite keeps a decimal as a float, which holds 15 digits.
_MOST_DIGITS = {"sqlite": 15, "mysql": 65, "postgresql": 1000}


def type_for_cells(cells: pa.DataType, source_type: pa.DataType, family: str) -> _SqlType:
    """Choose the type of a new column that is to hold cells of an Arrow type.

    `source_type` is the type that the source declared, or the null type if it declared none.
    """
    if cells == pa.uint64():
        cells = source_type = pa.decimal128(_UINT64_DIGITS)
    if pa.types.is_decimal(cells):
        return _decimal_type(cells, pa.types.is_decimal(source_type), family)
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
    """Choose a decimal type. If no size was declared, leave room for larger numbers later."""
    most_digits = _MOST_DIGITS.get(family, _USUAL_MOST_DIGITS)
    if cells.precision > most_digits or not 0 <= cells.scale <= _MOST_DECIMALS:
        return _TEXT
    if size_is_declared:
        return sa.Numeric(cells.precision, cells.scale)
    if family == "postgresql":
        return sa.Numeric()
    return sa.Numeric(max(cells.precision, min(most_digits, _USUAL_MOST_DIGITS)), cells.scale)
