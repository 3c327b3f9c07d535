"""Measuring how alike texts are by the cosine of their TF-IDF vectors of trigrams.

A trigram is a run of three characters, and the rarer it is in the column, the more it counts.
Spaces are left out, so that `DSC-W 170` and `DSCW170` have the same trigrams. See Cohen, Ravikumar
and Fienberg, "A comparison of string distance metrics for name-matching tasks" (2003).
"""

import numpy as np
import pyarrow as pa
from scipy import sparse

from dqs.matching.arrays import Floats, Ints, Pairs
from dqs.matching.preparing.words import without_spaces
from dqs.similarity.arrays import code_points, extend_hashes, joined_ranges

_HASH_BITS = 22
_TEXTS_AT_ONCE = 100_000
_PAIRS_AT_ONCE = 50_000


def gram_matrix(texts: pa.Array, gram_length: int) -> sparse.csr_matrix:
    """Return a row for each text, with a 1 at the hash of each run of characters that it has."""
    return sparse.vstack(
        [
            _gram_rows(texts[start : start + _TEXTS_AT_ONCE], gram_length)
            for start in range(0, len(texts), _TEXTS_AT_ONCE)
        ],
        format="csr",
    )


def _gram_rows(texts: pa.Array, gram_length: int) -> sparse.csr_matrix:
    characters, starts = code_points(without_spaces(texts).to_pylist(), " ")
    padded_lengths = np.diff(starts, append=len(characters) - 1) + 1
    gram_counts = np.maximum(padded_lengths - gram_length + 1, 0)
    positions = joined_ranges(starts, gram_counts)
    hashes = np.zeros(len(positions), np.uint64)
    for offset in range(gram_length):
        hashes = extend_hashes(hashes, characters[positions + offset])
    grams = (hashes >> np.uint64(64 - _HASH_BITS)).astype(np.int32)

    row_starts = np.append(0, np.cumsum(gram_counts))
    ones = np.ones(len(grams), np.float32)
    matrix = sparse.csr_matrix((ones, grams, row_starts), shape=(len(texts), 2**_HASH_BITS))
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


class TrigramVectors:
    """The TF-IDF vectors of a field's values, each of length 1."""

    def __init__(self, values: pa.Array) -> None:
        vectors = gram_matrix(values, 3)
        text_counts: Ints = np.bincount(vectors.indices)
        vectors.data = np.log1p(len(values) / text_counts[vectors.indices]).astype(np.float32)
        lengths = np.sqrt(np.asarray(vectors.power(2).sum(axis=1)).ravel())
        vectors.data /= np.repeat(lengths, np.diff(vectors.indptr))
        self._vectors = vectors

    def cosines(self, pairs: Pairs) -> Floats:
        """Return how alike each pair of values is, from 0 to 1."""
        cosines = np.zeros(pairs.size)
        for start in range(0, pairs.size, _PAIRS_AT_ONCE):
            chunk = slice(start, start + _PAIRS_AT_ONCE)
            first, second = pairs.take(chunk)
            products = self._vectors[first].multiply(self._vectors[second])
            cosines[chunk] = np.asarray(products.sum(axis=1)).ravel()
        return cosines
