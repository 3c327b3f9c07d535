"""Cutting an address into words, and the record of a run of words that belong together."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from dqs.valuetypes.addresses.words import word_set

ORDINAL = re.compile(r"\d+(?:ST|ND|RD|TH)")
SPELLED_ORDINALS = word_set(
    """FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH NINTH TENTH ELEVENTH TWELFTH
    THIRTEENTH FOURTEENTH FIFTEENTH SIXTEENTH SEVENTEENTH EIGHTEENTH NINETEENTH TWENTIETH"""
)
SPELLED_NUMBERS = word_set(
    """ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE FIFTEEN TWENTY THIRTY FORTY
    FIFTY"""
)
# 12, 12B, 12-14, 12-B, 12½, 1,200, and the grid numbers of Wisconsin and Illinois: N78W1234, 2S610.
_HOUSE_NUMBER = re.compile(r"\d[\d,]*½?(?:-?[A-Z])?(?:[-/]\d+[A-Z]?)*|\d*(?:[NSEW]\d+)+")
_DIGIT = re.compile(r"\d")

_BREAKS = frozenset([",", ";", "|", "\n", "\r", "-", "--", "–", "—"])
_WORD_OR_BREAK = re.compile(
    r"""(?<=\d\ )-\ \d+\b                           # the second half of `100 - 102`
    | [,;|\n\r\#]
    | (?:[A-Z]\.)+[A-Z](?![\w'])                    # N.W
    | (?:APT|BLDG|BOX|RM|RR|STE|SUITE|UNIT)(?=\d)   # the first half of `Apt4`
    | (?:[^\s,;|\#.:]+ | (?<=\d)[.:](?=\d) | (?<=\d),(?=\d{3}(?!\d)))+
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Role(Enum):
    """What a part of an address is."""

    STREET = auto()
    UNIT = auto()
    BOX = auto()  # also the route or the military post that the box is on
    CROSSING = auto()  # the `&` between two streets
    OTHER = auto()  # a building, a person, a note, or a town that was not recognised
    TOWN = auto()
    STATE = auto()
    ZIP = auto()
    COUNTRY = auto()


@dataclass(slots=True)
class Part:
    """The words from the position `start` up to `end`, with the standard `text` for them.

    `unclear_word` is a word that can fairly be read in a way that would give another text.
    """

    role: Role
    start: int
    end: int
    text: str
    unclear_word: str | None = None


class Words:
    """The words of an address, in capitals and without periods.

    `breaks` has the position of each word that follows a comma, a dash or the end of a line.
    """

    __slots__ = "breaks", "texts"

    def __init__(self, texts: list[str], breaks: set[int]) -> None:
        self.texts = texts
        self.breaks = breaks

    def get(self, position: int) -> str:
        """Return the word at this position, or an empty text beyond either end."""
        return self.texts[position] if 0 <= position < len(self.texts) else ""

    def after(self, position: int) -> str:
        """Return the next word, or an empty text if a break or the end comes first."""
        return "" if position + 1 in self.breaks else self.get(position + 1)

    def as_written(self, role: Role, start: int, end: int) -> Part:
        """Make a part of these words, none of which is abbreviated."""
        return Part(role, start, end, " ".join(self.texts[start:end]))


def cut_into_words(text: str) -> Words:
    """Cut a text into words. Of its punctuation, only separators are left out."""
    texts: list[str] = []
    breaks = set()
    for word in _WORD_OR_BREAK.findall(text.upper()):
        if word in _BREAKS:
            breaks.add(len(texts))
        elif "." in word and not has_digit(word):
            texts.append(word.replace(".", ""))
        else:
            texts.append(word)
    return Words(texts, breaks)


def word_spans(text: str) -> list[tuple[int, int]]:
    """Return where each word of `cut_into_words` starts and ends in the text, with its period."""
    spans = []
    for match in _WORD_OR_BREAK.finditer(text):
        if match[0] not in _BREAKS:
            start, end = match.span()
            spans.append((start, end + 1 if text.startswith(".", end) else end))
    return spans


def has_digit(word: str) -> bool:
    """Whether the word has a digit anywhere in it."""
    return not word.isalpha() and _DIGIT.search(word) is not None


def is_house_number(word: str) -> bool:
    """Whether the word has the shape of a house number."""
    if word.isalpha():
        return word in SPELLED_NUMBERS
    return _HOUSE_NUMBER.fullmatch(word) is not None


def is_ordinal(word: str) -> bool:
    """Whether the word is such as `2ND` or `SECOND`."""
    if word.isalpha():
        return word in SPELLED_ORDINALS
    return ORDINAL.fullmatch(word) is not None


def is_identifier(word: str) -> bool:
    """Whether the word can number a unit or a box: `4`, `12B`, `C` or `C-D`."""
    if len(word) == 1:
        return word.isalnum()
    return has_digit(word) or (len(word) == len("C-D") and word[1] in "-&")
