"""Preparing cells for a column, and finding any that the database would silently change."""

import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import is_text, render_array
from dqs.tables.sql.types import NUMBERS, TIMES, ColumnType, TypeKind

NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?"
_HEX = re.compile(r"\\x(?:[0-9a-fA-F]{2})*")  # as dqs writes bytes in a text file
_PATTERNS = {
    TypeKind.BOOLEAN: "true|false|t|f|yes|no|y|n|on|off|1|0",
    TypeKind.UUID: r"\{?([0-9a-f]{4}-?){7}[0-9a-f]{4}\}?",
    TypeKind.YEAR: r"[12]\d{3}|0000",  # the server would take 24 for 2024
}
# The significant digits that a float always keeps.
_SAFE_DIGITS = {TypeKind.FLOAT32: 6, TypeKind.FLOAT64: 15}
_SAFE_DIGITS_OF_OTHER_TYPES = 18
_MOST_INTEGER_DIGITS = 20  # those of an unsigned 64-bit integer


def prepare_for_column(cells: pa.Array, target: ColumnType) -> pa.Array:
    """Convert cells to the form that a column takes. Empty text is NULL if it cannot be held."""
    if pa.types.is_union(cells.type):
        return cells
    if target.kind is TypeKind.BYTES:
        if target.padded and is_text(cells.type):
            cells = _empty_as_null(cells)
        return _as_bytes(cells)
    if target.kind in (TypeKind.TEXT, TypeKind.CHOICE, TypeKind.CHOICES):
        cells = render_array(cells, exact=True)  # a number would choose by position
        if target.kind is not TypeKind.CHOICE or "" in target.choices:
            return cells
    if pa.types.is_boolean(cells.type) and target.kind in (*NUMBERS, TypeKind.BITS):
        return cells.cast(pa.int8())
    if cells.type == pa.float32():  # by way of text, so that 0.1 gains no digits
        return cells.cast(pa.string()).cast(pa.float64())
    return _empty_as_null(cells) if is_text(cells.type) else cells


def first_misfit(cells: pa.Array, target: ColumnType) -> str | None:
    """Find the first cell that would be cut, rounded, padded, stripped of zeros or misread.

    A date such as 03/04/24 counts, since a server reads it by its own locale. For a type that is
    not known here, every cell counts.
    """
    if _always_fits(cells.type, target):
        return None
    if target.kind is TypeKind.BYTES:
        sizes = pc.binary_length(cells)
        compare = pc.not_equal if target.padded else pc.greater
        wrong = compare(sizes, target.length)
        return first_text(render_array(cells.filter(wrong), exact=True))
    texts = render_array(cells, exact=False).drop_null()
    if target.kind is TypeKind.TEXT:
        return _first_bad_text(texts, target)
    if target.kind in NUMBERS:
        return first_bad_number(texts, target)
    if target.kind in TIMES:
        return first_text(not_matching(texts, _time_pattern(target)))
    if target.kind in _PATTERNS:
        return first_text(not_matching(texts, _PATTERNS[target.kind]))
    return first_failing(texts, lambda text: _is_member(text, target))


def first_text(texts: pa.Array) -> str | None:
    """Return the first of the texts, or None if there are none."""
    return texts[0].as_py() if len(texts) else None


def first_failing(texts: pa.Array, fits: Callable[[str], bool]) -> str | None:
    """Return the first text for which `fits` is false. Each distinct text is tried once."""
    return next((text for text in texts.unique().to_pylist() if not fits(text)), None)


def matches(texts: pa.Array, pattern: str) -> pa.Array:
    """Say for each text whether all of it matches, ignoring case and surrounding spaces."""
    return pc.match_substring_regex(texts, rf"(?i)^\s*({pattern})\s*$")


def not_matching(texts: pa.Array, pattern: str) -> pa.Array:
    """Keep the texts that do not match the pattern."""
    return texts.filter(pc.invert(matches(texts, pattern)))


def parse_bytes(text: str) -> bytes:
    """Turn a cell's text into bytes: from hexadecimal if dqs wrote it so, or else as UTF-8."""
    return bytes.fromhex(text[2:]) if _HEX.fullmatch(text) else text.encode()


def parse_bits(text: str) -> int | None:
    """Return the number that a cell stands for in a column of bits, or None if that is unclear."""
    if _HEX.fullmatch(text):
        return int.from_bytes(parse_bytes(text))
    return int(text) if re.fullmatch("0|[1-9][0-9]{0,19}", text) else None


