"""Working decisions into the clusters of a match, with no new run.

The outcome depends on the match and on which decisions stand, but not on their order:

1. Records that were decided to be the same are joined.
2. The Matched pairs are joined, the likeliest first, unless that would join different records.
3. What is left of each of the match's clusters stays together, with the same exception. So to take
   out the record that linked the others does not scatter them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from dqs.jobs.projects.duplicates.files import KeptMatch
from dqs.jobs.projects.duplicates.log import Action, Entry
from dqs.matching import MatchStatus

# For each decision that sets a group's records apart from others, by its id: the side they are on.
Partings: TypeAlias = dict[int, int]


def parting_decisions(one: Partings, another: Partings) -> list[int]:
    """Return the ids of the decisions that keep two groups apart."""
    fewer, more = sorted([one, another], key=len)
    return [id for id, side in fewer.items() if more.get(id, side) != side]


class Groups:
    """Groups of records that grow by joining. Each is known by one of its records, its root."""

    def __init__(self, partings: Mapping[int, Partings]) -> None:
        self._parents: dict[int, int] = {}
        self._partings = dict(partings)

    def root(self, record: int) -> int:
        """Return the record that stands for a record's group."""
        path = []
        while record in self._parents:
            path.append(record)
            record = self._parents[record]
        self._parents.update(dict.fromkeys(path, record))
        return record

    def partings(self, record: int) -> Partings:
        """Return what sets a record's group apart."""
        return self._partings.get(self.root(record), {})

    def obstacles(self, first: int, second: int) -> list[int]:
        """Return the ids of the decisions that keep the groups of two records apart."""
        return parting_decisions(self.partings(first), self.partings(second))

    def join(self, first: int, second: int) -> bool:
        """Join the groups of two records unless they are kept apart. Tell whether they are one."""
        first, second = self.root(first), self.root(second)
        if first == second:
            return True
        if self.obstacles(first, second):
            return False
        self._parents[second] = first
        if second in self._partings:
            self._partings[first] = self._partings.get(first, {}) | self._partings.pop(second)
        return True


class Regrouping:
    """The clusters of the records that some decisions can reach, worked out afresh.

    `decisions_of` has the standing decisions on each record, by their ids.
    """

    def __init__(
        self, kept: KeptMatch, decisions_of: Mapping[int, Mapping[int, Entry]], seeds: Iterable[int]
    ) -> None:
        self._kept = kept
        self._kept_clusters: dict[int, list[int]] = {}
        self._decisions: dict[int, Entry] = {}
        self._reach(decisions_of, list(seeds))
        records = [record for members in self._kept_clusters.values() for record in members]
        self.records = np.array(records, np.int32)
        self.pairs = kept.pairs_of(self.records)

        self.groups = Groups(self._partings_of_records())
        for decision in self._decisions.values():
            if decision.action is Action.SAME:
                for record in decision.records:
                    self.groups.join(decision.sides[0][0], record)
        self.root_by_decisions = {record: self.groups.root(record) for record in records}
        self._join_matched_pairs()
        for members in self._kept_clusters.values():
            self._keep_together(members)

    def clusters(self) -> list[list[int]]:
        """List the records of each cluster, in the kept order."""
        by_root = defaultdict(list)
        for record in self.records[np.argsort(self._kept.place[self.records])].tolist():
            by_root[self.groups.root(record)].append(record)
        return list(by_root.values())

    def _reach(self, decisions_of: Mapping[int, Mapping[int, Entry]], waiting: list[int]) -> None:
        """Collect the kept clusters of some records, and those that decisions join to them."""
        while waiting:
            leader = int(self._kept.leader[waiting.pop()])
            if leader in self._kept_clusters:
                continue
            self._kept_clusters[leader] = self._kept.members(leader).tolist()
            for record in self._kept_clusters[leader]:
                for id, decision in decisions_of.get(record, {}).items():
                    if id not in self._decisions and decision.action is Action.SAME:
                        waiting += decision.records
                    self._decisions[id] = decision

    def _partings_of_records(self) -> dict[int, Partings]:
        partings: dict[int, Partings] = defaultdict(dict)
        for decision in self._decisions.values():
            if decision.action is not Action.SAME:
                for side, records in enumerate(decision.sides):
                    for record in records:
                        partings[record][decision.id] = side
        return partings

    def _join_matched_pairs(self) -> None:
        kept = self._kept
        matched = self.pairs[kept.status[self.pairs] == MatchStatus.MATCHED]
        firsts, seconds = kept.first[matched].tolist(), kept.second[matched].tolist()
        for first, second in zip(firsts, seconds, strict=True):
            self.groups.join(first, second)

    def _keep_together(self, members: Sequence[int]) -> None:
        anchors: list[int] = []
        for root in dict.fromkeys(map(self.groups.root, members)):
            if not (self._was_split(root) or any(self.groups.join(to, root) for to in anchors)):
                anchors.append(root)

    def _was_split(self, record: int) -> bool:
        """Tell whether a record's group comes of a whole cluster that was split up."""
        return any(len(self._decisions[id].sides) > 2 for id in self.groups.partings(record))
