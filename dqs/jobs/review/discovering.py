"""Profiling columns, and proposing their values and errors for review."""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dqs.cleansing.discovery.proposals import Profile, proposals_for
from dqs.cleansing.plan import Compiled
from dqs.columnar.cells import as_text
from dqs.columnar.column_names import find_column
from dqs.columnar.totals import Totals
from dqs.errors import InputError
from dqs.jobs.progress import Progress
from dqs.jobs.review import proposing
from dqs.jobs.runs.recording import described, recording
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Proposal
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.tables.table import Table, table_of_frame

_COUNTS = pa.schema({"values": pa.string(), "counts": pa.int64()})


class Discovered(NamedTuple):
    """A profile for each domain, over all the columns that are mapped to it."""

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
    """Queue what the draft lacks. Nothing reaches the draft without a decision."""
    if isinstance(source, str | os.PathLike):
        source = Source(os.fspath(source))
    if not (isinstance(map, Mapping) and map):
        raise InputError("Map at least one column to a domain.")
    with recording(session, "discover", source, map=dict(map)) as run:
        proposing.check(session, kb, map.values())
        run.kb = session.load(kb, bare="draft")
        compiled = Compiled(run.kb)
        judges = {str(column): compiled.domain(name) for column, name in map.items()}
        totals = {judge: Totals(_COUNTS, ["values"]) for judge in judges.values()}
        with _opening(source, list(judges)) as table:
            positions = {find_column(c, table.names, table.name): j for c, j in judges.items()}
            if len(positions) < len(judges):
                raise InputError("Two of the mapped names are one column. Map each column once.")
            done = 0
            for batch in table.batches:
                for position, judge in positions.items():
                    counted = pc.value_counts(as_text(batch.iloc[:, position]))
                    totals[judge].add(pa.table(counted.flatten(), schema=_COUNTS))
                done += len(batch)
                if progress:
                    progress(done, table.share_read())
        profiles = {}
        proposals: list[Proposal] = []
        for judge, own in totals.items():
            counts = dict(zip(*own.table().to_pydict().values(), strict=True))
            cells = {cell: count for cell, count in counts.items() if cell and cell.strip()}
            blank = sum(counts.values()) - sum(cells.values())
            profiles[judge.name], found = proposals_for(cells, blank, judge)
            proposals += found
        run.counts = {name: profile._asdict() for name, profile in profiles.items()}
        queued = proposing.propose(session, kb, proposals, f"discover {described(source)}")
    return Discovered(profiles, [*table.notes.lines(), queued])


def _opening(source: Source | pd.DataFrame, wanted: list[str]) -> AbstractContextManager[Table]:
    if isinstance(source, pd.DataFrame):
        return nullcontext(table_of_frame(source))
    return open_table(source, wanted)
