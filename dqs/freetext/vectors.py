"""The steps that turn texts into vectors: count words, choose a dictionary, weight the counts."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from dqs.english.exclusions import excluded
from dqs.english.tokens import tokenize
from dqs.errors import InputError, counted
from dqs.freetext.packing import packed
from dqs.messages import Message, Option

Weighting = Literal["tf", "tfidf", "mahout"]

# The default stop words of Lucene's English analyzer, which Mahout uses.
STOP_WORDS = frozenset(
    """a an and are as at be but by for if in into is it no not of on or such that the their then
    there these they this to was will with""".split()  # noqa: SIM905
)
TOTALS = pa.schema({"term": pa.string(), "count": pa.int64(), "document_frequency": pa.int64()})


@dataclass(frozen=True)
class Vectorizing:
    """The options for building vectors, which docs/terms.md describes."""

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
            raise InputError(Message(Option("norm"), " is a number above 0, such as 2."))
        if self.ngrams < 1:
            raise InputError(Message(Option("ngrams"), " is at least 1."))


class Counts(NamedTuple):
    """The terms of one batch, and a matrix of how often each text (row) has each term (column)."""

    terms: pa.Array
    matrix: sparse.csr_array

    def totals(self) -> pa.Table:
        """Add up the batch's texts, as a table with the schema TOTALS."""
        columns = self.matrix.indices
        occurrences = np.bincount(columns, self.matrix.data, len(self.terms)).astype(np.int64)
        documents = np.bincount(columns, minlength=len(self.terms))
        return pa.table([self.terms, occurrences, documents], schema=TOTALS)


def count(texts: pa.Array, ngrams: int, stop_words: Collection[str]) -> Counts:
    """Count the words of a batch of texts, and their runs of up to `ngrams` words.

    A run passes over stop words, as in scikit-learn, but not over punctuation.
    """
    tokens = tokenize(texts)
    lowered = pc.dictionary_encode(tokens.lowered)
    words = lowered.dictionary
    word_of_token = lowered.indices.to_numpy()
    is_stop_word = pc.is_in(words, pa.array(list(stop_words), pa.string())).to_numpy(False)
    positions = np.flatnonzero((tokens.is_word & ~is_stop_word[word_of_token])[tokens.ids])
    word_ids = word_of_token[tokens.ids[positions]]
    word_rows = tokens.rows[positions]

    # Each list has an entry for single words, and then one for each length of run.
    terms = [words]
    columns = [word_ids]
    rows = [word_rows]
    if ngrams > 1:
        # This number goes up at each punctuation mark and each new text.
        clauses = np.cumsum(~tokens.is_word[tokens.ids])[positions] + word_rows
        for length in range(2, ngrams + 1):
            starts = np.flatnonzero(clauses[: -(length - 1)] == clauses[length - 1 :])
            parts = (words.take(word_ids[starts + offset]) for offset in range(length))
            runs = pc.dictionary_encode(pc.binary_join_element_wise(*parts, " "))
            columns.append(runs.indices.to_numpy() + sum(map(len, terms)))
            terms.append(runs.dictionary)
            rows.append(word_rows[starts])
    shape = len(texts), sum(map(len, terms))
    matrix = _count_matrix(np.concatenate(rows), np.concatenate(columns), shape)
    return Counts(pa.concat_arrays(terms), matrix)


def _count_matrix(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """Count how often each pair of a row and a column occurs."""
    cells = packed(rows, columns)
    cells.sort()
    first_of_cell = np.flatnonzero(np.diff(cells, prepend=-1))
    counts = np.diff(first_of_cell, append=len(cells)).astype(np.int32)
    cells = cells[first_of_cell]
    row_starts = np.searchsorted(cells, packed(np.arange(shape[0] + 1), 0)).astype(np.int32)
    column_of_cell = cells.astype(np.int32)  # narrowing keeps the low half of the pair
    return sparse.csr_array((counts, column_of_cell, row_starts), shape)


def choose_dictionary(
    totals: pa.Table, documents: int, options: Vectorizing, exclusions: Iterable[str]
) -> pa.Table:
    """Keep the terms that the options allow, sorted. A term's index is its position."""
    if not documents:
        raise InputError("There are no texts.")
    document_frequency = totals["document_frequency"].to_numpy()
    dictionary = totals.filter(
        (totals["count"].to_numpy() >= max(options.min_support, 1))
        & (document_frequency >= options.min_df)
        & (100 * document_frequency <= options.max_df_percent * documents)
    )
    if exclusions := list(exclusions):
        dictionary = dictionary.filter(~excluded(dictionary["term"].to_pylist(), exclusions))
    if not len(dictionary):
        raise InputError(_why_no_word_is_left(totals, documents, options))
    return dictionary.sort_by("term").combine_chunks()


def _why_no_word_is_left(totals: pa.Table, documents: int, options: Vectorizing) -> Message:
    if not totals["count"].to_numpy().any():
        return Message(
            "The texts have no words but stop words and those below ", Option("min_support"), "."
        )
    return Message(
        f"No word of {counted(documents, 'text')} is left for the dictionary.",
        f" A word must occur {options.min_support} times (",
        Option("min_support"),
        f"), and be in {options.min_df} or more texts (",
        Option("min_df"),
        f") but no more than {options.max_df_percent:g}% (",
        Option("max_df_percent"),
        ").",
    )


def term_frequencies(counts: Counts, dictionary: pa.Table) -> sparse.csr_array:
    """Renumber a batch's columns by the dictionary, and drop the terms that it lacks."""
    indices = pc.index_in(counts.terms, dictionary["term"].chunk(0)).fill_null(-1).to_numpy()
    matrix = counts.matrix
    columns = indices[matrix.indices]
    kept = np.flatnonzero(columns >= 0)
    row_starts = np.searchsorted(kept, matrix.indptr).astype(np.int32)
    renumbered = sparse.csr_array(
        (matrix.data[kept], columns[kept], row_starts), (matrix.shape[0], len(dictionary))
    )
    # Converting to columns and back sorts each row's indices, in linear time.
    return renumbered.tocsc().tocsr()


def weights(
    tf: sparse.csr_array, dictionary: pa.Table, documents: int, options: Vectorizing
) -> np.ndarray:
    """Give a weight to each entry of `tf`, the matrix that `term_frequencies` made."""
    document_frequency = dictionary["document_frequency"].to_numpy()
    if options.weighting == "mahout":  # Lucene's classic similarity, in single precision
        rarity = (np.log(documents / (document_frequency + 1)) + 1).astype(np.float32)
        weighted = (np.sqrt(tf.data).astype(np.float32) * rarity[tf.indices]).astype(np.float64)
    elif options.weighting == "tfidf":
        weighted = tf.data * np.log(documents / document_frequency)[tf.indices]
    else:
        weighted = tf.data.astype(np.float64)
    if options.norm is not None and len(weighted):
        weighted /= _norm_of_row(weighted, tf.indptr, options.norm)
    return np.asarray(weighted)


def _norm_of_row(entries: np.ndarray, row_starts: np.ndarray, power: float) -> np.ndarray:
    """Give each entry the p-norm of its row. A row of zeros gets 1, which is safe to divide by."""
    sizes = np.diff(row_starts)
    starts = row_starts[:-1][sizes > 0]
    if power == np.inf:
        norms = np.maximum.reduceat(np.abs(entries), starts)
    else:
        norms = np.add.reduceat(np.abs(entries) ** power, starts) ** (1 / power)
    return np.repeat(np.where(norms > 0, norms, 1), sizes[sizes > 0])
