"""Measuring how unlike a real word a word looks, by how common its runs of letters are.

This is an n-gram model of characters. The chance of a letter is estimated from its context, which
is the three letters before it. Where that context was seldom seen, shorter ones count for more.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dqs.similarity.arrays import Hashes, Ints, code_points, extend_hashes, run_lengths
from dqs.text.word_lists import word_lists

_LONGEST_CONTEXT = 3
_WINDOW_LENGTH = _LONGEST_CONTEXT + 1  # a letter, and its longest context before it
_PADDING = " " * _LONGEST_CONTEXT
_CHANCE_OF_ANY_LETTER = 1 / 30
_MOST_HASH_BITS = 20
_SLOTS_PER_LETTER = 16
_BACKOFF = 30  # a context that was seen this often is trusted as much as the next shorter one
_DOMAIN_WEIGHT = 3
# A few words show little of what their sort looks like, and would make every other word strange.
_WORDS_FOR_FULL_WEIGHT = 1000


class LetterRuns:
    """Knows the runs of letters in English words and names, and in the words of one domain."""

    def __init__(self, domain_words: Sequence[str]) -> None:
        self._general_counts = _general_counts()
        self._domain_counts = _RunCounts(domain_words)
        self._domain_weight = _DOMAIN_WEIGHT * min(len(domain_words) / _WORDS_FOR_FULL_WEIGHT, 1)

    def strangeness(self, words: Sequence[str]) -> dict[str, float]:
        """Say how strange each word looks, as -ln of the chance of its letters."""
        if not words:
            return {}
        codes, starts = code_points(words, _PADDING)
        windows = sliding_window_view(codes, _WINDOW_LENGTH)
        chances = np.full(len(windows), _CHANCE_OF_ANY_LETTER)
        for length, (contexts, runs) in enumerate(_hash_slots(windows)):
            general_contexts, general_runs = self._general_counts.look_up(length, contexts, runs)
            domain_contexts, domain_runs = self._domain_counts.look_up(length, contexts, runs)
            run_counts = general_runs + self._domain_weight * domain_runs
            context_counts = general_contexts + self._domain_weight * domain_contexts
            chances = (run_counts + _BACKOFF * chances) / (context_counts + _BACKOFF)
        costs = -np.log(np.minimum(chances, 1))
        costs[_is_padding(windows)] = 0
        # Whole thousandths sum exactly in any order.
        thousandths = np.add.reduceat((1000 * costs).astype(np.int64), starts)
        return dict(zip(words, (thousandths / 1000).tolist(), strict=True))


class _RunCounts:
    """How often each context and each run occurs in some words. A run is a context and a letter.

    The counts are kept in hash tables, which are small where the words are few.
    """

    def __init__(self, words: Sequence[str]) -> None:
        codes, _ = code_points(words, _PADDING)
        bits = min((_SLOTS_PER_LETTER * len(codes)).bit_length(), _MOST_HASH_BITS)
        self._shift = _MOST_HASH_BITS - bits
        windows, repeats = _distinct_windows(codes)
        repeats[_is_padding(windows)] = 0

        def count(slots: Ints) -> np.ndarray:
            counts = np.zeros(1 << bits, np.int32)
            np.add.at(counts, slots >> self._shift, repeats)
            return counts

        self._tables = [(count(contexts), count(runs)) for contexts, runs in _hash_slots(windows)]

    def look_up(self, context_length: int, contexts: Ints, runs: Ints) -> tuple[Ints, Ints]:
        """Return the count of each context, and of each run."""
        context_counts, run_counts = self._tables[context_length]
        return context_counts[contexts >> self._shift], run_counts[runs >> self._shift]


@cache
def _general_counts() -> _RunCounts:
    return _RunCounts(word_lists().sample)


def _distinct_windows(codes: Hashes) -> tuple[Hashes, np.ndarray]:
    """List each window of the codes once, with how often it occurs. Hashing all would be slow."""
    alphabet = np.flatnonzero(np.bincount(codes.view(np.int64)))
    # Letters are numbered in 8 or 16 bits, which holds any script, so that a window is one number.
    is_small = len(alphabet) <= 1 << 8
    letter_type, window_type = (np.uint8, np.uint32) if is_small else (np.uint16, np.uint64)
    numbers: np.ndarray = np.zeros(alphabet[-1] + 1, letter_type)
    numbers[alphabet] = np.arange(len(alphabet))
    windows = sliding_window_view(numbers[codes.view(np.int64)], _WINDOW_LENGTH)
    distinct, repeats = run_lengths(np.sort(windows.copy().view(window_type), axis=None))
    letters: np.ndarray = distinct.view(letter_type).reshape(-1, _WINDOW_LENGTH)
    return alphabet[letters].astype(np.uint64), repeats.astype(np.int32)


def _is_padding(windows: Hashes) -> np.ndarray:
    """Mark each space that follows a space. The first space after a word counts as its end."""
    return np.asarray(windows[:, -2] + windows[:, -1] == 2 * ord(" "))


def _hash_slots(windows: Hashes) -> Iterator[tuple[Ints, Ints]]:
    """For each length of context from 0 up, hash the context of every letter, and its run."""
    letters = windows[:, -1]
    contexts = np.zeros(len(letters), np.uint64)
    shift = np.uint64(64 - _MOST_HASH_BITS)
    for length in range(_LONGEST_CONTEXT + 1):
        if length:
            contexts = extend_hashes(contexts, windows[:, -1 - length])
        runs = extend_hashes(contexts, letters)
        yield (contexts >> shift).view(np.int64), (runs >> shift).view(np.int64)
