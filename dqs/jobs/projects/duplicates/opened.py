"""An open match, whose clusters and pairs follow the log of decisions."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

import numpy as np

from dqs.errors import ConflictError
from dqs.jobs.projects.duplicates.files import KeptMatch
from dqs.jobs.projects.duplicates.following import LogFollower
from dqs.jobs.projects.duplicates.grouping import Partings, Regrouping, parting_decisions
from dqs.jobs.projects.duplicates.log import Action, Entry
from dqs.jobs.projects.open_folders import opened, reading_files
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.result.files import Numbers
from dqs.matching import MatchStatus
from dqs.tables.places import Source

# The status of a pair whose records are kept apart by a decision.
PARTED = MatchStatus.UNIQUE


class Standing(IntEnum):
    """What a record stands for in the list of clusters. Only a leader stands for anything."""

    NOTHING = 0
    ALONE = 1
    UNDECIDED = 2
    CONFIRMED = 3  # decisions alone hold all the cluster's records together


class Match(LogFollower):
    """A kept match with its project's decisions."""

    kept: KeptMatch

    def __init__(self, folder: Path, project_folder: Path, source: Source) -> None:
        self.folder = folder
        self.source = source
        self.kept = kept = KeptMatch(folder)
        super().__init__(kept.manifest.id, project_folder / "pairs.db", kept.manifest.table_hash)
        self.decisions_of: dict[int, dict[int, Entry]] = defaultdict(dict)

        self.leader = kept.leader.copy()
        self.size = kept.size.copy()
        self.last_changed_by = np.zeros(len(kept), np.int32)  # the id of an entry, by record
        standing = np.where(kept.size > 1, Standing.UNDECIDED, Standing.ALONE).astype(np.int8)
        standing[kept.leader != np.arange(len(kept))] = Standing.NOTHING
        self.standing_at_place = standing[kept.order]
        self.partings: dict[int, Partings] = {}  # by leader

        self.pair_status = kept.status.copy()
        self.is_decided_same = np.zeros(len(kept.status), bool)
        self.possible_pair_count = np.zeros(len(kept), np.int32)  # by record
        self._count_possible(kept.possible, 1)

        self._members: dict[int, Numbers] = {}  # by leader, for the clusters that were regrouped

    def members(self, record: int) -> Numbers:
        """Return the records of a record's cluster, the least certain first."""
        leader = int(self.leader[record])
        return self._members[leader] if leader in self._members else self.kept.members(leader)

    def decisions_on(self, records: Sequence[int]) -> list[Entry]:
        """Return the standing decisions that name any of these records, the oldest first."""
        ids = {id for record in records for id in self.decisions_of.get(record, ())}
        return [self.decisions[id] for id in sorted(ids)]

    def keeping_apart(self, first: int, second: int) -> list[int]:
        """Return the ids of the decisions that keep the clusters of two records apart."""
        one, another = (self.partings.get(int(self.leader[end]), {}) for end in (first, second))
        return parting_decisions(one, another)

    def play(self, entries: Sequence[Entry]) -> None:
        """Carry out the next entries of the log."""
        touched: set[int] = set()
        for entry in entries:
            if entry.undoes is None:
                self.decisions[entry.id] = entry
                records = entry.records
                for record in records:
                    self.decisions_of[record][entry.id] = entry
            else:
                records = self.decisions.pop(entry.undoes).records
                for record in records:
                    del self.decisions_of[record][entry.undoes]
            self.last_changed_by[records] = entry.id
            touched.update(records)
        self.entries += entries
        if touched:
            regrouping = Regrouping(self.kept, self.decisions_of, touched)
            self._enter_clusters(regrouping)
            self._enter_pairs(regrouping.pairs)

    def _enter_clusters(self, regrouping: Regrouping) -> None:
        self.standing_at_place[self.kept.place[regrouping.records]] = Standing.NOTHING
        for members in regrouping.clusters():
            leader = members[0]
            standing = Standing.ALONE
            if len(members) > 1:
                roots = {regrouping.root_by_decisions[member] for member in members}
                standing = Standing.CONFIRMED if len(roots) == 1 else Standing.UNDECIDED
            self.standing_at_place[self.kept.place[leader]] = standing
            self.partings[leader] = regrouping.groups.partings(leader)
            self._members[leader] = records = np.array(members, np.int32)
            self.leader[records] = leader
            self.size[records] = len(members)

    def _enter_pairs(self, pairs: Numbers) -> None:
        self._count_possible(pairs, -1)
        firsts, seconds = self.kept.first[pairs].tolist(), self.kept.second[pairs].tolist()
        for pair, first, second in zip(pairs.tolist(), firsts, seconds, strict=True):
            if self.leader[first] == self.leader[second]:
                self.pair_status[pair] = MatchStatus.MATCHED
            elif self.keeping_apart(first, second):
                self.pair_status[pair] = PARTED
            else:
                self.pair_status[pair] = MatchStatus.POSSIBLE
            self.is_decided_same[pair] = any(
                decision.action is Action.SAME and id in self.decisions_of.get(second, ())
                for id, decision in self.decisions_of.get(first, {}).items()
            )
        self._count_possible(pairs, 1)

    def _count_possible(self, pairs: Numbers, step: int) -> None:
        possible = pairs[self.pair_status[pairs] == MatchStatus.POSSIBLE]
        for ends in self.kept.first, self.kept.second:
            np.add.at(self.possible_pair_count, ends[possible], step)


def match_of(project: Project) -> Match:
    """Open a project's last match that ended well, unless it is still open."""
    work = project.finished.get("match")
    if work is None:
        raise ConflictError(f"{project.name} has not been matched yet.")
    source = project.source(work.reading)
    with reading_files("match", "Match"):
        return opened(project, work, lambda: Match(work.folder, project.folder, source))
