"""Edits of a domain's term relations, which keep them free of chains and cycles."""

from collections.abc import Iterable, Iterator

from dqs.errors import ConflictError, not_found, quoted
from dqs.knowledge.records import Relation, entered
from dqs.text.keys import key
from dqs.text.phrases import PhraseFinder


class Relations:
    """A domain's term relations, by the key of their term."""

    def __init__(self, relations: Iterable[Relation] = ()) -> None:
        self._relations = {key(relation.term): relation for relation in relations}

    def __iter__(self) -> Iterator[Relation]:
        return iter(self._relations.values())

    def add(self, term: str, replacement: str, suffix: bool = False) -> Relation:
        """Add one relation. Call `chains` once all are in."""
        relation = Relation(entered(term, "term"), entered(replacement, "replacement"), suffix)
        found = self._relations.setdefault(key(term), relation)
        if (found.replacement, found.suffix) != (relation.replacement, suffix):
            raise ConflictError(
                f"{quoted(found.term)} is already replaced by {quoted(found.replacement)}"
                f"{' as a suffix' if found.suffix else ''}. Use `dqs relation remove` first."
            )
        return found

    def remove(self, term: str) -> None:
        if self._relations.pop(key(term), None) is None:
            raise not_found("term", term, (relation.term for relation in self), "the domain")

    def chains(self) -> Iterator[tuple[Relation, Relation, str]]:
        """Each pair in which the second would rewrite what the first wrote, and the complaint."""
        finder = PhraseFinder(self._relations)
        for first in self:
            for match in finder.find(first.replacement):
                second = self._relations[match.key]
                end = max(match.end, match.start + len(second.replacement))
                # `Ave` -> `Ave.` beside `Avenue` -> `Ave.` is no chain: both end at one text.
                written = first.replacement, first.replacement[match.start : end]
                if second.replacement not in written:
                    yield (
                        first,
                        second,
                        f"{_arrow(first)} and {_arrow(second)} form a chain: the second would"
                        " rewrite the first's result. Give each term its final replacement.",
                    )

    def check(self) -> None:
        for _, _, complaint in self.chains():
            raise ConflictError(complaint)


def _arrow(relation: Relation) -> str:
    return f"{quoted(relation.term)} -> {quoted(relation.replacement)}"
