"""Reading numbers as people write them, with Babel. No number ever passes through a float."""

import re
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import cache

from babel.numbers import NumberFormatError, get_decimal_symbol, get_group_symbol, parse_decimal

from dqs.valuetypes.locales import parsed_locale

_LONGEST_NUMBER = 100
EXACT = Context(prec=3 * _LONGEST_NUMBER, rounding=ROUND_HALF_UP)
_CANONICAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?")
_WITH_PERIODS_OR_COMMAS = re.compile(r"[.,]?\d+(?:[.,]\d+)*")
_NEGATIVE = re.compile(r"-\s?(.*)|(.*)-|\((.*)\)")  # -5, 5- or (5)
# These signs only ever group thousands, and the Arabic one only ever starts the fraction.
_GROUP_SIGN = r"[\s'’\u060c\u066c\u2e41]"
_ARABIC_POINT = "\u066b"
_WITH_UNMISTAKABLE_SIGNS = re.compile(
    rf"\d{{1,3}}(?:{_GROUP_SIGN}\d{{3}})+(?:[.,{_ARABIC_POINT}]\d+)?|\d+{_ARABIC_POINT}\d+"
)
# For each decimal sign, locales that between them have every way of grouping digits with the other.
_LOCALES_BY_POINT = {".": ("en_US", "en_IN"), ",": ("de_DE",)}


def read_canonical_number(text: str) -> Decimal | None:
    """Read a number as a program writes it, with no grouping and a period for the fraction."""
    return Decimal(text) if len(text) <= _LONGEST_NUMBER and _CANONICAL.fullmatch(text) else None


def read_number(text: str, locale: str | None) -> set[Decimal]:
    """Return each number that the text may be: none, one, or two if the locale does not decide."""
    if len(text) > _LONGEST_NUMBER:
        return set()
    text = text.replace("−", "-").removeprefix("+")
    if negative := _NEGATIVE.fullmatch(text):
        unsigned = next(part for part in negative.groups() if part is not None)
        numbers = set() if unsigned[:1] in "-+(" else read_number(unsigned, locale)
        return {number.copy_negate() if number else number for number in numbers}
    if _WITH_UNMISTAKABLE_SIGNS.fullmatch(text):
        return {Decimal(re.sub(f"[,{_ARABIC_POINT}]", ".", re.sub(_GROUP_SIGN, "", text)))}
    if text.isdecimal() or not _WITH_PERIODS_OR_COMMAS.fullmatch(text):
        number = read_canonical_number(text)
        return set() if number is None else {number}
    return _read_periods_and_commas(text, locale)


def _read_periods_and_commas(text: str, locale: str | None) -> set[Decimal]:
    """Read a number in which a period or a comma may start the fraction, or may group digits."""
    readings = _readings_by_point(text)
    if locale is None:
        return set(readings.values())
    point, group = _signs(locale)
    if point in readings and set(re.findall("[.,]", text)) <= {point, group}:
        return {readings[point]}
    # Where commas group thousands, `1,23` is as likely a slip as another country's number.
    return set() if group == "," and "." not in text else set(readings.values())


def write_without_layout(number: Decimal, locale: str | None) -> str:
    """Write digits and a period, in a form that the locale reads as the same number."""
    text = format(number, "f")
    # Read again with a German locale, 1.234 would be a thousand times as much. 1.2340 would not.
    is_misread = locale and "." in text and read_number(text, locale) != {number}
    return f"{text}0" if is_misread else text


def _readings_by_point(text: str) -> dict[str, Decimal]:
    """Read the text with the period as its decimal sign and with the comma, where each can be."""
    readings = {}
    for point, locales in _LOCALES_BY_POINT.items():
        for locale in locales:
            with suppress(NumberFormatError), localcontext(EXACT):
                readings[point] = parse_decimal(text, parsed_locale(locale), strict=True)
    return readings


@cache
def _signs(locale: str) -> tuple[str, str]:
    """Return the locale's decimal sign, and its sign between thousands."""
    return get_decimal_symbol(parsed_locale(locale)), get_group_symbol(parsed_locale(locale))
