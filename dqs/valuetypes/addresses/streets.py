"""Telling a street's own suffix from the same word in a town, a building, a person or a name.

An address is cut into parts at its punctuation, house numbers, units and boxes. Each part may be a
street. Where a part can be read two ways, it has no suffix, so nothing in it changes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from dqs.text.phrases import LETTERS
from dqs.valuetypes.addresses import words as vocabulary
from dqs.valuetypes.addresses.namesakes import is_namesake

_BREAKS = frozenset(",;:()[]|\n\r\t-–—，")
_TOKEN = re.compile(
    r"(?i:c/o\b|[ns]\.[ew]\b)|\d+(?:[-–/]\d+)+[A-Za-z]?\b|\d+-[A-Za-z]\b"
    rf"|{LETTERS}(?:['’-](?=[^\W\d]){LETTERS})*|[,;:()\[\]|\n\r\t–—，#&@/%-]"
)
# 12, 12B, 12-14, 1/2, and the grid numbers of Wisconsin and Illinois: N78W1234, 2S610.
_HOUSE_NUMBER = re.compile(r"\d[\d/½–-]*[a-z]?|\d*(?:[nsew]\d+)+")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_POSTAL_CODE = re.compile(r"\d{5}(?:-?\d{4})?|[a-z]\d[a-z](?:\d[a-z]\d)?")
_ROUTE_NUMBER = re.compile(r"\d{1,4}[a-z]?|[a-z]{1,2}")
_SUFFIXES = vocabulary.SURE_SUFFIXES | vocabulary.NAMING_SUFFIXES
_UNITS_AND_BOXES = vocabulary.UNITS | vocabulary.BOXES
_BOUNDARY_WORDS = _UNITS_AND_BOXES.union(
    vocabulary.ADDRESSEES, vocabulary.CROSSINGS, vocabulary.NUMBER_ENDINGS, vocabulary.NUMBER_WORDS
)
_LOOK_AHEAD = 8  # tokens: enough for a state of two words, with its commas and its postal code


class _Opening(Enum):
    """What stands before a part of an address."""

    HOUSE_NUMBER = auto()
    NOTHING = auto()
    OTHER = auto()  # a box or an addressee, which no street follows without a number of its own


@dataclass
class _Part:
    """The tokens from `start` up to `end`."""

    opening: _Opening
    start: int
    end: int


class _Suffix(NamedTuple):
    position: int
    is_sure: bool
    is_numbered: bool
    is_cross_street: bool


def names_streets(suffixes: frozenset[str]) -> bool:
    """Whether these suffixes are those of streets, and not of firms, say."""
    return any(len(word) > 3 and word in _SUFFIXES for word in suffixes)


class StreetFinder:
    """`suffixes` are a domain's own, as keys without periods. They add to those known here."""

    def __init__(self, suffixes: frozenset[str]) -> None:
        self._suffixes = _SUFFIXES | suffixes

    def suffix_starts(self, text: str) -> set[int]:
        """Where in the text the street's suffix starts, or those of two streets that cross."""
        tokens = list(_TOKEN.finditer(text))
        address = _Address([token[0] for token in tokens], self._suffixes)
        return {tokens[suffix.position].start() for suffix in address.street_suffixes()}


