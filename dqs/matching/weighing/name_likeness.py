"""The evidence, in bits, that two names name the same thing.

The weights are rounded from logistic regressions on the affiliations, patents and products sets,
and were then checked on lists of firms, drugs, towns and Wikipedia titles.
"""

from dataclasses import dataclass

import numpy as np

from dqs.matching.arrays import Flags, Floats, Pairs, unpacked
from dqs.matching.comparing.trigrams import TrigramVectors
from dqs.matching.comparing.word_overlap import Leftovers, WordOverlap
from dqs.matching.preparing.fields import Field
from dqs.matching.roles import Role

UNRELATED_BITS = -20.0
SHARED_CODE_BITS = 8

_LEAST_COSINE = 0.15
_EVEN_COSINE = 0.5
_PER_COSINE = 10
_EACH_HAS_ITS_OWN_NUMBER = -4
_MOST_EXCHANGED_WORDS = 2
_MOST_IF_QUALIFIED = -4  # too little for a match, however many other names have a partner
# Names whose words are all the same, but for typos.
_SAME_WORDS = 8
_PER_EDIT_PER_CHARACTER = -30
# These count only in linking, where the variants of a product compete for it and the best wins.
_IN_LINKING = 1.5
_SHARED_CODE_STEM = 4
_PER_SHARED_WORD = 0.75
_MOST_SHARED_WORDS = 5


@dataclass(frozen=True)
class _LeftoverWeights:
    """What it costs that names have words of their own."""

    per_share_that_each_lacks: float
    per_share_that_one_lacks: float
    each_has_its_own_word: float
    one_has_its_own_number: float
    words_are_exchanged: float  # `Black S` for `Red L`, with all else the same


# An organisation's name often has a department or an address added to it. In another name, such as
# a product's, a word more or less is more likely to be another colour, size or place.
_FOR_ORGANISATIONS = _LeftoverWeights(
    per_share_that_each_lacks=-7,
    per_share_that_one_lacks=-1,
    each_has_its_own_word=-0.5,
    one_has_its_own_number=0,
    words_are_exchanged=0,
)
_FOR_OTHER_NAMES = _LeftoverWeights(
    per_share_that_each_lacks=-6,
    per_share_that_one_lacks=-2,
    each_has_its_own_word=-2,
    one_has_its_own_number=-1,
    words_are_exchanged=-4,
)


class NameLikeness:
    """Weighs the names of pairs of records."""

    def __init__(self, names: Field, is_linking: bool) -> None:
        self._codes = names.codes
        self._vectors = TrigramVectors(names.values)
        self._overlap = WordOverlap(names.values)
        self._weights = _FOR_ORGANISATIONS if names.role is Role.ORGANISATION else _FOR_OTHER_NAMES
        self._is_linking = is_linking

    def bits(self, pairs: Pairs) -> Floats:
        """Return the evidence of each pair's names. Each distinct pair of names is weighed once."""
        packed = pairs.through(self._codes).ascending().packed()
        distinct, positions = np.unique(packed, return_inverse=True)
        names = unpacked(distinct)
        cosines = self._vectors.cosines(names)
        related = np.flatnonzero((cosines >= _LEAST_COSINE) & (names.first > 0))
        bits = np.full(names.size, UNRELATED_BITS)
        bits[related] = self._weighed(
            cosines[related], *self._overlap.leftovers(names.take(related))
        )
        return bits[positions]

    def share_a_code(self, pairs: Pairs) -> Flags:
        """Tell where both names have one rare model code, or its stem."""
        first, second = self._overlap.leftovers(pairs.through(self._codes))
        share_a_stem = first.shares_code_stem | second.shares_code_stem
        return first.shares_code | second.shares_code | share_a_stem

    def _weighed(self, cosines: Floats, first: Leftovers, second: Leftovers) -> Floats:
        each_lacks = np.minimum(first.missing_share, second.missing_share)
        one_lacks = np.maximum(first.missing_share, second.missing_share)
        shares_code = first.shares_code | second.shares_code

        bits = _PER_COSINE * (cosines - _EVEN_COSINE)
        bits += self._weights.per_share_that_each_lacks * each_lacks
        bits += self._weights.per_share_that_one_lacks * one_lacks
        bits[each_lacks > 0] += self._weights.each_has_its_own_word
        bits[first.lacks_number != second.lacks_number] += self._weights.one_has_its_own_number
        bits[first.lacks_number & second.lacks_number] += _EACH_HAS_ITS_OWN_NUMBER
        are_exchanged = (each_lacks > 0) & (first.missing_count == second.missing_count)
        are_exchanged &= first.missing_count <= _MOST_EXCHANGED_WORDS
        bits[are_exchanged & ~shares_code] += self._weights.words_are_exchanged
        bits[shares_code] += SHARED_CODE_BITS

        edit_rates = np.maximum(first.edits_per_character, second.edits_per_character)
        bits = np.where(one_lacks == 0, _SAME_WORDS + _PER_EDIT_PER_CHARACTER * edit_rates, bits)
        if self._is_linking:
            shares_stem = first.shares_code_stem | second.shares_code_stem
            bits[shares_stem & ~shares_code] += _SHARED_CODE_STEM
            shared_words = np.minimum(first.found_count, second.found_count)
            bits += _IN_LINKING + _PER_SHARED_WORD * np.minimum(shared_words, _MOST_SHARED_WORDS)
        is_qualified = _differ_by_qualifiers(first, second) & ~shares_code
        bits[is_qualified] = np.minimum(bits[is_qualified], _MOST_IF_QUALIFIED)
        return np.asarray(bits)


def _differ_by_qualifiers(first: Leftovers, second: Leftovers) -> Flags:
    """Tell where words like `West` or `Pro Max` are added, or one is put for another word."""
    qualifier_count = first.missing_qualifier_count + second.missing_qualifier_count
    missing_count = np.maximum(first.missing_count, second.missing_count)
    return np.asarray((qualifier_count > 0) & (qualifier_count >= missing_count))
