"""Recognising abbreviations, and the words that they can stand for.

An abbreviation is a word and never a slip. It may be all that tells two values apart, as the `S` of
`S. Sudan` does.
"""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA, LCSseq

from dqs.cleansing.guessing.parsed_text import ParsedText, unshared_words
from dqs.cleansing.values.codes import DOTTED_INITIALS

# Up to this length, a word may be an abbreviation whatever else it looks like.
LONGEST_ABBREVIATION = 4

_LONGEST_IN_CAPITALS = 2
_WITH_PERIODS = re.compile(r"\b(?:\w\.)+\w\b|\b\w+\.")
_IN_CAPITALS = re.compile(rf"\b[A-Z]{{{_LONGEST_IN_CAPITALS}}}\b")
_CUSTOMARY_PAIRS = frozenset(
    frozenset(pair.split(":"))
    for pair in """n:north s:south e:east w:west no:north so:south st:saint ste:sainte mt:mount
    ft:fort pt:point is:islands is:island rep:republic st:street rd:road ave:avenue dr:drive
    co:company co:county corp:corporation inc:incorporated ltd:limited univ:university ctr:center
    dept:department intl:international natl:national""".split()  # noqa: SIM905
)


def is_shortening(short: str, long: str) -> bool:
    """Tell whether a word is another with letters left out, but not the first: `hts`, `heights`."""
    return short[0] == long[0] and LCSseq.similarity(short, long) == len(short)


def is_abbreviation_pair(word: str, other: str) -> bool:
    """Tell whether either word abbreviates the other.

    An abbreviation is the start of a word (`nether` for `netherlands`), or else it is a shortening
    of only a few letters (`isds` for `islands`).
    """
    if word[0] != other[0] or word[0].isdigit():
        return False
    short, long = (word, other) if len(word) < len(other) else (other, word)
    if len(short) <= LONGEST_ABBREVIATION:
        return is_shortening(short, long)
    return long.startswith(short)


def is_customary_pair(word: str, other: str) -> bool:
    """Tell whether either word is the usual abbreviation of the other, as `st` is of `saint`."""
    return word[0] == other[0] and frozenset((word, other)) in _CUSTOMARY_PAIRS


def written_as_abbreviations(words: Sequence[str], text: ParsedText) -> list[str]:
    """Pick the words that the text writes like `S`, `U.K.`, `Rep.` or the `DR` of `DR Congo`."""
    short_words = [word for word in words if len(word) <= LONGEST_ABBREVIATION and word.isalpha()]
    if not short_words:
        return []
    marked = _WITH_PERIODS.findall(text.written)
    if not text.written.isupper():
        marked += _IN_CAPITALS.findall(text.written)
    marked_words = {word.replace(".", "").casefold() for word in marked}
    # A lone letter is an initial only in a script that has capitals.
    return [
        word for word in short_words if word in marked_words or (len(word) == 1 and word.islower())
    ]


def whole_word_differs(cell: ParsedText, value: ParsedText) -> bool:
    """Tell whether a word was added or dropped, or an abbreviation replaced. Neither is a slip."""
    if len(cell.words) + len(value.words) <= 2:
        is_initials = "." in cell.written and DOTTED_INITIALS.fullmatch(cell.written)
        return bool(is_initials) and cell.words != value.words
    typed, meant = unshared_words(cell.words, value.words)
    if not (typed and meant):
        return bool(typed or meant)
    abbreviations = written_as_abbreviations(typed, cell) + written_as_abbreviations(meant, value)
    if not abbreviations:
        return False
    distance = OSA.distance("".join(typed), "".join(meant))
    typed_in_full = _join_full_words(typed, abbreviations)
    meant_in_full = _join_full_words(meant, abbreviations)
    if not (typed_in_full and meant_in_full):
        return distance > 0
    # The `W` of `W shington` is part of a word: without it, the two are further apart.
    return OSA.distance(typed_in_full, meant_in_full) < distance


def _join_full_words(words: list[str], abbreviations: list[str]) -> str:
    return "".join(
        word for word in words if word not in abbreviations and len(word) > _LONGEST_IN_CAPITALS
    )


def has_conflicting_abbreviation(
    cell: ParsedText, extra: Sequence[str], missing: Sequence[str]
) -> bool:
    """Tell whether an extra word of the cell is an abbreviation that fits no missing words.

    `Virgin Islands, U.K.` cannot mean `Virgin Islands, U.S.`.
    """
    if not missing:
        return False
    initials = "".join(word[0] for word in missing)
    return any(word not in initials for word in written_as_abbreviations(extra, cell))
