"""From the totals of extraction to terms and their scores."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from dqs.terms import lexicon
from dqs.terms.exclusions import excluded
from dqs.terms.extraction import Extraction, uncapitalized
from dqs.text.totals import summed

_SPACE_IN_HAN = re.compile("(?<=[\u3041-\u9fff]) (?=[\u3041-\u9fff])")


class Term(NamedTuple):
    text: str
    score: float
    frequency: int


def score(
    totals: pa.Table, rows: int, options: Extraction, exclusions: Iterable[str]
) -> list[Term]:
    """Highest first. A phrase is reported if it stood whole at least once."""
    terms = summed(totals.drop_columns(["spelling", "opens"]), ["term"])
    terms = terms.filter((pc.field("frequency") >= options.threshold) & (pc.field("whole") > 0))
    spellings: dict[str, dict[tuple[str, bool], int]] = defaultdict(dict)
    kept = totals.filter(pc.is_in(totals["term"], terms["term"].combine_chunks()))
    for term, spelling, opens, frequency in _tuples(kept, "term", "spelling", "opens", "frequency"):
        spellings[term][spelling, opens] = frequency
    found = [
        Term(
            shown(spellings[term], term if options.case_sensitive else None),
            frequency * log(rows / with_term) if options.score == "tfidf" else frequency,
            frequency,
        )
        for term, frequency, with_term in _tuples(terms, "term", "frequency", "rows")
    ]
    banned = excluded([term.text for term in found], exclusions)
    allowed = (term for term, out in zip(found, banned, strict=True) if not out)
    return sorted(allowed, key=lambda term: (-term.score, term.text.casefold(), term.text))


def shown(counts: dict[tuple[str, bool], int], exact: str | None) -> str:
    """The commonest spelling, in the singular, without a capital that only starts a sentence.

    Where case matters the term has one spelling, which is `exact`.
    """
    inside = {_singular(spelling) for spelling, opens in counts if not opens}
    votes: Counter[str] = Counter()
    for (spelling, opens), frequency in counts.items():
        single = _singular(spelling)
        if opens and single[1:] == single[1:].lower():
            first, space, rest = single.partition(" ")
            if single.lower() in inside:
                single = single.lower()
            elif single not in inside:
                single = uncapitalized(first) + space + rest
        votes[exact or single] += frequency
    best = min(votes, key=lambda text: (-votes[text], sum(map(str.isupper, text)), text))
    # A name that is only ever seen in the plural keeps it: `United States`.
    plural = all(_singular(spelling) != spelling for spelling, _ in counts)
    if plural and best.rpartition(" ")[2].istitle():
        best = min((each for each, _ in counts if _singular(each) == best), default=best)
    return _SPACE_IN_HAN.sub("", best)


def _singular(spelling: str) -> str:
    front, space, last = spelling.rpartition(" ")
    return front + space + lexicon.singular(last)


def _tuples(table: pa.Table, *names: str) -> "zip[tuple[Any, ...]]":
    return zip(*(table[name].to_pylist() for name in names), strict=True)
