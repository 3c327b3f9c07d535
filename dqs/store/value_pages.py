"""A page of a domain's values, and how to find one in a domain that is in memory.

A published version is always loaded whole, so it is searched here. A draft is searched in SQL, by
`drafts.values`. Both use the keys of `searching`, and so give the same groups in the same order.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from dqs.knowledge.records import Domain, Kind, Value
from dqs.knowledge.value_edits import Groups
from dqs.store.searching import search_key, sort_key


class Group(NamedTuple):
    """A leading value with its other spellings, or an invalid value or placeholder alone."""

    value: str
    kind: str
    synonyms: list[str]
    errors: list[str]


class Page(NamedTuple):
    """Some of a domain's groups. `total` counts the matching groups on all pages."""

    total: int
    groups: list[Group]


def groups_of(members_by_group: Iterable[Sequence[Value]]) -> list[Group]:
    """Turn the values of each group into the form in which a page shows them."""
    groups = []
    for members in members_by_group:
        head = next(value for value in members if value.target is None)
        synonyms = sorted(value.text for value in members if value.kind is Kind.SYNONYM)
        errors = sorted(value.text for value in members if value.kind is Kind.ERROR)
        groups.append(Group(head.text, head.kind, synonyms=synonyms, errors=errors))
    return groups


class SortedValues:
    """The values of a domain in memory, sorted once so that each page is quick to find."""

    def __init__(self, domain: Domain) -> None:
        groups = Groups(domain.values, domain.settings.case_sensitive)
        members: dict[str, list[Value]] = defaultdict(list)
        for value in groups:
            members[groups.head(value)].append(value)
        self._members_by_group = [members[head] for head in sorted(members, key=sort_key)]

    def page(self, search: str, offset: int, limit: int) -> Page:
        """Return one page of the groups that have a spelling with the search text in it."""
        matching = self._members_by_group
        if fragment := search_key(search):
            with_keys = zip(matching, self._search_keys, strict=True)
            matching = [members for members, keys in with_keys if fragment in keys]
        return Page(len(matching), groups_of(matching[offset : offset + limit]))

    @cached_property
    def _search_keys(self) -> list[bytes]:
        """The keys of each group, one to a line. No key holds a line break, so none is searched."""
        return [
            b"\n".join(search_key(value.text) for value in members)
            for members in self._members_by_group
        ]
