"""Applying term relations to a value."""

import re
from collections.abc import Sequence

from dqs.knowledge.records import Relation
from dqs.text.keys import key
from dqs.text.phrases import Match, PhraseFinder
from dqs.text.tidying import tidy
from dqs.valuetypes.addresses.streets import StreetFinder, names_streets

# A suffix follows a name: not nothing, a break between clauses, or a number that opens the clause.
_NO_NAME_BEFORE = re.compile(r"(?:^|[,;:(\n])\s*(?:#?\d[\d/-]*[A-Za-z]?\s*)?$")
_LOOK_BACK = 50


class Rewriter:
    def __init__(self, relations: Sequence[Relation]) -> None:
        # Cells come tidied, so a term that is not tidy is also looked for as it would be.
        self._terms = {key(tidy(r.term)): r for r in sorted(relations) if tidy(r.term)}
        self._terms |= {key(relation.term): relation for relation in relations}
        # A replacement is found as a phrase too, so that no term inside it is replaced again.
        replacements = [relation.replacement for relation in relations]
        self._finder = PhraseFinder([*self._terms, *replacements])
        self._suffixes = {term for term, relation in self._terms.items() if relation.suffix}
        self._suffixes |= {key(relation.replacement) for relation in relations if relation.suffix}
        words = frozenset(suffix.replace(".", "") for suffix in self._suffixes)
        self._streets = StreetFinder(words) if names_streets(words) else None
        self.has_terms = bool(relations)

    def rewrite(self, text: str) -> str:
        """The text after one pass, which a second pass would leave alone."""
        if not self.has_terms:
            return text
        result = self._pass(text)
        # A replacement and its neighbour can spell a longer term, which no edit can foresee.
        return result if result == text or self._pass(result) == result else text

    def _pass(self, text: str) -> str:
        matches = list(self._finder.find(text))
        changes = [
            (match, relation)
            for match in matches
            if (relation := self._relation(match))
            and text[match.start : match.end] != relation.replacement
        ]
        if any(relation.suffix for _, relation in changes):
            starts = self._suffix_starts(text, matches)
            changes = [(m, r) for m, r in changes if not r.suffix or m.start in starts]
        if not changes:
            return text
        pieces, done = [], 0
        for match, relation in changes:
            if match.start < done:
                continue
            pieces += [text[done : match.start], _apart(text, match, relation.replacement)]
            done = match.end
            if relation.replacement.endswith(".") and text.startswith(".", done):
                done += 1
        return tidy("".join([*pieces, text[done:]]))

    def _suffix_starts(self, text: str, matches: list[Match]) -> set[int]:
        """Where the suffixes that count start: a street's own, or else the last after a name."""
        suffixes = [match for match in matches if match.key in self._suffixes]
        if self._streets:
            return self._streets.suffix_starts(text)
        start = suffixes[-1].start
        before = text[max(start - _LOOK_BACK, 0) : start]
        return set() if _NO_NAME_BEFORE.search(before) else {start}

    def _relation(self, match: Match) -> Relation | None:
        if match.key in self._terms:
            return self._terms[match.key]
        # `AVE.` is found as the replacement `Ave.`, but is also the term `Ave` and a period.
        relation = self._terms.get(match.key.removesuffix("."))
        return relation if relation and key(relation.replacement) == match.key else None


def _apart(text: str, match: Match, replacement: str) -> str:
    """Where a sign stood between words, its replacement does not fuse with them: `A and B`."""
    before = text[match.start - 1 : match.start].isalnum() and replacement[0].isalnum()
    after = text[match.end : match.end + 1].isalnum() and replacement[-1].isalnum()
    return " " * before + replacement + " " * after
