"""Telling whether a cell can be a misspelling of a value at all.

Composite domains ask this when the other cells of a record already point to the value, so these
tests are more lenient than the guesser's. All of them take simplified texts.
"""

import re

from rapidfuzz.distance import OSA, Postfix

from dqs.cleansing.guessing.abbreviations import LONGEST_ABBREVIATION, is_shortening
from dqs.cleansing.guessing.domain_words import is_english
from dqs.cleansing.guessing.parsed_text import ParsedText, parse, unshared_words

_INITIAL = re.compile("[a-z]|[ns][ewo]|[ivx]+")  # or a direction, or a Roman numeral
# The abbreviations in the names of places lie one edit apart, and `Mt` is no slip for `Ft`.
_PLACE_ABBREVIATION = re.compile(
    "[fmps]t|ste|mtn|[lp]k|h[lt]s|vl[gy]|[bcd]r|ct|ctr|cty|rd|bch|boro|crk|jct|spgs?|sta|twp"
)
_MOST_EDITS_PER_LETTER = 0.5  # with more, it is another word


def may_be_slips(cell: str, value: str) -> bool:
    """Tell whether any number of slips could have turned the value into the cell.

    Each word that differs must be a misspelling or a shortening of one of the value's. Another
    number makes another value. So does a word that is added, dropped or replaced, even if it is
    written `S` or `Vlg`.
    """
    parsed_cell, parsed_value = parse(cell), parse(value)
    typed, meant = unshared_words(parsed_cell.words, parsed_value.words)
    if "".join(typed) == "".join(meant):
        return parsed_cell.figures == parsed_value.figures
    if _has_another_number(parsed_cell, parsed_value) or not meant:
        return False
    if all(is_english(word) or word.isdigit() for word in typed):
        return False
    if len(typed) == len(meant):
        return all(map(_may_stand_for, typed, meant))
    return _is_respaced(typed, meant)


def is_single_slip(cell: str, value: str) -> bool:
    """Tell whether one slip could have turned the value into the cell, even into a real word.

    Another initial or abbreviation does not count: `E Orange` is no slip for `W Orange`.
    """
    if OSA.distance(cell, value, score_cutoff=1) > 1:
        return False
    parsed_cell, parsed_value = parse(cell), parse(value)
    if _has_another_number(parsed_cell, parsed_value):
        return False
    typed, meant = unshared_words(parsed_cell.words, parsed_value.words)
    has_several_words = len(parsed_value.words) > 1
    if has_several_words and typed and all(map(_PLACE_ABBREVIATION.fullmatch, typed + meant)):
        return False
    return not all(map(_INITIAL.fullmatch, typed + meant))


def _may_stand_for(typed: str, meant: str) -> bool:
    """Tell whether one word can be a misspelling or a shortening of another."""
    for pattern in _INITIAL, _PLACE_ABBREVIATION:
        if pattern.fullmatch(typed) and pattern.fullmatch(meant):
            return False
    distance = OSA.distance(typed, meant)
    if distance == 1:
        return True
    is_word = is_english(typed)
    if is_shortening(typed, meant) and (len(typed) <= LONGEST_ABBREVIATION or not is_word):
        return True
    if is_word or _PLACE_ABBREVIATION.fullmatch(typed):
        return False
    if distance > _MOST_EDITS_PER_LETTER * len(meant):
        return False
    return not _has_another_first_syllable(typed, meant, distance)


def _has_another_first_syllable(typed: str, meant: str, distance: int) -> bool:
    """Tell whether the edits lie side by side at the start, as in `Parkchester` for `Manchester`.

    That makes another name, since slips are scattered.
    """
    differing_length = max(len(typed), len(meant)) - Postfix.similarity(typed, meant)
    return typed[0] != meant[0] and differing_length <= distance + 1


def _is_respaced(typed: list[str], meant: list[str]) -> bool:
    """Tell whether words ran together or apart, with no word added or dropped."""
    more_words, fewer_words = (typed, meant) if len(typed) > len(meant) else (meant, typed)
    joined = "".join(fewer_words)
    distance = OSA.distance("".join(more_words), joined)
    for position in range(len(more_words)):
        without_word = "".join(more_words[:position] + more_words[position + 1 :])
        if OSA.distance(without_word, joined) <= distance:
            return False
    return distance <= _MOST_EDITS_PER_LETTER * len(joined)


def _has_another_number(cell: ParsedText, value: ParsedText) -> bool:
    """Tell whether digits were added, dropped or changed. A letter typed for a digit is a slip."""
    if cell.figures == value.figures:
        return False
    if len(cell.simplified) != len(value.simplified):
        return True
    pairs = zip(cell.simplified, value.simplified, strict=True)
    return any(typed != meant and not typed.isalpha() for typed, meant in pairs)
