"""Adding up the unpublished entries, to learn how the draft differs from the newest version.

Most of a large sum comes from one entry, such as an import. So the longest list of items stays
packed, but for the pieces that are asked for and those whose items other entries have changed too.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from dqs.knowledge.history.deltas import ChangedItems, Delta, Deltas
from dqs.store.history import pieces
from dqs.store.history.entries import Entry, History, without_undone_pairs
from dqs.store.rows import Row
from dqs.text.keys import key


class PackedItems:
    """What one entry did to one part of a record. Its pieces are in the order of their names."""

    def __init__(self, entry: Entry, rows: Sequence[Row]) -> None:
        self.entry = entry
        self.piece_count = len(rows)
        self._rows = rows
        self._unpacked: dict[int, ChangedItems] = {}

    def __len__(self) -> int:
        last = self.piece_count - 1
        return self._start_of(last) + len(self._piece(last))

    def whole(self) -> ChangedItems:
        """Return all the items."""
        items: ChangedItems = {}
        for number in range(self.piece_count):
            items |= self._piece(number)
        return items

    def among(self, names: Collection[str]) -> ChangedItems:
        """Return the items that have these names."""
        if len(names) >= self.piece_count:
            items = self.whole()
        else:
            items = {}
            for number in set(map(self._number_for, names)):
                items |= self._piece(number)
        return {name: items[name] for name in names if name in items}

    def names(self, start: int, end: int) -> list[str]:
        """Return a slice of the names."""
        numbers = range(self.piece_count)
        first = bisect_right(numbers, start, key=self._start_of) - 1
        after_last = bisect_left(numbers, end, key=self._start_of)
        names = [name for number in numbers[first:after_last] for name in self._piece(number)]
        return names[start - self._start_of(first) : end - self._start_of(first)]

    def _number_for(self, name: str) -> int:
        """Find the only piece that can have an item."""
        numbers = range(1, self.piece_count)
        return bisect_right(numbers, name, key=lambda number: next(iter(self._piece(number))))

    def _start_of(self, number: int) -> int:
        return int(self._rows[number].position - self._rows[0].position)

    def _piece(self, number: int) -> ChangedItems:
        if number not in self._unpacked:
            row = self._rows[number]
            self._unpacked[number] = pieces.delta_of(row).parts[row.part]
        return self._unpacked[number]


class PartSum:
    """What some entries together did to one part of a record. The steps are the oldest first."""

    def __init__(self, steps: Sequence[PackedItems]) -> None:
        self._steps = steps
        self._longest = max(steps, key=attrgetter("piece_count"))
        others = [step for step in steps if step is not self._longest]
        in_longest = self._longest.among({name for step in others for name in step.whole()})
        # The first and the last state of each item that one of the other steps has changed.
        self._edited: ChangedItems = {}
        for step in steps:
            items = in_longest if step is self._longest else step.whole()
            for name, (before, after) in items.items():
                first, _ = self._edited.get(name, (before, None))
                self._edited[name] = first, after
        changed = {name for name, (before, after) in self._edited.items() if before != after}
        # The sum has the names of the longest step, with some added and some dropped.
        self._added = sorted(changed - in_longest.keys())
        self._dropped = in_longest.keys() - changed

    def __len__(self) -> int:
        return len(self._longest) + len(self._added) - len(self._dropped)

    def whole(self) -> ChangedItems:
        """Return all the items that have not ended as they began."""
        items = self._longest.whole() | self._edited
        return {name: (before, after) for name, (before, after) in items.items() if before != after}

    def page(self, start: int, end: int) -> ChangedItems:
        """Return a slice of the items, in the order of their names."""
        # Wherever the added and the dropped names are, the slice has none of the longest step's
        # names from outside this window.
        window_start = max(0, min(start - len(self._added), len(self._longest) - 1))
        window = self._longest.names(window_start, end + len(self._dropped))
        skipped = window_start - sum(name < window[0] for name in self._dropped)
        in_order = sorted(name for name in (*self._added, *window) if name not in self._dropped)
        names = in_order[start - skipped : end - skipped]
        items = self._longest.among(names)
        return {name: self._edited.get(name) or items[name] for name in names}

    def entries_about(self, names: Collection[str]) -> Iterator[tuple[str, Entry]]:
        """Pair the names with each entry that has changed their items, the oldest first."""
        for step in self._steps:
            for name in step.among(names):
                yield name, step.entry


@dataclass
class RecordSum:
    """What the unpublished entries did to one record. `delta` has its names, and no items."""

    delta: Delta
    entries: list[Entry] = field(default_factory=list)
    """Those that created, renamed or deleted it, the oldest first."""
    steps: dict[str, list[PackedItems]] = field(default_factory=lambda: defaultdict(list))

    @cached_property
    def parts(self) -> dict[str, PartSum]:
        """The sum of each part that was edited, in the order in which they are shown."""
        names = [name for name in self.delta.shown_part_names if self.steps.get(name)]
        return {name: PartSum(self.steps[name]) for name in names}

    def whole(self) -> Delta:
        """Return the delta with all of its items."""
        return replace(self.delta, parts={name: part.whole() for name, part in self.parts.items()})


def of_unpublished(
    history: History, entries: Iterable[Entry], texts: Collection[str] | None = None
) -> list[RecordSum]:
    """Add up the unpublished entries for each record.

    With `texts`, only the items of these names are sure to be right, and there is no paging.
    """
    entries_by_id = {entry.id: entry for entry in entries}
    names = Deltas()  # follows each record through its renamings
    sums: dict[int, RecordSum] = {}  # by the identity of their deltas
    of_one_step = attrgetter("edit_id", "collection", "old_hash", "new_hash")
    for _, its_rows in groupby(history.unpublished_pieces(texts), of_one_step):
        rows = list(its_rows)
        entry = entries_by_id.get(rows[0].edit_id)
        if entry is None:
            break  # it was made after the entries were listed
        step = pieces.delta_of(rows[0])
        delta = names.of(step.collection, step.old_name, step.new_name)
        record = sums.setdefault(id(delta), RecordSum(delta))
        for part_name, part_rows in groupby(rows, attrgetter("part")):
            if part_name == pieces.RECORD:
                record.entries.append(entry)
            else:
                record.steps[part_name].append(PackedItems(entry, list(part_rows)))
    for record in sums.values():
        record.steps["values"] = _without_undone(record.steps["values"])
    return _with_successors_joined([each for each in sums.values() if each.delta.ever_existed])


def _with_successors_joined(records: Sequence[RecordSum]) -> list[RecordSum]:
    """Take a deleted record and a new one that has its published name for the same.

    That is what a restore leaves of a domain that had been renamed.
    """
    deleted = {_identity(record): record for record in records if record.delta.new_name is None}
    joined = []
    for record in records:
        if record.delta.old_name is None and (earlier := deleted.pop(_identity(record), None)):
            record.delta.old_name = earlier.delta.old_name
            for part_name, steps in earlier.steps.items():
                record.steps[part_name] = [*steps, *record.steps[part_name]]
        if record.delta.new_name is not None:
            joined.append(record)
    return [*deleted.values(), *joined]


def _identity(record: RecordSum) -> tuple[str, str]:
    return record.delta.collection, key(record.delta.name)


def _without_undone(steps: Sequence[PackedItems]) -> list[PackedItems]:
    """Leave out edits with their undos. In values they cancel exactly, and need not be unpacked."""
    remaining = without_undone_pairs([step.entry for step in reversed(steps)])
    ids = {entry.id for entry in remaining}
    return [step for step in steps if step.entry.id in ids]
