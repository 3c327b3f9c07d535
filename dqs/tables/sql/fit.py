"""Fitting cells to a column, and finding one that a database would change without a word."""

import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import is_text, render_array
from dqs.tables.sql.types import NUMBERS, TIMES, ColumnType, Kind

NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?"
_HEX = re.compile(r"\\x(?:[0-9a-fA-F]{2})*")  # as dqs writes bytes in a text file
_PATTERNS = {
    Kind.BOOLEAN: "true|false|t|f|yes|no|y|n|on|off|1|0",
    Kind.UUID: r"\{?([0-9a-f]{4}-?){7}[0-9a-f]{4}\}?",
    Kind.YEAR: r"[12]\d{3}|0000",  # the server would take 24 for 2024
}
# The significant digits that a float always keeps.
_SAFE_DIGITS = {Kind.FLOAT32: 6, Kind.FLOAT64: 15}


def for_column(cells: pa.Array, target: ColumnType) -> pa.Array:
    """Cells in the form that the column takes. Where it cannot hold empty text, that is NULL."""
    if pa.types.is_union(cells.type):
        return cells
    if target.kind is Kind.BYTES:
        if target.padded and is_text(cells.type):
            cells = _empty_as_null(cells)
        return _as_bytes(cells)
    if target.kind in (Kind.TEXT, Kind.CHOICE, Kind.CHOICES):
        cells = render_array(cells, exact=True)  # a number would choose by position
        if target.kind is not Kind.CHOICE or "" in target.choices:
            return cells
    if pa.types.is_boolean(cells.type) and target.kind in (*NUMBERS, Kind.BITS):
        return cells.cast(pa.int8())
    if cells.type == pa.float32():  # by way of text, so that 0.1 gains no digits
        return cells.cast(pa.string()).cast(pa.float64())
    return _empty_as_null(cells) if is_text(cells.type) else cells


def misfit(cells: pa.Array, target: ColumnType) -> str | None:
    """The first cell that would be cut, rounded, padded, stripped of zeros or read by a locale.

    For a type that is not known here, that is any cell.
    """
    if _always_fits(cells.type, target):
        return None
    if target.kind is Kind.BYTES:
        sizes = pc.binary_length(cells)
        wrong = (pc.not_equal if target.padded else pc.greater)(sizes, target.length)
        return first(render_array(cells.filter(wrong), exact=True))
    texts = render_array(cells, exact=False).drop_null()
    if target.kind is Kind.TEXT:
        return _bad_text(texts, target)
    if target.kind in NUMBERS:
        return bad_number(texts, target)
    if target.kind in TIMES:
        return first(unlike(texts, _time_pattern(target)))
    if target.kind in _PATTERNS:
        return first(unlike(texts, _PATTERNS[target.kind]))
    return first_failing(texts, lambda text: _is_member(text, target))


def first(texts: pa.Array) -> str | None:
    return texts[0].as_py() if len(texts) else None


def first_failing(texts: pa.Array, fits: Callable[[str], bool]) -> str | None:
    return next((text for text in texts.unique().to_pylist() if not fits(text)), None)


