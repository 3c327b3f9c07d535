"""Fitting cells to a column, and finding one that a database would change without a word."""

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from sqlalchemy.dialects import mssql, mysql, postgresql

from dqs.errors import quoted
from dqs.tables.sql_types import SqlType
from dqs.text.cells import is_text, render_array

_MONEY = postgresql.MONEY, mssql.MONEY, mssql.SMALLMONEY
_NUMBERS = sa.Integer, sa.Numeric, sa.Float, *_MONEY
_TIMES = sa.Date, sa.DateTime, sa.Time
_NEVER_EMPTY = *_NUMBERS, *_TIMES, sa.Boolean, sa.Uuid, sa.JSON
_DAY = r"\d{4}-\d\d-\d\d"


def for_column(cells: pa.Array, target: SqlType) -> pa.Array:
    """Text for a text column. In a column of numbers or dates, empty text can only be NULL."""
    if isinstance(target, sa.String) and not pa.types.is_union(cells.type):
        return render_array(cells, exact=True)
    if not (is_text(cells.type) and isinstance(target, _NEVER_EMPTY)):
        return cells
    if isinstance(target, mysql.TINYINT):  # which is MySQL's boolean
        for word, digit in ("true", "1"), ("false", "0"):
            cells = pc.if_else(pc.equal(pc.ascii_lower(cells), word), digit, cells)
    return pc.if_else(pc.equal(cells, ""), None, cells)


def misfit(cells: pa.Array, target: SqlType, family: str) -> str | None:
    """The first cell that would be cut, rounded, stripped of zeros or read by a locale."""
    if pa.types.is_boolean(cells.type) or isinstance(target, mysql.SET):
        return None
    if isinstance(target, sa.String) and target.length:
        texts = render_array(cells, exact=False)
        bad = pc.greater(pc.utf8_length(texts), target.length)
    elif isinstance(target, _NUMBERS):
        bad = _bad_numbers(texts := render_array(cells, exact=False), target, family)
    elif isinstance(target, sa.Date if family == "sqlite" else _TIMES):
        bad = _bad_times(texts := render_array(cells, exact=False), target, family)
    else:
        return None
    first = pc.index(bad, True).as_py()
    return quoted(texts[first].as_py()) if first >= 0 else None


def _bad_numbers(texts: pa.Array, target: SqlType, family: str) -> pa.Array:
    scale = 0 if isinstance(target, sa.Integer) else getattr(target, "scale", None)
    scale = (2 if family == "postgresql" else 4) if isinstance(target, _MONEY) else scale
    rounded = "" if scale is None else rf"|\.\d{{{scale}}}\d*[1-9]"
    bad = pc.match_substring_regex(texts, rf"^\s*0\d{rounded}")
    if family == "sqlite":  # which keeps as text what is not plainly a number
        return bad
    number = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?"
    plain = _matches(texts, rf"{number}|nan|[-+]?inf(inity)?" if family == "postgresql" else number)
    if isinstance(target, mysql.FLOAT if family == "mysql" else sa.REAL):  # of about 7 digits
        exact = pc.utf8_trim_whitespace(pc.if_else(plain, texts, None)).cast(pa.float64())
        kept = exact.cast(pa.float32(), safe=False).cast(pa.string()).cast(pa.float64())
        bad = pc.or_kleene(bad, pc.and_(pc.not_equal(kept, exact), pc.is_finite(exact)))
    return pc.or_kleene(bad, pc.invert(plain))


def _bad_times(texts: pa.Array, target: SqlType, family: str) -> pa.Array:
    if family == "sqlite":
        return pc.match_substring_regex(texts, r"\d:\d")
    digits = getattr(target, "fsp", None) or getattr(target, "precision", None)
    digits = (0 if family == "mysql" else 6) if digits is None else digits
    zone = r" ?(z|[-+]\d\d(:?\d\d)?)?" if getattr(target, "timezone", False) else ""
    clock = rf"\d\d?:\d\d(:\d\d(\.\d{{0,{digits}}}0*)?)?{zone}"
    if isinstance(target, sa.Time):
        return pc.invert(_matches(texts, rf"-?\d?{clock}"))
    time = "00:00(:00)?" if isinstance(target, sa.Date) else clock
    return pc.invert(_matches(texts, rf"{_DAY}([ t]{time})?( bc)?|-?infinity"))


def _matches(texts: pa.Array, expression: str) -> pa.Array:
    return pc.match_substring_regex(texts, rf"(?i)^\s*({expression})\s*$")
