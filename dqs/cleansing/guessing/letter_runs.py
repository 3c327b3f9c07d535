"""How unlike a real word a word is, by how common its runs of up to four letters are."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from dqs.similarity.arrays import Hashes, Ints, code_points, extend_hashes
from dqs.text.word_lists import word_lists

_ORDER = 4
_PADDING = " " * (_ORDER - 1)
_MOST_BITS = 20
_SLOTS_PER_LETTER = 16
_BACKOFF = 30  # sightings of a context at which it is trusted as much as the shorter one
_DOMAIN_WEIGHT = 3
# A few words show little of what their kind looks like, and would make every other word strange.
_WORDS_FOR_FULL_WEIGHT = 1000


class LetterRuns:
    """The runs of English and of names, to which those of one domain's words are added."""

    def __init__(self, words: Sequence[str]) -> None:
        self._common, self._domain = _common_runs(), _Counts(words)
        self._weight = _DOMAIN_WEIGHT * min(len(words) / _WORDS_FOR_FULL_WEIGHT, 1)

    def surprises(self, words: Sequence[str]) -> list[float]:
        """For each word, -ln of its chance."""
        if not words:
            return []
        codes, starts = code_points(words, _PADDING)
        chance = np.full(len(codes) - _ORDER + 1, 1 / 30)
        for length, (contexts, runs) in enumerate(_slots(codes)):
            seen_context, seen_run = self._common.of(length, contexts, runs)
            own_context, own_run = self._domain.of(length, contexts, runs)
            chance = (seen_run + self._weight * own_run + _BACKOFF * chance) / (
                seen_context + self._weight * own_context + _BACKOFF
            )
        costs = -np.log(np.minimum(chance, 1))
        costs[_is_padding(codes)] = 0
        # In thousandths, whose sums are exact in any order.
        totals = np.add.reduceat((1000 * costs).astype(np.int64), starts)
        return list((totals / 1000).tolist())


class _Counts:
    """How often each context and each run occurs, in hash tables whose size suits the words."""

    def __init__(self, words: Sequence[str]) -> None:
        codes, _ = code_points(words, _PADDING)
        bits = min((_SLOTS_PER_LETTER * len(codes)).bit_length(), _MOST_BITS)
        self._shift = _MOST_BITS - bits
        letters = ~_is_padding(codes)
        self._tables = [
            [
                np.bincount(slots[letters] >> self._shift, minlength=1 << bits).astype(np.int32)
                for slots in contexts_and_runs
            ]
            for contexts_and_runs in _slots(codes)
        ]

    def of(self, length: int, contexts: Ints, runs: Ints) -> tuple[Ints, Ints]:
        context_counts, run_counts = self._tables[length]
        return context_counts[contexts >> self._shift], run_counts[runs >> self._shift]


@cache
def _common_runs() -> _Counts:
    return _Counts(word_lists().sample)


def _is_padding(codes: Hashes) -> np.ndarray:
    return np.asarray(codes[_ORDER - 2 : -1] + codes[_ORDER - 1 :] == 2 * ord(" "))


def _slots(codes: Hashes) -> Iterator[tuple[Ints, Ints]]:
    """For each length of context, the hashes of each letter's context without it and with it."""
    end = len(codes) - _ORDER + 1
    letters, contexts = codes[_ORDER - 1 :], np.zeros(end, np.uint64)
    shift = np.uint64(64 - _MOST_BITS)
    for length in range(_ORDER):
        if length:
            contexts = extend_hashes(contexts, codes[_ORDER - 1 - length :][:end])
        runs = extend_hashes(contexts, letters)
        yield (contexts >> shift).astype(np.int64), (runs >> shift).astype(np.int64)
