"""The type `us-address`."""

import re
from functools import lru_cache

from dqs.errors import InputError
from dqs.reasons import Reason
from dqs.text.tidying import keyboard_signs, tidy
from dqs.valuetypes.addresses.usps.cutting import cuts_of
from dqs.valuetypes.addresses.usps.doubts import (
    MAY_BE_NO_ADDRESS,
    NOT_AN_ADDRESS,
    doubt_about,
    has_foreign_signs,
    unclear,
)
from dqs.valuetypes.addresses.usps.evidence import YEAR
from dqs.valuetypes.addresses.usps.reading import Address, read_address
from dqs.valuetypes.kinds import TEXTS
from dqs.valuetypes.protocol import Cut, Reading, TypeOptions

_LONGEST_ADDRESS = 300
_PLAIN_HOUSE_NUMBER = re.compile(r"[0-9]+(?= )")
_REMEMBERED_STREETS = 32_768
_CONFIDENCE_IN_A_SUGGESTION = 0.5  # either of two readings; it was not fitted


class UsAddressType:
    """An address in the US, written in the form of USPS Publication 28: `12 N MAIN ST STE 4`."""

    kind = TEXTS
    is_free_text = False

    def __init__(self, options: TypeOptions) -> None:
        self._options = options

    def check_options(self, *, are_new: bool) -> None:
        if self._options.format:
            raise InputError("A US address has one standard form, so its domain takes no format.")

    def read(self, text: str, had_type: bool = False) -> Reading:
        """Read an address. Where a word can be read in two ways, the result is only suggested."""
        text = keyboard_signs(tidy(text))
        if _cannot_be_an_address(text):
            return Reading(fault=NOT_AN_ADDRESS)
        house_number = _PLAIN_HOUSE_NUMBER.match(text)
        if house_number is None:
            return standardized(text)
        return _with_house_number(house_number[0], text[house_number.end() :])

    def cuts(self, text: str) -> list[Cut]:
        """Cut a whole address into its street line, and the town, state and ZIP code after it."""
        if _cannot_be_an_address(keyboard_signs(tidy(text))):
            return [Cut((0, len(text)))]
        return cuts_of(text)

    def write(self, value: str) -> str:
        return value


def standardized(text: str) -> Reading:
    """Write a tidy text in the standard form, or say why it must stay as it is."""
    address = read_address(text)
    doubt = doubt_about(address)
    if doubt is NOT_AN_ADDRESS:
        return Reading(fault=doubt)
    written = address.written()
    if written == text and doubt is not MAY_BE_NO_ADDRESS:
        return Reading(written)
    if doubt:
        return _suggested(None if written == text else written, doubt)
    if _reads_the_same(written, address):
        return Reading(written)
    written = address.written_with_commas()
    if _reads_the_same(written, address):
        return Reading(written)
    return _suggested(written, unclear(_first_changed_word(address)))


_standardized_once = lru_cache(maxsize=_REMEMBERED_STREETS)(standardized)


def _with_house_number(number: str, street: str) -> Reading:
    """Read each street once for all of its houses.

    All that matters of a number is its length, and whether it may be a year.
    """
    stand_in = "2000" if YEAR.fullmatch(number) else "1" * len(number)
    reading = _standardized_once(stand_in + street)
    if reading.value:
        return Reading(number + reading.value[len(number) :])
    if reading.suggestion:
        return reading._replace(suggestion=number + reading.suggestion[len(number) :])
    return reading


def _cannot_be_an_address(text: str) -> bool:
    return len(text) > _LONGEST_ADDRESS or has_foreign_signs(text)


def _suggested(written: str | None, doubt: Reason) -> Reading:
    return Reading(fault=doubt, suggestion=written, confidence=_CONFIDENCE_IN_A_SUGGESTION)


def _reads_the_same(written: str, address: Address) -> bool:
    """Whether what was written still means the address, so that a second pass changes nothing.

    `Main St, North Hanover` needs its comma, or `North` would be read as the street's direction.
    """
    again = read_address(written)
    if again.written() != address.written():
        return False
    if doubt_about(again) in (NOT_AN_ADDRESS, MAY_BE_NO_ADDRESS):
        return False
    return _trailing_directions(again) == _trailing_directions(address)


def _trailing_directions(address: Address) -> int:
    return len([street for street in address.streets if street.has_trailing_direction])


def _first_changed_word(address: Address) -> str:
    written_words = address.written().split()
    words = address.words.texts
    return next((word for word in words if word not in written_words), words[-1])
