"""Applying term relations, which replace a word or a phrase inside a value."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from dqs.knowledge.records import Relation
from dqs.text.keys import key
from dqs.text.phrases import Match, PhraseFinder
from dqs.text.tidying import tidy

# Given a text and the phrases in it that can be suffixes, says where its real suffixes start.
SuffixChooser: TypeAlias = Callable[[str, Sequence[Match]], set[int]]


class TermReplacer:
    """Replaces a domain's terms in a text.

    A relation that is marked as a suffix applies only where `choose_suffixes` says that it is one.
    """

    def __init__(self, relations: Sequence[Relation], choose_suffixes: SuffixChooser) -> None:
        self.has_terms = bool(relations)
        self._choose_suffixes = choose_suffixes
        # Cells come tidied, so a term that is not tidy is also looked for in its tidy form.
        self._terms = {
            key(tidy(relation.term)): relation
            for relation in sorted(relations)
            if tidy(relation.term)
        }
        self._terms |= {key(relation.term): relation for relation in relations}
        # A replacement is found as a phrase too, so that no term inside it is replaced again.
        replacements = [relation.replacement for relation in relations]
        self._finder = PhraseFinder([*self._terms, *replacements])
        self._suffixes = {term for term, relation in self._terms.items() if relation.suffix}
        self._suffixes |= {key(relation.replacement) for relation in relations if relation.suffix}

    def replace(self, text: str) -> str:
        """Return the text with its terms replaced, unless a second pass would change that again."""
        if not self.has_terms:
            return text
        result = self._replace_once(text)
        # A replacement and its neighbour can spell a longer term, which no edit can foresee.
        return result if result == text or self._replace_once(result) == result else text

    def _replace_once(self, text: str) -> str:
        changes = self._changes(text)
        if not changes:
            return text
        pieces = []
        position = 0
        for match, relation in changes:
            if match.start < position:
                continue
            pieces += [text[position : match.start], _spaced(text, match, relation.replacement)]
            position = match.end
            if relation.replacement.endswith(".") and text.startswith(".", position):
                position += 1  # one period is enough
        return tidy("".join([*pieces, text[position:]]))

    def _changes(self, text: str) -> list[tuple[Match, Relation]]:
        """Find each phrase that is to be replaced, with its relation."""
        matches = list(self._finder.find(text))
        changes = []
        for match in matches:
            relation = self._relation_of(match)
            if relation and text[match.start : match.end] != relation.replacement:
                changes.append((match, relation))
        if not any(relation.suffix for _, relation in changes):
            return changes
        candidates = [match for match in matches if match.key in self._suffixes]
        suffix_starts = self._choose_suffixes(text, candidates)
        return [
            (match, relation)
            for match, relation in changes
            if not relation.suffix or match.start in suffix_starts
        ]

    def _relation_of(self, match: Match) -> Relation | None:
        if match.key in self._terms:
            return self._terms[match.key]
        # `AVE.` is found as the replacement `Ave.`, but is also the term `Ave` and a period.
        relation = self._terms.get(match.key.removesuffix("."))
        return relation if relation and key(relation.replacement) == match.key else None


def _spaced(text: str, match: Match, replacement: str) -> str:
    """Add spaces where a replacement would fuse with its neighbours: `A&B` becomes `A and B`."""
    if text[match.start - 1 : match.start].isalnum() and replacement[0].isalnum():
        replacement = " " + replacement
    if text[match.end : match.end + 1].isalnum() and replacement[-1].isalnum():
        replacement += " "
    return replacement
