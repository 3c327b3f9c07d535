"""Telling the directions and the suffix of one street from the same words in its name.

The functions here see only the street's own words, from after the house number up to the next
comma, unit or box. Those may run on into the name of a building or a town.
"""

import re
from typing import NamedTuple

from rapidfuzz.distance import OSA

from dqs.valuetypes.addresses import words as vocabulary
from dqs.valuetypes.addresses.usps.abbreviations import (
    CLEAR_SUFFIXES,
    DIRECTIONS,
    NAME_LIKE_SUFFIXES,
    SUFFIXES,
    SURE_SUFFIXES,
    USUAL_SUFFIXES,
)
from dqs.valuetypes.addresses.usps.units import NUMBER_SIGNS
from dqs.valuetypes.addresses.usps.words import has_digit, is_identifier
from dqs.valuetypes.addresses.words import word_set

QUADRANTS = frozenset(["NE", "NW", "SE", "SW"])
# The words that end the names of buildings.
BUILDINGS = word_set("ANNEX BLDG BUILDING LIBRARY PAVILION PLAZA WING").union(
    map(str.upper, vocabulary.BUILDINGS)
)
# In Spanish and French, the kind of street comes before its name.
LEADING_KINDS = word_set("AVENIDA AVDA CALLE CAMINITO CAMINO CARR CARRETERA PASEO PLAZA RUE VIA")

_HIGHWAYS = frozenset(word for word, standard in SURE_SUFFIXES.items() if standard == "HWY")
_ROUTES = _HIGHWAYS | word_set("CR FM I IH INTERSTATE RM ROUTE RT RTE SH SR US")
# These are named by a number only at the start of a name, or after a word such as `County`.
_ROADS = word_set("BUSINESS LOOP RD ROAD SPUR")
_ROAD_KEEPERS = word_set("CNTY MARKET ST US").union(map(str.upper, vocabulary.ROAD_KEEPERS))
_ROUTE_NUMBER = re.compile(r"[A-Z]{0,2}-?\d[\dA-Z/.-]*")
_ROUTE_IN_ONE_WORD = re.compile(r"(?:CR|FM|I|IH|SH|SR|US)-?\d+[A-Z]?|A1A")
_TITLES = frozenset(["ST", "DR"])
_BEFORE_TITLES = frozenset(word.upper() for word in vocabulary.BEFORE_TITLES)
_PARTICLES = frozenset(["DE", "DEL", "OF"])
# The first word of these is a part of the name, and that of the next ones may be.
_NAMES_WITH_A_DIRECTION = re.compile("(?:NORTH|SOUTH) (?:CAROLINA|DAKOTA)|WEST VIRGINIA|NO NAME")
_NAMES_PERHAPS_WITH_A_DIRECTION = re.compile(
    "(?:NORTH|SOUTH|EAST|WEST) (?:END|POINT|SHORE|SIDE)|NORTH (?:POLE|STAR)|EAST WEST"
)
_NAMES_OF_PREMISES = word_set("CENTER CENTRE LODGE STATION VILLAGE")
_OFTEN_MISSPELLED = word_set("AVENUE BOULEVARD CIRCLE DRIVE HIGHWAY PARKWAY STREET TERRACE")


class LeadingDirection(NamedTuple):
    """How many words the direction before a name has, and whether it may be in the name instead."""

    word_count: int
    is_unclear: bool = False


class Suffix(NamedTuple):
    """Where a street's suffix is, and whether that word may be a part of the name instead."""

    position: int
    is_unclear: bool = False


def leading_direction(name: list[str]) -> LeadingDirection:
    """Count the words of the direction before the name: one in `W North Ave`, none in `E St`."""
    if len(name) < 2 or name[0] not in DIRECTIONS or _is_street_of_one_word(name):
        return LeadingDirection(0)
    first_two = " ".join(name[:2])
    if _NAMES_WITH_A_DIRECTION.fullmatch(first_two):
        return LeadingDirection(0)
    if _NAMES_PERHAPS_WITH_A_DIRECTION.fullmatch(first_two):
        return LeadingDirection(1, is_unclear=True)
    if quadrant(name[0], name[1]) and len(name) > 2 and not _is_street_of_one_word(name[1:]):
        if len(name[1]) == 1:  # `N E Main St`
            return LeadingDirection(2)
        if len(name[0]) > 2 and not _NAMES_PERHAPS_WITH_A_DIRECTION.fullmatch(" ".join(name[1:3])):
            return LeadingDirection(2, is_unclear=not has_digit(name[2]))  # `North East River Road`
    return LeadingDirection(1)


def quadrant(first: str, second: str) -> str | None:
    """Return the one direction that two words make, such as `NE`, if they make one."""
    joined = DIRECTIONS.get(first, "?") + DIRECTIONS.get(second, "?")
    return joined if joined in QUADRANTS else None


def route_end(name: list[str]) -> int:
    """Return the position after the number of a route such as `County Road 5`, or else 0."""
    for position, word in enumerate(name):
        if word in _ROUTES or word in _ROADS:
            number_position = position + 1
            if _word(name, number_position) in NUMBER_SIGNS:
                number_position += 1
            if is_route(_word(name, position - 1), word, _word(name, number_position)):
                return number_position + 1
        elif not word.isalpha() and _ROUTE_IN_ONE_WORD.fullmatch(word):
            return position + 1
    return 0


