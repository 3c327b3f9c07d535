"""Numbers as people write them, read with Babel. None ever passes through a float."""

import re
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import cache

from babel.numbers import NumberFormatError, get_decimal_symbol, get_group_symbol, parse_decimal

from dqs.valuetypes.locales import parsed_locale

_LONGEST = 100
EXACT = Context(prec=3 * _LONGEST, rounding=ROUND_HALF_UP)
_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?")
_WRITTEN = re.compile(r"[.,]?\d+(?:[.,]\d+)*")
_NEGATIVE = re.compile(r"-\s?(.*)|(.*)-|\((.*)\)")
# These signs only ever group thousands, and the Arabic one only ever starts the fraction.
_GROUP_SIGN = r"[\s'’\u060c\u066c\u2e41]"
_ARABIC_POINT = "\u066b"
_SPACED = re.compile(
    rf"\d{{1,3}}(?:{_GROUP_SIGN}\d{{3}})+(?:[.,{_ARABIC_POINT}]\d+)?|\d+{_ARABIC_POINT}\d+"
)
# Between them, each way of using the period and the comma.
_CONVENTIONS = {".": ("en_US", "en_IN"), ",": ("de_DE",)}


def read_canonical_number(text: str) -> Decimal | None:
    return Decimal(text) if len(text) <= _LONGEST and _PLAIN.fullmatch(text) else None


def read_number(text: str, locale: str | None) -> set[Decimal]:
    """Each number that the text may be: none, one, or two where the locale does not decide."""
    if len(text) > _LONGEST:
        return set()
    text = text.replace("−", "-").removeprefix("+")
    if negative := _NEGATIVE.fullmatch(text):
        unsigned = next(part for part in negative.groups() if part is not None)
        numbers = set() if unsigned[:1] in "-+(" else read_number(unsigned, locale)
        return {number.copy_negate() if number else number for number in numbers}
    if _SPACED.fullmatch(text):
        return {Decimal(re.sub(f"[,{_ARABIC_POINT}]", ".", re.sub(_GROUP_SIGN, "", text)))}
    if text.isdecimal() or not _WRITTEN.fullmatch(text):
        return {plain} if (plain := read_canonical_number(text)) is not None else set()
    readings = _readings_by_point(text)
    if locale is None:
        return set(readings.values())
    point, group = _signs(locale)
    if point in readings and set(re.findall("[.,]", text)) <= {point, group}:
        return {readings[point]}
    # Where commas group thousands, `1,23` is as likely a slip as another country's number.
    return set() if group == "," and "." not in text else set(readings.values())


def write_without_layout(number: Decimal, locale: str | None) -> str:
    """Digits and a period, in a form that the locale reads as the same number."""
    text = format(number, "f")
    # Read again with a German locale, 1.234 would be a thousand times as much. 1.2340 would not.
    misread = locale and "." in text and read_number(text, locale) != {number}
    return f"{text}0" if misread else text


def _readings_by_point(text: str) -> dict[str, Decimal]:
    """The number if the period starts the fraction, and if the comma does, where each can be."""
    readings = {}
    for point, conventions in _CONVENTIONS.items():
        for convention in conventions:
            with suppress(NumberFormatError), localcontext(EXACT):
                readings[point] = parse_decimal(text, parsed_locale(convention), strict=True)
    return readings


@cache
def _signs(locale: str) -> tuple[str, str]:
    """The locale's decimal sign, and its sign between thousands."""
    return get_decimal_symbol(parsed_locale(locale)), get_group_symbol(parsed_locale(locale))
