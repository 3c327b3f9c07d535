"""What a cell's number format says about its value: that it is a date, or has leading zeros."""

import operator
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any, Literal, NamedTuple

# The formats that a workbook refers to by number, without defining them.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    5: '"$"#,##0_);("$"#,##0)',
    6: '"$"#,##0_);[Red]("$"#,##0)',
    7: '"$"#,##0.00_);("$"#,##0.00)',
    8: '"$"#,##0.00_);[Red]("$"#,##0.00)',
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "mm-dd-yy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "m/d/yy h:mm",
    37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)",
    40: "#,##0.00_);[Red](#,##0.00)",
    41: '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)',
    42: '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)',
    43: '_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_);_(@_)',
    44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
}
FIRST_CUSTOM_FORMAT = 164
# East Asian and Thai ones. Their layout follows Excel's language, so an ISO one stands in.
_LOCAL_BUILT_IN = {
    **dict.fromkeys([*range(27, 32), *range(34, 37), *range(50, 59)], "yyyy-mm-dd"),
    **dict.fromkeys([*range(71, 75), 81], "yyyy-mm-dd"),
    **dict.fromkeys([32, 33, 75, 76, 78, 80], "hh:mm:ss"),
    77: "yyyy-mm-dd hh:mm",
    79: "[h]:mm:ss",
}

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|General|[Ee][+-]|.', re.DOTALL | re.IGNORECASE)
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_PLACEHOLDERS = ("0", "#", "?")  # each stands for a digit; only 0 shows a zero if there is none
_DATE_TOKENS = {"y", "m", "d", "h", "s"}
_QUANTITY_TOKENS = {"%", ",", "/", "@", "e+", "e-", "general"}
LARGEST_EXACT_INTEGER = 2**53  # in a float
MILLISECONDS_A_DAY = 86_400_000
_LEAP_DAY_1900 = 60  # which Excel counts, though there was none

Number = int | float


class Calendar(NamedTuple):
    """How a workbook counts days.

    Excel has no day below zero, but LibreOffice, Google Sheets and openpyxl count on backwards.
    All but LibreOffice count a 29 February 1900.
    """

    year: int = 1900
    has_negative_days: bool = False
    has_leap_day_1900: bool = True

    @property
    def day_zero(self) -> datetime:
        """The day from which all dates after February 1900 are counted."""
        return datetime(1904, 1, 1) if self.year == 1904 else datetime(1899, 12, 30)

    def moment(self, days: Number) -> datetime | None:
        """Turn a count of days into a date and time, or into None if no day has that number."""
        if days < 0 and not self.has_negative_days:
            return None
        if self.year == 1900 and self.has_leap_day_1900 and 0 <= days < _LEAP_DAY_1900 + 1:
            if not 1 <= days < _LEAP_DAY_1900:
                return None
            days += 1
        try:
            return self.day_zero + _duration(days)
        except OverflowError:
            return None


@dataclass(frozen=True)
class _Section:
    """One of the parts into which semicolons divide a format."""

    condition: tuple[str, float] | None  # a comparison and a bound, from such as [<=99999]
    # Its placeholders, and its literal texts, each marked by an apostrophe in front. A section
    # that shows no leading zeros has no mask.
    mask: tuple[str, ...] | None
    decimals: int

    def applies_to(self, number: Any) -> Any:
        """Whether a number, or each one in an array, meets the section's condition, if any."""
        if self.condition is None:
            return True
        comparison, bound = self.condition
        return _COMPARISONS[comparison](number, bound)

    def shown(self, number: Number) -> str | None:
        """Write the number as the mask shows it, or return None if that would change its value."""
        whole, _, fraction = f"{Decimal(repr(number)):f}".partition(".")
        fraction = fraction.rstrip("0")
        if self.mask is None or number < 0 or len(fraction) > self.decimals:
            return None
        digits = list((whole + fraction.ljust(self.decimals, "0")).lstrip("0"))
        first_placeholder = next(
            index for index, token in enumerate(self.mask) if token in _PLACEHOLDERS
        )
        # The mask is filled from the right. The first placeholder takes all digits that are left.
        pieces = []
        for position, token in reversed(list(enumerate(self.mask))):
            if token not in _PLACEHOLDERS:
                pieces.append(token[1:])
            elif not digits:
                pieces.append("0" if token == "0" else "")
            else:
                pieces.append("".join(digits) if position == first_placeholder else digits.pop())
        return "".join(reversed(pieces)).strip()


