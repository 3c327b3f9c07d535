"""What the snapshot, the folder format, the diff and the history need to know about one part."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from dqs.knowledge.parts.sections import SectionReader, SectionWriter

# What a diff compares: the name of each item of a part, and the text to show for that item.
Lines: TypeAlias = dict[str, str]
# What the history keeps: each item of a part as JSON data, by its name.
Items: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Part(ABC):
    """Describes one field of a knowledge base, a domain or a composite domain.

    In the methods, `owner` is the record that has the field, and `content` is what the field holds.
    """

    field: str
    """The name of the field, which is also the part's key in the snapshot and in the folder."""
    heading: str
    """What the column `Part` of a diff calls it."""
    has_file: bool = False
    """Whether its key in the folder names a CSV file."""

    def to_snapshot(self, content: Any, /) -> Any:
        """Turn the content into JSON data. The content hash is taken from this data.

        So a list must be sorted, unless its order has a meaning.
        """
        return content

    def from_snapshot(self, stored: Any, /) -> Any:
        """Turn the JSON data back into content.

        Data that this release does not understand must raise an error, and never be passed over.
        """
        return stored

    @abstractmethod
    def write(self, owner: Any, section: SectionWriter, /) -> None:
        """Put the part into its owner's section of an export."""

    @abstractmethod
    def read(self, owner: Any, section: SectionReader, /) -> Any:
        """Take the content out of the owner's section, and check it as an edit would be checked.

        The owner already holds its name, and the parts that stand before this one in the table.
        """

    @abstractmethod
    def lines(self, owner: Any, /) -> Lines:
        """List the part's items as a diff shows them."""

    def lines_to_compare(self, old: Any, new: Any, /) -> tuple[Lines, Lines]:
        """List the items of two states. Override it where the wording depends on both."""
        return self.lines(old), self.lines(new)

    def items(self, content: Any, /) -> Items:
        """Split the content into what can be edited and undone apart. By default it is one item."""
        stored = self.to_snapshot(content)
        return {self.field.replace("_", "-"): stored} if stored else {}

    def from_items(self, items: Items, /) -> Any:
        """Put one or more items together as content."""
        (stored,) = items.values()
        return self.from_snapshot(stored)

    def spellings(self, item: Any, /) -> Iterable[str]:
        """List the values that an item speaks of, apart from its name."""
        return ()

    def shown(self, blank: Any, name: str, item: Any, /) -> str:
        """Word one item as a diff would. `blank` is an owner with no content."""
        lines = self.lines(replace(blank, **{self.field: self.from_items({name: item})}))
        if name in lines:
            return lines[name]
        return "; ".join(f"{line}: {text}" for line, text in lines.items())


def snapshot_of(owner: Any, parts: Iterable[Part]) -> dict[str, Any]:
    """Turn a record's parts into JSON data.

    Empty parts are left out, so that a release which adds a part keeps every content hash.
    """
    stored = {part.field: part.to_snapshot(getattr(owner, part.field)) for part in parts}
    return {field: data for field, data in stored.items() if data}
