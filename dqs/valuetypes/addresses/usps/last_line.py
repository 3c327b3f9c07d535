"""Reading the town, state, ZIP code and country, from the end of an address backwards."""

import re
from collections.abc import Collection
from typing import NamedTuple

from dqs.valuetypes.addresses.usps.abbreviations import (
    CLEAR_SUFFIXES,
    DIRECTIONS,
    NUMBERED_UNITS,
    SUFFIXES,
    SURE_SUFFIXES,
)
from dqs.valuetypes.addresses.usps.places import (
    MOSTLY_AMERICAN,
    STATE_CODES,
    ZIP_ZONES,
    states_with_town,
)
from dqs.valuetypes.addresses.usps.words import (
    Part,
    Role,
    Words,
    has_digit,
    is_house_number,
    is_identifier,
)
from dqs.valuetypes.addresses.words import word_set

_ZIP = re.compile(r"\d{5}(?:(?:-| | - )?\d{4})?")
_DAMAGED_ZIP = re.compile(r"\d[\d-]{2,}")
_COUNTRY_NAMES = frozenset(["US", "USA", "U S A", "UNITED STATES", "UNITED STATES OF AMERICA"])
_COUNTRY_ENDINGS = frozenset(name.split()[-1] for name in _COUNTRY_NAMES)
_STATE_ENDINGS = frozenset(name.split()[-1] for name in STATE_CODES)
_MILITARY_TOWNS = frozenset(["APO", "DPO", "FPO"])
# Five digits after one of these are its number. `FL` is left out, as it is also Florida.
_NUMBERED_THINGS = {"#", "BOX", "BX", "DRAWER", "LOCKBOX", "NO", "PMB", "POB", "POBOX"}.union(
    NUMBERED_UNITS.keys() - {"FL", "KEY"}
)
# These are also countries, a state of Australia, or everyday words.
_STATES_WITH_OTHER_MEANINGS = word_set(
    "AA AE AP AS CA CAL CO DE FM GEORGIA HI ID IL ILL IN MASS ME MISS OH OK OR ORE WA WASH"
)
_MOST_WORDS_IN_A_NAME = 4


class LastLine(NamedTuple):
    """The parts that end an address, in their order, and the position at which they start.

    It `is_american` if the parts bear each other out, as a town does that lies in its state.
    """

    parts: list[Part]
    start: int
    is_american: bool


class _Place(NamedTuple):
    """A town and a state, either of which may be missing, and whether they are surely in the US."""

    town: Part | None
    state: Part | None
    is_american: bool


def read_last_line(words: Words) -> LastLine:
    """Find as many of the town, the state, the ZIP code and the country as the address has."""
    country = _country(words)
    end = country.start if country else len(words.texts)
    zip_code = _zip_code(words, end)
    place = _place_with_state(words, zip_code.start if zip_code else end, zip_code)
    if not (place or zip_code) and _DAMAGED_ZIP.fullmatch(words.get(end - 1)):
        place_before = _place_with_state(words, end - 1, None)
        if place_before and place_before.is_american:
            place = place_before
            zip_code = words.as_written(Role.ZIP, end - 1, end)
    if place is None:
        town = _town_without_state(words, zip_code.start if zip_code else end, zip_code)
        place = _Place(town, state=None, is_american=town is not None)
    parts = [part for part in (place.town, place.state, zip_code, country) if part]
    start = parts[0].start if parts else end
    return LastLine(parts, start, is_american=place.is_american or country is not None)


def _country(words: Words) -> Part | None:
    end = len(words.texts)
    if words.get(end - 1) not in _COUNTRY_ENDINGS:
        return None
    for start in range(max(end - _MOST_WORDS_IN_A_NAME, 1), end):
        if " ".join(words.texts[start:]) in _COUNTRY_NAMES:
            follows_a_place = _ZIP.fullmatch(words.texts[start - 1]) or start in words.breaks
            if follows_a_place or words.texts[start - 1] in _STATE_ENDINGS:
                return words.as_written(Role.COUNTRY, start, end)
    return None


def _zip_code(words: Words, end: int) -> Part | None:
    if not words.get(end - 1)[-1:].isdecimal():
        return None
    for start in end - 2, end - 1:
        is_free = start in words.breaks or words.get(start - 1) not in _NUMBERED_THINGS
        if start > 0 and is_free and _ZIP.fullmatch(" ".join(words.texts[start:end])):
            return words.as_written(Role.ZIP, start, end)
    return None


