"""The ways of writing listed terms: in any case, without accents, with hyphens, in the plural."""

from collections import defaultdict
from enum import IntEnum
from typing import NamedTuple

from dqs.freetext.hyphens import respellings
from dqs.freetext.lexicon import plurals, spells_a_word
from dqs.text.keys import key, loose_key


class Form(IntEnum):
    """What a phrase of one word is, where a text's capitals decide whether it matches."""

    OTHER = 0
    CODE = 1
    PLURAL = 2


class Phrase(NamedTuple):
    """One way of writing a term, as folded tokens."""

    words: list[str]
    term: int
    form: Form = Form.OTHER


def phrases_of(listed: list[tuple[list[str], int]], case_sensitive: bool) -> list[Phrase]:
    """Every way of writing the terms. Where two terms share one, the earlier phrase counts."""
    phrases = []
    for words, term in listed:
        form = Form.CODE if len(words) == 1 and spells_a_word(words[0]) else Form.OTHER
        phrases.append(Phrase([fold(word, case_sensitive) for word in words], term, form))
    phrases += _without_accents(phrases)
    phrases += [Phrase(words, p.term) for p in phrases for words in respellings(p.words)]
    return phrases + [
        Phrase([*words[:-1], plural], term, Form.PLURAL)
        for words, term, form in phrases
        if form is not Form.CODE
        for plural in plurals(words[-1])
    ]


def _without_accents(phrases: list[Phrase]) -> list[Phrase]:
    """As in cleansing, such a spelling counts only if it leads to one term."""
    terms: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for words, term, _ in phrases:
        if not "".join(words).isascii():
            terms[tuple(map(unaccented, words))].add(term)
    return [Phrase(list(words), only.pop()) for words, only in terms.items() if len(only) == 1]


def fold(word: str, case_sensitive: bool) -> str:
    """The word's key, as in cleansing. A blank line is a token too, and stays one."""
    if word.isascii():
        return word if case_sensitive else word.lower()
    return key(word, case_sensitive)


def unaccented(word: str) -> str:
    """Capitals often drop accents, as ΑΘΗΝΑ does, and Turkish has an İ. Periods stay: `U.S`."""
    return word if "." in word else loose_key(word) or word
