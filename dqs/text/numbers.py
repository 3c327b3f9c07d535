"""Numbers as people write them, read and written by Babel. None ever passes through a float."""

import re
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import cache

from babel import Locale
from babel.numbers import NumberFormatError, format_decimal, get_decimal_symbol, parse_decimal

_LONGEST = 100
_EXACT = Context(prec=3 * _LONGEST, rounding=ROUND_HALF_UP)
_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?")
_WRITTEN = re.compile(r"[.,]?\d+(?:[.,]\d+)*")
_NEGATIVE = re.compile(r"-\s?(.*)|(.*)-|\((.*)\)")
_SPACED = re.compile(r"\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?")
# Between them, each way of using the period and the comma.
_CONVENTIONS = {".": ("en_US", "en_IN"), ",": ("de_DE",)}


def plain_number(text: str) -> Decimal | None:
    return Decimal(text) if len(text) <= _LONGEST and _PLAIN.fullmatch(text) else None


def read_number(text: str, locale: str | None) -> set[Decimal]:
    """Each number that the text may be: none, one, or two where no locale decides."""
    if len(text) > _LONGEST:
        return set()
    text = text.replace("−", "-").removeprefix("+")
    if negative := _NEGATIVE.fullmatch(text):
        unsigned = next(part for part in negative.groups() if part is not None)
        found = set() if unsigned[:1] in "-+(" else read_number(unsigned, locale)
        return {number.copy_negate() if number else number for number in found}
    if _SPACED.fullmatch(text):
        return {Decimal(re.sub(r"[\s'’]", "", text).replace(",", "."))}
    if text.isdecimal() or not _WRITTEN.fullmatch(text):
        return {plain} if (plain := plain_number(text)) is not None else set()
    readings = {}
    for point, conventions in _CONVENTIONS.items():
        for convention in conventions:
            with suppress(NumberFormatError), localcontext(_EXACT):
                readings[point] = parse_decimal(text, _locale(convention), strict=True)
    if locale is None:
        return set(readings.values())
    if (own := get_decimal_symbol(_locale(locale))) in readings:
        return {readings[own]}
    # Where commas group thousands, `1,23` is as likely a slip as another country's number.
    return set() if own == "." and "." not in text else set(readings.values())


def write_number(number: Decimal, layout: str | None, locale: str | None) -> str:
    if layout:
        with localcontext(_EXACT):
            return format_decimal(number, layout, _locale(locale or "en_US"))
    text = format(number, "f")
    # Read again with a German locale, 1.234 would be a thousand times as much. 1.2340 would not.
    misread = locale and "." in text and read_number(text, locale) != {number}
    return f"{text}0" if misread else text


@cache
def _locale(name: str) -> Locale:
    return Locale.parse(name)
