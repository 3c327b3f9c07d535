"""Matching DataFrames or Arrow tables into new ones."""

from collections.abc import Iterable
from functools import cached_property
from typing import Generic

import pandas as pd
import pyarrow as pa

from dqs.columnar.cells import batch_of, columns_of
from dqs.columnar.snake_names import styled_names
from dqs.errors import InputError
from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.frame_records import read_frames
from dqs.jobs.match.outputs.golden_table import GoldenTable
from dqs.jobs.match.outputs.pairs_table import PairsTable
from dqs.jobs.match.outputs.result_table import MatchTable, ResultTable
from dqs.jobs.match.policies import with_policy
from dqs.jobs.match.runner import Matches, find_matches, prepare, recording_match
from dqs.jobs.match.summary import MatchSummary
from dqs.jobs.progress import Progress
from dqs.jobs.session import Session
from dqs.tables.frames import Frame, like
from dqs.tables.table import Column


class MatchResult(Generic[Frame]):
    """What `dqs.match` found: the `records`, the `golden` records, the `pairs` and a `summary`."""

    def __init__(
        self, frame: Frame, matches: Matches, summary: MatchSummary, style: str | None
    ) -> None:
        self._style = style
        self._given = frame
        labels = list(frame.columns) if isinstance(frame, pd.DataFrame) else []
        self._labels = {str(label): label for label in labels}  # they need not be texts
        self._matches = matches
        self.summary = summary
        self.records = self._frame(ResultTable(matches.comparison))

    @cached_property
    def golden(self) -> Frame:
        """One record for each cluster, made of the best cells of its records."""
        if self._matches.clusters is None:
            raise InputError("Linking two tables makes no clusters, and so no golden records.")
        return self._frame(GoldenTable(self._matches.comparison))

    @cached_property
    def pairs(self) -> Frame:
        """The Possible and the Matched pairs, with the evidence column by column."""
        return self._frame(PairsTable(self._matches.comparison), keep_index=False)

    def __repr__(self) -> str:
        headings, *columns = self.summary.table()
        table = pd.DataFrame(columns, columns=headings).to_string(index=False)
        tables = ".records and .pairs" if self.summary.other else ".records, .golden and .pairs"
        lines = [table, *self.summary.findings(), *self.summary.notes, f"See {tables}."]
        return "\n".join(lines)

    def _frame(self, table: MatchTable, *, keep_index: bool = True) -> Frame:
        batches = [
            _in_everyday_types(batch, table.columns) for batch in table.batches(self._matches)
        ]
        frame = pd.concat(batches, ignore_index=not keep_index)
        names = styled_names(list(frame.columns), self._style)
        frame.columns = pd.Index([self._labels.get(name, name) for name in names])
        headings = self._matches.comparison.records.headings
        origins = [
            column.name if column.name in headings and not column.cleansed else None
            for column in table.columns
        ]
        return like(self._given, frame, origins)


def match_frame(
    session: Session,
    job: MatchJob,
    frame: Frame,
    other: object = None,
    previous: object = None,
    progress: Progress | None = None,
) -> MatchResult[Frame]:
    """Find the duplicates in a DataFrame, or link its records to those of an `other` one."""
    job = with_policy(session, job)
    if isinstance(previous, MatchResult):
        previous = previous.records
    with recording_match(session, job) as run:
        records, other_records, previous_records = read_frames(job, frame, other, previous)
        comparison = prepare(job, records, other_records, run.kb)
        matches = find_matches(session, job, comparison, previous_records, progress)
        summary = MatchSummary.of(matches, run.kb.label if run.kb else None)
        run.counts = summary.counts()
    return MatchResult(frame, matches, summary, job.names)


def _in_everyday_types(batch: pd.DataFrame, columns: Iterable[Column]) -> pd.DataFrame:
    """Give the columns that dqs made the types that pandas itself would give them."""
    cells = []
    for column, series in zip(columns, columns_of(batch.reset_index(drop=True)), strict=True):
        is_made = column.type != pa.null() and isinstance(series.dtype, pd.ArrowDtype)
        has_gaps_in_integers = pa.types.is_integer(column.type) and series.hasnans
        is_converted = is_made and not has_gaps_in_integers
        cells.append(pa.array(series.array).to_pandas() if is_converted else series)
    return batch_of(list(batch.columns), cells, pd.RangeIndex(len(batch))).set_axis(batch.index)
