"""Picking the clusters and pairs that a person should look at first, for a report or a preview."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dqs.errors import counted
from dqs.jobs.match.outputs.result_table import shown_confidences
from dqs.jobs.match.records import Records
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
        shown = _shown(matches.comparison.records, rows[:_MOST_RECORDS_OF_A_CLUSTER], columns)
        examples.append(Example(f"{clusters.ids[cluster]}: {size}", shown))
    return examples


def _pairs(matches: Matches, chosen: Ints, columns: list[MatchColumn]) -> list[Example]:
    pairs, comparison = matches.links.pairs, matches.comparison
    firsts = _shown(comparison.records, pairs.first[chosen], columns)
    partner_rows = pairs.second[chosen]
    partner_cells = [comparison.partner_texts(column, partner_rows) for column in columns]
    seconds = _as_rows([comparison.partners.keys.take(partner_rows), *partner_cells])
    confidences = shown_confidences(pairs.confidence[chosen]).to_pylist()
    reasons = pairs.evidence.take(chosen).reasons().to_pylist()
    return [
        Example(f"{confidence:g}: {reason}", [first, second])
        for confidence, reason, first, second in zip(
            confidences, reasons, firsts, seconds, strict=True
        )
    ]


def _shown(records: Records, rows: Ints, columns: list[MatchColumn]) -> list[list[str]]:
    cells = [records.field_texts_at(column.name, rows) for column in columns]
    return _as_rows([records.keys.take(rows), *cells])


def _as_rows(columns: list[pa.ChunkedArray]) -> list[list[str]]:
    texts = [column.fill_null("").to_pylist() for column in columns]
    return [list(row) for row in zip(*texts, strict=True)]
