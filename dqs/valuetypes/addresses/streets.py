"""Telling a street's own suffix from the same word in a town, a building, a person or a name.

Each part of an address may be a street. Where a part can be read two ways, it has no suffix, so
nothing in it changes.
"""

import re
from typing import NamedTuple

from dqs.valuetypes.addresses import words as vocabulary
from dqs.valuetypes.addresses.namesakes import is_namesake
from dqs.valuetypes.addresses.parts import ORDINAL, POSTAL_CODE, Address, Opening, Part

_ROUTE_NUMBER = re.compile(r"\d{1,4}[a-z]?|[a-z]{1,2}")
_SUFFIXES = vocabulary.SURE_SUFFIXES | vocabulary.NAMING_SUFFIXES
_LONGEST_ABBREVIATION = 3


class _Suffix(NamedTuple):
    """The suffix of one part of an address, and what speaks for that part being the street."""

    position: int
    is_sure: bool
    is_numbered: bool
    is_cross_street: bool


def names_streets(suffixes: frozenset[str]) -> bool:
    """Whether these suffixes are those of streets, and not of firms, say."""
    return any(len(word) > _LONGEST_ABBREVIATION and word in _SUFFIXES for word in suffixes)


class StreetFinder:
    """Finds the suffix of the street in an address.

    `suffixes` are a domain's own, as keys without periods. They add to those known here.
    """

    def __init__(self, suffixes: frozenset[str]) -> None:
        self._suffixes = _SUFFIXES | suffixes

    def suffix_starts(self, text: str) -> set[int]:
        """Return where the street's suffix starts in the text, or those of two crossing streets."""
        address = Address(text, self._suffixes)
        suffixes = _SuffixSearch(address).street_suffixes()
        return {address.tokens[suffix.position].start() for suffix in suffixes}


