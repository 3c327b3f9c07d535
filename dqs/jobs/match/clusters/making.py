"""The clusters of one table, each with its id, its survivor and the cells of its golden record."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from dqs.jobs.match.clusters.ids import ClusterChanges, continued_ids, new_ids
from dqs.jobs.match.clusters.previous import PreviousIds
from dqs.jobs.match.clusters.survival import rows_in_key_order
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.records import Records
from dqs.matching.survivorship import golden
from dqs.matching.survivorship.members import Members
from dqs.matching.survivorship.parts import Fact
from dqs.matching.survivorship.rules import SurvivalRules
from dqs.similarity.arrays import Ints


@dataclass(frozen=True)
class Clusters:
    """`of_row` has the number of each row's cluster. `ids` and `sizes` go by those numbers.

    `members` are the records in `member_rows`: those of the clusters that have several.
    """

    of_row: Ints
    ids: pa.Array
    sizes: Ints
    changes: ClusterChanges | None
    members: Members
    member_rows: Ints
    rules: SurvivalRules
    facts: list[Fact] | None = None

    @cached_property
    def survivors(self) -> Ints:
        """The row that stands for each cluster."""
        return self._rows(golden.survivors(self.members, self.rules))

    def cell_sources(self) -> dict[str, Ints]:
        """Return for each field the row that gives each cluster's golden record its cell."""
        sources = golden.cell_sources(self.members, self.rules, self.facts)
        return {name: self._rows(chosen) for name, chosen in sources.items()}

    def _rows(self, chosen_members: Ints) -> Ints:
        """Give each cluster the row of its chosen member, or else its only row."""
        rows = np.empty(len(self.sizes), np.int64)
        rows[self.of_row] = np.arange(len(self.of_row))
        rows[self.sizes > 1] = self.member_rows[chosen_members]
        return rows


def make_clusters(comparison: Comparison, cluster: Ints, previous: Records | None) -> Clusters:
    """Give the engine's clusters their ids, and get ready to choose what survives of them."""
    records, survival = comparison.records, comparison.survival
    if previous is None:
        ids, changes = new_ids(records, cluster), None
    else:
        previous_ids = PreviousIds.of(previous, records, comparison.setup)
        ids, changes = continued_ids(records, cluster, previous_ids)
    sizes = np.bincount(cluster)
    rows = rows_in_key_order(records, np.flatnonzero(sizes[cluster] > 1))
    number_among_shared = np.cumsum(sizes > 1) - 1
    members = survival.members(
        records, comparison.texts, comparison.setup, rows, number_among_shared[cluster[rows]]
    )
    return Clusters(
        of_row=cluster,
        ids=ids,
        sizes=sizes,
        changes=changes,
        members=members,
        member_rows=rows,
        rules=survival.rules,
        facts=survival.facts,
    )
