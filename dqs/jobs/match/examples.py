"""Picking the clusters and pairs that a person should look at first, for a report or a preview."""

from dataclasses import dataclass

import numpy as np

from dqs.errors import counted
from dqs.jobs.match.records import Records
from dqs.jobs.match.result_table import shown_confidences
from dqs.jobs.match.runner import Matches
from dqs.matching import MatchColumn, MatchStatus, Role
from dqs.similarity.arrays import Ints

_MOST_RECORDS_OF_A_CLUSTER = 6
# These say who a record is, so they are shown even where others weigh more.
_NAMES = (Role.GIVEN_NAME, Role.SURNAME, Role.FULL_NAME, Role.ORGANISATION)


@dataclass(frozen=True)
class Example:
    """Some records that were matched, or may match. Each is its key, and then its cells."""

    caption: str
    records: list[list[str]]


@dataclass(frozen=True)
class Examples:
    """Examples of three kinds, whose records all have the same `headings`."""

    headings: list[str]
    largest: list[Example]
    weakest: list[Example]
    possible: list[Example]


def pick_examples(matches: Matches, *, count: int, column_count: int) -> Examples:
    """Pick the largest clusters, the weakest matches and the likeliest Possible pairs."""
    columns = _telling_columns(matches, column_count)
    statuses = matches.links.pairs.status
    matched = np.flatnonzero(statuses == MatchStatus.MATCHED)
    possible = np.flatnonzero(statuses == MatchStatus.POSSIBLE)
    key_name = matches.comparison.records.key_name
    return Examples(
        headings=[key_name or "Row", *(column.name.strip() for column in columns)],
        largest=_largest_clusters(matches, count, columns),
        weakest=_pairs(matches, matched[::-1][:count], columns),
        possible=_pairs(matches, possible[:count], columns),
    )


def _telling_columns(matches: Matches, count: int) -> list[MatchColumn]:
    """Choose the weightiest columns and a name, in the table's order."""
    columns = matches.comparison.setup.columns
    weights = matches.links.model.column_weights()
    by_weight = sorted(columns, key=lambda column: -weights.get(column.name, 0))
    names = [column for column in by_weight if column.role in _NAMES][:2]
    chosen = list(dict.fromkeys([*names, *by_weight]))[:count]
    return [column for column in columns if column in chosen]


def _largest_clusters(matches: Matches, count: int, columns: list[MatchColumn]) -> list[Example]:
    clusters = matches.clusters
    if clusters is None:
        return []
    largest = np.argsort(-clusters.sizes, kind="stable")[:count]
    examples = []
    for cluster in largest[clusters.sizes[largest] > 1]:
        rows = np.flatnonzero(clusters.of_row == cluster)
        size = counted(len(rows), "record")
        if len(rows) > _MOST_RECORDS_OF_A_CLUSTER:
            size = f"{_MOST_RECORDS_OF_A_CLUSTER} of {size}"
        names = [column.name for column in columns]
        shown = _shown(matches.comparison.records, rows[:_MOST_RECORDS_OF_A_CLUSTER], names)
        examples.append(Example(f"{clusters.ids[cluster]}: {size}", shown))
    return examples


def _pairs(matches: Matches, chosen: Ints, columns: list[MatchColumn]) -> list[Example]:
    pairs, records, other = (
        matches.links.pairs,
        matches.comparison.records,
        matches.comparison.other,
    )
    firsts = _shown(records, pairs.first[chosen], [column.name for column in columns])
    other_names = [column.name_in_other for column in columns]
    seconds = _shown(records if other is None else other, pairs.second[chosen], other_names)
    confidences = shown_confidences(pairs.confidence[chosen]).to_pylist()
    reasons = pairs.evidence.take(chosen).reasons().to_pylist()
    return [
        Example(f"{confidence:g}: {reason}", [first, second])
        for confidence, reason, first, second in zip(
            confidences, reasons, firsts, seconds, strict=True
        )
    ]


def _shown(records: Records, rows: Ints, names: list[str]) -> list[list[str]]:
    columns = [records.keys, *map(records.field_texts, names)]
    return [[column[row].as_py() or "" for column in columns] for row in rows.tolist()]
