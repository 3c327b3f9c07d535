"""Telling a name that looks like a plural (`Windows`, `Teams`, `SIMS`) from the plural.

Capitals are the evidence, but one that starts a sentence says nothing. So each occurrence is first
read in its own sentence. If that leaves it unsure, the term's other occurrences settle it later.
"""

from collections import Counter
from collections.abc import Iterable
from enum import IntFlag
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.english import lexicon
from dqs.english.tokens import Tokens
from dqs.freetext.tagger import Tag

_LONGEST_ACRONYM = 5  # a longer word in capitals is more often stressed than an acronym
_MOST_UNSURE_PER_NAME = 3  # with more, the sure names are too few to speak for the unsure ones
_SIGNS_INSIDE_A_CLAUSE = pa.array([",", "/", "&", "'s"])
_SINGULAR_VERBS = {"is", "isn't", "was", "wasn't", "has", "hasn't", "does", "doesn't", "keeps"}
_PLURAL_VERBS = {"are", "aren't", "were", "weren't", "have", "haven't", "do", "don't", "keep"}
_DETERMINERS = {"the", "these", "those", "all", "both", "some", "my", "our", "his", "her", "their"}


class WordUse(IntFlag):
    """What an occurrence is taken for. A word that looks like no plural is always COMMON."""

    COMMON = 1
    UNSURE = 2
    NAME = 4


class Occurrences(NamedTuple):
    """The totals of one spelling of a term. `extraction.COUNTS` describes the fields."""

    spelling: str
    opens_sentence: bool
    reading: int
    readings_in_row: int
    frequency: int
    times_whole: int
    rows: int


class _Neighbour(NamedTuple):
    """The token before or after a word, in the same sentence."""

    word: str
    tag: int


_NO_NEIGHBOUR = _Neighbour("", Tag.OTHER)


def readings(
    tokens: Tokens, starts_sentence: np.ndarray, is_first_word: np.ndarray, tags: np.ndarray
) -> NDArray[np.int8]:
    """Give each token a `WordUse`, judging by its own sentence alone."""
    spellings = tokens.spellings
    ids = tokens.ids
    is_suspect = _capitalized_plurals(tokens, tags)
    # A word may also be capitalised after a line break, a colon, a bullet or a bracket.
    continues = tokens.is_word | np.asarray(pc.is_in(tokens.distinct, _SIGNS_INSIDE_A_CLAUSE))
    starts_afresh = is_first_word | tokens.begins_line | ~np.roll(continues[ids], 1)
    may_have_capital = starts_afresh | is_suspect | (tags == Tag.NAME)
    capitals_count = _in_careful_sentence(tokens, starts_sentence, may_have_capital)

    token_readings = np.full(len(ids), WordUse.COMMON, np.int8)
    for position in np.flatnonzero(is_suspect).tolist():
        before = after = _NO_NEIGHBOUR
        if not starts_sentence[position]:
            before = _Neighbour(spellings[ids[position - 1]], tags[position - 1])
        if position + 1 < len(ids) and not starts_sentence[position + 1]:
            after = _Neighbour(spellings[ids[position + 1]], tags[position + 1])
        word = spellings[ids[position]]
        if word.isupper():
            reading = _reading_in_capitals(word, before, after, capitals_count[position])
        elif starts_afresh[position]:
            reading = _reading_at_start(word, after)
        else:
            reading = _reading_inside(word, before, after, capitals_count[position])
        token_readings[position] = reading
    return token_readings


def may_be_names(tokens: Tokens, readings: np.ndarray) -> np.ndarray:
    """Mark the tokens read as names, and the unsure ones that the dictionary has as names."""
    may_be_name = readings == WordUse.NAME.value
    unsure = np.flatnonzero(readings == WordUse.UNSURE.value)
    may_be_name[unsure] = [lexicon.is_name(tokens.spellings[word]) for word in tokens.ids[unsure]]
    return np.asarray(may_be_name)


