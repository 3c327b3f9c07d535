"""How an integer, decimal or date domain reads a text, and writes it."""

from datetime import date
from decimal import Decimal
from functools import cache
from typing import NamedTuple, TypeAlias
from unicodedata import category

from babel import Locale, UnknownLocaleError

from dqs.errors import InputError, quoted
from dqs.knowledge.records import Settings
from dqs.text.tidying import plain_signs, tidy
from dqs.valuetypes.dates import read_date, write_date
from dqs.valuetypes.number_layouts import Amount, Mask, number_layout
from dqs.valuetypes.numbers import plain_number, read_number, write_plainly

Typed: TypeAlias = Decimal | date

MISFIT = "Does not fit the format"

_NOT_OF_TYPE = {"integer": "Not an integer", "decimal": "Not a number", "date": "Not a date"}
_PROBES: dict[str, list[Typed]] = {
    "date": [date(2024, 3, 4), date(2024, 12, 25)],
    "integer": [Decimal(1234), Decimal(-1234567)],
    "decimal": [Decimal(1234), Decimal(-1234567)],
}


class Read(NamedTuple):
    """With a fault, the value is at most a suggestion."""

    value: Typed | None
    fault: str | None = None


def read(text: str, settings: Settings, plain: bool = False, date_system: int = 1900) -> Read:
    """Read a text as the domain's type.

    `plain` is for a cell that had a type already, and so is in no locale's way of writing.
    `date_system` is the year from which the source's workbook numbers its days.
    """
    text = plain_signs(tidy(text))
    if settings.type != "date":
        return _read_number(text, settings, plain)
    days = read_date(text, settings.locale, date_system)
    if len(days) > 1:
        return Read(None, f"Ambiguous date: {' or '.join(sorted(str(d.day) for d in days))}")
    return Read(*days[0]) if days else Read(None, _NOT_OF_TYPE["date"])


def write(value: Typed, settings: Settings) -> str | None:
    """The value as the domain writes it, or None if its layout cannot hold the value."""
    if settings.format and layout_complaint(settings):
        return None
    return _written(value, settings)


def plainly(value: Typed) -> str:
    return value.isoformat() if isinstance(value, date) else format(value, "f")


def from_plain(text: str, settings: Settings) -> Typed:
    return date.fromisoformat(text) if settings.type == "date" else Decimal(text)


def check_locale(settings: Settings) -> None:
    try:
        Locale.parse(settings.locale or "en")
    except (UnknownLocaleError, ValueError):
        raise InputError(f"Unknown locale {settings.locale!r}. Examples: en_US, de_DE.") from None


def check_is_layout(settings: Settings) -> None:
    """Refuse a format that has no place for a digit."""
    if settings.format and settings.type != "text" and not set(settings.format) & set("0#dDyY"):
        raise InputError(_no_layout(settings))


@cache
def layout_complaint(settings: Settings) -> str | None:
    """Why the layout cannot be used: it is not understood, or its results would be misread."""
    if not settings.format or settings.type == "text":
        return None
    if settings.type != "date" and not number_layout(settings.format, settings.locale):
        return _no_layout(settings)
    for value in _PROBES[settings.type]:
        try:
            written = _written(value, settings)
        except (ValueError, KeyError):
            return _no_layout(settings)
        if written is not None and _is_misread(written, value, settings):
            return (
                f"That layout writes {plainly(value)} as {quoted(written)}, which this domain would"
                " read as something else. Choose one that suits its --locale."
            )
    return None


def _no_layout(settings: Settings) -> str:
    examples = "dd.mm.yyyy or d mmm yyyy" if settings.type == "date" else "#,##0.00 or 000-0000"
    return f"{quoted(settings.format or '')} is no layout. Write one such as {examples}."


def _is_misread(written: str, value: Typed, settings: Settings) -> bool:
    again = read(written, settings)
    if isinstance(value, date):
        return again.value not in (None, value) and again.fault is None
    if again.value is None:
        return not (again.fault or "").startswith("Ambiguous")
    assert isinstance(again.value, Decimal)
    return abs(again.value - value) > abs(value) / 2  # by more than rounding to one digit


def _written(value: Typed, settings: Settings) -> str | None:
    if isinstance(value, date):
        return write_date(value, settings.format, settings.locale)
    if not settings.format:
        return write_plainly(value, settings.locale)
    layout = number_layout(settings.format, settings.locale)
    return layout.write(value) if layout else None


def _read_number(text: str, settings: Settings, plain: bool) -> Read:
    numbers = _numbers(text, settings, plain)
    signs = [character for character in text[:200] if category(character) == "Sc"]
    if not numbers and len(signs) == 1:
        # A column may mix currencies, so dropping the sign is only suggested.
        amount = _read_number(text.replace(signs[0], "").strip(), settings, False)
        return Read(amount.value, amount.fault or "Has a currency sign")
    if len(numbers) > 1:
        return Read(None, f"Ambiguous number: {' or '.join(f'{n:f}' for n in sorted(numbers))}")
    number = next(iter(numbers), None)
    if number is None or (settings.type == "integer" and number != int(number)):
        return Read(None, _NOT_OF_TYPE[settings.type])
    layout = _layout(settings)
    if isinstance(layout, Mask) and layout.adds_zeros(text, number):
        # It may have lost its leading zeros, as a ZIP code does, or any other digit.
        return Read(number, "Has too few digits")
    return Read(Decimal(int(number)) if settings.type == "integer" else number)


def _numbers(text: str, settings: Settings, plain: bool) -> set[Decimal]:
    if plain and (number := plain_number(text)) is not None:
        return {number}
    layout = _layout(settings)
    return (layout and layout.read(text)) or read_number(text, settings.locale)


def _layout(settings: Settings) -> Amount | Mask | None:
    return number_layout(settings.format, settings.locale) if settings.format else None
