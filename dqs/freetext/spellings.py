"""Listing the ways to write a term: in any case, without accents, with hyphens, in the plural."""

from collections import defaultdict
from enum import IntEnum
from typing import NamedTuple

from dqs.english.hyphens import respellings
from dqs.english.lexicon import plurals, spells_a_word
from dqs.text.keys import key, loose_key


class Ambiguity(IntEnum):
    """Why a phrase of one word may be mistaken, so that a text's capitals must decide."""

    NONE = 0
    CODE = 1  # the code IN is not the word `in`
    PLURAL = 2  # the plural `windows` is not the name `Windows`


class Phrase(NamedTuple):
    """One way to write a term, as folded tokens. `term` is the number of that term."""

    words: list[str]
    term: int
    ambiguity: Ambiguity = Ambiguity.NONE


def phrases_of(listed: list[tuple[list[str], int]], case_sensitive: bool) -> list[Phrase]:
    """List every way to write the terms, which are given as their tokens and their numbers.

    The closest spellings come first. Where two terms share a spelling, the earlier phrase counts.
    """
    phrases = []
    for words, term in listed:
        is_code = len(words) == 1 and spells_a_word(words[0])
        folded = [fold(word, case_sensitive) for word in words]
        phrases.append(Phrase(folded, term, Ambiguity.CODE if is_code else Ambiguity.NONE))
    phrases += _without_accents(phrases)
    phrases += _with_other_hyphens(phrases)
    phrases += _in_the_plural(phrases)
    return phrases


def fold(word: str, case_sensitive: bool) -> str:
    """Give the word's key, as in cleansing. A blank line is a token too, and stays one."""
    if word.isascii():
        return word if case_sensitive else word.lower()
    return key(word, case_sensitive)


def unaccented(word: str) -> str:
    """Drop a word's accents, as capitals often do: ΑΘΗΝΑ, IZMIR."""
    if "." in word:  # the loose key drops periods too, and `U.S` is not `us`
        return word
    return loose_key(word) or word


def _without_accents(phrases: list[Phrase]) -> list[Phrase]:
    """Spell the phrases without accents. As in cleansing, that must lead to only one term."""
    terms_by_words: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for phrase in phrases:
        if not "".join(phrase.words).isascii():
            terms_by_words[tuple(map(unaccented, phrase.words))].add(phrase.term)
    return [
        Phrase(list(words), terms.pop())
        for words, terms in terms_by_words.items()
        if len(terms) == 1
    ]


def _with_other_hyphens(phrases: list[Phrase]) -> list[Phrase]:
    return [Phrase(words, phrase.term) for phrase in phrases for words in respellings(phrase.words)]


def _in_the_plural(phrases: list[Phrase]) -> list[Phrase]:
    return [
        Phrase([*words[:-1], plural], term, Ambiguity.PLURAL)
        for words, term, ambiguity in phrases
        if ambiguity is not Ambiguity.CODE
        for plural in plurals(words[-1])
    ]
