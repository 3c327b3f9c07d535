"""Reading the words in which two names differ, to tell a slip from the name of another thing.

Weights say how alike two names are, and `Oklahoma City` is very like `Oklahoma`. So the few pairs
that are alike enough to match, or are a slip or two apart, are also read word by word.
"""

import re
from collections import Counter
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from rapidfuzz.distance import OSA

from dqs.matching.arrays import Levels, Pairs, distinct_of, unpacked
from dqs.matching.comparing.slips import (
    Spelling,
    is_a_slip_in_context,
    is_real,
    may_be_a_famous_place,
    spelling_of,
)
from dqs.matching.preparing.records import Records
from dqs.matching.preparing.standard_forms import LEGAL_FORMS
from dqs.matching.roles import Role

# These limits were chosen on lists of states, towns, firms, drugs and Wikipedia titles.
_MOST_WORDS_IN_A_SHORT_NAME = 3
_MOST_EXCHANGED_WORDS = 2
_SHORTEST_RESPACED_SLIP = 8
# A word that this many names have, and this share of them, says what kind of thing they all name.
_FEWEST_USES_OF_A_KIND = 10
_LEAST_SHARE_OF_A_KIND = 0.02
_FILLERS = frozenset(f"the and of at for in com group holding holdings {LEGAL_FORMS}".split())
_VARIANT_MARK = re.compile(
    r"\d{1,3}|[a-z]|i{2,3}|iv|vi{1,3}|one|two|three|four|five|plus"
    "|refill|workbook|supplement|erratum|remix|live|acoustic|instrumental"
)
# The University of Miami is not Miami University.
_WORDS_WHOSE_PLACE_COUNTS = frozenset(["university", "college"])


class Difference(IntEnum):
    """What the words in which two names differ say about them."""

    UNCLEAR = 0  # the weights decide
    SLIP = 1
    SLIP_FOR_A_PLACE = 2  # of which dqs knows the right spelling
    LOOKALIKE = 3  # a word is spelt alike, yet may be another word
    OTHER_WORDS = 4
    OTHER_VARIANT = 5  # a number, a letter or a word such as `Refill`


