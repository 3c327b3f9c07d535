"""Turning scored pairs of rows into the list of pairs that a person reads."""

import numpy as np

from dqs.matching.arrays import Flags, Levels
from dqs.matching.comparing.records import RecordComparer
from dqs.matching.evidence import Evidence, Remark
from dqs.matching.results import MOST_CONFIDENCE, MatchPairs, MatchStatus
from dqs.matching.scoring import ScoredPairs

# A pair that scores as a match but is not taken as one has evidence on both sides.
_CONFIDENCE_IF_OVERRULED = 0.5


def listed_pairs(
    comparer: RecordComparer, scored: ScoredPairs, is_matched: Flags, remarks: Levels
) -> MatchPairs:
    """Give each pair its status, confidence and evidence, and put the likeliest first."""
    confidences = np.minimum(scored.chances, MOST_CONFIDENCE)
    is_overruled = np.isin(remarks, [Remark.KEPT_APART, Remark.CONTESTED])
    confidences[is_overruled] = np.minimum(confidences[is_overruled], _CONFIDENCE_IF_OVERRULED)
    confidences[remarks == Remark.DECIDED_SAME] = 1

    order = np.lexsort((-scored.bits, -confidences))
    columns, agreements = comparer.agreements(scored.levels[:, order])
    statuses = np.where(is_matched, MatchStatus.MATCHED, MatchStatus.POSSIBLE).astype(np.int8)
    return MatchPairs(
        first=scored.pairs.first[order],
        second=scored.pairs.second[order],
        status=statuses[order],
        confidence=confidences[order],
        evidence=Evidence(columns, agreements, remarks[order]),
    )
