"""Applying term relations to a value."""

from collections.abc import Sequence

from dqs.cleansing.suffixes import follows_name, is_state_code, opens_clause
from dqs.knowledge.records import Relation
from dqs.text.keys import key
from dqs.text.phrases import Match, PhraseFinder


class Rewriter:
    def __init__(self, relations: Sequence[Relation]) -> None:
        self._terms = {key(relation.term): relation for relation in relations}
        # A replacement is found as a phrase too, so that no term inside it is replaced again.
        replacements = [relation.replacement for relation in relations]
        self._suffixes = {key(part) for r in relations if r.suffix for part in r[:2]}
        self.has_terms = bool(relations)
        self._finder = PhraseFinder([*self._terms, *replacements])

    def rewrite(self, text: str) -> str:
        """The text after one pass, which a second pass would leave alone."""
        if not self.has_terms:
            return text
        result = self._pass(text)
        # A replacement and its neighbour can spell a longer term, which no edit can foresee.
        return result if result == text or self._pass(result) == result else text

    def _pass(self, text: str) -> str:
        matches = list(self._finder.find(text))
        suffixes: list[Match] = []
        for match in matches:
            if match.key in self._suffixes and _is_in_the_street(match, suffixes, text):
                suffixes.append(match)
        pieces, done = [], 0
        for match in matches:
            relation = self._relation(match)
            if relation is None or match.start < done:
                continue
            last = [match] == suffixes[-1:]
            if relation.suffix and not (
                last and follows_name(text[: match.start], text[match.end :])
            ):
                continue
            pieces += [text[done : match.start], _apart(text, match, relation.replacement)]
            done = match.end
            if relation.replacement.endswith(".") and text.startswith(".", done):
                done += 1
        return "".join([*pieces, text[done:]])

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


def _is_in_the_street(match: Match, earlier: list[Match], text: str) -> bool:
    """Not so the `St.` of `12 Main Street, St. Louis`, or the `CT` of `Hartford CT 06103`."""
    since_street = text[earlier[-1].end : match.start] if earlier else ""
    word, after = text[match.start : match.end], text[match.end : match.end + 20]
    return not (opens_clause(text[: match.start]) or is_state_code(word, since_street, after))
