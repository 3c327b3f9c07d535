"""Making golden records of a kept match: those of a page and those of a download in one way."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import batch_of
from dqs.jobs.match.clusters.making import Clusters, make_clusters
from dqs.jobs.match.clusters.survival import Survival
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.records import Records
from dqs.jobs.projects.duplicates.files import KeptMatch
from dqs.jobs.projects.result.files import Numbers
from dqs.matching import MatchSetup, Role
from dqs.matching.survivorship.merits import Merits
from dqs.matching.survivorship.parts import Part
from dqs.matching.survivorship.rules import Preference, SurvivalRule, SurvivalRules
from dqs.tables.table import Column


class Sources(NamedTuple):
    """The record that stands for a cluster, and the one that gives each field its golden cell."""

    survivor: int
    of_fields: list[int]


def sources_by_leader(kept: KeptMatch, rows: Numbers, leaders: Numbers) -> dict[int, Sources]:
    """Say where the golden records of some clusters are from.

    `rows` are all the records of those clusters, in rising order, and `leaders` has that of each.
    """
    clusters = clusters_of(comparison_of(kept, _as_records(kept, rows), rows), leaders)
    cell_sources = clusters.cell_sources()
    return {
        leader: Sources(
            survivor=int(rows[clusters.survivors[number]]),
            of_fields=[int(rows[cell_sources[name][number]]) for name in kept.manifest.fields],
        )
        for number, leader in enumerate(np.unique(leaders).tolist())
    }


def clusters_of(comparison: Comparison, leaders: Numbers) -> Clusters:
    """Make the clusters that the records' leaders stand for, in the order of those leaders."""
    _, numbers = np.unique(leaders, return_inverse=True)
    return make_clusters(comparison, numbers, None)


def comparison_of(kept: KeptMatch, records: Records, rows: Numbers) -> Comparison:
    """Rebuild the match's comparison for some of its `records`, which are in these `rows`."""
    manifest = kept.manifest
    return Comparison(
        records=records,
        texts=pa.table({name: compared_texts(kept, name, rows) for name in manifest.fields}),
        other=None,
        other_texts=None,
        setup=MatchSetup(kept.columns),
        domains=manifest.domains,
        survival=_survival(kept, rows),
        notes=manifest.notes,
    )


def compared_texts(kept: KeptMatch, name: str, rows: Numbers) -> pa.Array:
    """Return a field's cells as they were compared: cleansed if mapped, and NULL if blank."""
    position = kept.manifest.fields[name]
    if name in kept.manifest.domains:
        return kept.survival[f"cleansed-{position}"].take(rows)
    is_filled = kept.survival[f"filled-{position}"].take(rows)
    return pc.if_else(is_filled, kept.cells[str(position)].take(rows), None)


def _as_records(kept: KeptMatch, rows: Numbers) -> Records:
    """Present the kept texts of some rows as a table of their own."""
    names = kept.manifest.names
    cells = kept.cells.take(rows)
    texts = [cells[str(position)].cast(pa.string()) for position in range(len(names))]
    return Records(
        name="the match",
        columns=[Column(name) for name in names],
        batches=[batch_of(names, texts, pd.Index(np.asarray(cells["row"])))],
        key_position=kept.manifest.key_position,
        date_system=1900,  # texts do not depend on it
        notes=[],
    )


def _survival(kept: KeptMatch, rows: Numbers) -> Survival:
    manifest = kept.manifest
    taken = kept.survival.take(rows)
    arrays = dict(zip(taken.schema.names, taken.columns, strict=True))
    rules = tuple(
        SurvivalRule(
            Preference(rule["preference"]), rule["column"], rule["by"], tuple(rule["sources"])
        )
        for rule in manifest.rules
    )
    merits = []
    for number, rule in enumerate(rules):
        if (by_record := arrays.get(f"merit-{number}")) is not None:
            day_first = arrays.get(f"if-day-first-{number}")
            if_day_first = None if day_first is None else np.asarray(day_first)
            merits.append(Merits(rule, np.asarray(by_record), if_day_first))
    return Survival(
        rules=SurvivalRules(rules, manifest.fills_blanks),
        merits=merits,
        statuses={
            name: pa.chunked_array([arrays[f"status-{position}"]])
            for name, position in manifest.fields.items()
            if f"status-{position}" in arrays
        },
        roles={name: Role(role) for name, role in manifest.roles.items()},
        facts=[{name: Part(part) for name, part in fact.items()} for fact in manifest.facts],
    )
