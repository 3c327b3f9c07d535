"""Cleansing a file or a database table, batch by batch."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import pandas as pd

from dqs.cleansing.batches.cleanser import Cleansed, Cleanser, ResultColumn
from dqs.cleansing.plan import Compiled, Plan
from dqs.cleansing.verdict import SEVERITY, Status
from dqs.jobs.cleanse.findings import Findings
from dqs.jobs.progress import Progress
from dqs.jobs.results import PREVIEW_ROWS
from dqs.jobs.review import proposing
from dqs.jobs.runs.recording import described, recording
from dqs.jobs.session import Session
from dqs.knowledge.records import KnowledgeBase
from dqs.tables.places import Destination, Source
from dqs.tables.reading import open_table
from dqs.tables.table import Column, Table
from dqs.tables.writing import (
    Writer,
    commit,
    guard_notes,
    open_writers,
    refuse_overlap,
    staged_text,
)

_REPORTED_PER_STATUS = 10


class FailOn(NamedTuple):
    status: Status
    percent: Fraction = Fraction(0)

    def __str__(self) -> str:
        return f"{self.status}:{float(self.percent):g}"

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
    fail_on: Sequence[FailOn] = ()
    data_only: bool = False
    auto_correct: float | None = None
    suggest: float | None = None
    propose: bool = False
    report: Destination | None = None
    summary: Destination | None = None
    commonest: int = 0  # how many verdicts of each status `Summary.figures` is to have

    def fails(self, records: Mapping[Status, int]) -> bool:
        """Whether any of the limits of `fail_on` is met."""
        return any(limit.is_met(records) for limit in self.fail_on)


@dataclass(frozen=True)
class Summary:
    kb: str
    records: dict[Status, int]
    columns: dict[str, dict[Status, int]]
    notes: list[str]
    failed: bool
    preview: pd.DataFrame | None
    figures: dict[str, Any] | None

    def counts(self) -> list[list[object]]:
        """A table of statuses, with its heading: each column's, and the records' if they differ."""
        rows = [*self.columns.items(), ("(records)", self.records)]
        shown = rows if len(self.columns) > 1 else rows[:1]
        return [["Column", *map(str, Status)], *([name, *n.values()] for name, n in shown)]


def cleanse_table(
    session: Session, request: Request, *, progress: Progress | None = None
) -> Summary:
    with recording(session, "cleanse", request.source, **options_of(request)) as run:
        run.kb = session.load(request.kb)
        if request.propose:
            proposing.check(session, request.kb, ())
        summary, findings = _cleanse(request, run.kb, progress)
        run.counts = {"records": summary.records, "columns": summary.columns}
        run.outcome = "fail-on" if summary.failed else "done"
        if findings and request.propose:
            origin = f"cleanse {described(request.source)}"
            summary.notes.append(
                proposing.propose(session, request.kb, findings.proposals(), origin)
            )
    return summary


def _cleanse(
    request: Request, kb: KnowledgeBase, progress: Progress | None
) -> tuple[Summary, Findings | None]:
    plan = Plan(Compiled(kb, request.auto_correct, request.suggest), request.map)
    destinations = request.destination, request.rejects
    refuse_overlap(request.source, [*destinations, request.report, request.summary])
    with ExitStack() as outputs:
        pages = [
            outputs.enter_context(staged_text(p)) if p else None
            for p in (request.report, request.summary)
        ]
        with open_table(request.source, list(plan.judges)) as table:
            plan = plan.in_date_system(table.date_system)
            cleanser = Cleanser(plan, table.names, table.name, data_only=request.data_only)
            wanted = request.propose or request.commonest or any(pages)
            findings = Findings(cleanser) if wanted else None
            columns = [_column(each, cleanser, table) for each in cleanser.columns]
            main, rejects = outputs.enter_context(
                open_writers(request.source, destinations, columns)
            )
            preview = _stream(table, cleanser, (main, rejects), findings, progress)
        records = cleanser.record_counts()
        failed = request.fails(records)
        # A failed job is run again, and must not have appended its rejects already.
        if failed:
            main, rejects = None, None if request.rejects and request.rejects.append else rejects
        writers = [writer for writer in (rejects, main) if writer]
        notes = [*plan.notes(), *table.notes.lines(), *guard_notes(sum(w.guarded for w in writers))]
        figures = findings.figures(request.commonest) if findings else None
        summary = Summary(
            kb.label, records, cleanser.column_counts(), notes, failed, preview, figures
        )
        about = {"source": table.name, "kb": kb.label, "failed": failed, "notes": notes}
        for page, render in zip(pages, (_report, _figures), strict=True):
            if page and findings:
                page(render(findings, about))
        heading = [["Source", table.name], ["Knowledge base", kb.label], []]
        commit(writers, [*heading, *summary.counts(), [], *([note] for note in notes)])
    return summary, findings


def _report(findings: Findings, about: dict[str, object]) -> str:
    from dqs.reports.cleansing import render

    return render(about | findings.figures(_REPORTED_PER_STATUS))


def _figures(findings: Findings, about: dict[str, object]) -> str:
    return json.dumps(about | findings.figures(), indent=2) + "\n"


def options_of(request: Request) -> dict[str, object]:
    places = {"destination": request.destination, "rejects": request.rejects}
    return {
        "map": dict(request.map),
        **{name: place and described(place) for name, place in places.items()},
        "fail_on": " ".join(map(str, request.fail_on)) or None,
        **{
            name: getattr(request, name)
            for name in ("data_only", "auto_correct", "suggest", "propose")
        },
    }


def _column(column: ResultColumn, cleanser: Cleanser, table: Table) -> Column:
    origin = None if column.origin is None else table.columns[column.origin]
    kept = origin and cleanser.keeps_type(column, origin.type)
    result = origin if origin and kept else Column(column.name, column.type)
    formats = origin.number_formats if origin else None
    return result._replace(cleansed=column.cleansed or origin is None, number_formats=formats)


def _stream(
    table: Table,
    cleanser: Cleanser,
    writers: tuple[Writer | None, Writer | None],
    findings: Findings | None,
    progress: Progress | None,
) -> pd.DataFrame | None:
    """Cleanse and write each batch. With no main writer, return the first records instead."""
    first: list[pd.DataFrame] = []
    (main, rejects), done = writers, 0
    # One batch is written while the next is read and cleansed; Arrow releases the GIL.
    with ThreadPoolExecutor(1) as background:
        writing: Future[None] = background.submit(lambda: None)
        for batch in table.batches:
            cleansed = cleanser.cleanse(batch)
            writing.result()
            writing = background.submit(_write, cleansed, main, rejects)
            if main is None and (room := PREVIEW_ROWS - sum(map(len, first))):
                first.append(_split(cleansed, rejects)[0].head(room).astype(object))
            if findings:
                findings.add(cleansed)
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
