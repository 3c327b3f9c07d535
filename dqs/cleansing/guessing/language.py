"""What real words look like: those of English, names of people and places, and the domain's own."""

import gzip
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, cached_property
from importlib.resources import files
from math import log

import numpy as np

from dqs.cleansing.guessing.arrays import Hashes, code_points, extend
from dqs.cleansing.guessing.forms import words_of

_ORDER = 4
_TABLE_BITS = np.uint64(20)
_BACKOFF = 30  # sightings of a context at which it is trusted as much as the shorter one
_DOMAIN_WEIGHT = 3
_PRIOR_WORDS = 10
_BOILERPLATE_COUNT = 10
_BOILERPLATE_SHARE = 0.01
_TELLING_SHARE = 0.02


class Standing(IntEnum):
    UNKNOWN = 0
    RARE = 1
    REAL = 2


class Language:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts, self._size = texts, len(texts)
        self.counts = Counter(words_of("\n".join(texts)))
        self._real, self._rare, english = _english()
        spelt = [word for word in self.counts if word.isalpha()]
        foreign = sum(word not in self._real and word not in self._rare for word in spelt)
        self.coverage = -log((foreign + _PRIOR_WORDS / 2) / (len(spelt) + _PRIOR_WORDS))
        own = _count_runs(list(self.counts))
        self._runs = [a + _DOMAIN_WEIGHT * b for a, b in zip(english, own, strict=True)]

    def standing(self, word: str) -> Standing:
        if word in self._real or word in self.counts:
            return Standing.REAL
        return Standing.RARE if word in self._rare else Standing.UNKNOWN

    def rarity(self, word: str) -> float:
        """From near 0 for a word of every value to 1 for a word of one value, or of none."""
        return 1 - log(max(self.counts[word], 1)) / log(self._size + 10)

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

    def surprises(self, words: Sequence[str]) -> list[float]:
        """How unlike a real word each is: -ln of its chance under a model of letter runs."""
        if not words:
            return []
        codes, starts = code_points(words, " " * (_ORDER - 1))
        chance = np.full(len(codes) - _ORDER + 1, 1 / 30)
        for (context, run), counts in zip(_run_hashes(codes), self._runs, strict=True):
            chance = (counts[1][run] + _BACKOFF * chance) / (counts[0][context] + _BACKOFF)
        costs = -np.log(np.minimum(chance, 1))
        costs[codes[_ORDER - 2 : -1] + codes[_ORDER - 1 :] == 2 * ord(" ")] = 0  # the padding
        # In thousandths, whose sums are exact in any order.
        totals = np.add.reduceat((1000 * costs).astype(np.int64), starts)
        return list((totals / 1000).tolist())


def is_english(word: str) -> bool:
    return word in _english()[0]


@cache
def _english() -> tuple[frozenset[str], frozenset[str], list[np.ndarray]]:
    text = gzip.decompress((files(__package__) / "words.txt.gz").read_bytes()).decode()
    real, rare = (part.split() for part in text.split("\n\n"))
    return frozenset(real), frozenset(rare), _count_runs(real[::2])


def _count_runs(words: Sequence[str]) -> list[np.ndarray]:
    """For each length of run, how often each context and each run occurs, by hash."""
    codes, _ = code_points(words, " " * (_ORDER - 1))
    letters = codes[_ORDER - 2 : -1] + codes[_ORDER - 1 :] != 2 * ord(" ")
    return [
        np.array([np.bincount(h[letters], minlength=1 << int(_TABLE_BITS)) for h in pair], np.int32)
        for pair in _run_hashes(codes)
    ]


def _run_hashes(codes: Hashes) -> list[tuple[np.ndarray, np.ndarray]]:
    """At each letter, for each length of context: that context, and it with the letter."""
    end = len(codes) - _ORDER + 1
    letter, context = codes[_ORDER - 1 :], np.zeros(end, np.uint64)
    pairs = []
    for back in range(1, _ORDER + 1):
        slots = (h >> (np.uint64(64) - _TABLE_BITS) for h in (context, extend(context, letter)))
        pairs.append((next(slots).astype(np.int32), next(slots).astype(np.int32)))
        if back < _ORDER:
            context = extend(context, codes[_ORDER - 1 - back :][:end])
    return pairs
