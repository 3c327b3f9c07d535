"""Cleansing a file or a database table, batch by batch."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import pandas as pd

from dqs.cleansing.batches import Cleansed, Cleanser, ResultColumn
from dqs.cleansing.plan import Compiled, Plan
from dqs.cleansing.verdict import SEVERITY, Status
from dqs.jobs import access
from dqs.jobs.access import StoreLocation
from dqs.jobs.progress import Progress
from dqs.jobs.results import PREVIEW_ROWS
from dqs.tables.places import Destination, Source
from dqs.tables.reading import open_table
from dqs.tables.table import Column, Table
from dqs.tables.writing import Writer, commit, guard_notes, open_writers


class FailOn(NamedTuple):
    status: Status
    percent: Fraction = Fraction(0)

    def count(self, records: Mapping[Status, int]) -> int:
        """The records that have this status or a worse one."""
        return sum(n for status, n in records.items() if SEVERITY[status] >= SEVERITY[self.status])

    def is_met(self, records: Mapping[Status, int]) -> bool:
        return 100 * self.count(records) > self.percent * sum(records.values())


@dataclass(frozen=True)
class Request:
    """With no destination, the result is only counted and previewed."""

    source: Source
    kb: str
    map: Mapping[str, str]
    destination: Destination | None = None
    rejects: Destination | None = None
    fail_on: FailOn | None = None
    data_only: bool = False
    auto_correct: float | None = None
    suggest: float | None = None


@dataclass(frozen=True)
class Summary:
    kb: str
    records: dict[Status, int]
    columns: dict[str, dict[Status, int]]
    notes: list[str]
    failed: bool
    preview: pd.DataFrame | None

    def counts(self) -> list[list[object]]:
        """A table of statuses, with its heading: each column's, and the records' if they differ."""
        rows = [*self.columns.items(), ("(records)", self.records)]
        shown = rows if len(self.columns) > 1 else rows[:1]
        return [["Column", *map(str, Status)], *([name, *n.values()] for name, n in shown)]


def cleanse_table(
    request: Request, *, store: StoreLocation = None, progress: Progress | None = None
) -> Summary:
    kb = access.load(request.kb, store)
    plan = Plan(Compiled(kb, request.auto_correct, request.suggest), request.map)
    with ExitStack() as outputs:
        with open_table(request.source, list(plan.judges)) as table:
            cleanser = Cleanser(plan, table.names, table.name, data_only=request.data_only)
            columns = [_column(each, cleanser, table) for each in cleanser.columns]
            destinations = request.destination, request.rejects
            main, rejects = outputs.enter_context(
                open_writers(request.source, destinations, columns)
            )
            preview = _stream(table, cleanser, main, rejects, progress)
        records = cleanser.record_counts()
        failed = bool(request.fail_on and request.fail_on.is_met(records))
        writers = [writer for writer in (rejects, None if failed else main) if writer]
        notes = [*plan.notes(), *table.notes.lines(), *guard_notes(writers)]
        summary = Summary(kb.label, records, cleanser.column_counts(), notes, failed, preview)
        about = [["Source", table.name], ["Knowledge base", kb.label], []]
        commit(writers, [*about, *summary.counts(), [], *([note] for note in notes)])
    return summary


def _column(column: ResultColumn, cleanser: Cleanser, table: Table) -> Column:
    origin = None if column.origin is None else table.columns[column.origin]
    kept = origin and cleanser.keeps_type(column, origin.type)
    return origin if origin and kept else Column(column.name, column.type)


def _stream(
    table: Table,
    cleanser: Cleanser,
    main: Writer | None,
    rejects: Writer | None,
    progress: Progress | None,
) -> pd.DataFrame | None:
    """Cleanse and write each batch. With no main writer, return the first records instead."""
    first: list[pd.DataFrame] = []
    done = 0
    # One batch is written while the next is read and cleansed; Arrow releases the GIL.
    with ThreadPoolExecutor(1) as background:
        writing: Future[None] = background.submit(lambda: None)
        for batch in table.batches:
            cleansed = cleanser.cleanse(batch)
            writing.result()
            writing = background.submit(_write, cleansed, main, rejects)
            if main is None and (room := PREVIEW_ROWS - sum(map(len, first))):
                first.append(_split(cleansed, rejects)[0].head(room).astype(object))
            done += len(batch)
            if progress:
                progress(done, table.share_read())
        writing.result()
    return pd.concat(first) if first else None


def _split(cleansed: Cleansed, rejects: Writer | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    invalid = cleansed.severity == SEVERITY[Status.INVALID]
    if rejects is None or not invalid.any():
        return cleansed.batch, pd.DataFrame()
    return cleansed.batch[~invalid], cleansed.batch[invalid]


def _write(cleansed: Cleansed, main: Writer | None, rejects: Writer | None) -> None:
    for writer, batch in zip((main, rejects), _split(cleansed, rejects), strict=True):
        if writer and len(batch):
            writer.write(batch)
