"""Turning the totals of `extraction` into ranked terms, each in its best spelling."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.totals import summed
from dqs.english import lexicon
from dqs.english.exclusions import excluded
from dqs.freetext.extraction import Extraction
from dqs.freetext.names import Occurrences, WordUse, readings_of_name

# Each Han or Hiragana character is a token, but they are written without spaces.
_SPACE_IN_HAN = re.compile("(?<=[\u3041-\u9fff]) (?=[\u3041-\u9fff])")
# Plain integers are much quicker than flags in the loops below.
_COMMON = WordUse.COMMON.value
_NO_READINGS = 0


class Term(NamedTuple):
    """A term as it is reported."""

    text: str
    score: float
    frequency: int


class _Sense(NamedTuple):
    """One meaning of a term. `window` and the name `Windows` are two senses of one term."""

    text: str
    frequency: int
    rows: int


def score(
    totals: pa.Table, rows: int, options: Extraction, exclusions: Iterable[str]
) -> list[Term]:
    """Score the terms of a corpus that has so many rows, and list them highest first."""
    terms = []
    for term, occurrences in _occurrences_by_term(totals, options.threshold).items():
        for sense in _senses(term, occurrences, options.case_sensitive):
            if sense.frequency >= options.threshold:
                weight = log(rows / sense.rows) if options.score == "tfidf" else 1
                text = _SPACE_IN_HAN.sub("", sense.text)
                terms.append(Term(text, sense.frequency * weight, sense.frequency))
    banned = excluded([term.text for term in terms], exclusions)
    allowed = (term for term, is_banned in zip(terms, banned, strict=True) if not is_banned)
    return sorted(allowed, key=lambda term: (-term.score, term.text.casefold(), term.text))


def _occurrences_by_term(totals: pa.Table, threshold: int) -> dict[str, list[Occurrences]]:
    """Group the totals by term. Terms that are too rare or never stood whole are left out."""
    terms = summed(totals.select(["term", "frequency", "times_whole"]), ["term"])
    terms = terms.filter((pc.field("frequency") >= threshold) & (pc.field("times_whole") > 0))
    kept = totals.filter(pc.is_in(totals["term"], terms["term"].combine_chunks()))
    columns = [kept[name].to_pylist() for name in Occurrences._fields]
    entries = map(Occurrences._make, zip(*columns, strict=True))
    by_term = defaultdict(list)
    for term, entry in zip(kept["term"].to_pylist(), entries, strict=True):
        by_term[term].append(entry)
    return by_term


def _senses(term: str, occurrences: list[Occurrences], case_sensitive: bool) -> Iterator[_Sense]:
    """Give the name that looks like the term's plural, if there is one, and then the term."""
    name_readings = _NO_READINGS
    # Where case matters, a term that ends in lower case has been told from the name already.
    may_be_name = not (case_sensitive and term.rpartition(" ")[2].islower())
    if may_be_name and any(entry.reading != _COMMON for entry in occurrences):
        name_readings = readings_of_name(occurrences).value

    for readings in filter(None, [name_readings, ~name_readings]):
        entries = []
        frequency = times_whole = rows = 0
        for entry in occurrences:
            if entry.reading & readings:
                entries.append(entry)
                frequency += entry.frequency
                times_whole += entry.times_whole
            if entry.readings_in_row & readings:
                rows += entry.rows
        if not times_whole:
            continue
        if readings == name_readings:
            text = _commonest_spelling(entries)
        else:
            text = term if case_sensitive else _commonest_singular(entries)
            if not name_readings:
                text = _plural_if_never_singular(text, entries)
        yield _Sense(text, frequency, rows)


def _commonest_spelling(entries: list[Occurrences]) -> str:
    votes: Counter[str] = Counter()
    for entry in entries:
        votes[entry.spelling] += entry.frequency
    return _winner(votes)


def _commonest_singular(entries: list[Occurrences]) -> str:
    """Choose the commonest singular spelling, without a capital that only starts a sentence."""
    mid_sentence = {_singular(entry.spelling) for entry in entries if not entry.opens_sentence}
    votes: Counter[str] = Counter()
    for entry in entries:
        single = _singular(entry.spelling)
        if entry.opens_sentence and single[1:] == single[1:].lower():
            if single.lower() in mid_sentence:
                single = single.lower()
            elif single not in mid_sentence:
                first_word, space, later_words = single.partition(" ")
                single = lexicon.uncapitalized(first_word) + space + later_words
        votes[single] += entry.frequency
    return _winner(votes)


def _winner(votes: Counter[str]) -> str:
    """Choose the spelling with the most votes. In a tie, the fewest capitals win."""
    return min(votes, key=lambda text: (-votes[text], sum(map(str.isupper, text)), text))


def _plural_if_never_singular(single: str, entries: list[Occurrences]) -> str:
    """Restore the plural of a capitalised term that is never seen singular: `the Rangers`."""
    if not single.rpartition(" ")[2].istitle():
        return single
    spellings = [entry.spelling for entry in entries]
    if any(_singular(spelling) == spelling for spelling in spellings):
        return single
    plurals = [spelling for spelling in spellings if _singular(spelling) == single]
    return min(plurals, default=single)


def _singular(phrase: str) -> str:
    """Put the last word of a phrase in the singular."""
    front, space, last = phrase.rpartition(" ")
    return front + space + lexicon.singular(last)
