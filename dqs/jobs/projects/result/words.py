"""Searching a column through an index of its words, so that a search need not read every cell.

A term finds the words that begin with it, in any case and with or without accents. One that starts
with `*`, or has no letter or digit, is looked for anywhere in a cell. That does read every cell.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import bare_texts
from dqs.jobs.projects.result.files import Mask, Numbers

_BETWEEN_WORDS = r"[^\pL\pN\pM]+"
# These scripts put no spaces between words, so each character counts as one.
_UNSPACED_CHARACTER = r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])"
_AFTER_EVERY_CHARACTER = "\U0010ffff"


class Term(NamedTuple):
    """One thing that a search asks for: the start of a word, or a text that may be `anywhere`."""

    text: str
    anywhere: bool = False

    def found_in(self, texts: pa.Array) -> Mask:
        """Mark the texts that have this term, without an index."""
        if self.anywhere:
            return np.asarray(pc.match_substring(bare_texts(texts), self.text))
        words = words_of(texts)
        is_match = pc.starts_with(words.flatten(), self.text)
        found = np.zeros(len(texts), bool)
        found[np.asarray(pc.list_parent_indices(words).filter(is_match))] = True
        return found


def terms_of(search: str) -> list[Term]:
    """Split what was typed into the terms that must all be found."""
    terms = []
    for typed in search.split():
        texts = pa.array([typed.removeprefix("*") or "*"], pa.string())
        words = [word for word in words_of(texts)[0].as_py() if word]
        if typed.startswith("*") or not words:
            terms.append(Term(bare_texts(texts)[0].as_py(), anywhere=True))
        else:
            terms += map(Term, words)
    return list(dict.fromkeys(terms))


def words_of(texts: pa.Array) -> pa.Array:
    """List the folded words of each text. Some of them are empty."""
    texts = bare_texts(texts)
    if pc.all(pc.string_is_ascii(texts)).as_py() is False:
        texts = pc.replace_substring_regex(texts, _UNSPACED_CHARACTER, r" \1 ")
    return pc.split_pattern_regex(texts, _BETWEEN_WORDS)


def index_words(distinct: pa.Array, text_of_record: Numbers) -> dict[str, pa.Array]:
    """List the words of a column in order, each with the records that have it."""
    words_by_text = words_of(distinct)
    encoded = pc.dictionary_encode(words_by_text.flatten())
    order = np.asarray(pc.sort_indices(encoded.dictionary))
    ranks = places_in(order)[np.asarray(encoded.indices)]
    ranks_by_record = pa.ListArray.from_arrays(words_by_text.offsets, ranks).take(text_of_record)
    word_of_entry = np.asarray(ranks_by_record.flatten())
    record_of_entry = np.asarray(pc.list_parent_indices(ranks_by_record), np.int32)
    starts = np.append(0, np.cumsum(np.bincount(word_of_entry, minlength=len(order))))
    records = record_of_entry[np.argsort(word_of_entry, kind="stable")]
    return {
        "word": encoded.dictionary.take(order),
        "records": pa.LargeListArray.from_arrays(starts, records),
    }


def records_with(index: pa.RecordBatch, start_of_word: str) -> Numbers:
    """Return the records that have a word which starts so. A record may come more than once."""
    words: Sequence[pa.Scalar] = index["word"]
    first, end = (
        bisect_left(words, bound, key=lambda word: word.as_py())
        for bound in (start_of_word, start_of_word + _AFTER_EVERY_CHARACTER)
    )
    return np.asarray(index["records"][first:end].flatten())


def places_in(order: Numbers) -> Numbers:
    """Return, for each item, where it stands in an order of all the items."""
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order), dtype=np.int32)
    return places
