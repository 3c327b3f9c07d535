"""Finding every text within two edits of a query: insertions, deletions, substitutions or swaps.

The method is symmetric deletion, as in Wolf Garbe's SymSpell. Two such texts become equal once at
most two characters are deleted from each. If a window of 8 characters is cut from both at one
place, and padded where it is short, then deleting exactly two will do. So the index holds the
hashes of each text's window with two characters deleted, and a query is compared only with the
texts that share one of its hashes.

It departs from SymSpell in three ways. The hashes are kept in one sorted array. The window is put
where the texts differ most, and not at their start. A query whose hashes are shared by too many
texts is answered by scanning the whole list.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, combinations, pairwise
from operator import itemgetter

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from dqs.similarity.arrays import (
    HASH_MULTIPLIER,
    Hashes,
    Ints,
    run_starts,
    sorted_distinct,
    starts_a_run,
    text_lengths,
)
from dqs.similarity.postings import Postings, sorted_entries
from dqs.system.cores import in_parallel

MAX_EDITS = 2

# The texts near one query, each as its distance in edits and its position in the index.
Neighbours = list[tuple[int, int]]

_WINDOW_LENGTH = 8
_WINDOW_OFFSETS = range(0, 40, 2)  # tried from the start of the texts, and from their end
_WINDOW_SAMPLE_SIZE = 3000
_QUERIES_AT_ONCE = 2048
_CANDIDATES_AT_ONCE = 500_000
# Measured on 199,000 place names: checking a candidate costs about as much as scanning 20 texts.
_SCAN_RATIO = 20
_FEWEST_CANDIDATES_TO_SCAN = 1000
# A pair is packed into one number: the text's position, and below it the query's number. In that
# order the texts are read as they lie in memory, which is faster than jumping about.
_QUERY_BITS = 32
_QUERY_MASK = (1 << _QUERY_BITS) - 1


class EditIndex:
    """Finds the texts of a list that are at most `MAX_EDITS` edits from a query."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = np.array(texts, object)
        self._lengths = text_lengths(texts)
        self._window = _most_telling_window(texts)
        positions = np.arange(len(texts))[:, None]
        entries = sorted_entries(self._deletion_hashes(texts), positions, len(texts))
        self._postings = Postings(entries, len(texts))

    def search(self, queries: Sequence[str], limit: int) -> Iterator[Neighbours]:
        """For each query, give up to `limit` pairs of distance and position, nearest first.

        Many queries are searched on other threads, a little ahead of the caller's use of them.
        """
        if len(queries) <= _QUERIES_AT_ONCE:
            return iter(self._search_batch(queries, limit))
        starts = range(0, len(queries), _QUERIES_AT_ONCE)
        batches = [queries[start : start + _QUERIES_AT_ONCE] for start in starts]
        return chain.from_iterable(in_parallel(partial(self._search_batch, limit=limit), batches))

    def _search_batch(self, queries: Sequence[str], limit: int) -> list[Neighbours]:
        """Answer each query from the hashes, or by a scan where that is cheaper."""
        hashes = np.sort(self._deletion_hashes(queries), axis=1)
        starts, counts = self._postings.find(hashes)
        counts[:, 1:][hashes[:, 1:] == hashes[:, :-1]] = 0  # a short query repeats some hashes
        most_candidates = max(len(self._texts) // _SCAN_RATIO, _FEWEST_CANDIDATES_TO_SCAN)
        needs_scan = counts.sum(axis=1) > most_candidates
        counts[needs_scan] = 0
        results = []
        for part in _parts(counts.sum(axis=1)):
            pairs = self._candidate_pairs(queries[part], starts[part], counts[part])
            results += self._nearest(queries[part], *pairs, limit)
        if needs_scan.any():
            numbers_to_scan = np.flatnonzero(needs_scan).tolist()
            scanned = self._scan([queries[number] for number in numbers_to_scan], limit)
            for number, neighbours in zip(numbers_to_scan, scanned, strict=True):
                results[number] = neighbours
        return results

    def _candidate_pairs(
        self, queries: Sequence[str], starts: Ints, counts: Ints
    ) -> tuple[Ints, Ints]:
        """Pair each query, once, with each text that shares a hash and has nearly its length."""
        query_numbers = np.repeat(np.arange(len(queries)), counts.sum(axis=1))
        positions = self._postings.positions(starts.ravel(), counts.ravel())
        length_gaps = np.abs(self._lengths[positions] - text_lengths(queries)[query_numbers])
        is_possible = length_gaps <= MAX_EDITS
        pairs = sorted_distinct((positions << _QUERY_BITS | query_numbers)[is_possible])
        return pairs & _QUERY_MASK, pairs >> _QUERY_BITS

    def _nearest(
        self, queries: Sequence[str], query_numbers: Ints, positions: Ints, limit: int
    ) -> list[Neighbours]:
        """Measure each pair of a query and a text, and keep the nearest texts of each query."""
        distances = process.cpdist(
            np.array(queries, object)[query_numbers].tolist(),
            self._texts[positions].tolist(),
            scorer=OSA.distance,
            score_cutoff=MAX_EDITS,
            dtype=np.int64,
        )
        near = np.flatnonzero(distances <= MAX_EDITS)
        order = near[np.lexsort((distances[near], query_numbers[near]))]
        ranks = np.arange(len(order)) - run_starts(query_numbers[order])
        kept = order[ranks < limit]
        results: list[Neighbours] = [[] for _ in queries]
        columns = query_numbers[kept].tolist(), distances[kept].tolist(), positions[kept].tolist()
        for number, distance, position in zip(*columns, strict=True):
            results[number].append((distance, position))
        return results

    def _scan(self, queries: Sequence[str], limit: int) -> list[Neighbours]:
        """Compare each query with every text."""
        best = self._scanner.topk(queries, k=limit, score_cutoff=MAX_EDITS)
        results = []
        for distances, positions in zip(best.scores, best.indices, strict=True):
            pairs = zip(map(int, distances), map(int, positions), strict=True)
            # A row with fewer results than the limit is filled up with negative positions.
            results.append([(distance, position) for distance, position in pairs if position >= 0])
        return results

    @cached_property
    def _scanner(self) -> process.Matcher:
        return process.Matcher(self._texts.tolist(), scorer=OSA.distance)

    def _deletion_hashes(self, texts: Sequence[str]) -> Hashes:
        """For each text, hash its window in every way of deleting two characters."""
        windows = np.array(list(map(itemgetter(self._window), texts)), f"U{_WINDOW_LENGTH}")
        codes = windows.view(np.uint32).reshape(-1, _WINDOW_LENGTH)
        return np.asarray(codes.astype(np.uint64) @ _DELETION_FACTORS)


def _deletion_factors() -> Hashes:
    """Make the matrix that turns a window's characters into its hashes, one for each column.

    A hash is the sum of the characters that are kept, each times a factor for its place among
    them. A deleted character gets the factor 0, and the zeros that pad a short window add nothing.
    """
    kept_count = _WINDOW_LENGTH - MAX_EDITS
    factor_of_place = np.cumprod(np.full(kept_count, HASH_MULTIPLIER))
    columns = []
    for kept in combinations(range(_WINDOW_LENGTH), kept_count):
        column = np.zeros(_WINDOW_LENGTH, np.uint64)
        column[list(kept)] = factor_of_place
        columns.append(column)
    return np.stack(columns, axis=1)


_DELETION_FACTORS = _deletion_factors()


def _parts(candidate_counts: Ints) -> list[slice]:
    """Cut a batch of queries into parts whose candidates take little memory."""
    part_numbers = np.cumsum(candidate_counts) // _CANDIDATES_AT_ONCE
    starts = np.flatnonzero(starts_a_run(part_numbers)).tolist()
    return [slice(start, end) for start, end in pairwise([*starts, len(candidate_counts)])]


def _most_telling_window(texts: Sequence[str]) -> slice:
    """Choose the window in which the fewest pairs of texts look the same."""
    sample = texts[:: len(texts) // _WINDOW_SAMPLE_SIZE + 1]

    def equal_pairs(window: slice) -> int:
        return sum(count * count for count in Counter(map(itemgetter(window), sample)).values())

    # A window that starts further in than this is empty in most texts.
    usual_length = sorted(map(len, sample))[len(sample) // 2] if sample else 0
    windows = []
    for offset in _WINDOW_OFFSETS:
        if offset > usual_length:
            break
        windows.append(slice(offset, offset + _WINDOW_LENGTH))
        windows.append(slice(-offset - 1, -offset - 1 - _WINDOW_LENGTH, -1))
    return min(windows, key=equal_pairs)
