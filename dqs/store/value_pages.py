"""A page of a domain's values, and how to find one in a domain that is in memory.

A published version is always loaded whole, so it is searched here. A draft is searched in SQL, by
`drafts.values`. Both use the keys of `searching`, and so give the same groups in the same order.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from dqs.knowledge.records import Domain, Kind, Value
from dqs.knowledge.value_edits import Groups
from dqs.store.searching import search_key, sort_key
from dqs.text.keys import key

MEMBER_KINDS = Kind.SYNONYM, Kind.ERROR
KINDS_TO_COMPLETE = Kind.LEADING, Kind.SYNONYM

# UTF-8 never holds these bytes. So one index orders the values of each kind, and lists the heads of
# all groups before the rest.
_AFTER_ANY_TEXT = b"\xf8"
_PREFIXES = {
    Kind.LEADING: b"",
    Kind.INVALID: b"\xf9",
    Kind.PLACEHOLDER: b"\xfa",
    Kind.SYNONYM: b"\xfb",
    Kind.ERROR: b"\xfc",
}
_LONGEST_START = 200  # in bytes, well within a sort key


class Group(NamedTuple):
    """A leading value with its other spellings, or an invalid value or placeholder alone.

    In a list of synonyms or of errors, it is one of them with its `target`.
    """

    value: str
    kind: str
    synonyms: list[str]
    errors: list[str]
    target: str | None = None


class Page(NamedTuple):
    """Some of a domain's groups. `total` counts the matching groups on all pages.

    With `has_more`, counting stopped there.
    """

    total: int
    groups: list[Group]
    has_more: bool = False


def groups_of(members_by_group: Iterable[Sequence[Value]]) -> list[Group]:
    """Turn the values of each group into the form in which a page shows them."""
    groups = []
    for members in members_by_group:
        head = next(value for value in members if value.target is None)
        synonyms = sorted(value.text for value in members if value.kind is Kind.SYNONYM)
        errors = sorted(value.text for value in members if value.kind is Kind.ERROR)
        groups.append(Group(head.text, head.kind, synonyms=synonyms, errors=errors))
    return groups


def rows_of(values: Iterable[Value]) -> list[Group]:
    """Turn values into the form in which a page of one kind shows them, each alone."""
    return [Group(value.text, value.kind, [], [], value.target) for value in values]


def place_of(value: Value) -> bytes:
    """Return a value's sort key, which keeps the values of each kind together."""
    return sort_key(value.text, _PREFIXES[value.kind])


def places_of(kind: Kind | None, start: str = "") -> tuple[bytes, bytes]:
    """Return the bounds of the sort keys of one kind, or with None, of the heads of all groups.

    `start` narrows them to the values that begin with it.
    """
    if kind is None:
        return b"", _PREFIXES[Kind.SYNONYM]
    first = _PREFIXES[kind] + key(start).encode()[:_LONGEST_START]
    return first, first + _AFTER_ANY_TEXT


class SortedValues:
    """The values of a domain in memory, sorted once so that each page is quick to find."""

    def __init__(self, domain: Domain) -> None:
        groups = Groups(domain.values, domain.settings.case_sensitive)
        self._values = sorted(groups, key=place_of)
        self._members: dict[str, list[Value]] = defaultdict(list)
        for value in self._values:
            self._members[groups.head(value)].append(value)
        self.counts = Counter(value.kind for value in self._values)

    def page(self, search: str, offset: int, limit: int, kind: Kind | None = None) -> Page:
        """Return one page of the groups, or of the values of one kind, that hold the search."""
        positions: Sequence[int] = self._positions(kind)
        if fragment := search_key(search):
            positions = [number for number in positions if fragment in self._search_keys[number]]
        shown = [self._values[number] for number in positions[offset : offset + limit]]
        if kind in MEMBER_KINDS:
            return Page(len(positions), rows_of(shown))
        return Page(len(positions), groups_of(self._members[head.text] for head in shown))

    def completing(self, start: str, limit: int) -> list[Value]:
        """List leading values and synonyms that begin with a text, or if none do, that hold it."""
        beginning = [self._positions(kind, start)[:limit] for kind in KINDS_TO_COMPLETE]
        if found := [self._values[number] for number in chain(*beginning)]:
            return found[:limit]
        fragment = search_key(start)
        holding = (
            value
            for value, keys in zip(self._values, self._search_keys, strict=True)
            if fragment in keys
            and value.kind in KINDS_TO_COMPLETE
            and fragment in search_key(value.text)
        )
        return sorted(islice(holding, limit))

    def _positions(self, kind: Kind | None, start: str = "") -> range:
        first, end = places_of(kind, start)
        return range(
            bisect_left(self._values, first, key=place_of),
            bisect_left(self._values, end, key=place_of),
        )

    @cached_property
    def _search_keys(self) -> list[bytes]:
        """Each value's key, or its group's, one to a line. No key holds a line break."""
        return [
            b"\n".join(search_key(member.text) for member in self._members.get(value.text, [value]))
            for value in self._values
        ]