def is_route(previous: str, word: str, number: str) -> bool:
    """Whether a word such as `Highway` is followed by the number or the letters that name it."""
    is_marked = not previous or previous in _ROAD_KEEPERS or previous in DIRECTIONS
    if not (word in _ROUTES or (word in _ROADS and is_marked)):
        return False
    if number.isalpha():  # `County Road MM`, but not `State Road North` or `Dixie Highway A`
        is_direction = number in DIRECTIONS and previous not in ("COUNTY", "")
        return is_marked and len(number) <= 2 and not (is_direction or number in CLEAR_SUFFIXES)
    return _ROUTE_NUMBER.fullmatch(number) is not None


def is_lettered(name: list[str]) -> bool:
    """Whether a name starts with a kind of street and its letter or number: `Avenue H`."""
    is_kind = name[0] in CLEAR_SUFFIXES or name[0] in LEADING_KINDS
    return is_kind and is_identifier(_word(name, 1))


def is_road_keeper(word: str) -> bool:
    """Whether the word is one such as `County`, after which a road is named by its number."""
    return word in _ROAD_KEEPERS


def find_suffix(name: list[str], first: int, has_direction: bool) -> Suffix | None:
    """Find the suffix, which is no earlier than `first`. Of two in a row, it is the second."""
    clear = [
        position
        for position in range(first, len(name))
        if name[position] in CLEAR_SUFFIXES and not _is_in_a_name(name, position)
    ]
    if sure := [position for position in clear if name[position] in SURE_SUFFIXES]:
        # `St` and `Dr` before a further word are more likely Saint and Doctor than any other is.
        untitled = [position for position in sure if not _may_be_title(name, position)]
        position = untitled[-1] if untitled else sure[0]
        if _word(name, position + 1) in USUAL_SUFFIXES and _ends_before(name, position + 2):
            return Suffix(position + 1)
        # `Main Street Mill Road` may be one street or two.
        rivals = [name[earlier] for earlier in untitled if earlier < position - 1]
        return Suffix(position, is_unclear=any(SURE_SUFFIXES[word] != word for word in rivals))
    last = _last_name_word(name)
    if clear:
        position = clear[-1]
        if position + 1 == last and name[last] in NAME_LIKE_SUFFIXES:
            return _unlikely_suffix(name, last, has_direction)  # `Washington Square Village`
        return Suffix(position)
    if last < first or name[0] in LEADING_KINDS:
        return None
    return _unlikely_suffix(name, last, has_direction)


def standard_suffix(word: str) -> str:
    """Return the abbreviation of a suffix, or of the suffix that the word is a slip for."""
    return SUFFIXES.get(word) or SUFFIXES[_meant_suffix(word) or word]


def _unlikely_suffix(name: list[str], last: int, has_direction: bool) -> Suffix | None:
    """Decide whether the last word is a suffix, where the street has no clear one."""
    word = name[last]
    if word not in NAME_LIKE_SUFFIXES:
        return Suffix(last, is_unclear=True) if _meant_suffix(word) else None
    if NAME_LIKE_SUFFIXES[word] == word:
        return Suffix(last)
    # Where streets have directions, people leave suffixes out: `S Cottage Grove`.
    if has_direction or word in _NAMES_OF_PREMISES:
        return None
    return Suffix(last, is_unclear=True)


def _meant_suffix(word: str) -> str | None:
    for suffix in sorted(_OFTEN_MISSPELLED):
        if word[0] == suffix[0] and OSA.distance(word, suffix, score_cutoff=1) == 1:
            return suffix
    return None


def _is_street_of_one_word(name: list[str]) -> bool:
    """Whether the first word is the whole name, and the second its suffix: `North Street`."""
    kind, following = name[1], _word(name, 2)
    if kind not in CLEAR_SUFFIXES:
        return False
    if not following:
        return True
    if following in SURE_SUFFIXES or following in _PARTICLES or route_end(name[1:]):
        return False
    if SUFFIXES[kind] == "AVE" and (len(following) == 1 or following.isdecimal()):
        return False  # `West Avenue K`
    if kind in _TITLES or kind in USUAL_SUFFIXES:  # `N St Louis`, `W Circle Hill Road`
        return _ends_before(name, 2) or USUAL_SUFFIXES.get(following) == "EXT"
    return not any(word in SURE_SUFFIXES for word in name[2:])


def _is_in_a_name(name: list[str], position: int) -> bool:
    """Whether a word that can be a suffix is none: `Old St Charles`, `Grand Avenue of Flags`."""
    following = _word(name, position + 1)
    if following == "OF" or (name[position] in _HIGHWAYS and following.isdecimal()):
        return True
    if not _may_be_title(name, position):
        return False
    is_saint = name[position] == "ST" and following.lower().replace("'", "") in vocabulary.SAINTS
    return is_saint or name[position - 1] in _BEFORE_TITLES


def _may_be_title(name: list[str], position: int) -> bool:
    return name[position] in _TITLES and not _ends_before(name, position + 1)


def _ends_before(name: list[str], position: int) -> bool:
    """Whether only directions and the number of a unit stand from this position on."""
    return all(word in DIRECTIONS or is_identifier(word) for word in name[position:])


def _last_name_word(name: list[str]) -> int:
    position = len(name) - 1
    while position > 0 and _ends_before(name, position):
        position -= 1
    return position


def _word(name: list[str], position: int) -> str:
    return name[position] if 0 <= position < len(name) else ""