def readings_of_name(occurrences: Iterable[Occurrences]) -> WordUse:
    """Decide which readings of a term are reported apart from it, as a name. Often none are."""
    frequencies = Counter[int]()
    common_plurals = capitalized_singulars = 0
    is_known_name = False
    for entry in occurrences:
        front, _, word = entry.spelling.rpartition(" ")
        frequencies[entry.reading] += entry.frequency
        if entry.reading != WordUse.COMMON:
            is_known_name = is_known_name or lexicon.is_name(word)
        elif lexicon.singular(word) != word:
            common_plurals += entry.frequency
        elif word[0].isupper() and (front or not entry.opens_sentence):
            capitalized_singulars += entry.frequency
    names = frequencies[WordUse.NAME]
    unsure = frequencies[WordUse.UNSURE]

    never_singular = frequencies[WordUse.COMMON] == common_plurals
    if never_singular and (names or is_known_name) and names + unsure > common_plurals:
        return WordUse.NAME | WordUse.UNSURE
    is_plural_of_a_name = capitalized_singulars >= names and not is_known_name  # `Mac`, `Macs`
    if not names or is_plural_of_a_name:
        return WordUse(0)
    if names >= common_plurals and (is_known_name or unsure <= _MOST_UNSURE_PER_NAME * names):
        return WordUse.NAME | WordUse.UNSURE
    return WordUse.NAME


def _capitalized_plurals(tokens: Tokens, tags: np.ndarray) -> np.ndarray:
    """Mark the nouns that look like plurals and have a capital. `CPUs` is surely a plural."""
    is_suspect = np.asarray(pc.match_substring_regex(tokens.distinct, r"^\p{Lu}")).copy()
    for number in np.flatnonzero(is_suspect).tolist():
        word = tokens.spellings[number]
        is_suspect[number] = lexicon.singular(word) != word and not lexicon.is_acronym_plural(word)
    return np.asarray(is_suspect[tokens.ids] & (tags >= Tag.NOUN))


def _in_careful_sentence(
    tokens: Tokens, starts_sentence: np.ndarray, may_have_capital: np.ndarray
) -> np.ndarray:
    """Mark the tokens of the sentences whose capitals mean something.

    They mean nothing in a sentence that has no word in lower case, or has Capitals On Any Word.
    """
    sentences = np.cumsum(starts_sentence) - 1
    is_lower = np.asarray(pc.utf8_is_lower(tokens.distinct))[tokens.ids]
    is_title = np.asarray(pc.match_substring_regex(tokens.distinct, r"^\p{Lu}\p{Ll}+$"))[tokens.ids]
    has_lower_case = np.bincount(sentences, is_lower) > 0
    has_needless_capital = np.bincount(sentences, is_title & ~may_have_capital) > 0
    return np.asarray((has_lower_case & ~has_needless_capital)[sentences])


def _reading_in_capitals(
    word: str, before: _Neighbour, after: _Neighbour, capitals_count: bool
) -> WordUse:
    """Read a word such as `SIMS`. It is a name if it is short and stands out."""
    tails = before.word[1:], after.word[1:]
    among_capitals = any(map(str.isupper, tails))
    stands_out = not among_capitals and (capitals_count or any(map(str.islower, tails)))
    return WordUse.NAME if stands_out and len(word) <= _LONGEST_ACRONYM else WordUse.UNSURE


def _reading_at_start(word: str, after: _Neighbour) -> WordUse:
    """Read a word whose capital may only start a sentence, by the word after it."""
    if after.word in _PLURAL_VERBS:
        return WordUse.COMMON
    # A plural seldom stands before a noun or a number: `Windows update`, `Windows 11`.
    if after.word in _SINGULAR_VERBS or (after.tag >= Tag.NUMBER and lexicon.is_name(word)):
        return WordUse.NAME
    return WordUse.UNSURE


def _reading_inside(
    word: str, before: _Neighbour, after: _Neighbour, capitals_count: bool
) -> WordUse:
    """Read a word that has a capital in the middle of a sentence."""
    if lexicon.is_name(word):
        is_name = capitals_count or before.word.islower() or after.tag == Tag.NUMBER
    else:
        is_counted = before.word.lower() in _DETERMINERS or before.tag in (
            Tag.ADJECTIVE,
            Tag.NUMBER,
        )
        is_name = capitals_count and (not is_counted or after.tag >= Tag.NOUN)
    return WordUse.NAME if is_name else WordUse.UNSURE
