"""Counting the words of a batch of texts, choosing the dictionary, and weighting counts."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from dqs.errors import InputError, counted
from dqs.freetext.exclusions import excluded
from dqs.freetext.tokens import tokenize

Weighting = Literal["tf", "tfidf", "mahout"]

# The default stop words of Lucene's English analyzer, which Mahout uses.
STOP_WORDS = frozenset(
    """a an and are as at be but by for if in into is it no not of on or such that the their then
    there these they this to was will with""".split()  # noqa: SIM905
)
TOTALS = pa.schema({"term": pa.string(), "count": pa.int64(), "document_frequency": pa.int64()})


@dataclass(frozen=True)
class Vectorizing:
    weighting: Weighting = "tfidf"
    min_support: int = 2
    min_df: int = 1
    max_df_percent: float = 99
    norm: float | None = None
    ngrams: int = 1

    def __post_init__(self) -> None:
        if self.weighting not in get_args(Weighting):
            raise InputError(f"weighting is one of {', '.join(get_args(Weighting))}.")
        if not (self.norm is None or (isinstance(self.norm, int | float) and self.norm > 0)):
            raise InputError("--norm is a number above 0, such as 2.")
        if self.ngrams < 1:
            raise InputError("--ngrams is at least 1.")


class Counts(NamedTuple):
    """A batch's own terms, and how often each text has each."""

    terms: pa.Array
    matrix: sparse.csr_array

    def totals(self) -> pa.Table:
        columns, size = self.matrix.indices, len(self.terms)
        count = np.bincount(columns, self.matrix.data, size).astype(np.int64)
        return pa.table([self.terms, count, np.bincount(columns, minlength=size)], schema=TOTALS)


def count(texts: pa.Array, ngrams: int, stop_words: Collection[str]) -> Counts:
    """An n-gram passes over stop words, as in scikit-learn, but not over punctuation."""
    tokens = tokenize(texts)
    lowered = pc.dictionary_encode(tokens.lowered)
    words, numbers = lowered.dictionary, lowered.indices.to_numpy()
    stopped = pc.is_in(words, pa.array(list(stop_words), pa.string())).to_numpy(False)
    places = np.flatnonzero((tokens.is_word & ~stopped[numbers])[tokens.ids])
    first_words, first_rows = numbers[tokens.ids[places]], tokens.rows[places]
    terms, columns, rows = [words], [first_words], [first_rows]
    if ngrams > 1:
        clauses = np.cumsum(~tokens.is_word[tokens.ids])[places] + first_rows
        for length in range(2, ngrams + 1):
            at = np.flatnonzero(
                clauses[length - 1 :] == clauses[: max(len(clauses) - length + 1, 0)]
            )
            parts = (words.take(first_words[at + offset]) for offset in range(length))
            grams = pc.dictionary_encode(pc.binary_join_element_wise(*parts, " "))
            columns.append(grams.indices.to_numpy() + sum(map(len, terms)))
            terms.append(grams.dictionary)
            rows.append(first_rows[at])
    pairs = np.concatenate(rows).astype(np.int64) << 32 | np.concatenate(columns)
    pairs.sort()
    firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
    counts, pairs = np.diff(firsts, append=len(pairs)).astype(np.int32), pairs[firsts]
    bounds = np.searchsorted(pairs, np.arange(len(texts) + 1) << 32).astype(np.int32)
    shape = len(texts), sum(map(len, terms))
    matrix = sparse.csr_array((counts, pairs.astype(np.int32), bounds), shape)
    return Counts(pa.concat_arrays(terms), matrix)


def choose_dictionary(
    totals: pa.Table, documents: int, options: Vectorizing, exclusions: Iterable[str]
) -> pa.Table:
    """The totals of the terms that are kept, sorted. A term's index is its position."""
    frequency = totals["document_frequency"].to_numpy()
    kept = (totals["count"].to_numpy() >= max(options.min_support, 1)) & (
        frequency >= options.min_df
    )
    dictionary = totals.filter(kept & (100 * frequency <= options.max_df_percent * documents))
    if exclusions := list(exclusions):
        dictionary = dictionary.filter(~excluded(dictionary["term"].to_pylist(), exclusions))
    if not documents:
        raise InputError("There are no texts.")
    if not len(dictionary):
        raise InputError(
            f"No word of {counted(documents, 'text')} is left for the dictionary. A word must occur"
            f" {options.min_support} times (--min-support), and be in {options.min_df} or more"
            f" texts (--min-df) but no more than {options.max_df_percent:g}% (--max-df-percent)."
            if totals["count"].to_numpy().any()
            else "The texts have no words but stop words and those below --min-support."
        )
    return dictionary.sort_by("term").combine_chunks()


def term_frequencies(counts: Counts, dictionary: pa.Table) -> sparse.csr_array:
    """The counts with the dictionary's indices, in order."""
    indices = pc.index_in(counts.terms, dictionary["term"].chunk(0)).fill_null(-1).to_numpy()
    old = counts.matrix
    columns = indices[old.indices]
    kept = np.flatnonzero(columns >= 0)
    parts = old.data[kept], columns[kept], np.searchsorted(kept, old.indptr).astype(np.int32)
    # By way of columns, each row's indices come out sorted, in linear time.
    return sparse.csr_array(parts, (old.shape[0], len(dictionary))).tocsc().tocsr()


def weights(
    tf: sparse.csr_array, dictionary: pa.Table, documents: int, options: Vectorizing
) -> np.ndarray:
    """A weight for each entry of `tf`."""
    frequency = dictionary["document_frequency"].to_numpy()
    if options.weighting == "mahout":  # Lucene's classic similarity, in single precision
        rarity = (np.log(documents / (frequency + 1)) + 1).astype(np.float32)
        found = (np.sqrt(tf.data).astype(np.float32) * rarity[tf.indices]).astype(np.float64)
    elif options.weighting == "tfidf":
        found = tf.data * np.log(documents / frequency)[tf.indices]
    else:
        found = tf.data.astype(np.float64)
    if options.norm is not None and len(found):
        sizes = np.diff(tf.indptr)
        starts, sizes = tf.indptr[:-1][sizes > 0], sizes[sizes > 0]
        if options.norm == np.inf:
            norms = np.maximum.reduceat(np.abs(found), starts)
        else:
            norms = np.add.reduceat(np.abs(found) ** options.norm, starts) ** (1 / options.norm)
        found /= np.repeat(np.where(norms > 0, norms, 1), sizes)
    return np.asarray(found)
