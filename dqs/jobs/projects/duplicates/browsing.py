"""Looking through a match: its counts, and a page of its pairs, clusters or golden records."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dqs.errors import InputError
from dqs.jobs.match.outputs.result_table import shown_confidences
from dqs.jobs.projects.duplicates import filters
from dqs.jobs.projects.duplicates.deciding import settling
from dqs.jobs.projects.duplicates.descriptions import Decision
from dqs.jobs.projects.duplicates.files import KeptMatch
from dqs.jobs.projects.duplicates.filters import Filter, Sort, State
from dqs.jobs.projects.duplicates.golden import Sources, sources_by_leader
from dqs.jobs.projects.duplicates.opened import Match, Standing
from dqs.jobs.projects.duplicates.pairs import pairs_now, pairs_with_unlisted
from dqs.jobs.projects.result.files import Mask, Numbers
from dqs.matching import MatchPairs, MatchStatus

MEMBERS_SHOWN = 8
_DECISIONS_SHOWN = 5
_STATE_BY_STATUS = {int(status): state for state, status in filters.STATUS_BY_STATE.items()}


@dataclass(frozen=True)
class Paging:
    """An order, and a part of the list. `first_member` skips some records of each cluster."""

    sort: Sort = Sort.CERTAINTY
    offset: int = 0
    limit: int = 20
    first_member: int = 0


@dataclass(frozen=True)
class Field:
    """A column that records are shown with. It has a `role` and a `weight` if it was compared."""

    name: str
    role: str | None
    weight: float | None
    must: bool


@dataclass(frozen=True)
class Overview:
    """The counts of a match as the decisions have left them, and what was compared.

    `cleansed_with` is None if the file itself was matched. `dormant` counts the decisions that were
    made while the file was read in another way.
    """

    revision: str
    cleansed_with: str | None
    key: str | None
    fields: list[Field]
    records: dict[str, int]
    pairs: dict[State, int]
    clusters: dict[State, int]
    golden_records: int
    decisions: int
    dormant: int


@dataclass(frozen=True)
class Record:
    """A record with a cell for each of the overview's fields. Its `key` may be its row's number."""

    id: int
    key: str
    cells: list[str]
    cluster_size: int


class PairEvidence(NamedTuple):
    """The fields of a `Pair` that say how alike its records are."""

    confidence: float
    reason: str
    agreements: dict[str, str]


@dataclass(frozen=True)
class Pair:
    """A pair that the match found Possible. `agreements` has a word for each compared column."""

    id: int
    state: State
    confidence: float
    reason: str
    agreements: dict[str, str]
    records: list[Record]
    decisions: list[Decision]


@dataclass(frozen=True)
class Cluster:
    """A cluster with some of its records: those that were searched for, or the least certain.

    The confidence and the reason are those of its `weakest` pair. `sources` has the record that
    each `golden` cell is from, and `survivor` is the key that the golden record has. They are all
    empty if `golden_fault` says why.
    """

    id: int
    state: State
    size: int
    confidence: float | None
    reason: str | None
    weakest: list[str]
    records: list[Record]
    golden: list[str]
    sources: list[int]
    survivor: str | None
    golden_fault: str | None
    decisions: list[Decision]


@dataclass(frozen=True)
class PairPage:
    """Some pairs, and how many the filter shows in all."""

    revision: str
    total: int
    items: list[Pair]


@dataclass(frozen=True)
class ClusterPage:
    """Some clusters, and how many the filter shows in all."""

    revision: str
    total: int
    items: list[Cluster]


def overview(match: Match) -> Overview:
    """Count the records, pairs and clusters."""
    kept, manifest = match.kept, match.kept.manifest
    weights = kept.model.column_weights()
    with match.current() as log:
        standings = {
            standing: int(np.count_nonzero(match.standing_at_place == int(standing)))
            for standing in (Standing.ALONE, Standing.UNDECIDED, Standing.CONFIRMED)
        }
        alone = standings[Standing.ALONE]
        possible = int(np.count_nonzero((match.size == 1) & (match.possible_pair_count > 0)))
        by_status = np.bincount(match.pair_status[kept.possible], minlength=len(MatchStatus))
        return Overview(
            revision=match.revision,
            cleansed_with=manifest.cleansed_with,
            key=manifest.key_name,
            fields=[
                Field(name, manifest.compared.get(name), weights.get(name), name in manifest.must)
                for name in manifest.fields
            ],
            records={
                MatchStatus.MATCHED.label: len(kept) - alone,
                MatchStatus.POSSIBLE.label: possible,
                MatchStatus.UNIQUE.label: alone - possible,
            },
            pairs={state: int(by_status[each]) for state, each in filters.STATUS_BY_STATE.items()},
            clusters={state: standings[each] for state, each in filters.STANDING_BY_STATE.items()},
            golden_records=sum(standings.values()),
            decisions=len(match.decisions),
            dormant=log.count_on_other_tables(),
        )


def pairs(match: Match, wanted: Filter, paging: Paging) -> PairPage:
    """Return a page of the pairs that the match found Possible."""
    with match.current():
        shown = filters.shown_pairs(match, wanted, paging.sort)
        ids = shown[paging.offset : paging.offset + paging.limit]
        listed = pairs_now(match, ids)
        evidence = evidence_of(listed)
        items = [
            Pair(
                id=id,
                state=_STATE_BY_STATUS[int(listed.status[place])],
                **evidence[place]._asdict(),
                records=[_record(match, record) for record in match.kept.records_of(id)],
                decisions=[
                    Decision.of(match.kept, entry)
                    for entry in settling(match, id)[-_DECISIONS_SHOWN:]
                ],
            )
            for place, id in enumerate(ids.tolist())
        ]
        return PairPage(match.revision, len(shown), items)


def evidence_of(listed: MatchPairs) -> list[PairEvidence]:
    """Put the evidence on each of some pairs as it is shown."""
    confidences = shown_confidences(listed.confidence).to_pylist()
    reasons = listed.evidence.reasons().to_pylist()
    words = {name: listed.evidence.words(name).to_pylist() for name in listed.evidence.columns}
    return [
        PairEvidence(confidence, reason, {name: column[place] for name, column in words.items()})
        for place, (confidence, reason) in enumerate(zip(confidences, reasons, strict=True))
    ]


def clusters(
    match: Match, wanted: Filter, paging: Paging, *, alone_too: bool = False
) -> ClusterPage:
    """Return a page of clusters. With `alone_too` there is one for each golden record."""
    with match.current():
        places = filters.shown_clusters(match, wanted, paging.sort, alone_too=alone_too)
        leaders = match.kept.order[places[paging.offset : paging.offset + paging.limit]].tolist()
        found = filters.found_records(match.kept, wanted) if wanted.search else None
        sources = _golden_sources(match, leaders) if leaders else {}
        items = [
            _cluster(match, leader, sources[leader], found, paging.first_member)
            for leader in leaders
        ]
        return ClusterPage(match.revision, len(places), items)


def _golden_sources(match: Match, leaders: list[int]) -> Mapping[int, Sources | InputError]:
    """Give each cluster the records that its golden cells are from, or why none can be chosen."""
    rows = np.sort(np.concatenate([match.members(leader) for leader in leaders]))
    try:
        return sources_by_leader(match.kept, rows, match.leader[rows])
    except InputError as error:  # a decision has joined records whose dates have no clear order
        if len(leaders) == 1:
            return {leaders[0]: error}
        return {leader: _golden_sources(match, [leader])[leader] for leader in leaders}


def _cluster(
    match: Match,
    leader: int,
    sources: Sources | InputError,
    found: Mask | None,
    first_member: int,
) -> Cluster:
    kept, members = match.kept, match.members(leader)
    shown = members if found is None else members[np.argsort(~found[members], kind="stable")]
    shown = np.sort(shown[first_member : first_member + MEMBERS_SHOWN])
    confidence, reason, weakest = _weakest_pair(match, members)
    is_confirmed = match.standing_at_place[kept.place[leader]] == Standing.CONFIRMED
    decisions = match.decisions_on(members.tolist())[-_DECISIONS_SHOWN:]
    chosen = sources.of_fields if isinstance(sources, Sources) else []
    positions = kept.manifest.fields.values()
    return Cluster(
        id=leader,
        state=State.SAME if is_confirmed else State.UNDECIDED,
        size=len(members),
        confidence=confidence,
        reason=reason,
        weakest=weakest,
        records=[_record(match, record) for record in shown.tolist()],
        golden=[_cell(kept, *place) for place in zip(chosen, positions, strict=False)],
        sources=chosen,
        survivor=kept.key(sources.survivor) if isinstance(sources, Sources) else None,
        golden_fault=sources.message if isinstance(sources, InputError) else None,
        decisions=[Decision.of(kept, entry) for entry in decisions],
    )


def _weakest_pair(match: Match, members: Numbers) -> tuple[float | None, str | None, list[str]]:
    """Return the confidence, the reason and the keys of a cluster's least likely pair."""
    if len(members) == 1:
        return None, None, []
    ids = match.kept.pairs_of(members)
    listed = pairs_with_unlisted(match, ids[match.pair_status[ids] == MatchStatus.MATCHED], members)
    last = np.array([len(listed) - 1])
    return (
        shown_confidences(listed.confidence[last])[0].as_py(),
        listed.evidence.take(last).reasons()[0].as_py(),
        [match.kept.key(record) for record in sorted([listed.first[-1], listed.second[-1]])],
    )


def _record(match: Match, record: int) -> Record:
    kept = match.kept
    cells = [_cell(kept, record, position) for position in kept.manifest.fields.values()]
    return Record(record, kept.key(record), cells, int(match.size[record]))


def _cell(kept: KeptMatch, record: int, position: int) -> str:
    return kept.cells[str(position)][record].as_py() or ""
