"""What an edit did to each record of a knowledge base, item by item.

An *item* is the smallest thing that two people can edit apart, such as one value, rule or setting.
Each `Part` says what its items are. A *delta* has one record's changed items, before and after.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias, TypeVar

from dqs.knowledge.parts.part import Part
from dqs.knowledge.parts.table import BASE_PARTS, COLLECTIONS
from dqs.knowledge.records import KnowledgeBase
from dqs.text.keys import key

BASE = ""  # in place of a collection and a name, for what belongs to the knowledge base itself

# Beside the parts of its content, a delta can have these.
KB_NAME = "name"
DECISIONS = "decisions"  # on candidates, by their values
UNLISTED = "unlisted"  # what a domain does with values outside its list, if no setting says
BOOKKEEPING = "bookkeeping"  # what the store needs for an undo, and nobody is shown

# By an item's name, what it was and what it became. None stands for an item that is not there.
ChangedItems: TypeAlias = dict[str, tuple[Any, Any]]

R = TypeVar("R")

_PARTS: dict[str, dict[str, Part]] = {
    BASE: {part.field: part for part in BASE_PARTS},
    **{kind.field: {part.field: part for part in kind.parts} for kind in COLLECTIONS},
}
_BLANKS = {BASE: KnowledgeBase(), **{kind.field: kind.blank for kind in COLLECTIONS}}


class DecisionItem(NamedTuple):
    """A decision that stands on a candidate."""

    candidate_id: int
    batch: int
    action: str
    target: str | None


@dataclass
class Delta:
    """The changes to one domain, composite domain or policy, or to the knowledge base itself.

    `collection` is the field of `KnowledgeBase` that holds the record. A record that was created
    has no `old_name`, and one that was deleted has no `new_name`.
    """

    collection: str
    old_name: str | None
    new_name: str | None
    parts: dict[str, ChangedItems] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """The last name that the record had."""
        return self.new_name or self.old_name or BASE

    @property
    def changes_record(self) -> bool:
        """Whether the record itself was created, renamed or deleted."""
        return self.old_name != self.new_name

    @property
    def ever_existed(self) -> bool:
        """False for a record that was created and deleted again."""
        return self.old_name is not None or self.new_name is not None

    @property
    def shown_part_names(self) -> tuple[str, ...]:
        """The parts that people are shown, in the order in which they are."""
        return KB_NAME, DECISIONS, *_PARTS[self.collection], UNLISTED

    @property
    def blank(self) -> Any:
        """A record of this kind with no content."""
        return _BLANKS[self.collection]

    def part(self, name: str) -> Part | None:
        """Return the description of a part, if it is one of the content."""
        return _PARTS[self.collection].get(name)

    def shown_parts(self) -> Iterator[tuple[str, ChangedItems]]:
        """Go through the shown parts that have changes."""
        for name in self.shown_part_names:
            if items := self.parts.get(name):
                yield name, items

    def states_of(self, part_name: str, name: str) -> tuple[Any, Any]:
        """Return what an item was and what it became, or None for both if it has no change."""
        return self.parts.get(part_name, {}).get(name, (None, None))

    def spellings(self, part_name: str, name: str, *states: Any) -> list[str]:
        """List the texts that an item speaks of in any of these states, its own name first."""
        part = self.part(part_name)
        texts = [name]
        for state in states:
            if part and state is not None:
                texts += part.spellings(state)
        return texts

    def note(self, part_name: str, changes: ChangedItems) -> None:
        """Take in later changes. An item that has changed already keeps its first state."""
        items = self.parts.setdefault(part_name, {})
        first_states = {name: items[name][0] for name in items.keys() & changes.keys()}
        items.update(changes)
        for name, first in first_states.items():
            items[name] = first, changes[name][1]

    def inverse(self) -> "Delta":
        """Return the changes that take these back."""
        parts = {
            part_name: {name: (after, before) for name, (before, after) in items.items()}
            for part_name, items in self.parts.items()
        }
        return Delta(self.collection, self.new_name, self.old_name, parts)

    def applied_to(self, record: R) -> R:
        """Return a record with these changes. It need hold only the items that are concerned."""
        contents = {}
        for part_name, changes in self.parts.items():
            if part := self.part(part_name):
                items = part.items(getattr(record, part_name))
                items |= {name: after for name, (_, after) in changes.items()}
                kept = {name: item for name, item in items.items() if item is not None}
                empty = getattr(self.blank, part_name)
                contents[part_name] = part.from_items(kept) if kept else empty
        if self.new_name:
            contents["name"] = self.new_name
        return replace(record, **contents)  # type: ignore[type-var]


class Deltas:
    """Adds up changes as they are made, so that what was done and taken back comes to nothing."""

    def __init__(self) -> None:
        self._all: list[Delta] = []
        self._by_name: dict[tuple[str, str], Delta] = {}

    def __iter__(self) -> Iterator[Delta]:
        return iter(self._all)

    def of(self, collection: str, old_name: str | None, new_name: str | None) -> Delta:
        """Return a record's delta, after a step that took it from one name to another or none."""
        delta = self._by_name.pop((collection, key(old_name or new_name or BASE)), None)
        if delta is None:
            delta = Delta(collection, old_name, new_name)
            self._all.append(delta)
        delta.new_name = new_name
        self._by_name[collection, key(new_name or old_name or BASE)] = delta
        return delta

    def replaced(self, collection: str, old: Any, new: Any) -> None:
        """Take in that one record replaced another. None stands for no record.

        The two need hold only the items that are concerned.
        """
        delta = self.of(collection, _name_of(old), _name_of(new))
        for name, part in _PARTS[collection].items():
            before = part.items(getattr(old or delta.blank, name))
            after = part.items(getattr(new or delta.blank, name))
            if before or after:
                delta.note(name, _paired(before, after))

    def net(self) -> list[Delta]:
        """Drop the items that have ended as they began, and return the deltas that remain."""
        deltas = []
        for delta in self._all:
            parts = {}
            for part_name, items in delta.parts.items():
                if changed := {name: pair for name, pair in items.items() if pair[0] != pair[1]}:
                    parts[part_name] = changed
            delta.parts = parts
            if delta.ever_existed and (delta.changes_record or parts):
                deltas.append(delta)
        return deltas


def between(old: KnowledgeBase, new: KnowledgeBase) -> list[Delta]:
    """Return the deltas that turn one whole state of a knowledge base into another."""
    deltas = Deltas()
    deltas.replaced(BASE, old, new)
    for collection in COLLECTIONS:
        for record in getattr(old, collection.field):
            deltas.replaced(collection.field, record, None)
        for record in getattr(new, collection.field):
            deltas.replaced(collection.field, None, record)
    return deltas.net()


def _name_of(record: Any) -> str | None:
    return None if record is None else getattr(record, "name", BASE)


def _paired(before: Mapping[str, Any], after: Mapping[str, Any]) -> ChangedItems:
    pairs = {name: (before.get(name), item) for name, item in after.items()}
    pairs |= {name: (item, None) for name, item in before.items() if name not in after}
    return pairs
