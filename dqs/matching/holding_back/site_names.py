"""Telling two sites apart by their names, although they share a phone or a campus."""

import numpy as np

from dqs.matching.arrays import Flags, Levels, Pairs
from dqs.matching.comparing.levels import Level, levels_of
from dqs.matching.preparing.records import Records
from dqs.matching.roles import Role
from dqs.matching.subject import Subject
from dqs.text.word_lists import word_lists


def have_rival_names(records: Records, subject: Subject, pairs: Pairs, levels: Levels) -> Flags:
    """Tell which pairs have names like `Tesco Leeds` and `Tesco York`.

    A site may go by several names. So where there are addresses to go by, all else in the names
    must be equal, as it is in `Lincoln Middle School` and `Lincoln High School`.
    """
    (position,) = subject.name_fields
    field = records.fields[position]
    lacks_address = (levels_of(levels, records.roles, Role.ADDRESS) == Level.BLANK).all(axis=0)
    are_rivals = levels[position] > Level.TYPO
    names = field.texts_of(pairs.take(are_rivals))
    are_rivals[are_rivals] = [
        _have_own_words(name.split(), other_name.split(), only_one=not is_unplaced)
        for (name, other_name), is_unplaced in zip(names, lacks_address[are_rivals], strict=True)
    ]
    return np.asarray(are_rivals)


def _have_own_words(words: list[str], other_words: list[str], *, only_one: bool) -> bool:
    """Tell whether two names share some words, and each has a real word that the other lacks."""
    shared = set(words) & set(other_words)
    if not shared or (only_one and not len(words) == len(other_words) == len(shared) + 1):
        return False
    return _has_own_word(words, other_words) and _has_own_word(other_words, words)


def _has_own_word(words: list[str], other_words: list[str]) -> bool:
    """A word that begins like one of the other name may be that word, clipped or mistyped."""
    beginnings = {word[:2] for word in other_words}
    lists = word_lists()
    return any(
        word[:2] not in beginnings and (word in lists.ordinary or word in lists.famous)
        for word in words
    )
