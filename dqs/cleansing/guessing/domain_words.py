"""What one domain's words say about a word in a cell: whether it is real, and how much it tells."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, cached_property, lru_cache
from itertools import chain, repeat
from math import log

import numpy as np

from dqs.cleansing.guessing.parsed_text import LONGEST_CODE, has_digit, phrase_of
from dqs.text.word_lists import WordLists, word_lists

# A small domain says little, so some measures start from this many imagined words or values.
_PRIOR_COUNT = 10
_SHORTEST_FULL_WORD = 3
_LEAST_BOILERPLATE_COUNT = 10
_LEAST_BOILERPLATE_SHARE = 0.01
_MOST_TELLING_SHARE = 0.02  # of the values with a boilerplate word, those that it alone sets apart
_SAMPLE_SIZE = 2000
_REMEMBERED_WORDS = 256
# Of the words of Connecticut's towns, 73% are also people's names, and of the US states' 52%.
_PERSONAL_SHARE = 0.85
_UNFAMILIAR_SHARE = 0.4


class WordFamiliarity(Enum):
    """How well dqs knows a word."""

    UNKNOWN = auto()
    RARE = auto()  # listed, but too obscure to rule out a slip
    REAL = auto()


class DomainWords:
    """The words of one domain's values, seen beside the word lists that ship with dqs."""

    def __init__(self, simplified_values: Sequence[str], lists: WordLists) -> None:
        # Each value's words, with a space between them. Most values are a single plain word.
        self._phrases = [text if text.isalpha() else phrase_of(text) for text in simplified_values]
        self._log_of_value_count = log(len(simplified_values) + _PRIOR_COUNT)
        self._least_boilerplate_count = max(
            _LEAST_BOILERPLATE_COUNT, _LEAST_BOILERPLATE_SHARE * len(simplified_values)
        )
        self.lists = lists
        self.counts = Counter(chain.from_iterable(map(str.split, self._phrases)))
        self.full_words = [
            word
            for word in self.counts
            if len(word) >= _SHORTEST_FULL_WORD and (word.isalpha() or not has_digit(word))
        ]
        english_lists = lists.ordinary, lists.proper, lists.rare
        listed = {word for known in english_lists for word in known.intersection(self.full_words)}
        unlisted_count = len(self.full_words) - len(listed)
        unlisted_share = (unlisted_count + _PRIOR_COUNT / 2) / (len(self.full_words) + _PRIOR_COUNT)
        # How well the English lists cover this domain. It is 0 if they hold none of its words.
        self.coverage = -log(unlisted_share)
        # A cell's words are asked about once for each of its candidates.
        self._familiarity_of = lru_cache(_REMEMBERED_WORDS)(self._familiarity_by_itself)
        self._sole_difference_count = cache(self._count_sole_differences)

    @cached_property
    def is_list_of_names(self) -> bool:
        """Tell whether the values are names of a sort that no word list holds all of.

        The names of people, firms and drugs are. Where the values are English words and known
        places, a real value that the domain lacks would be recognised as real too.
        """
        long_words = [word for word in self.full_words if len(word) > LONGEST_CODE]
        sample = long_words[:: len(long_words) // _SAMPLE_SIZE + 1]
        famous_count = sum(word in self.lists.famous for word in sample)
        if famous_count > len(sample) / 2:
            return False  # large cities, which have given their names to people
        if sum(map(self.lists.is_person, sample)) > _PERSONAL_SHARE * (len(sample) + 1):
            return True
        return sum(map(self._is_unfamiliar, sample)) > _UNFAMILIAR_SHARE * len(sample)

    def has_name(self, stored_words: Sequence[str]) -> bool:
        """Tell whether the words make a name, near which there may be real ones in no list."""
        return self.is_list_of_names or any(map(self._is_unfamiliar, stored_words))

    def _is_unfamiliar(self, word: str) -> bool:
        """Tell whether a word is neither English, a known place, a code nor a number."""
        if len(word) <= LONGEST_CODE or has_digit(word):
            return False
        return not (self.lists.is_english(word) or self.lists.is_place(word))

    def familiarity(self, typed: str, meant: Sequence[str]) -> WordFamiliarity:
        """Say how well known a word is that was typed in place of the stored words `meant`."""
        familiarity, is_name = self._familiarity_of(typed)
        if is_name and not self._is_slip_for_famous_place(typed, meant):
            return WordFamiliarity.REAL
        return familiarity

    def _familiarity_by_itself(self, word: str) -> tuple[WordFamiliarity, bool]:
        """Say how well known a word is apart from the lists of names, and if only they have it."""
        if word in self.counts or self.lists.is_english(word):
            return WordFamiliarity.REAL, False
        familiarity = WordFamiliarity.RARE if word in self.lists.rare else WordFamiliarity.UNKNOWN
        return familiarity, self.lists.is_name(word)

    def _is_slip_for_famous_place(self, name: str, meant: Sequence[str]) -> bool:
        """`Clevland` is somebody's surname, but in a list of places it is far more often a slip."""
        is_famous_place = not self.is_list_of_names and not self.lists.famous.isdisjoint(meant)
        return is_famous_place and not self.lists.is_place(name)

    def rarity(self, word: str) -> float:
        """Say how rare a word is here: near 0 if every value has it, and 1 if at most one does."""
        return 1 - log(self.counts.get(word, 1)) / self._log_of_value_count

    def rarities(self, words: Sequence[str]) -> np.ndarray:
        """Give the `rarity` of many words at once."""
        counts = np.fromiter(map(self.counts.get, words, repeat(1)), float, len(words))
        return np.asarray(1 - np.log(counts) / self._log_of_value_count)

    def is_shared_word(self, word: str) -> bool:
        """Tell whether a word is an ordinary one that several values have."""
        return self.counts[word] > 1 and word in self.lists.ordinary

    def is_boilerplate(self, word: str) -> bool:
        """Tell whether many values have a word, and it hardly ever tells two of them apart."""
        count = self.counts[word]
        if count < self._least_boilerplate_count or len(word) < _SHORTEST_FULL_WORD:
            return False
        return self._sole_difference_count(word) <= _MOST_TELLING_SHARE * count

    def _count_sole_differences(self, word: str) -> int:
        """Count the values that become another value when the word is left out."""
        count = 0
        for phrase in {phrase for phrase in self._phrases if word in phrase and " " in phrase}:
            words = phrase.split()
            for position, other in enumerate(words):
                if other == word:
                    count += " ".join(words[:position] + words[position + 1 :]) in self._phrase_set
        return count

    @cached_property
    def _phrase_set(self) -> set[str]:
        return set(self._phrases)


def is_english(word: str) -> bool:
    """Tell whether the English lists that ship with dqs hold a simplified word."""
    return word_lists().is_english(word)
