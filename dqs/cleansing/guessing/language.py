"""What real words look like: those of English, names of people and places, and the domain's own."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from math import log

from dqs.cleansing.guessing.forms import LONGEST_CODE, words_of
from dqs.cleansing.guessing.letter_runs import LetterRuns
from dqs.text.word_lists import WordLists, word_lists

_PRIOR_WORDS = 10
_BOILERPLATE_COUNT = 10
_BOILERPLATE_SHARE = 0.01
_TELLING_SHARE = 0.02
_SAMPLE = 2000
_REMEMBERED_WORDS = 256
# Of the words of Connecticut's towns, 73% are also people's names, and of the US states' 52%.
_PERSONAL_SHARE = 0.85
_UNFAMILIAR_SHARE = 0.4


class Standing(IntEnum):
    UNKNOWN = 0
    RARE = 1
    REAL = 2


class Language:
    """The words of one domain's folded texts, beside the words that dqs knows."""

    def __init__(self, texts: Sequence[str], lists: WordLists) -> None:
        self._texts, self._size, self.lists = texts, len(texts), lists
        self.counts = Counter(words_of("\n".join(texts)))
        self.words = [word for word in self.counts if len(word) > 2 and _is_spelt(word)]
        foreign = sum(not lists.is_english(word) and word not in lists.rare for word in self.words)
        self.coverage = -log((foreign + _PRIOR_WORDS / 2) / (len(self.words) + _PRIOR_WORDS))
        # A cell's words are asked about once for each of its candidates.
        self._is_listed_name = lru_cache(_REMEMBERED_WORDS)(lists.is_name)
        self.surprises = LetterRuns(list(self.counts)).surprises

    @cached_property
    def is_open_ended(self) -> bool:
        """Whether these are names of a kind that no word list holds all of.

        People, firms and drugs are. Where the values are English words and known places, a real
        newcomer would be recognised as one too.
        """
        names = [word for word in self.words if len(word) > LONGEST_CODE]
        sample = names[:: len(names) // _SAMPLE + 1]
        personal = sum(map(self.lists.is_person, sample))
        unfamiliar = sum(map(self._is_unfamiliar, sample))
        mostly_personal = personal > _PERSONAL_SHARE * (len(sample) + 1)
        if 2 * sum(word in self.lists.famous for word in sample) > len(sample):
            return False  # large cities, which have given their names to people
        return mostly_personal or unfamiliar > _UNFAMILIAR_SHARE * len(sample)

    def has_name(self, words: Sequence[str]) -> bool:
        """Whether stored words make a name whose real neighbours no word list would know."""
        return self.is_open_ended or any(map(self._is_unfamiliar, words))

    def _is_unfamiliar(self, word: str) -> bool:
        if len(word) <= LONGEST_CODE or not _is_spelt(word):
            return False
        return not (self.lists.is_english(word) or self.lists.is_place(word))

    def standing(self, word: str, meant: Sequence[str]) -> Standing:
        """How real a word is that was typed where a stored value has the words `meant`."""
        if word in self.counts or self.lists.is_english(word) or self._is_name(word, meant):
            return Standing.REAL
        return Standing.RARE if word in self.lists.rare else Standing.UNKNOWN

    def _is_name(self, word: str, meant: Sequence[str]) -> bool:
        if not self._is_listed_name(word):
            return False
        # `Clevland` is somebody's surname, but in a list of places it is far more often a slip.
        is_famous_place = not self.is_open_ended and not self.lists.famous.isdisjoint(meant)
        return not is_famous_place or self.lists.is_place(word)

    def rarity(self, word: str) -> float:
        """From near 0 for a word of every value to 1 for a word of one value, or of none."""
        return 1 - log(max(self.counts[word], 1)) / log(self._size + 10)

    def is_shared_word(self, word: str) -> bool:
        """Whether it is an ordinary word that several values have."""
        return self.counts[word] > 1 and word in self.lists.ordinary

    def is_boilerplate(self, word: str) -> bool:
        """Whether many values have the word, and hardly any is another value without it."""
        count = self.counts[word]
        common = count >= max(_BOILERPLATE_COUNT, _BOILERPLATE_SHARE * self._size)
        return common and len(word) > 2 and self._sole_differences[word] <= _TELLING_SHARE * count

    @cached_property
    def _sole_differences(self) -> Counter[str]:
        names = {tuple(words_of(text)) for text in self._texts}
        return Counter(
            word
            for name in names
            if len(name) > 1
            for at, word in enumerate(name)
            if name[:at] + name[at + 1 :] in names
        )


def is_english(word: str) -> bool:
    return word_lists().is_english(word)


def _is_spelt(word: str) -> bool:
    """Whether a word has no digit. `isalpha` alone would refuse Indian scripts' vowel signs."""
    return word.isalpha() or not any(map(str.isdigit, word))
