"""The clusters of one table, each with its id and its survivor."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dqs.jobs.match.cluster_ids import ClusterChanges, PreviousIds, continued_ids, new_ids
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.records import Records
from dqs.matching.survivorship.members import Members
from dqs.similarity.arrays import Ints


@dataclass(frozen=True)
class Clusters:
    """`of_row` has the number of each row's cluster. The other arrays have an entry for each."""

    of_row: Ints
    ids: pa.Array
    sizes: Ints
    survivors: Ints
    changes: ClusterChanges | None


def make_clusters(comparison: Comparison, cluster: Ints, previous: Records | None) -> Clusters:
    """Give the engine's clusters their ids, and choose the record that survives of each."""
    records = comparison.records
    if previous is None:
        ids, changes = new_ids(records, cluster), None
    else:
        ids, changes = continued_ids(records, cluster, PreviousIds.of(previous))
    sizes = np.bincount(cluster)
    survivors = np.empty(len(sizes), np.int64)
    survivors[cluster] = np.arange(len(cluster))
    rows = np.flatnonzero(sizes[cluster] > 1)
    shared, numbers = np.unique(cluster[rows], return_inverse=True)
    texts = comparison.texts.take(rows)
    members = Members(numbers, texts, texts, records.fingerprints[rows].view(np.int64), {})
    survivors[shared] = rows[members.best(members.places(None), np.ones(len(rows), bool))]
    return Clusters(cluster, ids, sizes, survivors, changes)