@dataclass(frozen=True)
class NumberFormat:
    """A number format such as `00000` or `dd.mm.yyyy`, parsed as far as reading a cell needs."""

    code: str
    kind: Literal["number", "date", "time", "datetime", "duration"]
    sections: tuple[_Section, ...]  # none, unless one of them shows leading zeros

    def value(self, number: Number, calendar: Calendar) -> object:
        """Return what a stored number means in this format: a date, a time, a text or itself."""
        if (
            isinstance(number, float)
            and number.is_integer()
            and abs(number) < LARGEST_EXACT_INTEGER
        ):
            number = int(number)
        if self.kind == "number":
            for section in self.sections:
                if section.applies_to(number):
                    return section.shown(number) or number
            return number
        if self.kind == "duration":
            return _duration(number) if abs(number) < timedelta.max.days else number
        if 0 < number < 1 or (number == 0 and self.kind != "date"):
            return (datetime.min + _duration(number)).time()
        if number < 0 and self.kind == "time":  # such as hours owed
            return number
        moment = calendar.moment(number)
        return number if moment is None else self.dated(moment)

    def dated(self, moment: datetime) -> date:
        """Reduce a midnight to its date, unless the format shows a time."""
        shows_time = self.kind in ("time", "datetime")
        return moment if shows_time or moment.time() != time() else moment.date()

    def suits(self, value: object) -> bool:
        """Whether the format would show this value as what it is."""
        if isinstance(value, time):
            return self.kind == "time"
        return isinstance(value, date | timedelta) == (self.kind != "number")


def numbered(number: int, defined: dict[int, str]) -> NumberFormat:
    """Look a format up by its number, among those that the workbook defines and the built-in."""
    return parsed(
        defined.get(number) or BUILT_IN.get(number) or _LOCAL_BUILT_IN.get(number, "General")
    )


@lru_cache(1024)
def parsed(code: str) -> NumberFormat:
    """Parse a format's code. Its first section decides whether it shows a date, time or number."""
    section_tokens: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            section_tokens.append([])
        else:
            section_tokens[-1].append(token)
    first_section = section_tokens[0]
    letters = {token.lower() for token in first_section}
    if any(map(_ELAPSED.fullmatch, letters)):
        return NumberFormat(code, "duration", ())
    if not _shows_number(first_section):  # beside a number, letters are an unquoted unit
        shows_date = not letters.isdisjoint({"d", "y"})
        shows_time = not letters.isdisjoint({"h", "s"})
        if shows_time:
            return NumberFormat(code, "datetime" if shows_date else "time", ())
        if shows_date or "m" in letters:
            return NumberFormat(code, "date", ())
    sections = tuple(map(_parse_section, section_tokens))
    shows_leading_zeros = any(section.mask for section in sections)
    return NumberFormat(code, "number", sections if shows_leading_zeros else ())


def _shows_number(tokens: list[str]) -> bool:
    """Whether a digit's place comes before any letter, as in `0.00 USD` but not in `mm:ss.0`."""
    marks = (token for token in tokens if token in _PLACEHOLDERS or token.lower() in _DATE_TOKENS)
    return "#" in tokens or next(marks, None) in _PLACEHOLDERS


def _parse_section(tokens: list[str]) -> _Section:
    conditions = (_CONDITION.fullmatch(token) for token in tokens)
    condition = next(((match[1], float(match[2])) for match in conditions if match), None)
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole_places = [token for token in tokens[:point] if token in _PLACEHOLDERS]
    if not whole_places or not _QUANTITY_TOKENS.isdisjoint(map(str.lower, tokens)):
        return _Section(condition, mask=None, decimals=0)
    decimals = sum(1 for token in tokens[point:] if token in _PLACEHOLDERS)
    # `00.00` is as likely to be an amount, but `000.0` is a code.
    leading_places = whole_places[:-2] if decimals else whole_places[:-1]
    prefix = "".join(map(_literal, tokens[: tokens.index(whole_places[0])]))
    if "0" not in leading_places and not prefix.endswith("0"):
        return _Section(condition, mask=None, decimals=decimals)
    mask = tuple(token if token in _PLACEHOLDERS else f"'{_literal(token)}" for token in tokens)
    return _Section(condition, mask=mask, decimals=decimals)


def _literal(token: str) -> str:
    """Return the text that a token shows. Colours, conditions and padding show none."""
    if token.startswith("[$"):  # a currency and a locale, as in [$€-407]
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _duration(days: Number) -> timedelta:
    whole, fraction = divmod(days, 1)
    return timedelta(whole, milliseconds=round(fraction * MILLISECONDS_A_DAY))
