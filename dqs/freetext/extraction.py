"""Counting the nouns and noun phrases of one batch of texts. `scoring` ranks the totals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.totals import summed
from dqs.english import lexicon
from dqs.english.tokens import Tokens, tokenize
from dqs.errors import InputError
from dqs.freetext import names
from dqs.freetext.packing import packed
from dqs.freetext.tagger import Tag, sentence_starts, tag
from dqs.messages import Message, Option

TermType = Literal["noun", "phrase", "both"]
Score = Literal["frequency", "tfidf"]

# What a batch yields. The tables of several batches are summed over KEYS.
COUNTS = pa.schema(
    {
        "term": pa.string(),
        "spelling": pa.string(),
        "opens_sentence": pa.bool_(),
        # The `names.WordUse` of the last word.
        "reading": pa.int8(),
        # All readings that the term had in the same row. With these, rows can still be counted
        # after a name is split off from the term.
        "readings_in_row": pa.int8(),
        "frequency": pa.int64(),
        # How often it was a noun or an entire phrase, rather than part of a longer phrase.
        "times_whole": pa.int64(),
        # Each row that has the term is counted once, under any one of the term's spellings.
        "rows": pa.int64(),
    }
)
KEYS = ("term", "spelling", "opens_sentence", "reading", "readings_in_row")

_LONGEST_WORD = 100
# A lone letter is no term, though it may be part of one: `vitamin C`.
_NEVER_A_TERM_ALONE = r"^(?i:[a-z]|etc)$"


@dataclass(frozen=True)
class Extraction:
    """The options of term extraction, which docs/terms.md describes."""

    type: TermType = "noun"
    score: Score = "frequency"
    threshold: int = 2
    max_length: int = 12
    case_sensitive: bool = False

    def __post_init__(self) -> None:
        if self.type not in get_args(TermType):
            raise InputError(f"type is one of {', '.join(get_args(TermType))}.")
        if self.score not in get_args(Score):
            raise InputError(f"score is one of {', '.join(get_args(Score))}.")
        if self.threshold < 1 or self.max_length < 1:
            raise InputError(
                Message(Option("threshold"), " and ", Option("max_length"), " are at least 1.")
            )


def count(texts: pa.Array, options: Extraction) -> pa.Table:
    """Count the candidate terms in a batch of texts, as a table with the schema COUNTS."""
    tokens = tokenize(texts)
    if not len(tokens.ids):
        return COUNTS.empty_table()
    starts_sentence = sentence_starts(tokens)
    tags = tag(tokens, starts_sentence)
    tags[np.asarray(pc.utf8_length(tokens.distinct))[tokens.ids] > _LONGEST_WORD] = Tag.OTHER
    is_first_word = _first_words(tokens, starts_sentence)
    readings = names.readings(tokens, starts_sentence, is_first_word, tags)
    capital_means_nothing = (
        is_first_word & (tags != Tag.NAME) & ~names.may_be_names(tokens, readings)
    )
    speller = _PhraseSpeller(tokens, capital_means_nothing, options.case_sensitive)

    occurrences = []
    for phrases in _phrases_by_length(tokens, tags, starts_sentence, options):
        columns = {
            "term": speller.terms(phrases),
            "spelling": speller.spellings(phrases),
            "opens_sentence": is_first_word[phrases.starts],
            "reading": readings[phrases.starts + phrases.length - 1],
            "is_whole": phrases.is_whole,
            "row": tokens.rows[phrases.starts],
        }
        occurrences.append(pa.table(columns))
    if not occurrences:
        return COUNTS.empty_table()
    return _totals(pa.concat_tables(occurrences))


class _Phrases(NamedTuple):
    """The phrases of one length: the first token of each, and whether no longer one holds it."""

    length: int
    starts: np.ndarray
    is_whole: np.ndarray


def _phrases_by_length(
    tokens: Tokens, tags: np.ndarray, starts_sentence: np.ndarray, options: Extraction
) -> Iterator[_Phrases]:
    """Find the runs of adjectives, numbers and nouns that include a noun, shortest first."""
    fits_phrase = tags != Tag.OTHER
    extends_left = np.roll(fits_phrase, 1) & ~starts_sentence
    extends_right = np.roll(fits_phrase & ~starts_sentence, -1)
    nouns_before = np.concatenate([[0], np.cumsum(tags >= Tag.NOUN)])
    longest = 1 if options.type == "noun" else options.max_length

    run_starts = np.flatnonzero(fits_phrase)
    for length in range(1, longest + 1):
        starts = run_starts[nouns_before[run_starts + length] > nouns_before[run_starts]]
        if length > 1:
            is_whole = ~extends_left[starts] & ~extends_right[starts + length - 1]
            yield _Phrases(length, starts, is_whole)
        elif options.type != "phrase":
            trivial = np.asarray(pc.match_substring_regex(tokens.distinct, _NEVER_A_TERM_ALONE))
            starts = starts[~trivial[tokens.ids[starts]]]
            yield _Phrases(length, starts, is_whole=np.ones(len(starts), bool))
        run_starts = run_starts[extends_right[run_starts + length - 1]]
        if not len(run_starts):
            break


class _PhraseSpeller:
    """Writes runs of tokens as text: as they were spelled, and as the term that they count for."""

    def __init__(
        self, tokens: Tokens, capital_means_nothing: np.ndarray, case_sensitive: bool
    ) -> None:
        words = tokens.spellings
        self._spelling_ids = tokens.ids
        self._spellings = pa.array(words, pa.string())
        self._term_ids = tokens.ids
        if case_sensitive:
            # A capital that only starts a sentence makes no other term. So each word is listed
            # again without its capital, and such tokens point into that second half.
            self._term_ids = np.where(capital_means_nothing, tokens.ids + len(words), tokens.ids)
            words = [*words, *map(lexicon.uncapitalized, words)]
        fold = str if case_sensitive else str.casefold
        self._inner_words = pa.array([fold(word) for word in words], pa.string())
        self._last_words = pa.array([fold(lexicon.singular(word)) for word in words], pa.string())

    def spellings(self, phrases: _Phrases) -> pa.Array:
        """Write each phrase as the text has it."""
        words = [
            self._spellings.take(self._spelling_ids[phrases.starts + offset])
            for offset in range(phrases.length)
        ]
        return pc.binary_join_element_wise(*words, " ")

    def terms(self, phrases: _Phrases) -> pa.Array:
        """Write each phrase with its case folded and its last word in the singular."""
        last = phrases.length - 1
        words = [
            self._inner_words.take(self._term_ids[phrases.starts + offset])
            for offset in range(last)
        ]
        words.append(self._last_words.take(self._term_ids[phrases.starts + last]))
        return pc.binary_join_element_wise(*words, " ")


def _first_words(tokens: Tokens, starts_sentence: np.ndarray) -> np.ndarray:
    """Mark the first word of each sentence, even after a quotation mark or a bullet."""
    word_positions = np.flatnonzero(tokens.is_word[tokens.ids])
    sentence_of_word = np.cumsum(starts_sentence)[word_positions]
    is_first = np.zeros(len(starts_sentence), bool)
    is_first[word_positions[np.diff(sentence_of_word, prepend=-1) != 0]] = True
    return is_first


def _totals(occurrences: pa.Table) -> pa.Table:
    """Turn a table with a line for each occurrence into a table of COUNTS."""
    size = len(occurrences)
    term_ids = pc.dictionary_encode(occurrences["term"].combine_chunks()).indices.to_numpy()
    term_and_row = packed(term_ids, occurrences["row"].to_numpy())
    order = np.argsort(term_and_row)
    starts_pair = np.diff(term_and_row[order], prepend=-1) != 0

    is_first_in_row = np.zeros(size, np.int64)
    is_first_in_row[order] = starts_pair

    sorted_readings = occurrences["reading"].to_numpy()[order]
    readings_of_pair = np.bitwise_or.reduceat(sorted_readings, np.flatnonzero(starts_pair))
    readings_in_row = np.zeros(size, np.int8)
    readings_in_row[order] = readings_of_pair[np.cumsum(starts_pair) - 1]

    columns = {
        "term": occurrences["term"],
        "spelling": occurrences["spelling"],
        "opens_sentence": occurrences["opens_sentence"],
        "reading": occurrences["reading"],
        "readings_in_row": readings_in_row,
        "frequency": np.ones(size, np.int64),
        "times_whole": occurrences["is_whole"].cast(pa.int64()),
        "rows": is_first_in_row,
    }
    return summed(pa.table(columns, schema=COUNTS), KEYS)
