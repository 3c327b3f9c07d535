"""Which pairs and clusters a filter shows, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from dqs.jobs.projects.duplicates.files import KeptRecords
from dqs.jobs.projects.duplicates.opened import PARTED, Match, Standing
from dqs.jobs.projects.result import words
from dqs.jobs.projects.result.files import Mask, Numbers
from dqs.matching import Agreement, MatchStatus

_LARGEST_SORTED_SIZE = np.iinfo(np.int16).max  # NumPy sorts such small numbers in one pass


class State(StrEnum):
    """Where a Possible pair or a cluster stands. A cluster that is split is gone, not different."""

    UNDECIDED = "undecided"
    SAME = "same"
    DIFFERENT = "different"


STATUS_BY_STATE = {
    State.UNDECIDED: MatchStatus.POSSIBLE,
    State.SAME: MatchStatus.MATCHED,
    State.DIFFERENT: PARTED,
}
STANDING_BY_STATE = {State.UNDECIDED: Standing.UNDECIDED, State.SAME: Standing.CONFIRMED}


class Sort(StrEnum):
    """An order. The least certain pair is nearest to even odds. Only clusters have a size."""

    CERTAINTY = "certainty"
    LIKELIEST = "likeliest"
    UNLIKELIEST = "unlikeliest"
    SIZE = "size"


@dataclass(frozen=True, kw_only=True)
class Filter:
    """What to show. `search` finds those that have a record with all its words.

    `differs`, a compared column, and the bounds on the confidence are for pairs. `record` asks for
    the pairs or the cluster of one record.
    """

    state: State | None = None
    search: str = ""
    differs: str | None = None
    at_least: float | None = None
    at_most: float | None = None
    record: int | None = None


def shown_pairs(match: Match, wanted: Filter, sort: Sort = Sort.CERTAINTY) -> Numbers:
    """List the pairs that a filter shows, of those which the match found Possible."""
    kept = match.kept
    pairs: Numbers = kept.possible
    if wanted.state:
        pairs = pairs[match.pair_status[pairs] == STATUS_BY_STATE[wanted.state]]
    columns = kept.manifest.evidence_columns
    pairs = with_evidence(pairs, wanted, kept.confidence, columns, kept.agreements)
    if (found := found_records(kept, wanted)) is not None:
        pairs = pairs[found[kept.first[pairs]] | found[kept.second[pairs]]]
    return in_order(pairs, sort)


def with_evidence(
    pairs: Numbers,
    wanted: Filter,
    confidence: NDArray[np.float64],
    columns: Sequence[str],
    agreements: NDArray[np.uint8],
) -> Numbers:
    """Keep the pairs that have the confidence and the difference which a filter asks for."""
    if wanted.at_least is not None:
        pairs = pairs[confidence[pairs] >= wanted.at_least]
    if wanted.at_most is not None:
        pairs = pairs[confidence[pairs] <= wanted.at_most]
    if wanted.differs is not None:
        is_column = np.array(columns) == wanted.differs
        pairs = pairs[(agreements[pairs][:, is_column] == Agreement.DIFFERENT).any(axis=1)]
    return pairs


def in_order(pairs: Numbers, sort: Sort) -> Numbers:
    """Sort pairs, which come with the least certain first."""
    if sort is Sort.LIKELIEST:
        return np.sort(pairs)
    return np.sort(pairs)[::-1] if sort is Sort.UNLIKELIEST else pairs


def shown_clusters(
    match: Match, wanted: Filter, sort: Sort = Sort.CERTAINTY, *, alone_too: bool = False
) -> Numbers:
    """List the places, in the kept order, of the leaders of the clusters that a filter shows."""
    kept, standings = match.kept, match.standing_at_place
    if wanted.state is State.DIFFERENT:
        return np.empty(0, np.int64)
    # To compare with a plain int keeps NumPy from widening the whole array first.
    if wanted.state:
        is_shown = standings == int(STANDING_BY_STATE[wanted.state])
    else:
        is_shown = standings >= int(Standing.ALONE if alone_too else Standing.UNDECIDED)
    if (found := found_records(kept, wanted)) is not None:
        is_found = np.zeros(len(kept), bool)
        is_found[kept.place[match.leader[np.flatnonzero(found)]]] = True
        is_shown &= is_found
    places = np.flatnonzero(is_shown)
    if sort is Sort.SIZE:
        sizes = np.minimum(match.size[kept.order[places]], _LARGEST_SORTED_SIZE).astype(np.int16)
        return places[np.argsort(-sizes, kind="stable")]
    return places[::-1] if sort is Sort.LIKELIEST else places


def found_records(kept: KeptRecords, wanted: Filter) -> Mask | None:
    """Mark the records that a filter looks for, unless it looks for none in particular."""
    found = None
    if wanted.record is not None:
        found = np.zeros(len(kept), bool)
        found[wanted.record : wanted.record + 1] = True
    for term in words.terms_of(wanted.search):
        has_term = np.zeros(len(kept), bool)
        for name, index in kept.words.items():
            if term.anywhere:
                has_term |= term.found_in(kept.cells[name])
            else:
                has_term[words.records_with(index, term.text)] = True
        found = has_term if found is None else found & has_term
    return found
