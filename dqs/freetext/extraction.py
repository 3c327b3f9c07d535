"""Counting the nouns and noun phrases of a batch of texts."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.totals import summed
from dqs.errors import InputError
from dqs.freetext import lexicon, names
from dqs.freetext.tagger import Tag, sentence_starts, tag
from dqs.freetext.tokens import Tokens, tokenize

TermType = Literal["noun", "phrase", "both"]
Score = Literal["frequency", "tfidf"]

# `opens`: this spelling started a sentence. `whole`: the times that it was a noun or an entire
# phrase, and not part of a longer one. A term's `rows` stand under any one of its spellings.
# `reading` is that of its last word, and `readings_in_row` joins all that the term had in the row,
# so that the rows can still be counted when a name is split off from the term.
KEYS = ("term", "spelling", "opens", "reading", "readings_in_row")
COUNTS = pa.schema(
    {"term": pa.string(), "spelling": pa.string(), "opens": pa.bool_()}
    | dict.fromkeys(["reading", "readings_in_row"], pa.int8())
    | dict.fromkeys(["frequency", "whole", "rows"], pa.int64())
)
_OCCURRENCE = ["term", "spelling", "opens", "reading", "whole", "row"]
_LONGEST_WORD = 100


@dataclass(frozen=True)
class Extraction:
    type: TermType = "noun"
    score: Score = "frequency"
    threshold: int = 2
    max_length: int = 12
    case_sensitive: bool = False

    def __post_init__(self) -> None:
        for name, choices in ("type", get_args(TermType)), ("score", get_args(Score)):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} is one of {', '.join(choices)}.")
        if self.threshold < 1 or self.max_length < 1:
            raise InputError("--threshold and --max-length are at least 1.")


def count(texts: pa.Array, options: Extraction) -> pa.Table:
    """A table of COUNTS, to be summed over KEYS with those of other batches."""
    tokens = tokenize(texts)
    if not len(tokens.ids):
        return COUNTS.empty_table()
    starts = sentence_starts(tokens)
    tags = tag(tokens, starts)
    tags[np.asarray(pc.utf8_length(tokens.distinct))[tokens.ids] > _LONGEST_WORD] = Tag.OTHER
    opens = _first_words(tokens, starts)
    readings = names.readings(tokens, starts, opens, tags)
    mere_capitals = opens & (tags != Tag.NAME) & ~names.may_be_names(tokens, readings)
    forms = _Forms(tokens, mere_capitals, options.case_sensitive)

    usable = tags != Tag.OTHER
    usable_before, usable_after = np.roll(usable, 1) & ~starts, np.roll(usable & ~starts, -1)
    nouns_before = np.concatenate([[0], np.cumsum(tags >= Tag.NOUN)])
    # A lone letter is no term, though it may be part of one: `vitamin C`.
    trifles = np.asarray(pc.match_substring_regex(tokens.distinct, r"^(?i:[a-z]|etc)$"))
    parts = []
    firsts = np.flatnonzero(usable)
    for length in range(1, (1 if options.type == "noun" else options.max_length) + 1):
        found = firsts[nouns_before[firsts + length] > nouns_before[firsts]]
        found = found[~trifles[tokens.ids[found]]] if length == 1 else found
        if length > 1 or options.type != "phrase":
            whole = ~usable_before[found] & ~usable_after[found + length - 1] | (length == 1)
            keys = *forms.of(found, length), opens[found], readings[found + length - 1]
            parts.append(pa.table([*keys, whole, tokens.rows[found]], _OCCURRENCE))
        firsts = firsts[usable_after[firsts + length - 1]]
        if not len(firsts):
            break
    return _counted(pa.concat_tables(parts)) if parts else COUNTS.empty_table()


class _Forms:
    """The spelling of a run of tokens, and the term that it counts for."""

    def __init__(self, tokens: Tokens, mere_capitals: np.ndarray, case_sensitive: bool) -> None:
        self._ids, spellings = tokens.ids, tokens.spellings
        self._spellings = pa.array(spellings, pa.string())
        self._term_ids = tokens.ids
        if case_sensitive:  # a capital that only starts a sentence makes no other term
            self._term_ids = tokens.ids + len(spellings) * mere_capitals
            spellings = [*spellings, *map(uncapitalized, spellings)]
        fold = str if case_sensitive else str.casefold
        self._inner = pa.array([fold(word) for word in spellings], pa.string())
        self._last = pa.array([fold(lexicon.singular(word)) for word in spellings], pa.string())

    def of(self, firsts: np.ndarray, length: int) -> tuple[pa.Array, pa.Array]:
        places = [firsts + offset for offset in range(length)]
        term = [self._inner.take(self._term_ids[place]) for place in places[:-1]]
        term.append(self._last.take(self._term_ids[places[-1]]))
        spelling = [self._spellings.take(self._ids[place]) for place in places]
        return pc.binary_join_element_wise(*term, " "), pc.binary_join_element_wise(*spelling, " ")


def uncapitalized(word: str) -> str:
    """A dictionary word in lower case, if only its first letter is a capital."""
    return word.lower() if word[1:].islower() and lexicon.is_common_word(word) else word


def _first_words(tokens: Tokens, starts: np.ndarray) -> np.ndarray:
    """The first word of each sentence, also where a quotation mark or a bullet comes before it."""
    words = np.flatnonzero(tokens.is_word[tokens.ids])
    first = np.zeros(len(starts), bool)
    first[words[np.diff(np.cumsum(starts)[words], prepend=-1) != 0]] = True
    return first


def _counted(found: pa.Table) -> pa.Table:
    terms = pc.dictionary_encode(found["term"].combine_chunks()).indices.to_numpy()
    pairs = terms.astype(np.int64) << 32 | found["row"].to_numpy()
    order = np.argsort(pairs)
    new_pair = np.diff(pairs[order], prepend=-1) != 0
    first_in_row, readings_in_row = np.zeros(len(pairs), np.int64), np.zeros(len(pairs), np.int8)
    first_in_row[order] = new_pair
    joined = np.bitwise_or.reduceat(found["reading"].to_numpy()[order], np.flatnonzero(new_pair))
    readings_in_row[order] = joined[np.cumsum(new_pair) - 1]
    keys = *found.select(KEYS[:-1]).columns, readings_in_row
    counts = np.ones(len(pairs), np.int64), found["whole"].cast(pa.int64()), first_in_row
    return summed(pa.table([*keys, *counts], schema=COUNTS), KEYS)
