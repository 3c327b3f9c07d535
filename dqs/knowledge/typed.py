"""How an integer, decimal or date domain reads a text, and writes it."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypeAlias
from unicodedata import category

from babel import Locale, UnknownLocaleError

from dqs.errors import InputError, quoted
from dqs.knowledge.records import Settings
from dqs.text.dates import read_date, write_date
from dqs.text.numbers import plain_number, read_number, write_number

Typed: TypeAlias = Decimal | date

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


def read(text: str, settings: Settings, plain: bool = False) -> Read:
    """`plain` is for a cell that had a type already, and so is in no locale's way of writing."""
    if settings.type == "date":
        days = read_date(text, settings.locale)
        if len(days) > 1:
            return Read(None, f"Ambiguous date: {' or '.join(sorted(str(d.day) for d in days))}")
        return Read(*days[0]) if days else Read(None, _NOT_OF_TYPE["date"])
    signs = [character for character in text[:200] if category(character) == "Sc"]
    if len(signs) == 1:  # a column may mix currencies, so dropping the sign is only suggested
        amount = read(text.replace(signs[0], "").strip(), settings)
        return Read(amount.value, amount.fault or "Has a currency sign")
    number = plain_number(text) if plain else None
    numbers = read_number(text, settings.locale) if number is None else {number}
    if len(numbers) > 1:
        return Read(None, f"Ambiguous number: {' or '.join(f'{n:f}' for n in sorted(numbers))}")
    for number in numbers:
        if settings.type == "decimal":
            return Read(number)
        if number == int(number):
            return Read(Decimal(int(number)))
    return Read(None, _NOT_OF_TYPE[settings.type])


def write(value: Typed, settings: Settings) -> str:
    if isinstance(value, date):
        return write_date(value, settings.format, settings.locale)
    return write_number(value, settings.format, settings.locale)


def plainly(value: Typed) -> str:
    return value.isoformat() if isinstance(value, date) else format(value, "f")


def from_plain(text: str, settings: Settings) -> Typed:
    return date.fromisoformat(text) if settings.type == "date" else Decimal(text)


def check(settings: Settings) -> None:
    """Refuse an unknown locale, and a layout whose results would be read back as other values."""
    try:
        Locale.parse(settings.locale or "en")
    except (UnknownLocaleError, ValueError):
        raise InputError(f"Unknown locale {settings.locale!r}. Examples: en_US, de_DE.") from None
    layout = settings.format
    for value in _PROBES.get(settings.type, []) if layout else ():
        try:
            written = write(value, settings)
        except (ValueError, KeyError):
            written = ""
        again = read(written, settings)
        if not any(map(str.isdigit, written)) or not set(layout or "") & set("0#dDyY"):
            example = "dd.mm.yyyy" if settings.type == "date" else "#,##0.00"
            raise InputError(f"{quoted(layout or '')} is no layout. One example is {example}.")
        if again.fault is None and again.value != value:
            raise InputError(
                f"That layout writes {plainly(value)} as {quoted(written)}, which this domain would"
                " read as something else. Choose one that suits its --locale."
            )
