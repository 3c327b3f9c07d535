"""Finding which words of one text are missing from another, allowing for typos and spacing.

Trigrams say how much two names share. Whether they name the same thing depends more on what is
left over: a name that only adds words is often the same, and two names that each have a word of
their own, as `East Hartford` and `West Hartford` do, are not.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import LCSseq, Prefix

from dqs.matching.arrays import Flags, Floats, Ints, Pairs, are_among
from dqs.matching.comparing.vocabulary import Vocabulary
from dqs.similarity.arrays import joined_ranges

_SHORTEST_CLIPPED_WORD = 3
# The lengths from which a word may have one typo, and two.
_LENGTHS_FOR_TYPOS = (4, 8)
_SHORTEST_CODE_STEM = 5


@dataclass(frozen=True)
class Leftovers:
    """For each pair, how the words of one of its texts fare in the other."""

    missing_share: Floats  # each word counts by its rarity
    edits_per_character: Floats  # in the words that are there but mistyped
    found_count: Floats
    missing_count: Floats
    lacks_number: Flags
    missing_qualifier_count: Floats  # of words like `West` or `Pro`
    shares_code: Flags  # a word like `KX-TG6700B` that few other texts have
    shares_code_stem: Flags  # such a word, but with letters added, as for a colour


class _Side:
    """The words of one text of each pair, and what has been found of each in the other text."""

    def __init__(self, vocabulary: Vocabulary, values: Ints) -> None:
        self._vocabulary = vocabulary
        self._pair_count = len(values)
        self.pair_of, self.words, self._starts = vocabulary.words_of(values)
        self.keys = self.pair_of * len(vocabulary) + self.words
        self._joins = vocabulary.joins_of(values)
        self.is_found = np.zeros(len(self.words), bool)
        self.edits = np.zeros(len(self.words))
        self.has_digits = np.zeros(len(self.words), bool)
        self.has_stem = np.zeros(len(self.words), bool)

    def find_in(self, other: "_Side") -> None:
        """Mark the words that the other side has, as they are or run together."""
        self.is_found |= are_among(self.keys, other.keys)
        join_keys = self._joins.owners * len(self._vocabulary) + self._joins.words
        is_met = are_among(join_keys, other.keys)
        starts = self._starts[self._joins.owners[is_met]] + self._joins.places[is_met]
        self.is_found[joined_ranges(starts, self._joins.lengths[is_met])] = True
        other.is_found |= are_among(other.keys, join_keys[is_met])

    def missing_words_against(self, other: "_Side") -> Pairs:
        """Pair each missing word with each missing word of the other text, by their positions."""
        missing, other_missing = np.flatnonzero(~self.is_found), np.flatnonzero(~other.is_found)
        other_counts = np.bincount(other.pair_of[other_missing], minlength=self._pair_count)
        counts = other_counts[self.pair_of[missing]]
        starts = (np.cumsum(other_counts) - other_counts)[self.pair_of[missing]]
        return Pairs(np.repeat(missing, counts), other_missing[joined_ranges(starts, counts)])

    def leftovers(self) -> Leftovers:
        """Sum up what was found, pair by pair."""

        def summed(amounts: np.ndarray) -> Floats:
            return np.bincount(self.pair_of, amounts, self._pair_count).astype(np.float64)

        vocabulary = self._vocabulary
        rarities = vocabulary.rarities[self.words]
        is_missing = ~self.is_found & (self.edits == 0)
        is_missing_number = is_missing & vocabulary.is_number[self.words] & ~self.has_digits
        is_rare_code = vocabulary.is_rare_code[self.words]
        return Leftovers(
            missing_share=summed(np.where(is_missing, rarities, 0)) / summed(rarities),
            edits_per_character=summed(self.edits) / summed(vocabulary.texts.lengths[self.words]),
            found_count=summed(~is_missing),
            missing_count=summed(is_missing),
            lacks_number=summed(is_missing_number) > 0,
            missing_qualifier_count=summed(is_missing & vocabulary.is_qualifier[self.words]),
            shares_code=summed(self.is_found & is_rare_code) > 0,
            shares_code_stem=summed(self.has_stem & is_rare_code) > 0,
        )


class WordOverlap:
    """Compares a field's values word by word."""

    def __init__(self, values: pa.Array) -> None:
        self._vocabulary = Vocabulary(values)

    def leftovers(self, pairs: Pairs) -> tuple[Leftovers, Leftovers]:
        """Say how the first text's words fare in the second, and the second's in the first."""
        first, second = _Side(self._vocabulary, pairs.first), _Side(self._vocabulary, pairs.second)
        first.find_in(second)
        second.find_in(first)

        positions = first.missing_words_against(second)
        words = Pairs(first.words[positions.first], second.words[positions.second])
        edits = self._edits_if_slips(words)
        is_slip = edits > 0
        digits, other_digits = words.through(self._vocabulary.digits)
        have_same_digits = (digits == other_digits) & (digits > 0)
        have_one_stem = self._have_one_stem(words, have_same_digits)
        for side, side_positions in zip((first, second), positions, strict=True):
            side.edits[side_positions[is_slip]] = edits[is_slip]
            side.has_digits[side_positions[have_same_digits]] = True
            side.has_stem[side_positions[have_one_stem]] = True
        return first.leftovers(), second.leftovers()

    def _edits_if_slips(self, words: Pairs) -> Floats:
        """Count the edits where one word is the other mistyped or clipped, and give 0 elsewhere.

        Two real words are no slips of each other, and neither are two numbers.
        """
        vocabulary, texts = self._vocabulary, self._vocabulary.texts
        tried = np.flatnonzero(
            ~np.logical_or(*words.through(vocabulary.is_number))
            & (texts.shorter_lengths(words) >= _SHORTEST_CLIPPED_WORD)
            # No slip changes both ends of a word, and this spares most pairs the count of edits.
            & (vocabulary.first_letters.agrees(words) | vocabulary.last_letters.agrees(words))
        )
        tried_words = words.take(tried)
        tried_edits = texts.edits(tried_words)
        is_slip = tried_edits <= np.digitize(texts.longer_lengths(tried_words), _LENGTHS_FOR_TYPOS)
        common_starts = texts.scores(tried_words, Prefix.similarity)
        is_slip &= (tried_edits == 1) | (common_starts > 0)  # Etoperidone is not Iloperidone
        is_slip |= common_starts == texts.shorter_lengths(tried_words)
        is_slip[is_slip] = vocabulary.are_slips(tried_words.take(is_slip))

        edits = np.zeros(words.size)
        edits[tried[is_slip]] = tried_edits[is_slip]
        return edits

    def _have_one_stem(self, words: Pairs, have_same_digits: Flags) -> Flags:
        """Tell where one code is the other with letters added."""
        texts = self._vocabulary.texts
        have_one_stem = have_same_digits & (texts.shorter_lengths(words) >= _SHORTEST_CODE_STEM)
        tried = words.take(have_one_stem)
        in_common = texts.scores(tried, LCSseq.similarity)
        have_one_stem[have_one_stem] = in_common == texts.shorter_lengths(tried)
        return np.asarray(have_one_stem)
