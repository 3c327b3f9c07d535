"""Finding the texts that share rare trigrams (runs of three characters) with a query.

This finds what is too many edits away for `EditIndex`, such as the same words in another order.
The likeness of two texts is a cosine between 0 and 1, in which a rarer trigram weighs more.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dqs.similarity.arrays import (
    Hashes,
    Ints,
    code_points,
    extend_hashes,
    joined_ranges,
    run_lengths,
    run_starts,
    text_lengths,
)
from dqs.similarity.postings import Postings, sorted_entries

# A query looks at its rarest trigrams until they have named this many texts. The commonest say
# little, and leaving them out keeps a query's cost the same in a list of any size.
_MOST_POSTINGS = 3000
_QUERIES_AT_ONCE = 256
_LEAST_LIKENESS = 0.2
_WEIGHT_SCALE = 100
# A shared trigram is packed into one number. From the top: the query's number, the text's
# position, and the trigram's weight.
_POSITION_BITS = 32
_WEIGHT_BITS = 20
_POSITION_MASK = (1 << _POSITION_BITS) - 1
_WEIGHT_MASK = (1 << _WEIGHT_BITS) - 1


class _Pairs(NamedTuple):
    """The pairs of a query and a text that share a trigram, as three arrays of one length."""

    query_numbers: Ints
    positions: Ints
    likeness: np.ndarray


class TrigramIndex:
    """Finds the texts of a list that are most like a query. It can miss a weak likeness."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._text_count = len(texts)
        entries = sorted_entries(*_trigrams(texts), len(texts))
        self._postings = Postings(entries, len(texts))
        # A text's norm counts a trigram each time that it occurs, as `entries` does.
        hashes, repeats = run_lengths(self._postings.hashes_of(entries))
        _, text_counts = self._postings.find(hashes)
        weights = np.repeat(self._weights(text_counts), repeats)
        self._norms = _norms(self._postings.positions_of(entries), weights, len(texts))

    def search(
        self, queries: Sequence[str], limit: int, shares_of_best: Sequence[float] | None = None
    ) -> list[list[int]]:
        """For each query, return the positions of up to `limit` texts, the most alike first.

        `shares_of_best` has a number for each query. With 0.6, a text is left out unless it is at
        least 0.6 times as alike as the query's best text.
        """
        shares = np.zeros(len(queries)) if shares_of_best is None else np.array(shares_of_best)
        results = []
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            batch = slice(start, start + _QUERIES_AT_ONCE)
            results += _best_positions(self._pairs(queries[batch]), limit, shares[batch])
        return results

    def _pairs(self, queries: Sequence[str]) -> _Pairs:
        """Measure the likeness of each query to each text that has one of its rarer trigrams."""
        hashes, query_numbers = _trigrams(queries)
        starts, counts = self._postings.find(hashes)
        rarest_first = np.lexsort((counts, query_numbers))
        query_numbers = query_numbers[rarest_first]
        starts = starts[rarest_first]
        counts = counts[rarest_first]
        weights = self._weights(counts)
        query_norms = _norms(query_numbers, weights, len(queries))

        offsets = np.cumsum(counts) - counts
        postings_so_far = offsets + counts - offsets[run_starts(query_numbers)]
        counts[postings_so_far > _MOST_POSTINGS] = 0

        # Sorting the packed numbers brings a pair's trigrams together, along with their weights.
        packed = np.repeat(query_numbers << (_POSITION_BITS + _WEIGHT_BITS) | weights, counts)
        packed = np.sort(packed | self._postings.positions(starts, counts) << _WEIGHT_BITS)
        pair_starts = np.flatnonzero(np.diff(packed >> _WEIGHT_BITS, prepend=-1))
        shared_weights = np.add.reduceat(packed & _WEIGHT_MASK, pair_starts)
        pairs = packed[pair_starts] >> _WEIGHT_BITS
        query_numbers = pairs >> _POSITION_BITS
        positions = pairs & _POSITION_MASK
        likeness = shared_weights / (query_norms[query_numbers] * self._norms[positions])
        return _Pairs(query_numbers, positions, likeness)

    def _weights(self, counts: Ints) -> Ints:
        """Weigh trigrams by how few texts have them. Whole numbers sum exactly in any order."""
        rarity = np.log1p(self._text_count / np.maximum(counts, 1))
        return np.asarray(_WEIGHT_SCALE * rarity, np.int64)


def _best_positions(pairs: _Pairs, limit: int, shares_of_best: np.ndarray) -> list[list[int]]:
    """For each query, keep the texts that are alike enough and among its `limit` best."""
    query_numbers, positions, likeness = pairs
    alike = np.flatnonzero(likeness >= _LEAST_LIKENESS)
    order = alike[np.lexsort((-likeness[alike], query_numbers[alike]))]
    best = run_starts(query_numbers[order])
    ranks = np.arange(len(order)) - best
    is_near_best = likeness[order] >= shares_of_best[query_numbers[order]] * likeness[order][best]
    kept = order[is_near_best & (ranks < limit)]
    results: list[list[int]] = [[] for _ in shares_of_best]
    columns = query_numbers[kept].tolist(), positions[kept].tolist()
    for number, position in zip(*columns, strict=True):
        results[number].append(position)
    return results


def _norms(positions: Ints, weights: Ints, text_count: int) -> np.ndarray:
    """Return the length of each text's vector of trigrams. The 1 keeps an empty text's above 0."""
    return np.asarray(np.sqrt(np.bincount(positions, weights, text_count) + 1))


def _trigrams(texts: Sequence[str]) -> tuple[Hashes, Ints]:
    """Hash every trigram of every text, with a space at each end, and say which text it is from."""
    codes, starts = code_points(texts, " ")
    hashes = extend_hashes(np.uint64(0), codes[:-2])
    hashes = extend_hashes(hashes, codes[1:-1])
    hashes = extend_hashes(hashes, codes[2:])
    counts = text_lengths(texts)
    return hashes[joined_ranges(starts, counts)], np.repeat(np.arange(len(texts)), counts)
