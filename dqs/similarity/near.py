"""Finding every text within two edits: insertions, deletions, substitutions or swaps.

This is symmetric deletion, as in Wolf Garbe's SymSpell: two such texts become equal once at most
two characters are deleted from each, and so do any 8 characters at one place in both. It departs
from SymSpell in keeping hashes in one sorted array, in putting that window where the texts differ
most and not at their start, and in scanning where even that window is shared by too many.
"""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from dqs.similarity.arrays import Hashes, Ints, Postings, extend, lengths, sorted_distinct

REACH = 2

_WINDOW = 8
_WINDOWS = [
    window
    for skipped in range(0, 40, 2)
    for window in (
        slice(skipped, skipped + _WINDOW),
        slice(-skipped - 1, -skipped - 1 - _WINDOW, -1),
    )
]
_SAMPLE = 3000
_QUERIES_AT_ONCE = 512
# Measured on 199,000 place names: checking a candidate costs about as much as scanning 20.
_SCAN_RATIO = 20
_FEWEST_SCANNED = 1000
_THREADS = 2


class NearIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = np.array(texts, object)
        self._lengths = lengths(texts)
        sample = texts[:: len(texts) // _SAMPLE + 1]
        self._window = min(_WINDOWS, key=lambda window: _collisions(sample, window))
        numbers = np.arange(len(texts))[:, None]
        self._postings = Postings(self._deletions(texts), numbers, len(texts))

    def search(self, queries: Sequence[str], most: int) -> list[list[tuple[int, int]]]:
        """For each query its `most` nearest as (distance, position), in that order."""
        parts = [
            queries[i : i + _QUERIES_AT_ONCE] for i in range(0, len(queries), _QUERIES_AT_ONCE)
        ]
        if len(parts) == 1:
            return self._search(queries, most)
        with ThreadPoolExecutor(_THREADS) as pool:
            return [
                each for part in pool.map(self._search, parts, [most] * len(parts)) for each in part
            ]

    def _search(self, queries: Sequence[str], most: int) -> list[list[tuple[int, int]]]:
        starts, counts = self._postings.find(self._deletions(queries))
        crowded = counts.sum(axis=1) > max(len(self._texts) // _SCAN_RATIO, _FEWEST_SCANNED)
        counts[crowded] = 0
        asking = np.repeat(np.arange(len(queries)), counts.sum(axis=1))
        found = self._postings.numbers(starts.ravel(), counts.ravel())
        possible = np.abs(self._lengths[found] - lengths(queries)[asking]) <= REACH
        pairs = sorted_distinct(asking[possible] << 32 | found[possible])
        asking, found = pairs >> 32, pairs & 0xFFFFFFFF
        distances = process.cpdist(
            np.array(queries, object)[asking].tolist(),
            self._texts[found].tolist(),
            scorer=OSA.distance,
            score_cutoff=REACH,
            dtype=np.int64,
        )
        results = _nearest(asking, found, distances, len(queries), most)
        if scanned := np.flatnonzero(crowded).tolist():
            top = self._scanner.topk([queries[i] for i in scanned], k=most, score_cutoff=REACH)
            for i, scores, indices in zip(scanned, top.scores, top.indices, strict=True):
                results[i] = [
                    (int(d), int(n)) for d, n in zip(scores, indices, strict=True) if n >= 0
                ]
        return results

    @cached_property
    def _scanner(self) -> process.Matcher:
        return process.Matcher(self._texts.tolist(), scorer=OSA.distance)

    def _deletions(self, texts: Sequence[str]) -> Hashes:
        """For each text, the hashes of its window with none, one or two characters deleted."""
        windows = [text[self._window] for text in texts]
        codes = np.array(windows, f"U{_WINDOW}").view(np.uint32).reshape(-1, _WINDOW)
        kept = [(np.zeros(len(texts), np.uint64), 0)]
        for column in codes.T.astype(np.uint64):
            grown = [(np.where(column, extend(h, column), h), deleted) for h, deleted in kept]
            kept = grown + [(h, deleted + 1) for h, deleted in kept if deleted < REACH]
        return np.stack([hashes for hashes, _ in kept], axis=1)


def _collisions(texts: Sequence[str], window: slice) -> int:
    return sum(count * count for count in Counter(text[window] for text in texts).values())


def _nearest(
    asking: Ints, found: Ints, distances: Ints, queries: int, most: int
) -> list[list[tuple[int, int]]]:
    within = np.flatnonzero(distances <= REACH)
    order = within[np.lexsort((distances[within], asking[within]))]
    asking = asking[order]
    order = order[first := np.arange(len(order)) - np.searchsorted(asking, asking) < most]
    results: list[list[tuple[int, int]]] = [[] for _ in range(queries)]
    rows = asking[first].tolist(), distances[order].tolist(), found[order].tolist()
    for query, distance, position in zip(*rows, strict=True):
        results[query].append((distance, position))
    return results
