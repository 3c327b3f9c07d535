"""Cleansing a file or a database table into the destinations that its job names."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.findings import Findings
from dqs.jobs.cleanse.in_store import run_in_store
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.cleanse.sinks import FiguresFile, Preview, ReportFile, ResultWriter
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.progress import Progress
from dqs.jobs.session import Session
from dqs.messages import PythonWording, Wording
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.tables.table import Table
from dqs.tables.writing import refuse_overlap

# Opens a source, given the columns that the job needs.
_Reading = Callable[[Source, list[str]], AbstractContextManager[Table]]


def cleanse_table(
    session: Session,
    job: CleanseJob,
    *,
    commonest: int = 0,
    more_sinks: Sequence[Sink] = (),
    wording: Wording | None = None,
    progress: Progress | None = None,
    recorded_as: CleanseJob | None = None,
) -> Summary:
    """Cleanse the job's source. A result that has no destination is previewed in the summary.

    With `commonest`, the summary has figures too, with so many verdicts of each status. The notes
    that go into files are in the `wording` of the caller's face. `recorded_as` is what the
    record of the run says was asked for, if that is not the job.
    """
    source = job.needed_source()
    places = job.destinations
    findings = Findings()
    wording = wording or PythonWording()
    writer = ResultWriter(job, wording)
    reading: _Reading = open_table
    if job.merge or job.since:
        from dqs.jobs.cleanse.nightly import NightlyWriter

        writer = nightly = NightlyWriter(job, wording)
        reading = nightly.reading
    sinks: list[Sink] = [writer]  # it commits first, since a database can still refuse
    if job.in_place:
        from dqs.jobs.cleanse.in_place import InPlace  # only such a job pays for SQL

        job = replace(job, data_only=True)
        sinks.append(InPlace(job, session.actor))
    elif places.result is None:
        job = replace(job, data_only=False)  # a preview shows statuses and reasons
        sinks.append(Preview(without_invalid=places.rejects is not None))
    if places.report:
        sinks.append(ReportFile(places.report, findings, wording))
    if places.summary:
        sinks.append(FiguresFile(places.summary, findings, wording))
    summary = run_in_store(
        session,
        job,
        _opening(job, source, reading),
        [*sinks, *more_sinks],
        findings=findings if commonest or places.report or places.summary else None,
        progress=progress,
        recorded_as=recorded_as,
    )
    if commonest:
        summary.figures = findings.figures(summary, commonest)
    return summary


@contextmanager
def _opening(job: CleanseJob, source: Source, reading: _Reading) -> Iterator[Table]:
    places = job.destinations
    refuse_overlap(source, [places.result, places.rejects, places.report, places.summary])
    with reading(source, list(job.map)) as table:
        yield table
