"""Edits of a domain's term relations, which keep them free of chains and cycles."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dqs.errors import ConflictError, not_found, quoted
from dqs.knowledge.checks import entered
from dqs.knowledge.records import Relation
from dqs.messages import Command, Remedy
from dqs.text.keys import key
from dqs.text.phrases import PhraseFinder


class Chain(NamedTuple):
    """Two relations of which the second would rewrite what the first wrote."""

    first: Relation
    second: Relation
    complaint: str


class Relations:
    """A domain's term relations, to be edited. Each term has one replacement."""

    def __init__(self, relations: Iterable[Relation] = ()) -> None:
        self._relations = {key(relation.term): relation for relation in relations}

    def __iter__(self) -> Iterator[Relation]:
        return iter(self._relations.values())

    def add(self, term: str, replacement: str, suffix: bool = False) -> Relation:
        """Add a relation, and return it as it is stored. Call `check` once all have been added."""
        relation = Relation(entered(term, "term"), entered(replacement, "replacement"), suffix)
        stored = self._relations.setdefault(key(term), relation)
        if stored.replacement != relation.replacement or stored.suffix != suffix:
            manner = " as a suffix" if stored.suffix else ""
            raise ConflictError(
                f"{quoted(stored.term)} is already replaced by"
                f" {quoted(stored.replacement)}{manner}.",
                remedy=Remedy("Use ", Command("relation remove"), " first."),
            )
        return stored

    def remove(self, term: str) -> None:
        """Remove the relation of a term."""
        if self._relations.pop(key(term), None) is None:
            raise not_found("term", term, (relation.term for relation in self), "the domain")

    def chains(self) -> Iterator[Chain]:
        """Find each pair of relations in which the second would rewrite what the first wrote."""
        finder = PhraseFinder(self._relations)
        for first in self:
            for match in finder.find(first.replacement):
                second = self._relations[match.key]
                # `Ave` -> `Ave.` beside `Avenue` -> `Ave.` is no chain: both end at one text.
                end = max(match.end, match.start + len(second.replacement))
                already_written = first.replacement, first.replacement[match.start : end]
                if second.replacement not in already_written:
                    yield Chain(first, second, _complaint(first, second))

    def check(self) -> None:
        """Refuse the relations if any two of them form a chain."""
        if chain := next(self.chains(), None):
            raise ConflictError(chain.complaint)


def _complaint(first: Relation, second: Relation) -> str:
    return (
        f"{_as_arrow(first)} and {_as_arrow(second)} form a chain: the second would"
        " rewrite the first's result. Give each term its final replacement."
    )


def _as_arrow(relation: Relation) -> str:
    return f"{quoted(relation.term)} -> {quoted(relation.replacement)}"
