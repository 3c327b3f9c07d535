"""An open link, whose pairs follow the log of decisions.

A pair that is decided to be the same takes the place of the other pairs of the project's record.
In a one-to-one link, it does so for the other table's record too.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from dqs.errors import ConflictError
from dqs.jobs.projects.duplicates.following import LogFollower
from dqs.jobs.projects.duplicates.log import Action, Entry
from dqs.jobs.projects.duplicates.opened import PARTED
from dqs.jobs.projects.duplicates.pairs import as_decided
from dqs.jobs.projects.links.files import KeptLink
from dqs.jobs.projects.open_folders import opened, reading_files
from dqs.jobs.projects.records import Project, Work
from dqs.jobs.projects.result.files import Mask, Numbers
from dqs.matching import Evidence, MatchPairs, MatchStatus


class Link(LogFollower):
    """A kept link with its project's decisions.

    `pairs` are the kept ones, followed by those that only a decision names, which was made on an
    earlier link of the same tables. `status` is what the decisions have made of each.
    """

    kept: KeptLink

    def __init__(self, folder: Path, project_folder: Path) -> None:
        self.folder = folder
        self.project_folder = project_folder
        self.kept = kept = KeptLink(folder)
        tables_hash = f"{kept.table.table_hash} {kept.other_table.table_hash}"
        super().__init__(kept.id, project_folder / "links.db", tables_hash)
        self.pairs = kept.pairs
        self.status = kept.pairs.status
        self._index = pd.Index(self._packed(kept.pairs.first, kept.pairs.second))
        # The ids of decisions, or 0: the one on each pair, and the one that links each record.
        self._decided_by = np.zeros(len(kept.pairs), np.int32)
        self._linked_by = np.zeros(len(kept.records) + len(kept.other_records), np.int32)

    def records_of(self, pair: int) -> list[int]:
        """Return the two records of a pair, as a decision numbers them."""
        return [int(self.pairs.first[pair]), int(self.pairs.second[pair]) + len(self.kept.records)]

    def with_one_partner(self, records: Sequence[int]) -> Sequence[int]:
        """Return those of a pair's two records that can have no further partner."""
        return records if self.kept.one_to_one else records[:1]

    def settling(self, pair: int) -> list[Entry]:
        """Return the decision on a pair, or else those that gave its records other partners."""
        ids = [self._decided_by[pair]]
        if not ids[0]:
            ids = list(self._linked_by[list(self.with_one_partner(self.records_of(pair)))])
        return [self.decisions[int(id)] for id in ids if id]

    def is_undecided(self, pairs: Numbers) -> Mask:
        """Tell of each of some pairs whether no decision has settled it."""
        is_undecided: Mask = (self._decided_by[pairs] == 0) & (self.status[pairs] != PARTED)
        return is_undecided

    def pairs_now(self, ids: Numbers) -> MatchPairs:
        """Describe some pairs as the decisions have left them, in the order that is given."""
        pairs, status = self.pairs, self.status[ids]
        is_decided_same = (self._decided_by[ids] != 0) & (status == MatchStatus.MATCHED)
        evidence = pairs.evidence
        as_found = MatchPairs(
            first=pairs.first[ids],
            second=pairs.second[ids],
            status=pairs.status[ids],
            confidence=pairs.confidence[ids],
            evidence=Evidence(evidence.columns, evidence.agreements[ids], evidence.remarks[ids]),
        )
        return as_decided(as_found, status, is_decided_same)

    def play(self, entries: Sequence[Entry]) -> None:
        """Carry out the next entries of the log."""
        if not entries:
            return
        for entry in entries:
            if entry.undoes is None:
                self.decisions[entry.id] = entry
            else:
                del self.decisions[entry.undoes]
        self.entries += entries

        standing = self.decisions.values()
        ids = np.array(list(self.decisions), np.int32)
        is_same = np.array([decision.action is Action.SAME for decision in standing], bool)
        records = np.array([decision.records for decision in standing], np.int64).reshape(-1, 2)
        own_count = len(self.kept.records)
        decided = self._find_pairs(records[:, 0], records[:, 1] - own_count)
        self._decided_by = np.zeros(len(self.pairs), np.int32)
        self._decided_by[decided] = ids
        self._linked_by[:] = 0
        self._linked_by[records[is_same]] = ids[is_same, np.newaxis]

        self.status = self.pairs.status.copy()
        self.status[self._linked_by[self.pairs.first] != 0] = PARTED
        if self.kept.one_to_one:
            self.status[self._linked_by[self.pairs.second + own_count] != 0] = PARTED
        self.status[decided] = np.where(is_same, MatchStatus.MATCHED, PARTED)

    def _packed(self, first: Numbers, second: Numbers) -> Numbers:
        return first * len(self.kept.other_records) + second

    def _find_pairs(self, first: Numbers, second: Numbers) -> Numbers:
        """Return the ids of the pairs of these records, after adding those that are missing."""
        packed = pd.Index(self._packed(first, second))
        is_missing = self._index.get_indexer(packed) < 0
        if count := np.count_nonzero(is_missing):
            pairs = self.pairs
            self.pairs = MatchPairs(
                first=np.append(pairs.first, first[is_missing]),
                second=np.append(pairs.second, second[is_missing]),
                status=np.append(pairs.status, np.full(count, PARTED, np.int8)),
                confidence=np.append(pairs.confidence, np.full(count, np.nan)),
                evidence=pairs.evidence.take(np.append(np.arange(len(pairs)), np.full(count, -1))),
            )
            self._index = pd.Index(self._packed(self.pairs.first, self.pairs.second))
        return self._index.get_indexer(packed)


def finished_link(project: Project) -> Work:
    """Find a project's last link that ended well."""
    if "link" not in project.finished:
        raise ConflictError(f"{project.name} is not linked with another project.")
    return project.finished["link"]


def link_of(project: Project) -> Link:
    """Open a project's last link that ended well, unless it is still open."""
    work = finished_link(project)
    with reading_files("link", "Link"):
        return opened(project, work, lambda: Link(work.folder, project.folder))
