"""Matching files or database tables into the destinations that the job names."""

from collections.abc import Sequence
from contextlib import ExitStack

from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.headings import CLUSTER_ID
from dqs.jobs.match.pairs_table import PairsTable
from dqs.jobs.match.policies import with_policy
from dqs.jobs.match.records import Records, read_other, read_records
from dqs.jobs.match.result_table import ResultTable
from dqs.jobs.match.runner import find_matches, prepare, recording_match
from dqs.jobs.match.summary import MatchSummary
from dqs.jobs.progress import Progress
from dqs.jobs.session import Session
from dqs.messages import PythonWording, Wording, worded
from dqs.tables.places import Destination
from dqs.tables.reading import open_table
from dqs.tables.writing import commit, guard_notes, open_results, refuse_overlap


def match_table(
    session: Session,
    job: MatchJob,
    *,
    wording: Wording | None = None,
    progress: Progress | None = None,
) -> MatchSummary:
    """Match the job's source, and write all its results or none.

    The notes that go into files are in the `wording` of the caller's face.
    """
    wording = wording or PythonWording()
    job = with_policy(session, job)
    places = job.destinations
    sources = [source for source in (job.needed_source(), job.with_) if source]
    with recording_match(session, job) as run, ExitStack() as cleanup:
        for source in sources:
            refuse_overlap(source, list(vars(places).values()))
        records, other, previous = read_sources(job, progress)
        comparison = prepare(session, job, records, other, run)
        tables: list[tuple[Destination, ResultTable | PairsTable]] = []
        if places.result:
            tables.append((places.result, ResultTable(comparison)))
        if places.pairs:
            tables.append((places.pairs, PairsTable(comparison)))
        results = [(place, table.columns) for place, table in tables]
        writers = [w for w in cleanup.enter_context(open_results(sources, results)) if w]
        matches = find_matches(session, job, comparison, previous, progress)
        for writer, (_, table) in zip(writers, tables, strict=True):
            for batch in table.batches(matches):
                if len(batch):
                    writer.write(batch)
        summary = MatchSummary.of(matches, run.kb.label if run.kb else None)
        summary.notes += guard_notes(sum(writer.guarded for writer in writers))
        lines = [[worded(line, wording)] for line in summary.findings() + summary.notes]
        commit(writers, [["Source", summary.source], [], *summary.table(), [], *lines])
        run.counts = summary.counts()
    return summary


def read_sources(
    job: MatchJob, progress: Progress | None
) -> tuple[Records, Records | None, Records | None]:
    """Read the source, and the other table and the previous result if the job has them."""
    named = _named(job.key, *job.must, *(job.map or ()), *(job.with_column or ()))
    with open_table(job.needed_source(), named) as table:
        records = read_records(table, job.key, progress)
    other = previous = None
    if job.with_:
        named = _named(job.with_key or job.key, *(job.with_column or {}).values())
        with open_table(job.with_, named) as table:
            other = read_other(table, job.key, job.with_key, progress, len(records))
    if job.previous_source:
        with open_table(job.previous_source, _named(job.key, CLUSTER_ID)) as table:
            previous = read_records(table, job.key)
    return records, other, previous


def _named(*columns: str | None) -> Sequence[str]:
    return [column for column in columns if column is not None]
