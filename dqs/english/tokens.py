"""Splitting many texts into tokens at once. `boundaries` has the rules for where a token ends."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dqs.columnar.cells import bytes_of
from dqs.english.boundaries import ROW_END, Positions, token_spans

# Unicode's hyphens, and the soft one, which only marks where a line may break.
_HYPHENS = {"\u2010": "-", "\u2011": "-", "\u00ad": ""}


@dataclass(frozen=True)
class Tokens:
    """The words and signs of a batch of texts, in order.

    `distinct` lists each different token once, and `data` is the UTF-8 of all the texts. The other
    fields have an entry for each token: `ids` is its position in `distinct`, `rows` the number of
    its text, and `starts` its first byte in `data`.
    """

    ids: NDArray[np.int32]
    rows: NDArray[np.int32]
    distinct: pa.Array
    data: NDArray[np.uint8]
    starts: Positions

    @cached_property
    def spellings(self) -> list[str]:
        """The distinct tokens in NFC, with straight apostrophes."""
        spellings: list[str] = self.distinct.to_pylist()
        for position in np.flatnonzero(np.invert(pc.string_is_ascii(self.distinct))).tolist():
            spellings[position] = spelling_of(spellings[position])
        return spellings

    @cached_property
    def lowered(self) -> pa.Array:
        """The spellings in lower case. For speed, ASCII does not go through Python."""
        not_ascii = pc.invert(pc.string_is_ascii(self.distinct))
        tokens = self.distinct.filter(not_ascii).to_pylist()
        lowered = pa.array([spelling_of(token).lower() for token in tokens], "string")
        return pc.replace_with_mask(pc.ascii_lower(self.distinct), not_ascii, lowered)

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """For each distinct token, whether it is a word or a number rather than a sign."""
        return np.asarray(pc.match_substring_regex(self.distinct, r"^[\pM_.]*[\pL\pN]"))

    @cached_property
    def begins_line(self) -> NDArray[np.bool_]:
        """For each token, whether it is the first of its text or of a line in it."""
        # The extra entry takes a line break that follows the last token.
        begins = np.append(np.diff(self.rows, prepend=-1) != 0, False)
        begins[np.searchsorted(self.starts, np.flatnonzero(self.data == ord("\n")))] = True
        return begins[:-1]


def tokenize(texts: pa.Array) -> Tokens:
    """Split a batch of texts into tokens. A null counts as an empty text."""
    texts = _with_ascii_hyphens(texts)
    buffer, row_starts = bytes_of(pc.binary_join_element_wise(texts.fill_null(""), ROW_END, ""))
    data = np.frombuffer(buffer, np.uint8)
    starts, ends = token_spans(data, row_starts)
    encoded = pc.dictionary_encode(_pieces(buffer, starts, ends))
    tokens_per_row = np.diff(np.searchsorted(starts, row_starts), append=len(starts))
    return Tokens(
        ids=encoded.indices.to_numpy(),
        rows=np.repeat(np.arange(len(texts), dtype=np.int32), tokens_per_row),
        distinct=encoded.dictionary,
        data=data,
        starts=starts,
    )


def token_lists(texts: Sequence[str]) -> list[list[str]]:
    """Split many short texts, such as terms, into a list of tokens for each."""
    tokens = tokenize(pa.array(texts, pa.string()))
    spellings = np.array(tokens.spellings, object)[tokens.ids].tolist()
    row_starts = np.searchsorted(tokens.rows, np.arange(len(texts) + 1)).tolist()
    return [spellings[start:end] for start, end in pairwise(row_starts)]


def spelling_of(token: str) -> str:
    """Write a token in NFC, with straight apostrophes."""
    return unicodedata.normalize("NFC", token).replace("’", "'")


def _with_ascii_hyphens(texts: pa.Array) -> pa.Array:
    if not len(texts):
        return texts
    buffer, _ = bytes_of(texts)
    encoded = buffer.to_pybytes()
    if not encoded.isascii():
        for hyphen, replacement in _HYPHENS.items():
            if hyphen.encode() in encoded:
                texts = pc.replace_substring(texts, hyphen, replacement)
    return texts


def _pieces(buffer: pa.Buffer, starts: Positions, ends: Positions) -> pa.Array:
    """Cut the given spans out of the bytes, without making a Python string of any."""
    if not len(starts):
        return pa.array([], pa.string())
    bounds = np.empty(2 * len(starts), np.int32)
    bounds[0::2] = starts
    bounds[1::2] = ends
    tokens_and_gaps = pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), buffer)
    return tokens_and_gaps.take(np.arange(0, len(bounds), 2, dtype=np.int32))