def _empty_as_null(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _as_bytes(cells: pa.Array) -> pa.Array:
    if pa.types.is_binary(cells.type) or pa.types.is_large_binary(cells.type):
        return cells
    texts = render_array(cells, exact=True).to_pylist()
    return pa.array([None if text is None else parse_bytes(text) for text in texts], pa.binary())


def _always_fits(cells: pa.DataType, target: ColumnType) -> bool:
    """Whether cells of this type need no check in this column.

    A number that is too large is no concern here, since every server refuses it.
    """
    if target.kind in (TypeKind.TEXT, TypeKind.BYTES):
        return target.length is None and target.encoding is None
    if target.kind is TypeKind.INTEGER:
        return bool(pa.types.is_integer(cells))
    if target.kind is TypeKind.FLOAT64:
        return pa.types.is_floating(cells) and target.scale is None
    return target.kind is TypeKind.VERBATIM


def _first_bad_text(texts: pa.Array, target: ColumnType) -> str | None:
    """Find the first text that is too long, or has a character that the column's encoding lacks."""
    encoding = target.encoding
    length = target.length
    if encoding is None:
        return first_text(texts.filter(pc.greater(pc.utf8_length(texts), length)))

    def fits(text: str) -> bool:
        stored = text.encode(encoding, errors="replace")
        return stored.decode(encoding) == text and (length is None or len(stored) <= length)

    # Short ASCII is nearly every cell, and needs no closer look.
    doubtful = pc.invert(pc.string_is_ascii(texts))
    if length is not None:
        most_characters = length // len("a".encode(encoding))
        doubtful = pc.or_(doubtful, pc.greater(pc.binary_length(texts), most_characters))
    return first_failing(texts.filter(doubtful), fits)


def first_bad_number(texts: pa.Array, target: ColumnType) -> str | None:
    """Find the first text that is not simply a number, or that the column would change."""
    if target.infinite:
        texts = not_matching(texts, "nan|[-+]?inf(inity)?")
    not_numbers = not_matching(texts, NUMBER)
    if len(not_numbers):
        return first_text(not_numbers)
    with_leading_zeros = texts.filter(matches(texts, r"[-+]?0\d.*"))
    if len(with_leading_zeros):
        return first_text(with_leading_zeros)
    scale = 0 if target.kind is TypeKind.INTEGER else target.scale
    doubtful = _without_short_numbers(texts, target, scale)
    return first_failing(doubtful, lambda text: _keeps_number(text, target, scale))


def _without_short_numbers(texts: pa.Array, target: ColumnType, scale: int | None) -> pa.Array:
    """Drop the numbers that are too short to be rounded, as most are, to save a closer look."""
    safe_digits = _SAFE_DIGITS.get(target.kind, _SAFE_DIGITS_OF_OTHER_TYPES)
    decimals = safe_digits if scale is None else min(scale, safe_digits)
    whole_digits = safe_digits
    if target.precision:
        whole_digits = min(target.precision - (scale or 0), safe_digits)
    if decimals < 0 or whole_digits <= 0:
        return texts
    is_short = pc.less_equal(pc.binary_length(texts), safe_digits)
    digits_fit = matches(texts, rf"-?\d{{1,{whole_digits}}}(\.\d{{0,{decimals}}})?")
    return texts.filter(pc.invert(pc.and_(is_short, digits_fit)))


def _keeps_number(text: str, target: ColumnType, scale: int | None) -> bool:
    """Whether the column would give back exactly this number."""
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
            stored = float(np.float32(number) if target.kind is TypeKind.FLOAT32 else number)
        return Decimal(f"{stored:.{len(significant) - 1}e}") == number
    whole_digits = number.adjusted() + 1
    if target.kind is TypeKind.INTEGER:
        return whole_digits <= _MOST_INTEGER_DIGITS
    return target.precision is None or whole_digits <= target.precision - (scale or 0)


def _time_pattern(target: ColumnType) -> str:
    """Make a pattern for the dates or times, in ISO form, that the column keeps exactly."""
    seconds = target.seconds_pattern or rf"[0-5]\d(\.\d{{0,{target.scale or 0}}}0*)?"
    zone = r" ?(z|[-+]\d\d(:?\d\d)?)?" if target.zoned else ""
    clock = rf"\d\d?:\d\d(:{seconds})?{zone}"
    if target.kind is TypeKind.TIME:
        return rf"-?\d?{clock}"  # MariaDB's is also a length of time
    time = r"00:00(:00(\.0*)?)?" if target.kind is TypeKind.DATE else clock
    moment = rf"\d{{4}}-\d\d-\d\d([ t]{time})?"
    return f"{moment}( bc)?|-?infinity" if target.infinite else moment


def _is_member(text: str, target: ColumnType) -> bool:
    """Whether the text is one of the values of a type that is neither number, time nor text."""
    if target.kind is TypeKind.CHOICE:
        return text in target.choices
    if target.kind is TypeKind.CHOICES:
        chosen = text.split(",") if text else []
        return len(set(chosen) & set(target.choices)) == len(chosen)
    if target.kind is TypeKind.BITS:
        number = parse_bits(text)
        return number is not None and number.bit_length() <= (target.length or 1)
    return target.kind is TypeKind.PACKED and bool(_HEX.fullmatch(text))
