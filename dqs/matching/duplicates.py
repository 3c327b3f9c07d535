"""Finding the duplicates in one table."""

import numpy as np
import pyarrow as pa

from dqs.matching.decisions import PairDecisions
from dqs.matching.results import MATCHED_FROM, Duplicates, MatchProgress, MatchStatus, best_partners
from dqs.matching.scoring import score_all
from dqs.matching.setup import MatchSetup, check_size


def find_duplicates(
    table: pa.Table,
    setup: MatchSetup,
    *,
    decisions: PairDecisions | None = None,
    keys: pa.Array | None = None,
    progress: MatchProgress | None = None,
) -> Duplicates:
    """Cluster the records that describe the same thing."""
    check_size(table.num_rows)
    decisions = decisions or PairDecisions()
    pairs, model = score_all(table, None, setup, decisions)
    cluster = np.arange(table.num_rows)
    for first, second, confidence in zip(pairs.first, pairs.second, pairs.confidence, strict=True):
        joined = np.where(cluster == cluster[second], cluster[first], cluster)
        if confidence >= MATCHED_FROM and all(
            joined[a] != joined[b] for a, b in decisions.different
        ):
            cluster = joined
    together = cluster[pairs.first] == cluster[pairs.second]
    pairs.status[:] = np.where(together, MatchStatus.MATCHED, MatchStatus.POSSIBLE)
    links = best_partners(pairs, model, table.num_rows, mutual=True)
    return Duplicates(**vars(links), cluster=np.unique(cluster, return_inverse=True)[1])
