"""The layouts in which a number is written: an amount (`#,##0.00 kg`) or a mask (`000-0000`)."""

import re
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cache
from typing import NamedTuple

from babel.numbers import format_decimal, get_exponential_symbol

from dqs.text.tidying import keyboard_signs, tidy
from dqs.valuetypes.locales import parsed_locale
from dqs.valuetypes.numbers.reading import EXACT, read_number

# Babel copies whatever it does not understand into its output, so a layout must match these
# patterns before it gets there. A literal is quoted text, or a sign that means nothing in a
# spreadsheet's layouts.
_LITERAL = r"""(?:'[^']*'|[^\d#@.,;'"\\_*?\[\]])"""
_DIGITS = (
    r"(?=\.?[#0@])(?:(?:[#0]+(?:,[#0]+)*)?(?:\.[#0]+)?|(?:#+,)*#*@+#*)(?:E\+?0+)?"  # 0.00E0, @@@
)
_AMOUNT = re.compile(rf"(?P<prefix>{_LITERAL}*)(?P<digits>{_DIGITS})(?P<suffix>(?:{_LITERAL}|\.)*)")
_QUOTED = re.compile("'([^']*)'")
_MASK = re.compile(rf"(?:0|[./]|(?!['%‰]){_LITERAL})+|(?:#|[./]|(?!['%‰]){_LITERAL})+")
_PLACES = re.compile("0+|#+")
_POWER_OF_TEN_BY_SIGN = {"%": 2, "‰": 3}
# A code kept as a number has lost its leading zeros, but `00501` is about as many as codes have.
_MOST_LOST_ZEROS = 2


@dataclass(frozen=True)
class Mask:
    """A layout of digits with signs between them, as in a telephone number."""

    layout: str

    def write(self, number: Decimal) -> str | None:
        """Write the number, or return None if it is not whole or has another count of digits."""
        if number < 0 or number != int(number):
            return None
        groups = _PLACES.findall(self.layout)
        digits = str(int(number))
        lost_zeros = sum(map(len, groups)) - len(digits)
        allowed = min(_MOST_LOST_ZEROS, len(groups[0]) - 1) if "0" in self.layout else 0
        if not 0 <= lost_zeros <= allowed:
            return None
        remaining = iter("0" * lost_zeros + digits)
        return re.sub("[0#]", lambda _: next(remaining), self.layout)

    def adds_zeros(self, text: str, number: Decimal) -> bool:
        """Whether writing the number that was read from this text would put zeros before it."""
        written = self.write(number)
        return written is not None and _leading_zeros(written) > _leading_zeros(text)

    def read(self, text: str) -> set[Decimal]:
        """Return the number if the text is in this layout, or else nothing."""
        if re.sub("[0-9]", "0", text) != _comparable(self.layout).replace("#", "0"):
            return set()
        return {Decimal(re.sub("[^0-9]", "", text))}


class _Affixes(NamedTuple):
    prefix: str
    suffix: str


@dataclass(frozen=True)
class Amount:
    """A layout that Babel writes. `affixes` has the texts around a number, by its sign."""

    layout: str
    locale: str | None
    affixes: dict[str, _Affixes]

    def write(self, number: Decimal) -> str:
        """Write the number with the locale's signs, rounded half up."""
        locale = parsed_locale(self.locale or "en_US")
        with localcontext(EXACT):
            text = format_decimal(number, self.layout, locale)
            if number < 0 and self.read(_comparable(text)) == {0}:  # rounded to `-0.00`
                return format_decimal(0, self.layout, locale)
        return text

    def read(self, text: str) -> set[Decimal]:
        """Return each number that the text may be, if it has this layout's prefix and suffix."""
        for sign, (prefix, suffix) in self.affixes.items():
            digits = text.removeprefix(prefix).removesuffix(suffix)
            if f"{prefix}{digits}{suffix}" != text:
                continue
            if numbers := read_number(
                sign + self._with_usual_exponent(digits.strip()), self.locale
            ):
                power = _power_of_ten(prefix + suffix)
                return {number.scaleb(-power, EXACT) for number in numbers}
        return set()

    def _with_usual_exponent(self, digits: str) -> str:
        """Turn the locale's `1,5×10^3` into `1.5E3`."""
        if "E" not in self.layout:
            return digits
        mark = get_exponential_symbol(parsed_locale(self.locale or "en_US"))
        return digits.replace(mark, "E").replace(",", ".") if mark in digits else digits


@cache
def number_layout(layout: str, locale: str | None) -> Amount | Mask | None:
    """Parse a layout, or return None if it is neither an amount nor a mask."""
    positive, _, negative = layout.partition(";")
    positive_amount = _AMOUNT.fullmatch(positive)
    negative_amount = _AMOUNT.fullmatch(negative or f"-{positive}")
    if positive_amount and negative_amount:
        affixes = {"+": _affixes(positive_amount), "-": _affixes(negative_amount)}
        return Amount(layout, locale, affixes)
    # A single period between digits would be taken for a decimal point.
    if _MASK.fullmatch(layout) and len(_PLACES.findall(layout)) > 1:
        has_point = layout.count(".") == 1 and re.search(r"\.[0#]+[^0#]*$", layout)
        return None if has_point else Mask(layout)
    return None


def _power_of_ten(affixes: str) -> int:
    """Return the power of ten by which a per cent or per mille sign scales a number."""
    for sign, power in _POWER_OF_TEN_BY_SIGN.items():
        if sign in affixes:
            return power
    return 0


def _leading_zeros(text: str) -> int:
    digits = re.sub("[^0-9]", "", text)
    return len(digits) - len(digits.lstrip("0"))


def _affixes(amount: re.Match[str]) -> _Affixes:
    return _Affixes(_unquoted(amount["prefix"]), _unquoted(amount["suffix"]))


def _unquoted(literal: str) -> str:
    """Return what a layout's literal text writes. Two quotes in a row write one."""
    return _comparable(_QUOTED.sub(lambda quoted: quoted[1] or "'", literal))


def _comparable(text: str) -> str:
    """Tidy a text as a cell is tidied before it is read, so that the two can be compared."""
    return keyboard_signs(tidy(text))
