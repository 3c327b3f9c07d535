"""From the totals of extraction to terms and their scores."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.totals import summed
from dqs.freetext import lexicon
from dqs.freetext.exclusions import excluded
from dqs.freetext.extraction import Extraction, uncapitalized
from dqs.freetext.names import Occurrences, Reading, readings_of_name

_SPACE_IN_HAN = re.compile("(?<=[\u3041-\u9fff]) (?=[\u3041-\u9fff])")
_COMMON = Reading.COMMON.value

Frequencies = dict[tuple[str, bool], int]  # by spelling, and whether it started a sentence


class Term(NamedTuple):
    text: str
    score: float
    frequency: int


def score(
    totals: pa.Table, rows: int, options: Extraction, exclusions: Iterable[str]
) -> list[Term]:
    """Highest first. A phrase is reported if it stood whole at least once."""
    terms = summed(totals.select(["term", "frequency", "whole"]), ["term"])
    terms = terms.filter((pc.field("frequency") >= options.threshold) & (pc.field("whole") > 0))
    kept = totals.filter(pc.is_in(totals["term"], terms["term"].combine_chunks()))
    by_term: dict[str, list[Occurrences]] = defaultdict(list)
    entries = map(Occurrences._make, _tuples(kept, *Occurrences._fields))
    for term, entry in zip(kept["term"].to_pylist(), entries, strict=True):
        by_term[term].append(entry)
    found = []
    for term, occurrences in by_term.items():
        for text, frequency, with_term in _senses(term, occurrences, options.case_sensitive):
            if frequency >= options.threshold:
                weight = log(rows / with_term) if options.score == "tfidf" else 1
                found.append(Term(text, frequency * weight, frequency))
    banned = excluded([term.text for term in found], exclusions)
    allowed = (term for term, out in zip(found, banned, strict=True) if not out)
    return sorted(allowed, key=lambda term: (-term.score, term.text.casefold(), term.text))


def _senses(
    term: str, occurrences: list[Occurrences], case_sensitive: bool
) -> Iterator[tuple[str, int, int]]:
    """The text, frequency and rows of a term, and apart from it those of a name like its plural."""
    of_name = 0
    # Where case matters, a term that ends in a small word has been told from the name already.
    may_be_name = not (case_sensitive and term.rpartition(" ")[2].islower())
    if may_be_name and any(entry.reading != _COMMON for entry in occurrences):
        of_name = readings_of_name(occurrences).value
    for readings in [of_name, ~of_name] if of_name else [~0]:
        frequencies: Frequencies = defaultdict(int)
        whole = rows = 0
        for entry in occurrences:
            if entry.reading & readings:
                frequencies[entry.spelling, entry.opens] += entry.frequency
                whole += entry.whole
            if entry.readings_in_row & readings:
                rows += entry.rows
        if not whole:
            continue
        if readings == of_name:
            text = _commonest_name(frequencies)
        else:
            text = term if case_sensitive else _commonest_singular(frequencies)
            text = text if of_name else _plural_if_never_singular(text, frequencies)
        yield _SPACE_IN_HAN.sub("", text), sum(frequencies.values()), rows


def _commonest_name(frequencies: Frequencies) -> str:
    votes: Counter[str] = Counter()
    for (spelling, _), frequency in frequencies.items():
        votes[spelling] += frequency
    return _winner(votes)


def _commonest_singular(frequencies: Frequencies) -> str:
    """The commonest spelling, in the singular, without a capital that only starts a sentence."""
    inside = {_singular(spelling) for spelling, opens in frequencies if not opens}
    votes: Counter[str] = Counter()
    for (spelling, opens), frequency in frequencies.items():
        single = _singular(spelling)
        if opens and single[1:] == single[1:].lower():
            first, space, rest = single.partition(" ")
            if single.lower() in inside:
                single = single.lower()
            elif single not in inside:
                single = uncapitalized(first) + space + rest
        votes[single] += frequency
    return _winner(votes)


def _winner(votes: Counter[str]) -> str:
    """The spelling with the most votes, and of those the one with the fewest capitals."""
    return min(votes, key=lambda text: (-votes[text], sum(map(str.isupper, text)), text))


def _plural_if_never_singular(single: str, frequencies: Frequencies) -> str:
    """A capitalised term that is only ever seen in the plural keeps it: `the Rangers`."""
    spellings = [spelling for spelling, _ in frequencies]
    if single.rpartition(" ")[2].istitle() and all(_singular(s) != s for s in spellings):
        return min((s for s in spellings if _singular(s) == single), default=single)
    return single


def _singular(spelling: str) -> str:
    front, space, last = spelling.rpartition(" ")
    return front + space + lexicon.singular(last)


def _tuples(table: pa.Table, *names: str) -> "zip[tuple[Any, ...]]":
    return zip(*(table[name].to_pylist() for name in names), strict=True)