class NameDifferences:
    """Reads the names of pairs of records. In a link, the second of a pair is the listed one."""

    def __init__(self, records: Records, position: int) -> None:
        self._names = records.fields[position]
        self._other_start = records.other_start
        self._is_linking = records.other_start is not None
        self._are_organisations = self._names.role is Role.ORGANISATION

    def of(self, pairs: Pairs) -> Levels:
        """Return the `Difference` of each pair. Each distinct pair of names is read once."""
        distinct, positions = distinct_of(pairs.through(self._names.codes).packed())
        names, other_names = (
            self._names.values.take(codes).to_pylist() for codes in unpacked(distinct)
        )
        return np.fromiter(map(self._difference, names, other_names), np.uint8)[positions]

    @cached_property
    def _listed_uses(self) -> Counter[str]:
        """How often each word is in the names of the other table."""
        listed = self._names.values.take(np.unique(self._names.codes[self._other_start :]))
        counts = pc.value_counts(pc.split_pattern(listed, " ").flatten())
        words, uses = (column.to_pylist() for column in counts.flatten())
        return Counter(dict(zip(words, uses, strict=True)))

    def _difference(self, name: str, other_name: str) -> Difference:
        words, other_words = name.split(), other_name.split()
        if len(words) == 2 and words != other_words and words == other_words[::-1]:
            is_another = not _WORDS_WHOSE_PLACE_COUNTS.isdisjoint(words)
            return Difference.OTHER_WORDS if is_another else Difference.UNCLEAR
        typed, meant = _unshared(words, other_words), _unshared(other_words, words)
        if not self._is_linking and not self._are_organisations and _mark_variants(typed, meant):
            return Difference.OTHER_VARIANT
        if "".join(typed) == "".join(meant):
            return Difference.UNCLEAR
        typed, meant = _without_joined_words(typed, meant)
        meant, typed = _without_joined_words(meant, typed)
        if not typed and not meant:
            return Difference.UNCLEAR
        if _is_a_respaced_slip(typed, meant):
            return Difference.SLIP

        spellings, typed, meant = self._paired_off(typed, meant)
        if typed or meant:
            word_count = min(len(words), len(other_words))
            are_other_words = self._make_another_name(typed, meant, word_count)
            return Difference.OTHER_WORDS if are_other_words else Difference.UNCLEAR
        if Spelling.LOOKALIKE in spellings:
            is_slip = self._is_linking and is_a_slip_in_context(name, other_name)
            return Difference.SLIP if is_slip else Difference.LOOKALIKE
        if Spelling.SHORTENED in spellings:
            return Difference.LOOKALIKE if len(words) == 1 else Difference.UNCLEAR
        is_a_place = may_be_a_famous_place(name) != may_be_a_famous_place(other_name)
        return Difference.SLIP_FOR_A_PLACE if is_a_place else Difference.SLIP

    def _paired_off(
        self, typed: list[str], meant: list[str]
    ) -> tuple[list[Spelling], list[str], list[str]]:
        """Pair the words that are spelt alike. Return how they are, and each name's other words."""
        spellings: list[Spelling] = []
        unpaired, other_unpaired = [], meant.copy()
        for word in typed:
            for other_word in other_unpaired:
                spelling = self._spelling(word, other_word)
                if spelling is not Spelling.UNLIKE:
                    spellings.append(spelling)
                    other_unpaired.remove(other_word)
                    break
            else:
                unpaired.append(word)
        return spellings, unpaired, other_unpaired

    def _spelling(self, word: str, other_word: str) -> Spelling:
        spelling = spelling_of(word, other_word)
        if not self._is_linking and spelling is Spelling.LOOKALIKE:
            return spelling_of(other_word, word)  # in one table, either may be the mistyped one
        if self._is_linking and spelling is Spelling.SLIP and word in self._listed_uses:
            return Spelling.LOOKALIKE
        return spelling

    def _make_another_name(self, words: list[str], other_words: list[str], word_count: int) -> bool:
        """Tell whether the words that only one name has make it the name of another thing.

        `word_count` is that of the shorter name.
        """
        if self._are_organisations and not self._is_linking:
            return False  # there, a department or an address is often added to a name
        if words and other_words:
            are_exchanged = len(words) == len(other_words) <= _MOST_EXCHANGED_WORDS
            if are_exchanged or self._are_organisations:
                return True
        if self._are_organisations and word_count >= _MOST_WORDS_IN_A_SHORT_NAME:
            return not all(map(self._is_a_kind, words + other_words))
        return word_count <= _MOST_WORDS_IN_A_SHORT_NAME

    def _is_a_kind(self, word: str) -> bool:
        least_uses = max(_FEWEST_USES_OF_A_KIND, _LEAST_SHARE_OF_A_KIND * len(self._names.values))
        return self._listed_uses[word] >= least_uses


def _unshared(words: list[str], other_words: list[str]) -> list[str]:
    return [word for word in words if word not in other_words and word not in _FILLERS]


def _mark_variants(words: list[str], other_words: list[str]) -> bool:
    """Tell whether the words that two names do not share are such marks as `2`, `B` or `Refill`.

    Each name must have one, or else all the words must be marks. `1.5` is not `15`, but `1,500` is
    `1500`, which is too long to be a mark.
    """
    if any(map(_VARIANT_MARK.fullmatch, words)) and any(map(_VARIANT_MARK.fullmatch, other_words)):
        return True
    unshared = [word for word in words + other_words if word != "a"]
    return bool(unshared) and all(map(_VARIANT_MARK.fullmatch, unshared))


def _without_joined_words(words: list[str], other_words: list[str]) -> tuple[list[str], list[str]]:
    """Drop two words that the other name runs together, such as `30 oz`, from both names."""
    for start in range(len(words) - 1):
        joined = words[start] + words[start + 1]
        if joined in other_words:
            other_words = [word for word in other_words if word != joined]
            return _without_joined_words(words[:start] + words[start + 2 :], other_words)
    return words, other_words


def _is_a_respaced_slip(typed: list[str], meant: list[str]) -> bool:
    """Recognise a letter that was typed for a space, as in `Mockwellxbakery`."""
    if len(typed) != 1 or len(meant) != 2 or len(typed[0]) < _SHORTEST_RESPACED_SLIP:
        return False
    is_one_edit = OSA.distance(typed[0], " ".join(meant)) == 1
    return is_one_edit and "".join(typed + meant).isalpha() and not is_real(typed[0])
