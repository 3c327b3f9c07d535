"""Profiling columns, and proposing their values and errors for review."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.discovery.proposals import Profile, proposals_for
from dqs.cleansing.judges import Judges
from dqs.cleansing.values.judge import Judge
from dqs.columnar.cells import as_text
from dqs.columnar.column_names import find_column
from dqs.columnar.totals import Totals
from dqs.errors import InputError
from dqs.jobs.progress import Progress
from dqs.jobs.review import proposing
from dqs.jobs.runs.recording import described, recording
from dqs.jobs.session import Session
from dqs.jobs.sources import open_source
from dqs.knowledge.candidates import Proposal
from dqs.tables.places import Source
from dqs.tables.table import Table

_COUNTS = pa.schema({"values": pa.string(), "counts": pa.int64()})


class Discovered(NamedTuple):
    """What `discover` returns: each domain's profile, over all of its columns, and notes."""

    profiles: dict[str, Profile]
    notes: list[str]


def discover(
    session: Session,
    source: str | os.PathLike[str] | Source | pd.DataFrame,
    kb: str,
    map: Mapping[str, str],
    *,
    progress: Progress | None = None,
) -> Discovered:
    """Profile the mapped columns, and queue the values that the draft lacks for review."""
    if isinstance(source, str | os.PathLike):
        source = Source(os.fspath(source))
    if not (isinstance(map, Mapping) and map):
        raise InputError("Map at least one column to a domain.")
    with recording(session, "discover", source, map=dict(map)) as run:
        proposing.check(session, kb, map.values())
        run.kb = session.load(kb, bare="draft")
        all_judges = Judges(run.kb)
        judges = {str(column): all_judges.domain(name) for column, name in map.items()}
        with open_source(source, list(judges)) as table:
            totals = _count_cells(table, judges, progress)
        profiles = {}
        proposals: list[Proposal] = []
        for judge, cell_totals in totals.items():
            profiles[judge.name], its_proposals = _profile(judge, cell_totals)
            proposals += its_proposals
        run.counts = {name: profile._asdict() for name, profile in profiles.items()}
        queued = proposing.propose(session, kb, proposals, f"discover {described(source)}")
    return Discovered(profiles, [*table.notes.lines(), queued])


def _count_cells(
    table: Table, judges: Mapping[str, Judge], progress: Progress | None
) -> dict[Judge, Totals]:
    """Count how often each cell occurs, over all the columns that are mapped to each domain."""
    judges_by_position = {
        find_column(column, table.names, table.name): judge for column, judge in judges.items()
    }
    if len(judges_by_position) < len(judges):
        raise InputError("Two of the mapped names are one column.", remedy="Map each column once.")
    totals = {judge: Totals(_COUNTS, ["values"]) for judge in judges.values()}
    records_read = 0
    for batch in table.batches:
        for position, judge in judges_by_position.items():
            counts = pc.value_counts(as_text(batch.iloc[:, position]))
            totals[judge].add(pa.table(counts.flatten(), schema=_COUNTS))
        records_read += len(batch)
        if progress:
            progress(records_read, table.share_read())
    return totals


def _profile(judge: Judge, totals: Totals) -> tuple[Profile, Sequence[Proposal]]:
    """Describe one domain's cells, and propose those that it lacks."""
    columns = totals.table().to_pydict()
    counts = dict(zip(columns["values"], columns["counts"], strict=True))
    filled = {cell: count for cell, count in counts.items() if cell and cell.strip()}
    blank_count = sum(counts.values()) - sum(filled.values())
    return proposals_for(filled, blank_count, judge)
