"""Finding texts that share rare runs of three characters: other wordings, and many typos."""

from collections.abc import Sequence

import numpy as np

from dqs.similarity.arrays import Hashes, Ints, Postings, code_points, extend, lengths, spread

# A query looks at its rarest trigrams until they have named this many texts. The commonest say
# little, and leaving them out keeps a query's cost the same in a domain of any size.
_MOST_POSTINGS = 3000
_QUERIES_AT_ONCE = 256
_LEAST_LIKENESS = 0.2


class FarIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        self._size = len(texts)
        hashes, numbers = _trigrams(texts)
        self._postings = Postings(hashes, numbers, len(texts))
        weights = self._weights(self._postings.find(hashes)[1])
        self._norms = np.sqrt(np.bincount(numbers, weights, len(texts)) + 1)

    def search(self, queries: Sequence[str], most: int, shares: Sequence[float]) -> list[list[int]]:
        """For each query the positions of up to `most` texts, the most alike first.

        A text is left out if its likeness is under the query's share of the best one's.
        """
        results = []
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            part = slice(start, start + _QUERIES_AT_ONCE)
            results += self._search(queries[part], most, np.array(shares[part]))
        return results

    def _search(self, queries: Sequence[str], most: int, shares: np.ndarray) -> list[list[int]]:
        hashes, asking = _trigrams(queries)
        starts, counts = self._postings.find(hashes)
        order = np.lexsort((counts, asking))
        asking, starts, counts = asking[order], starts[order], counts[order]
        weights = self._weights(counts)
        norms = np.sqrt(np.bincount(asking, weights, len(queries)) + 1)
        before = np.cumsum(counts) - counts
        counts[before + counts - before[np.searchsorted(asking, asking)] > _MOST_POSTINGS] = 0

        # Sorting one packed number brings a pair's trigrams together, and carries their weights.
        pairs = np.repeat(asking << 52 | weights, counts)
        pairs = np.sort(pairs | self._postings.numbers(starts, counts) << 20)
        firsts = np.flatnonzero(np.diff(pairs >> 20, prepend=-1))
        shared = np.add.reduceat(pairs & 0xFFFFF, firsts)
        asking, found = pairs[firsts] >> 52, pairs[firsts] >> 20 & 0xFFFFFFFF
        likeness = shared / (norms[asking] * self._norms[found])

        alike = np.flatnonzero(likeness >= _LEAST_LIKENESS)
        order = alike[np.lexsort((-likeness[alike], asking[alike]))]
        best = np.searchsorted(asking[order], asking[order])
        close = likeness[order] >= shares[asking[order]] * likeness[order][best]
        order = order[close & (np.arange(len(order)) - best < most)]
        results: list[list[int]] = [[] for _ in queries]
        for query, position in zip(asking[order].tolist(), found[order].tolist(), strict=True):
            results[query].append(position)
        return results

    def _weights(self, counts: Ints) -> Ints:
        """Whole numbers, whose sums are exact in any order."""
        return np.asarray(100 * np.log1p(self._size / np.maximum(counts, 1)), np.int64)


def _trigrams(texts: Sequence[str]) -> tuple[Hashes, Ints]:
    """Each trigram of each text between spaces, and the number of its text."""
    codes, starts = code_points(texts, " ")
    hashes = extend(extend(extend(np.uint64(0), codes[:-2]), codes[1:-1]), codes[2:])
    counts = lengths(texts)
    return hashes[spread(starts, counts)], np.repeat(np.arange(len(texts)), counts)
