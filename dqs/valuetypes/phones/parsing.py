"""Asking the phonenumbers library which number a text's digits are."""

import phonenumbers
from phonenumbers import NumberParseException, PhoneNumber

from dqs.valuetypes.digits import digits_of

NORTH_AMERICA = 1  # the country code that the US, Canada and much of the Caribbean share


def parsed_number(text: str, region: str | None) -> PhoneNumber | None:
    """Parse the digits alone, so that the library cannot cut the text short at one of its signs."""
    plus = "+" if has_plus(text) else ""
    try:
        return phonenumbers.parse(plus + digits_of(text), region)
    except NumberParseException:
        return None


def valid_number(text: str, region: str | None) -> PhoneNumber | None:
    """Return the number that the digits dial from the region, if a numbering plan has it."""
    number = parsed_number(text, region)
    return number if number and phonenumbers.is_valid_number(number) else None


def has_plus(text: str) -> bool:
    """Whether the text opens with the plus sign of a country code."""
    return text.startswith(("+", "(+"))
