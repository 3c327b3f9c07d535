"""Deciding which words of a text are suffixes, for the term relations that replace only those."""

import re
from collections.abc import Sequence
from functools import partial

from dqs.cleansing.values.relations import SuffixChooser
from dqs.knowledge.records import Relation
from dqs.text.keys import key
from dqs.text.phrases import Match
from dqs.text.tidying import tidy
from dqs.valuetypes.addresses.streets import StreetFinder, names_streets

# What ends a text in which no name has come yet: its start or a break between clauses, and then
# perhaps a number.
_NO_NAME_YET = re.compile(r"(?:^|[,;:(\n])\s*(?:#?\d[\d/-]*[A-Za-z]?\s*)?$")
_CHARACTERS_TO_LOOK_BACK = 50


def suffix_chooser(relations: Sequence[Relation]) -> SuffixChooser:
    """Return the way of choosing suffixes that suits these relations.

    If they are kinds of street, a text is read as an address. Any others, such as `Corporation`,
    are taken to end a name.
    """
    spellings = []
    for relation in relations:
        if relation.suffix:
            spellings += [relation.term, tidy(relation.term), relation.replacement]
    words = frozenset(key(spelling).replace(".", "") for spelling in spellings if spelling)
    if not names_streets(words):
        return _last_after_a_name
    return partial(_of_the_street, StreetFinder(words))


def _of_the_street(streets: StreetFinder, text: str, candidates: Sequence[Match]) -> set[int]:
    """Choose the suffix of the street in an address, whichever other words look like one."""
    return streets.suffix_starts(text)


def _last_after_a_name(text: str, candidates: Sequence[Match]) -> set[int]:
    """Choose the last candidate, if a name stands before it."""
    start = candidates[-1].start
    before = text[max(start - _CHARACTERS_TO_LOOK_BACK, 0) : start]
    return set() if _NO_NAME_YET.search(before) else {start}