def matches(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(texts, rf"(?i)^\s*({pattern})\s*$")


def unlike(texts: pa.Array, pattern: str) -> pa.Array:
    return texts.filter(pc.invert(matches(texts, pattern)))


def bytes_of(text: str) -> bytes:
    return bytes.fromhex(text[2:]) if _HEX.fullmatch(text) else text.encode()


def bits_of(text: str) -> int | None:
    """The number that a cell stands for in a column of bits, if it is plain which."""
    if _HEX.fullmatch(text):
        return int.from_bytes(bytes_of(text))
    return int(text) if re.fullmatch("0|[1-9][0-9]{0,19}", text) else None


def _empty_as_null(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _as_bytes(cells: pa.Array) -> pa.Array:
    if pa.types.is_binary(cells.type) or pa.types.is_large_binary(cells.type):
        return cells
    texts = render_array(cells, exact=True).to_pylist()
    return pa.array([None if text is None else bytes_of(text) for text in texts], pa.binary())


def _always_fits(cells: pa.DataType, target: ColumnType) -> bool:
    """A number that is too large is no concern here, since every server refuses it."""
    if target.kind in (Kind.TEXT, Kind.BYTES):
        return target.length is None and target.encoding is None
    if target.kind is Kind.INTEGER:
        return bool(pa.types.is_integer(cells))
    if target.kind is Kind.FLOAT64:
        return pa.types.is_floating(cells) and target.scale is None
    return target.kind is Kind.VERBATIM


def _bad_text(texts: pa.Array, target: ColumnType) -> str | None:
    encoding, length = target.encoding, target.length
    if encoding is None:
        return first(texts.filter(pc.greater(pc.utf8_length(texts), length)))

    def fits(text: str) -> bool:
        stored = text.encode(encoding, errors="replace")
        return stored.decode(encoding) == text and (length is None or len(stored) <= length)

    # Short ASCII is nearly every cell, and needs no closer look.
    doubtful = pc.invert(pc.string_is_ascii(texts))
    if length is not None:
        most_characters = length // len("a".encode(encoding))
        doubtful = pc.or_(doubtful, pc.greater(pc.binary_length(texts), most_characters))
    return first_failing(texts.filter(doubtful), fits)


def bad_number(texts: pa.Array, target: ColumnType) -> str | None:
    """The first text that is no plain number, or that would not be the same one afterwards."""
    if target.infinite:
        texts = unlike(texts, "nan|[-+]?inf(inity)?")
    if (bad := first(unlike(texts, NUMBER))) is not None:
        return bad
    if bad := first(texts.filter(matches(texts, r"[-+]?0\d.*"))):
        return bad
    # Most numbers are too short to be rounded, and need no closer look.
    scale = 0 if target.kind is Kind.INTEGER else target.scale
    longest = _SAFE_DIGITS.get(target.kind, 18)
    decimals = longest if scale is None else min(scale, longest)
    whole = min(target.precision - (scale or 0), longest) if target.precision else longest
    if decimals >= 0 and whole > 0:
        short = pc.less_equal(pc.binary_length(texts), longest)
        plain = matches(texts, rf"-?\d{{1,{whole}}}(\.\d{{0,{decimals}}})?")
        texts = texts.filter(pc.invert(pc.and_(short, plain)))
    return first_failing(texts, lambda text: _keeps_number(text, target, scale))


def _keeps_number(text: str, target: ColumnType, scale: int | None) -> bool:
    try:
        number = Decimal(text)
    except InvalidOperation:  # an exponent beyond all use
        return False
    significant = "".join(map(str, number.as_tuple().digits)).rstrip("0")
    if not significant:
        return True
    decimals = len(significant) - number.adjusted() - 1
    if scale is not None and decimals > scale:
        return False
    if target.kind in _SAFE_DIGITS:
        with np.errstate(over="ignore", under="ignore"):
            stored = float(np.float32(number) if target.kind is Kind.FLOAT32 else number)
        return Decimal(f"{stored:.{len(significant) - 1}e}") == number
    whole_digits = number.adjusted() + 1
    if target.kind is Kind.INTEGER:
        return whole_digits <= 20
    return target.precision is None or whole_digits <= target.precision - (scale or 0)


def _time_pattern(target: ColumnType) -> str:
    seconds = target.seconds or rf"[0-5]\d(\.\d{{0,{target.scale or 0}}}0*)?"
    zone = r" ?(z|[-+]\d\d(:?\d\d)?)?" if target.zoned else ""
    clock = rf"\d\d?:\d\d(:{seconds})?{zone}"
    if target.kind is Kind.TIME:
        return rf"-?\d?{clock}"  # MariaDB's is also a length of time
    time = r"00:00(:00(\.0*)?)?" if target.kind is Kind.DATE else clock
    moment = rf"\d{{4}}-\d\d-\d\d([ t]{time})?"
    return f"{moment}( bc)?|-?infinity" if target.infinite else moment


def _is_member(text: str, target: ColumnType) -> bool:
    """Whether the text is one of the values of a type that is neither number, time nor text."""
    if target.kind is Kind.CHOICE:
        return text in target.choices
    if target.kind is Kind.CHOICES:
        chosen = text.split(",") if text else []
        return len(set(chosen) & set(target.choices)) == len(chosen)
    if target.kind is Kind.BITS:
        number = bits_of(text)
        return number is not None and number.bit_length() <= (target.length or 1)
    return target.kind is Kind.PACKED and bool(_HEX.fullmatch(text))