def _place_with_state(words: Words, end: int, zip_code: Part | None) -> _Place | None:
    """Find the state that ends at this position, and its town.

    Something must bear the state out, since `Ct`, `NE` and `Washington` also end streets.
    """
    if words.get(end - 1) not in _STATE_ENDINGS:
        return None
    for start in range(max(end - _MOST_WORDS_IN_A_NAME, 1), end):
        state = words.as_written(Role.STATE, start, end)
        code = STATE_CODES.get(state.text)
        if code is None or not _leaves_a_street(words, start):
            continue
        town = _town(words, start, [code])
        if town or (zip_code and zip_code.text.startswith(ZIP_ZONES[code])):
            return _Place(town, state, is_american=True)
        is_after_comma = start in words.breaks
        is_also_street_word = state.text in DIRECTIONS or state.text in SUFFIXES
        may_be_other_word = state.text in _STATES_WITH_OTHER_MEANINGS or (
            is_also_street_word and not is_after_comma
        )
        if not may_be_other_word and _follows_street_and_town(words, start):
            return _Place(None, state, is_american=True)
        if not is_also_street_word and (is_after_comma or (zip_code and state.text == code)):
            return _Place(None, state, is_american=False)
    return None


def _follows_street_and_town(words: Words, position: int) -> bool:
    """Whether a suffix, and then a word that may end a town, stand before this position."""
    last_word = words.texts[position - 1]
    if is_identifier(last_word) or last_word in SURE_SUFFIXES or last_word in NUMBERED_UNITS:
        return False
    return not CLEAR_SUFFIXES.keys().isdisjoint(words.texts[1 : position - 1])


def _town_without_state(words: Words, end: int, zip_code: Part | None) -> Part | None:
    """Find a town that fits the ZIP code, or else one that is American and follows a street."""
    if words.get(end - 1) in DIRECTIONS:  # North and West are towns too
        return None
    if zip_code:
        states = [code for code, zone in ZIP_ZONES.items() if zip_code.text.startswith(zone)]
        return _town(words, end, states)
    if words.get(end - 1) in SURE_SUFFIXES:
        return None
    town = _town(words, end, [MOSTLY_AMERICAN])
    if town is None or (town.text in SUFFIXES and town.start not in words.breaks):
        return None
    return town if _follows_a_street(words, town.start) else None


def _town(words: Words, end: int, states: Collection[str]) -> Part | None:
    """Find the longest name of a town in one of these states that ends at this position."""
    if words.get(end - 1) in _MILITARY_TOWNS:
        return words.as_written(Role.TOWN, end - 1, end)
    town_start = None
    for start in range(end - 1, max(end - _MOST_WORDS_IN_A_NAME, 0) - 1, -1):
        name = words.texts[start:end]
        if not _leaves_a_street(words, start) or has_digit(name[0]):
            break
        is_marked_off = start in words.breaks
        is_suffix = len(name) == 1 and name[0] in CLEAR_SUFFIXES and not is_marked_off
        if not is_suffix and any(state in states for state in states_with_town(name)):
            town_start = start
        if is_marked_off:
            break
    return None if town_start is None else words.as_written(Role.TOWN, town_start, end)


def _leaves_a_street(words: Words, position: int) -> bool:
    """Whether the words before this position are more than a house number and a direction."""
    if position > 2 or not is_house_number(words.texts[0]):
        return True
    return position == 2 and (words.texts[1] not in DIRECTIONS or position in words.breaks)


def _follows_a_street(words: Words, position: int) -> bool:
    """Whether a comma, a suffix or a unit stands before this position."""
    if position in words.breaks:
        return True
    previous = position - 1
    if words.get(previous) in DIRECTIONS:
        previous -= 1
    if not _leaves_a_street(words, previous):  # `100 N St Paul`
        return False
    word = words.get(previous)
    if has_digit(word):  # which is a house number in `Hayes Center 4859 S Wabash`
        word = "" if previous in words.breaks else words.get(previous - 1)
        return word in _NUMBERED_THINGS or word in SURE_SUFFIXES or word in DIRECTIONS
    return word in CLEAR_SUFFIXES or word in NUMBERED_UNITS
