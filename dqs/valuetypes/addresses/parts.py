"""Cutting an address into parts at its punctuation, house numbers, units and boxes.

`Flat 2, Rose Court, 10 High Street` has the parts `Rose Court` and `High Street`, of which the
second follows a house number. Any part may turn out to be the street.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from dqs.text.phrases import LETTERS
from dqs.valuetypes.addresses import words as vocabulary

ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
POSTAL_CODE = re.compile(r"\d{5}(?:-?\d{4})?|[a-z]\d[a-z](?:\d[a-z]\d)?")

_BREAKS = frozenset(",;:()[]|\n\r\t-–—，")
_TOKEN = re.compile(
    r"(?i:c/o\b|[ns]\.[ew]\b)"  # c/o, N.W
    r"|\d+(?:[-–/]\d+)+[A-Za-z]?\b|\d+-[A-Za-z]\b"  # 12-14, 1/2, 12-B
    rf"|{LETTERS}(?:['’-](?=[^\W\d]){LETTERS})*"  # a word, perhaps with apostrophes or hyphens
    r"|[,;:()\[\]|\n\r\t–—，#&@/%-]"
)
# 12, 12B, 12-14, 1/2, and the grid numbers of Wisconsin and Illinois: N78W1234, 2S610.
_HOUSE_NUMBER = re.compile(r"\d[\d/½–-]*[a-z]?|\d*(?:[nsew]\d+)+")
_UNITS_AND_BOXES = vocabulary.UNITS | vocabulary.BOXES
_WORDS_THAT_MAY_END_A_PART = _UNITS_AND_BOXES.union(
    vocabulary.ADDRESSEES, vocabulary.CROSSINGS, vocabulary.NUMBER_ENDINGS, vocabulary.NUMBER_WORDS
)
_TOKENS_TO_LOOK_AHEAD = 8  # enough for a state of two words, with its commas and its postal code


class Opening(Enum):
    """What stands before a part of an address."""

    HOUSE_NUMBER = auto()
    NOTHING = auto()
    BOX_OR_ADDRESSEE = auto()  # no street follows these without a number of its own


@dataclass
class Part:
    """A part of an address: its tokens from the position `start` up to the position `end`."""

    opening: Opening
    start: int
    end: int


class _Boundary(NamedTuple):
    """How the part after a boundary opens, and where it starts."""

    opening: Opening
    start: int


class Address:
    """An address as a list of tokens, which are its words and signs.

    `tokens` has each as it was matched in the text, and `words` has it in lower case and without
    periods. `suffixes` are the words that can be a kind of street.
    """

    def __init__(self, text: str, suffixes: frozenset[str]) -> None:
        self.tokens = list(_TOKEN.finditer(text))
        self.words = [token[0].lower().replace(".", "") for token in self.tokens]
        self.suffixes = suffixes

    def word(self, position: int) -> str:
        """Return the word at this position, or an empty text beyond either end."""
        return self.words[position] if 0 <= position < len(self.words) else ""

    def words_after(self, position: int) -> list[str]:
        """Return the next few words, whatever signs stand between them."""
        following = self.words[position + 1 : position + _TOKENS_TO_LOOK_AHEAD]
        return [word for word in following if word not in _BREAKS]

    def parts(self) -> list[Part]:
        """Cut the address into its parts, and leave out the empty ones."""
        parts = [Part(Opening.NOTHING, start=0, end=0)]
        position = 0
        while position < len(self.words):
            if boundary := self._boundary_at(position, parts[-1]):
                position = boundary.start
                parts.append(Part(boundary.opening, position, position))
            else:
                position += 1
                parts[-1].end = position
        return [part for part in parts if part.start < part.end]

    def _boundary_at(self, position: int, part: Part) -> _Boundary | None:
        """Return the boundary if the token at this position ends the part."""
        word = self.words[position]
        if word.isalpha() and word not in _WORDS_THAT_MAY_END_A_PART:
            return None
        after = position + 1
        following = self.word(after)
        is_empty = part.start == part.end
        is_just_after_number = is_empty and part.opening is Opening.HOUSE_NUMBER
        if word in _BREAKS:  # `12, Main Street` and `Attn: Mary Lane` go on after the sign
            goes_on = is_just_after_number or (is_empty and word == ":")
            return _Boundary(part.opening if goes_on else Opening.NOTHING, after)
        if word in vocabulary.UNITS and ORDINAL.fullmatch(self.word(position - 1)):
            return _Boundary(Opening.NOTHING, after)  # `4th Floor` has its number in front
        if word in _UNITS_AND_BOXES and _is_identifier(following):
            opening = Opening.BOX_OR_ADDRESSEE if word in vocabulary.BOXES else Opening.NOTHING
            identifier_tokens = 2 if following == "#" else 1
            return _Boundary(opening, after + identifier_tokens)
        if word in vocabulary.ADDRESSEES and not is_just_after_number:
            return _Boundary(Opening.BOX_OR_ADDRESSEE, after)
        if word in vocabulary.CROSSINGS and self.word(position - 1) in self.suffixes:
            return _Boundary(part.opening, after)
        if is_just_after_number and word in vocabulary.NUMBER_ENDINGS:
            return _Boundary(part.opening, after)
        if self._is_house_number(position, part):
            return _Boundary(Opening.HOUSE_NUMBER, after)
        return None

    def _is_house_number(self, position: int, part: Part) -> bool:
        word, following = self.words[position], self.word(position + 1)
        is_empty = part.start == part.end
        is_numbered = part.opening is Opening.HOUSE_NUMBER
        if word in vocabulary.NUMBER_WORDS:
            return is_empty and not is_numbered
        if not _HOUSE_NUMBER.fullmatch(word):
            return False
        if is_empty:  # the 63 of `100 63 Street` is a name, but no fraction is
            return not is_numbered or "/" in word or following not in self.suffixes
        if not following or following in _BREAKS:
            return False
        previous = self.word(position - 1)
        if is_numbered:  # a building's address may run into the street's: `1 Elm Place 12 Oak Road`
            return previous in vocabulary.NAMING_SUFFIXES or previous in vocabulary.BUILDINGS
        is_postal_code = previous in vocabulary.STATE_CODES and POSTAL_CODE.fullmatch(word)
        is_road_number = previous in vocabulary.SURE_SUFFIXES or previous in vocabulary.ROUTES
        return not (is_postal_code or is_road_number)


def _is_identifier(word: str) -> bool:
    """Whether this can number a unit or a box: `4`, `12B`, `C`, or `#` before one of those."""
    if len(word) == 1:
        return word.isalnum() or word == "#"
    return any(map(str.isdigit, word)) and not ORDINAL.fullmatch(word)
