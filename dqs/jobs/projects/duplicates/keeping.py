"""Keeping a match in a folder, with the orders and indexes for its pages."""

import secrets
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dqs.columnar.cells import as_text
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.records import Records
from dqs.jobs.match.runner import Matches
from dqs.jobs.projects.duplicates.files import Manifest
from dqs.jobs.projects.result import words
from dqs.jobs.projects.result.files import Numbers, write_arrays
from dqs.jobs.projects.result.keeping import hash_of_table
from dqs.jobs.projects.result.opened import Result
from dqs.matching import MatchPairs, MatchStatus
from dqs.matching.survivorship.parts import facts_of

_EVEN_ODDS = 0.5


def keep(folder: Path, matches: Matches, kb: str | None, result: Result | None) -> None:
    """Write all the files of a match. `result` is what was matched, unless that was the file."""
    comparison, pairs, clusters = matches.comparison, matches.links.pairs, matches.clusters
    assert clusters is not None
    records, rules = comparison.records, comparison.survival.rules
    write_cells(folder, records)
    write_arrays(folder, "survival", _survival_arrays(comparison))
    write_arrays(folder, "clusters", _cluster_arrays(clusters.of_row, pairs))
    write_pairs(folder, pairs)
    Manifest(
        id=secrets.token_hex(4),
        table_hash=table_hash(records, result),
        result_revision=result.revision if result else None,
        cleansed_with=result.manifest.kb if result else None,
        kb=kb,
        names=records.headings,
        key_position=records.key_position,
        fields={name: field.position for name, field in records.fields.items()},
        compared={column.name: column.role for column in comparison.setup.columns},
        must=[column.name for column in comparison.setup.columns if column.must],
        domains=comparison.domains,
        evidence_columns=list(pairs.evidence.columns),
        model=matches.links.model.to_data(),
        rules=[asdict(rule) for rule in rules.rules],
        fills_blanks=rules.fills_blanks,
        roles={name: column.role for name, column in clusters.members.columns.items()},
        facts=[dict(fact.items()) for fact in facts_of(clusters.members)],
        notes=[*comparison.notes, *matches.notes],
    ).write(folder)


def table_hash(records: Records, result: Result | None) -> str:
    """Hash the file as a cleanse does, so that decisions hold for its cleansed data too."""
    if result:
        return result.manifest.table_hash
    columns = (
        pa.chunked_array(
            [as_text(batch.iloc[:, position], exact=True) for batch in records.batches], pa.string()
        )
        for position in range(len(records.columns))
    )
    return hash_of_table(records.headings, columns)


def _whole(texts: pa.ChunkedArray) -> pa.Array:
    """Join a column's chunks, since to take a few rows from chunks costs as much as to read all."""
    return texts.cast(pa.large_string()).combine_chunks()


def write_cells(folder: Path, records: Records) -> None:
    """Write a table's cells, and the index of each column's words."""
    columns = {"key": records.keys}
    columns |= {str(position): records.texts(position) for position in range(len(records.columns))}
    cells = {name: _whole(texts) for name, texts in columns.items()}
    write_arrays(folder, "cells", {"row": np.asarray(records.row_labels, np.int64), **cells})
    for name, texts in cells.items():
        encoded = pc.dictionary_encode(texts, null_encoding="encode")
        index = words.index_words(encoded.dictionary.cast(pa.string()), np.asarray(encoded.indices))
        write_arrays(folder, f"words-{name}", index)


def _survival_arrays(comparison: Comparison) -> dict[str, Any]:
    survival = comparison.survival
    arrays: dict[str, Any] = {}
    for name, field in comparison.records.fields.items():
        arrays[f"filled-{field.position}"] = comparison.texts[name].is_valid().combine_chunks()
        if name in comparison.domains:
            arrays[f"cleansed-{field.position}"] = _whole(comparison.texts[name])
        if name in survival.statuses:
            arrays[f"status-{field.position}"] = _whole(survival.statuses[name])
    for merits in survival.merits:
        number = survival.rules.rules.index(merits.rule)
        arrays[f"merit-{number}"] = merits.merits
        if merits.if_day_first is not None:
            arrays[f"if-day-first-{number}"] = merits.if_day_first
    return arrays


def _cluster_arrays(cluster: Numbers, pairs: MatchPairs) -> dict[str, Any]:
    """Order the records. A cluster is as certain as its least likely pair, which is its last."""
    count = len(cluster)
    matched = np.flatnonzero(pairs.status == MatchStatus.MATCHED)
    last_pair_of_cluster = np.full(count, -1)
    np.maximum.at(last_pair_of_cluster, cluster[pairs.first[matched]], matched)
    first_pair_of_record = np.full(count, len(pairs))
    for ends in pairs.first, pairs.second:
        np.minimum.at(first_pair_of_record, ends[matched], matched)
    _, first_records, sizes = np.unique(cluster, return_index=True, return_counts=True)

    order = np.lexsort(
        (-first_pair_of_record, first_records[cluster], -last_pair_of_cluster[cluster])
    )
    _, first_places = np.unique(cluster[order], return_index=True)
    return {
        "leader": order[first_places][cluster].astype(np.int32),
        "size": sizes[cluster].astype(np.int32),
        "place": words.places_in(order),
        "order": order.astype(np.int32),
        "pairs": _pairs_by_record(pairs, count),
    }


def _pairs_by_record(pairs: MatchPairs, record_count: int) -> pa.Array:
    ends = np.concatenate([pairs.first, pairs.second])
    starts = np.append(0, np.cumsum(np.bincount(ends, minlength=record_count)))
    numbers = np.tile(np.arange(len(pairs), dtype=np.int32), 2)
    return pa.LargeListArray.from_arrays(starts, numbers[np.argsort(ends, kind="stable")])


def write_pairs(folder: Path, pairs: MatchPairs) -> None:
    """Write the pairs, and the order of the Possible ones."""
    evidence = pairs.evidence
    agreements = pa.array(evidence.agreements.ravel(), pa.uint8())
    arrays = {
        "first": pairs.first.astype(np.int32),
        "second": pairs.second.astype(np.int32),
        "status": pairs.status,
        "confidence": pairs.confidence,
        "remark": evidence.remarks,
        "agreements": pa.FixedSizeListArray.from_arrays(agreements, len(evidence.columns)),
    }
    write_arrays(folder, "pairs", arrays)
    possible = np.flatnonzero(pairs.status == MatchStatus.POSSIBLE).astype(np.int32)
    certainty = np.abs(pairs.confidence[possible] - _EVEN_ODDS)
    write_arrays(
        folder, "possible", {"by_certainty": possible[np.argsort(certainty, kind="stable")]}
    )
