"""The signs that two records with much in common are two branches, or two firms at one place."""

import re

import numpy as np

from dqs.matching.arrays import Flags
from dqs.matching.comparing.levels import FIRST_DISAGREEMENT, Level
from dqs.matching.holding_back.compared import ComparedPairs
from dqs.matching.holding_back.doors import are_at_two_doors, are_on_two_kinds_of_street
from dqs.matching.roles import Role
from dqs.text.word_lists import word_lists

_FEWEST_RECORDS_OF_A_CHAIN = 3
_BRANCH_HEADING = "^branch( name| code| id| number| no)?$|^store (number|no)$"
# Added to a firm's name, each of these makes it the name of another firm of the same group.
_AFFILIATE_WORD = re.compile(
    "holdings?|foundation|trust|fund|leasing|finance|capital|investments|properties"
    "|international|europe|asia|canada|uk|usa"
)
_NUMBER = re.compile(r"\b(?:\d+|i{1,3}|iv)\b")


def may_be_branches(compared: ComparedPairs) -> Flags:
    """Tell where the addresses differ, and the names or the postal codes do too.

    Branches share a phone, a director and much else, so none of that makes up for it.
    """
    is_elsewhere = compared.differ_in(Role.ADDRESS) & ~compared.agree_in(Role.ADDRESS)
    has_another_code = (compared.in_roles(Role.POSTAL_CODE) > Level.SAME).any(axis=0)
    are_branches = is_elsewhere & (_have_other_names(compared) | has_another_code)
    are_branches |= (compared.under_heading(_BRANCH_HEADING) >= FIRST_DISAGREEMENT).any(axis=0)
    are_branches |= are_on_two_kinds_of_street(compared) & ~compared.agree_in(Role.PHONE)
    return np.asarray(are_branches | are_at_two_doors(compared))


def are_of_a_chain_in_two_towns(compared: ComparedPairs) -> Flags:
    """Tell where the towns differ, and several records have the name.

    Without that, the town of one record is more likely to be a district of the other's.
    """
    names = compared.records.fields[compared.model.subject.name_fields[0]]
    counts = np.maximum(*compared.pairs.through(names.codes).through(names.counts))
    is_elsewhere = (compared.under_heading("city|town") == Level.DIFFERENT).any(axis=0)
    is_elsewhere &= ~compared.agree_in(Role.POSTAL_CODE)
    return np.asarray(is_elsewhere & (counts >= _FEWEST_RECORDS_OF_A_CHAIN))


def may_be_sister_firms(compared: ComparedPairs) -> Flags:
    """Tell where two firms may share an office and its phone.

    They have other names and other identifiers. Or no identifier shows them to be one, and their
    names have nothing in common, or are like `Fund I` and `Fund II`, or `Acme` and `Acme Holdings`.
    """
    (position,) = compared.model.subject.name_fields
    have_other_names = _have_other_names(compared)
    are_two = compared.levels[position] == Level.DIFFERENT
    are_two |= compared.read(position, have_other_names, _name_two_affiliates)
    are_two &= ~compared.are_same_in(Role.IDENTIFIER)
    return np.asarray(are_two | (have_other_names & compared.differ_in(Role.IDENTIFIER)))


def have_rival_names(compared: ComparedPairs) -> Flags:
    """Tell which pairs have names like `Tesco Leeds` and `Tesco York`.

    A site may go by several names. So where there are addresses to go by, all else in the names
    must be equal, as it is in `Lincoln Middle School` and `Lincoln High School`.
    """
    (position,) = compared.model.subject.name_fields
    have_other_names = _have_other_names(compared)
    has_address = (compared.in_roles(Role.ADDRESS) > Level.BLANK).any(axis=0)
    are_rivals = compared.read(position, have_other_names & has_address, _exchange_one_word)
    return are_rivals | compared.read(position, have_other_names & ~has_address, _have_own_words)


def _have_other_names(compared: ComparedPairs) -> Flags:
    (position,) = compared.model.subject.name_fields
    return np.asarray(compared.levels[position] > Level.TYPO)


def _name_two_affiliates(name: str, other_name: str) -> bool:
    """Tell whether each name has its own number, or they differ only by a word like `Holdings`."""
    numbers, other_numbers = (set(_NUMBER.findall(text)) for text in (name, other_name))
    if numbers and other_numbers and numbers.isdisjoint(other_numbers):
        return True
    words = set(name.split()) ^ set(other_name.split())
    return bool(words) and all(map(_AFFILIATE_WORD.fullmatch, words))


def _exchange_one_word(name: str, other_name: str) -> bool:
    words, other_words = name.split(), other_name.split()
    shared_count = len(set(words) & set(other_words))
    return len(words) == len(other_words) == shared_count + 1 and _have_own_words(name, other_name)


def _have_own_words(name: str, other_name: str) -> bool:
    """Tell whether two names share some words, and each has a real word that the other lacks."""
    words, other_words = set(name.split()), set(other_name.split())
    if words.isdisjoint(other_words):
        return False
    own, other_own = words - other_words, other_words - words
    return _has_own_word(own, other_own) and _has_own_word(other_own, own)


def _has_own_word(words: set[str], other_words: set[str]) -> bool:
    """A word that begins like one of the other name may be that word, clipped or mistyped."""
    beginnings = {word[:2] for word in other_words}
    lists = word_lists()
    return any(
        word[:2] not in beginnings and (lists.is_english(word) or lists.is_name(word))
        for word in words
    )
