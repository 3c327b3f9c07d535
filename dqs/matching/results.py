"""What matching returns. Every array has one entry for each record, or for each pair."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dqs.matching.arrays import Ints
from dqs.matching.evidence import Evidence
from dqs.matching.model import MatchModel

# A false merge is worse than a missed one, so a match needs odds of four to one.
MATCHED_FROM = 0.8
POSSIBLE_FROM = 0.2
MATCHED_BITS = math.log2(MATCHED_FROM / (1 - MATCHED_FROM))
POSSIBLE_BITS = math.log2(POSSIBLE_FROM / (1 - POSSIBLE_FROM))
# Only a steward's decision is certain.
MOST_CONFIDENCE = 0.9999

# It gets the share of the work that is done.
MatchProgress = Callable[[float], None]


class MatchStatus(IntEnum):
    """Whether a record has a partner, may have one, or has none."""

    UNIQUE = 0
    POSSIBLE = 1
    MATCHED = 2

    @property
    def label(self) -> str:
        """The status as a result shows it."""
        return self.name.capitalize()


def status_labels(statuses: NDArray[np.int8]) -> pa.Array:
    """Word each status: `Unique`, `Possible` or `Matched`."""
    return pa.array([status.label for status in MatchStatus]).take(statuses)


@dataclass(frozen=True)
class MatchPairs:
    """The Matched and the Possible pairs of rows, the likeliest first."""

    first: Ints
    second: Ints
    status: NDArray[np.int8]
    confidence: NDArray[np.float64]
    evidence: Evidence

    def __len__(self) -> int:
        return len(self.first)


@dataclass(frozen=True)
class Links:
    """Each record's best partner. A Unique record has the partner -1 and the confidence NaN."""

    status: NDArray[np.int8]
    confidence: NDArray[np.float64]
    partner: Ints
    evidence: Evidence
    pairs: MatchPairs
    model: MatchModel


@dataclass(frozen=True)
class Duplicates(Links):
    """Each record's best partner in its own table, and the number of its cluster."""

    cluster: Ints


def best_partners(pairs: MatchPairs, model: MatchModel, row_count: int, *, mutual: bool) -> Links:
    """Give each row the first of its Matched pairs, or else the first of its Possible ones.

    With `mutual`, both rows of a pair are in the table, and the pair counts for both.
    """
    by_merit = np.argsort(-pairs.status, kind="stable")
    best_place = np.full(row_count, len(pairs))
    np.minimum.at(best_place, pairs.first[by_merit], np.arange(len(pairs)))
    if mutual:
        np.minimum.at(best_place, pairs.second[by_merit], np.arange(len(pairs)))
    best_pair = np.append(by_merit, -1)[best_place]

    partner = np.append(pairs.second, -1)[best_pair]
    if mutual:
        is_second = partner == np.arange(row_count)
        partner[is_second] = pairs.first[best_pair[is_second]]
    return Links(
        status=np.append(pairs.status, np.int8(MatchStatus.UNIQUE))[best_pair],
        confidence=np.append(pairs.confidence, np.nan)[best_pair],
        partner=partner,
        evidence=pairs.evidence.take(best_pair),
        pairs=pairs,
        model=model,
    )
