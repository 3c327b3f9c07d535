"""The layouts that `--format` gives a number: an amount (`#,##0.00 kg`) or a mask (`000-0000`)."""

import re
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cache

from babel.numbers import format_decimal, get_exponential_symbol

from dqs.text.tidying import plain_signs, tidy
from dqs.valuetypes.locales import parsed_locale
from dqs.valuetypes.numbers import EXACT, read_number

# Babel writes whatever it does not understand as it stands, so only this much reaches it. The
# signs left out mean something in a spreadsheet's layouts.
_LITERAL = r"""(?:'[^']*'|[^\d#@.,;'"\\_*?\[\]])"""
_DIGITS = (
    r"(?=\.?[#0@])(?:(?:[#0]+(?:,[#0]+)*)?(?:\.[#0]+)?|(?:#+,)*#*@+#*)(?:E\+?0+)?"  # 0.00E0, @@@
)
_AMOUNT = re.compile(rf"(?P<prefix>{_LITERAL}*)(?P<digits>{_DIGITS})(?P<suffix>(?:{_LITERAL}|\.)*)")
_QUOTED = re.compile("'([^']*)'")
_MASK = re.compile(rf"(?:0|[./]|(?!['%‰]){_LITERAL})+|(?:#|[./]|(?!['%‰]){_LITERAL})+")
_PLACES = re.compile("0+|#+")
_SCALES = {"%": 2, "‰": 3}
# A code kept as a number has lost its leading zeros, but `00501` is about as many as codes have.
_MOST_LOST_ZEROS = 2


@dataclass(frozen=True)
class Mask:
    """Digits with signs between them, as in a telephone number."""

    layout: str

    def write(self, number: Decimal) -> str | None:
        """None for a number that is not whole, or has not the mask's count of digits."""
        if number < 0 or number != int(number):
            return None
        groups, digits = _PLACES.findall(self.layout), str(int(number))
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
        """The number, if the text is in this layout."""
        if re.sub("[0-9]", "0", text) != _comparable(self.layout).replace("#", "0"):
            return set()
        return {Decimal(re.sub("[^0-9]", "", text))}


@dataclass(frozen=True)
class Amount:
    """A layout that Babel writes. `affixes` are the texts around a positive and a negative one."""

    layout: str
    locale: str | None
    affixes: tuple[tuple[str, str], tuple[str, str]]

    def write(self, number: Decimal) -> str:
        locale = parsed_locale(self.locale or "en_US")
        with localcontext(EXACT):
            text = format_decimal(number, self.layout, locale)
            if number < 0 and self.read(_comparable(text)) == {0}:  # rounded to `-0.00`
                return format_decimal(0, self.layout, locale)
        return text

    def read(self, text: str) -> set[Decimal]:
        """Each number that the text may be, if it stands between this layout's own signs."""
        for sign, (prefix, suffix) in zip("+-", self.affixes, strict=True):
            digits = text.removeprefix(prefix).removesuffix(suffix)
            if f"{prefix}{digits}{suffix}" != text:
                continue
            scale = next((n for mark, n in _SCALES.items() if mark in prefix + suffix), 0)
            if numbers := read_number(sign + self._plain_exponent(digits.strip()), self.locale):
                return {number.scaleb(-scale, EXACT) for number in numbers}
        return set()

    def _plain_exponent(self, digits: str) -> str:
        """The locale's `1,5×10^3` as `1.5E3`."""
        if "E" not in self.layout:
            return digits
        mark = get_exponential_symbol(parsed_locale(self.locale or "en_US"))
        return digits.replace(mark, "E").replace(",", ".") if mark in digits else digits


@cache
def number_layout(layout: str, locale: str | None) -> Amount | Mask | None:
    """The layout, or None if it is neither an amount nor a mask."""
    positive, _, negative = layout.partition(";")
    parts = [_AMOUNT.fullmatch(part) for part in (positive, negative or f"-{positive}")]
    if parts[0] and parts[1]:
        return Amount(layout, locale, (_affixes(parts[0]), _affixes(parts[1])))
    # A single period between digits would be taken for a decimal point.
    if _MASK.fullmatch(layout) and len(_PLACES.findall(layout)) > 1:
        has_point = layout.count(".") == 1 and re.search(r"\.[0#]+[^0#]*$", layout)
        return None if has_point else Mask(layout)
    return None


def _leading_zeros(text: str) -> int:
    digits = re.sub("[^0-9]", "", text)
    return len(digits) - len(digits.lstrip("0"))


def _affixes(amount: re.Match[str]) -> tuple[str, str]:
    prefix, suffix = (
        _comparable(_QUOTED.sub(lambda quoted: quoted[1] or "'", amount[name]))
        for name in ("prefix", "suffix")
    )
    return prefix, suffix


def _comparable(text: str) -> str:
    """As a cell is when it comes to be read."""
    return plain_signs(tidy(text))