class _Address:
    def __init__(self, tokens: list[str], suffixes: frozenset[str]) -> None:
        self._tokens, self._suffixes = tokens, suffixes
        self._words = [token.lower().replace(".", "") for token in tokens]

    def street_suffixes(self) -> list[_Suffix]:
        """A street with a house number outranks one without, and a sure suffix any other."""
        parts = [part for part in self._parts() if part.start < part.end]
        suffixes = [suffix for part in parts if (suffix := self._suffix_of(part))]
        if any(part.opening is _Opening.HOUSE_NUMBER for part in parts):
            suffixes = [suffix for suffix in suffixes if suffix.is_numbered]
        if sure := [suffix for suffix in suffixes if suffix.is_sure]:
            return sure
        # Either of `4 Rose Court, 12 Mill Lane` may be a building.
        rivals = [suffix for suffix in suffixes[1:] if not suffix.is_cross_street]
        return [] if rivals else suffixes[:1]

    def _word(self, position: int) -> str:
        return self._words[position] if 0 <= position < len(self._words) else ""

    def _parts(self) -> Iterator[_Part]:
        part, position = _Part(_Opening.NOTHING, 0, 0), 0
        while position < len(self._words):
            if boundary := self._boundary(position, part):
                yield part
                opening, position = boundary
                part = _Part(opening, position, position)
            else:
                part.end = position = position + 1
        yield part

    def _boundary(self, position: int, part: _Part) -> tuple[_Opening, int] | None:
        """If the part ends here: how the next one opens, and where it starts."""
        word = self._words[position]
        if word.isalpha() and word not in _BOUNDARY_WORDS:
            return None
        following = self._word(position + 1)
        is_empty, is_numbered = part.start == part.end, part.opening is _Opening.HOUSE_NUMBER
        if word in _BREAKS:  # `12, Main Street` and `Attn: Mary Lane` go on after the sign
            goes_on = is_empty and (is_numbered or word == ":")
            return part.opening if goes_on else _Opening.NOTHING, position + 1
        if word in vocabulary.UNITS and _ORDINAL.fullmatch(self._word(position - 1)):
            return _Opening.NOTHING, position + 1  # `4th Floor` has its number in front
        if word in _UNITS_AND_BOXES and _is_identifier(following):
            opening = _Opening.OTHER if word in vocabulary.BOXES else _Opening.NOTHING
            return opening, position + (3 if following == "#" else 2)
        if word in vocabulary.ADDRESSEES and not (is_numbered and is_empty):
            return _Opening.OTHER, position + 1
        if word in vocabulary.CROSSINGS and self._word(position - 1) in self._suffixes:
            return part.opening, position + 1
        if is_numbered and is_empty and word in vocabulary.NUMBER_ENDINGS:
            return part.opening, position + 1
        if self._is_house_number(position, part):
            return _Opening.HOUSE_NUMBER, position + 1
        return None

    def _is_house_number(self, position: int, part: _Part) -> bool:
        word, following = self._words[position], self._word(position + 1)
        is_numbered = part.opening is _Opening.HOUSE_NUMBER
        if word in vocabulary.NUMBER_WORDS:
            return part.start == part.end and not is_numbered
        if not _HOUSE_NUMBER.fullmatch(word):
            return False
        if part.start == part.end:  # the 63 of `100 63 Street` is a name, but no fraction is
            return not is_numbered or "/" in word or following not in self._suffixes
        if not following or following in _BREAKS:
            return False
        previous = self._word(position - 1)
        if is_numbered:  # a building's address may run into the street's: `1 Elm Place 12 Oak Road`
            return previous in vocabulary.NAMING_SUFFIXES or previous in vocabulary.BUILDINGS
        is_postal_code = previous in vocabulary.STATE_CODES and _POSTAL_CODE.fullmatch(word)
        is_road_number = previous in vocabulary.SURE_SUFFIXES or previous in vocabulary.ROUTES
        return not (is_postal_code or is_road_number)

    def _suffix_of(self, part: _Part) -> _Suffix | None:
        if part.opening is _Opening.OTHER or self._words[part.start] in vocabulary.FOREIGN_OPENERS:
            return None
        position = self._likeliest(part)
        if position is None or self._is_before_its_name(position):
            return None
        if self._is_in_a_longer_name(position, part) or self._may_end_a_town(position, part):
            return None
        if self._may_start_a_name(position, part) or self._may_be_connecticut(position, part):
            return None
        if self._may_be_german(position):
            return None
        is_sure = self._words[position] in vocabulary.SURE_SUFFIXES
        is_numbered = part.opening is _Opening.HOUSE_NUMBER
        if is_numbered or self._is_street_without_number(position, part):
            is_cross_street = self._word(part.start - 1) in vocabulary.CROSSINGS
            return _Suffix(position, is_sure, is_numbered, is_cross_street)
        return None

    def _likeliest(self, part: _Part) -> int | None:
        """The one word of the part that can be its suffix, if there is one."""
        first_name = self._first_name_word(part)
        positions = [
            position
            for position in range(first_name + 1, part.end)
            if self._words[position] in self._suffixes and not self._is_title(position, part)
        ]
        adjoining = set(positions)  # of `Oregon Trail Way`, only the last counts
        positions = [position for position in positions if position + 1 not in adjoining]
        sure = [at for at in positions if self._words[at] in vocabulary.SURE_SUFFIXES]
        if sure:  # the first of `Main Street Port St Joe`, but neither of `Main Street Mill Road`
            return sure[0] if all(self._may_be_title(at, part) for at in sure[1:]) else None
        if len(positions) > 1 and self._words[positions[-1]] == "ct":
            positions.pop()  # `Oak Lane Hartford CT`
        if len(positions) != 1:  # `Old Court House Way`, or `Oak Court Federal Way`?
            return None
        # After `Avenue B` or `Route 9`, a later suffix is a town's or a building's.
        is_closed = any(self._ends_street(at) for at in range(first_name, positions[0] - 1))
        return None if is_closed else positions[0]

    def _first_name_word(self, part: _Part) -> int:
        """Past a direction, unless that is the name itself, as in `12 North Street`."""
        start = part.start
        if self._words[start] not in vocabulary.DIRECTIONS or start + 1 == part.end:
            return start
        if self._words[start + 1] in self._suffixes and self._only_trails(start + 2, part):
            return start
        return start + 1

    def _only_trails(self, position: int, part: _Part) -> bool:
        """Whether nothing that could go on with a street's name stands from here."""
        if position >= part.end:
            return True
        word = self._words[position]
        if word in vocabulary.DIRECTIONS:  # `S. Avenue N` is an avenue named N
            return len(word) == 2 or (position + 1 == part.end and len(word) > 1)
        return word in vocabulary.UNITS or bool(_ORDINAL.fullmatch(word))

    def _ends_street(self, position: int) -> bool:
        word = self._words[position]
        if word in vocabulary.TITLES:
            return False
        return word in vocabulary.SURE_SUFFIXES or word in vocabulary.ROUTES or word == "broadway"

    def _may_be_title(self, position: int, part: _Part) -> bool:
        is_before_name = not self._only_trails(position + 1, part)
        return is_before_name and self._words[position] in vocabulary.TITLES

    def _is_title(self, position: int, part: _Part) -> bool:
        """Whether the words beside this one make it Saint or Doctor."""
        if not self._may_be_title(position, part):
            return False
        previous, following = self._words[position - 1], self._words[position + 1]
        if self._words[position] == "st":
            has_name = position - 1 > self._first_name_word(part)
            is_saint = re.sub("['’]", "", following) in vocabulary.SAINTS
            if is_saint or (has_name and previous in self._suffixes):
                return True
        return previous in vocabulary.BEFORE_TITLES

    def _is_before_its_name(self, position: int) -> bool:
        """As in `County Road 5` and `Grand Avenue of the Americas`."""
        word, following = self._words[position], self._word(position + 1)
        if following in vocabulary.PARTICLES:
            return True
        if word in vocabulary.HIGHWAYS or self._word(position - 1) in vocabulary.ROAD_KEEPERS:
            if following == "no":
                return self._word(position + 2).isdigit()
            return (
                bool(_ROUTE_NUMBER.fullmatch(following)) and following not in vocabulary.DIRECTIONS
            )
        return False

    def _may_be_german(self, position: int) -> bool:
        """`Str` is also Straße, which follows a word such as `Berliner` and precedes the number."""
        if self._words[position] != "str":
            return False
        is_before_number = any(word[0].isdigit() for word in self._ahead(position)[:1])
        return is_before_number or self._words[position - 1].endswith("er")

    def _may_be_connecticut(self, position: int, part: _Part) -> bool:
        """Its code is the one that is also a suffix: `12 Elm Hartford CT`, `12 Elm Street CT`."""
        if self._words[position] != "ct":
            return False
        ahead = self._ahead(position)
        if ahead and _POSTAL_CODE.fullmatch(ahead[0]):
            return True
        is_last = not ahead or ahead[0] in vocabulary.COUNTRIES
        has_town = position - self._first_name_word(part) > 1
        return is_last and has_town and self._tokens[position] != "Ct"

    def _is_in_a_longer_name(self, position: int, part: _Part) -> bool:
        """As in `12 Indian Trail Ridge`, `5 Main Street Center` and `One Lincoln Place`."""
        is_sure = self._words[position] in vocabulary.SURE_SUFFIXES
        has_spelt_number = self._word(part.start - 1) in vocabulary.NUMBER_WORDS
        may_be_building = not is_sure and self._words[position] not in ("lane", "trail")
        if may_be_building and (has_spelt_number or self._words[part.start] == "one"):
            return True
        following = self._word(position + 1) if position + 1 < part.end else ""
        if following not in vocabulary.SCENERY and following not in vocabulary.BUILDINGS:
            return False
        # `Park` in `12 Elm Street Park Ridge` starts the town.
        return not is_sure or self._only_trails(position + 2, part)

    def _may_start_a_name(self, position: int, part: _Part) -> bool:
        """As after the suffix in `12 Elm Street Circle Pines` and `12 Oak Way Dr Smith`."""
        word = self._words[position]
        if word not in vocabulary.NAMING_SUFFIXES and word not in vocabulary.TITLES:
            return False
        has_name = position - 1 > self._first_name_word(part)
        is_after_suffix = has_name and self._words[position - 1] in self._suffixes
        return is_after_suffix and not self._only_trails(position + 1, part)

    def _may_end_a_town(self, position: int, part: _Part) -> bool:
        """As in `12 Elm Temple Terrace, FL`, where the street has no suffix."""
        if part.opening is _Opening.HOUSE_NUMBER:
            name_length = position - self._first_name_word(part)
            if self._words[position] in vocabulary.SURE_SUFFIXES or name_length < 2:
                return False
        return _starts_with_state(self._ahead(position))

    def _is_street_without_number(self, position: int, part: _Part) -> bool:
        """`Elm Street` is one, and `Wall Street Journal` is none. `Maple Lane` is one if alone."""
        word = self._words[position]
        if word == "str" or not self._only_trails(position + 1, part):
            return False
        if word not in vocabulary.NAMING_SUFFIXES or _ORDINAL.fullmatch(self._words[position - 1]):
            return True
        is_alone = part.start == 0 and part.end == len(self._words)
        return is_alone and not is_namesake(self._words[:position], word)

    def _ahead(self, position: int) -> list[str]:
        """The next few words, whatever signs stand between them."""
        return [w for w in self._words[position + 1 : position + _LOOK_AHEAD] if w not in _BREAKS]


def _is_identifier(word: str) -> bool:
    """Whether this can number a unit or a box: `4`, `12B`, `C`, or `#` before one of those."""
    if len(word) == 1:
        return word.isalnum() or word == "#"
    return any(map(str.isdigit, word)) and not _ORDINAL.fullmatch(word)


def _starts_with_state(words: list[str]) -> bool:
    """Whether these are a state and the end of an address. `New York, NY` starts with a town."""
    for length in 1, 2:
        state, rest = "".join(words[:length]), words[length:]
        if state in vocabulary.STATE_CODES or state in vocabulary.STATE_NAMES:
            if not rest:
                return state not in vocabulary.DIRECTIONS
            if rest[0] in vocabulary.COUNTRIES or _POSTAL_CODE.fullmatch(rest[0]):
                return True
    return False
