"""Telling a name that looks like a plural (`Windows`, `Teams`, `SIMS`) from the plural.

Capitals are the evidence, but one that starts a sentence says nothing. So each occurrence is first
read in its own sentence. Those left unsure are settled later, by the term's other occurrences.
"""

from collections import Counter
from collections.abc import Iterable
from enum import IntFlag
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.freetext import lexicon
from dqs.freetext.tagger import Tag
from dqs.freetext.tokens import Tokens

_LONGEST_ACRONYM = 5  # a longer word in capitals is more often stressed than an acronym
_RUNNING_SIGNS = pa.array([",", "/", "&", "'s"])
_SINGULAR_VERBS = {"is", "isn't", "was", "wasn't", "has", "hasn't", "does", "doesn't", "keeps"}
_PLURAL_VERBS = {"are", "aren't", "were", "weren't", "have", "haven't", "do", "don't", "keep"}
_DETERMINERS = {"the", "these", "those", "all", "both", "some", "my", "our", "his", "her", "their"}


class Reading(IntFlag):
    """What an occurrence is taken for. A word that looks like no plural is always COMMON."""

    COMMON = 1
    UNSURE = 2
    NAME = 4


class Occurrences(NamedTuple):
    """The totals of one spelling of a term, as `extraction.COUNTS` describes them."""

    spelling: str
    opens: bool
    reading: int
    readings_in_row: int
    frequency: int
    whole: int
    rows: int


def readings(
    tokens: Tokens, starts: np.ndarray, opens: np.ndarray, tags: np.ndarray
) -> NDArray[np.int8]:
    """Read each token in its sentence. `starts` marks first tokens, and `opens` first words."""
    spellings, ids = tokens.spellings, tokens.ids
    suspects = _capitalized_plurals(tokens, tags)
    # What follows a line break, a colon, a bullet or a bracket starts afresh too.
    running = tokens.is_word | np.asarray(pc.is_in(tokens.distinct, _RUNNING_SIGNS))
    opens = opens | tokens.begins_line | ~np.roll(running[ids], 1)
    # Capitals tell nothing in a sentence with no small word, or with some `Put On Any Word`.
    sentences = np.cumsum(starts) - 1
    small = np.asarray(pc.utf8_is_lower(tokens.distinct))[ids]
    titled = np.asarray(pc.match_substring_regex(tokens.distinct, r"^\p{Lu}\p{Ll}+$"))[ids]
    needless = titled & ~opens & ~suspects & (tags != Tag.NAME)
    careful = (np.bincount(sentences, small) > 0) & (np.bincount(sentences, needless) == 0)

    result = np.full(len(ids), Reading.COMMON, np.int8)
    for at in np.flatnonzero(suspects).tolist():
        before = after = _Neighbour("", Tag.OTHER)
        if not starts[at]:
            before = _Neighbour(spellings[ids[at - 1]], tags[at - 1])
        if at + 1 < len(ids) and not starts[at + 1]:
            after = _Neighbour(spellings[ids[at + 1]], tags[at + 1])
        result[at] = _reading(spellings[ids[at]], before, after, opens[at], careful[sentences[at]])
    return result


def may_be_names(tokens: Tokens, readings: np.ndarray) -> np.ndarray:
    """The tokens read as names, and the unsure ones that the dictionary has as names."""
    result = readings == Reading.NAME.value
    unsure = np.flatnonzero(readings == Reading.UNSURE.value)
    result[unsure] = [lexicon.is_name(tokens.spellings[n]) for n in tokens.ids[unsure]]
    return np.asarray(result)


def readings_of_name(occurrences: Iterable[Occurrences]) -> Reading:
    """Which of a term's occurrences, by their reading, are a name of their own. Often none."""
    totals = Counter[int]()
    small_plurals = capitalized_singulars = 0
    known = False
    for entry in occurrences:
        front, _, word = entry.spelling.rpartition(" ")
        totals[entry.reading] += entry.frequency
        if entry.reading != Reading.COMMON:
            known = known or lexicon.is_name(word)
        elif lexicon.singular(word) != word:
            small_plurals += entry.frequency
        elif word[0].isupper() and (front or not entry.opens):
            capitalized_singulars += entry.frequency
    names, unsure = totals[Reading.NAME], totals[Reading.UNSURE]
    never_singular = totals[Reading.COMMON] == small_plurals
    if never_singular and (names or known) and names + unsure > small_plurals:
        return Reading.NAME | Reading.UNSURE
    if not names or (capitalized_singulars >= names and not known):  # `Macs` is the plural of `Mac`
        return Reading(0)
    if names >= small_plurals and (known or 3 * names >= unsure):
        return Reading.NAME | Reading.UNSURE
    return Reading.NAME


class _Neighbour(NamedTuple):
    word: str
    tag: int


def _capitalized_plurals(tokens: Tokens, tags: np.ndarray) -> np.ndarray:
    """The nouns that look like plurals and have a capital. Not `CPUs`, whose s leaves no doubt."""
    suspects = np.asarray(pc.match_substring_regex(tokens.distinct, r"^\p{Lu}")).copy()
    for number in np.flatnonzero(suspects).tolist():
        word = tokens.spellings[number]
        suspects[number] = lexicon.singular(word) != word and not lexicon.is_acronym_plural(word)
    return np.asarray(suspects[tokens.ids] & (tags >= Tag.NOUN))


def _reading(
    word: str, before: _Neighbour, after: _Neighbour, opens: bool, careful: bool
) -> Reading:
    if word.isupper():
        beside = before.word[1:], after.word[1:]
        stands_out = not any(map(str.isupper, beside)) and (
            careful or any(map(str.islower, beside))
        )
        return Reading.NAME if stands_out and len(word) <= _LONGEST_ACRONYM else Reading.UNSURE
    known = lexicon.is_name(word)
    if opens:
        if after.word in _PLURAL_VERBS:
            return Reading.COMMON
        # A plural seldom stands before a noun or a number: `Windows update`, `Windows 11`.
        named = after.word in _SINGULAR_VERBS or (known and after.tag >= Tag.NUMBER)
    elif known:
        named = careful or before.word.islower() or after.tag == Tag.NUMBER
    else:
        counted = before.word.lower() in _DETERMINERS or before.tag in (Tag.ADJECTIVE, Tag.NUMBER)
        named = careful and (not counted or after.tag >= Tag.NOUN)
    return Reading.NAME if named else Reading.UNSURE