class _SuffixSearch:
    """The search for the street's suffix in one address. A position is that of a token."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._words = address.words
        self._word = address.word
        self._suffixes = address.suffixes

    def street_suffixes(self) -> list[_Suffix]:
        """A street with a house number outranks one without, and a sure suffix any other."""
        parts = self._address.parts()
        suffixes = [suffix for part in parts if (suffix := self._suffix_of(part))]
        if any(part.opening is Opening.HOUSE_NUMBER for part in parts):
            suffixes = [suffix for suffix in suffixes if suffix.is_numbered]
        if sure := [suffix for suffix in suffixes if suffix.is_sure]:
            return sure
        # Either of `4 Rose Court, 12 Mill Lane` may be a building.
        rivals = [suffix for suffix in suffixes[1:] if not suffix.is_cross_street]
        return [] if rivals else suffixes[:1]

    def _suffix_of(self, part: Part) -> _Suffix | None:
        if (
            part.opening is Opening.BOX_OR_ADDRESSEE
            or self._words[part.start] in vocabulary.FOREIGN_OPENERS
        ):
            return None
        position = self._likeliest_suffix(part)
        if position is None or self._may_be_something_else(position, part):
            return None
        is_numbered = part.opening is Opening.HOUSE_NUMBER
        if not (is_numbered or self._is_street_without_number(position, part)):
            return None
        return _Suffix(
            position=position,
            is_sure=self._words[position] in vocabulary.SURE_SUFFIXES,
            is_numbered=is_numbered,
            is_cross_street=self._word(part.start - 1) in vocabulary.CROSSINGS,
        )

    def _may_be_something_else(self, position: int, part: Part) -> bool:
        """Whether a word that looks like the part's suffix can fairly be read another way."""
        return (
            self._is_before_its_name(position)
            or self._is_in_a_longer_name(position, part)
            or self._may_end_a_town(position, part)
            or self._may_start_a_name(position, part)
            or self._may_be_connecticut(position, part)
            or self._may_be_german(position)
        )

    def _likeliest_suffix(self, part: Part) -> int | None:
        """Find the one word of the part that can be its suffix, if there is just one."""
        first_name = self._first_name_word(part)
        positions = [
            position
            for position in range(first_name + 1, part.end)
            if self._words[position] in self._suffixes and not self._is_title(position, part)
        ]
        adjoining = set(positions)  # of `Oregon Trail Way`, only the last counts
        positions = [position for position in positions if position + 1 not in adjoining]
        sure = [index for index in positions if self._words[index] in vocabulary.SURE_SUFFIXES]
        if sure:  # the first of `Main Street Port St Joe`, but neither of `Main Street Mill Road`
            return sure[0] if all(self._may_be_title(later, part) for later in sure[1:]) else None
        if len(positions) > 1 and self._words[positions[-1]] == "ct":
            positions.pop()  # `Oak Lane Hartford CT`
        if len(positions) != 1:  # `Old Court House Way`, or `Oak Court Federal Way`?
            return None
        # After `Avenue B` or `Route 9`, a later suffix is a town's or a building's.
        has_ended = any(map(self._ends_street, range(first_name, positions[0] - 1)))
        return None if has_ended else positions[0]

    def _first_name_word(self, part: Part) -> int:
        """Find where the street's name starts: after a direction, but not in `12 North Street`."""
        start = part.start
        if self._words[start] not in vocabulary.DIRECTIONS or start + 1 == part.end:
            return start
        if self._words[start + 1] in self._suffixes and self._name_ends_before(start + 2, part):
            return start
        return start + 1

    def _name_ends_before(self, position: int, part: Part) -> bool:
        """Whether what stands from here on, such as a direction or a unit, is no part of a name."""
        if position >= part.end:
            return True
        word = self._words[position]
        if word in vocabulary.DIRECTIONS:  # `S. Avenue N` is an avenue named N
            return len(word) == 2 or (position + 1 == part.end and len(word) > 1)
        return word in vocabulary.UNITS or bool(ORDINAL.fullmatch(word))

    def _ends_street(self, position: int) -> bool:
        """Whether this word names a street by itself, so that no later suffix is needed."""
        word = self._words[position]
        if word in vocabulary.TITLES:
            return False
        return word in vocabulary.SURE_SUFFIXES or word in vocabulary.ROUTES or word == "broadway"

    def _may_be_title(self, position: int, part: Part) -> bool:
        """Whether this is `St` or `Dr` with a name after it."""
        is_before_name = not self._name_ends_before(position + 1, part)
        return is_before_name and self._words[position] in vocabulary.TITLES

    def _is_title(self, position: int, part: Part) -> bool:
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
        """Whether the name follows the word: `County Road 5`, `Grand Avenue of the Americas`."""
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
        is_before_number = any(
            word[0].isdigit() for word in self._address.words_after(position)[:1]
        )
        return is_before_number or self._words[position - 1].endswith("er")

    def _may_be_connecticut(self, position: int, part: Part) -> bool:
        """Whether `CT` may be the state and not Court: `12 Elm Hartford CT`, `12 Elm Street CT`."""
        if self._words[position] != "ct":
            return False
        ahead = self._address.words_after(position)
        if ahead and POSTAL_CODE.fullmatch(ahead[0]):
            return True
        is_last = not ahead or ahead[0] in vocabulary.COUNTRIES
        has_town = position - self._first_name_word(part) > 1
        return is_last and has_town and self._address.tokens[position][0] != "Ct"

    def _is_in_a_longer_name(self, position: int, part: Part) -> bool:
        """Whether the word is part of the name of a place or a building.

        Examples are `12 Indian Trail Ridge`, `5 Main Street Center` and `One Lincoln Place`.
        """
        is_sure = self._words[position] in vocabulary.SURE_SUFFIXES
        has_spelt_number = self._word(part.start - 1) in vocabulary.NUMBER_WORDS
        may_be_building = not is_sure and self._words[position] not in ("lane", "trail")
        if may_be_building and (has_spelt_number or self._words[part.start] == "one"):
            return True
        following = self._word(position + 1) if position + 1 < part.end else ""
        if following not in vocabulary.SCENERY and following not in vocabulary.BUILDINGS:
            return False
        # `Park` in `12 Elm Street Park Ridge` starts the town.
        return not is_sure or self._name_ends_before(position + 2, part)

    def _may_start_a_name(self, position: int, part: Part) -> bool:
        """Whether the word may start the name of a town or a person, after the real suffix.

        Examples are `12 Elm Street Circle Pines` and `12 Oak Way Dr Smith`.
        """
        word = self._words[position]
        if word not in vocabulary.NAMING_SUFFIXES and word not in vocabulary.TITLES:
            return False
        has_name = position - 1 > self._first_name_word(part)
        is_after_suffix = has_name and self._words[position - 1] in self._suffixes
        return is_after_suffix and not self._name_ends_before(position + 1, part)

    def _may_end_a_town(self, position: int, part: Part) -> bool:
        """Whether the word may end the name of a town, as in `12 Elm Temple Terrace, FL`."""
        if part.opening is Opening.HOUSE_NUMBER:
            name_length = position - self._first_name_word(part)
            if self._words[position] in vocabulary.SURE_SUFFIXES or name_length < 2:
                return False
        return _starts_with_state(self._address.words_after(position))

    def _is_street_without_number(self, position: int, part: Part) -> bool:
        """Whether a part that has no house number is a street all the same.

        `Elm Street` is, and `Wall Street Journal` is not. `Maple Lane` is if it stands alone.
        """
        word = self._words[position]
        if word == "str" or not self._name_ends_before(position + 1, part):
            return False
        if word not in vocabulary.NAMING_SUFFIXES or ORDINAL.fullmatch(self._words[position - 1]):
            return True
        is_alone = part.start == 0 and part.end == len(self._words)
        return is_alone and not is_namesake(self._words[:position], word)


def _starts_with_state(words: list[str]) -> bool:
    """Whether these are a state and the end of an address. `New York, NY` starts with a town."""
    for length in 1, 2:
        state = "".join(words[:length])
        following = words[length:]
        if state in vocabulary.STATE_CODES or state in vocabulary.STATE_NAMES:
            if not following:
                return state not in vocabulary.DIRECTIONS
            if following[0] in vocabulary.COUNTRIES or POSTAL_CODE.fullmatch(following[0]):
                return True
    return False
