"""Matching files or database tables into the destinations that the job names."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from dqs.columnar.snake_names import styled_names
from dqs.jobs.gates import FAILED, record_gates_met
from dqs.jobs.match.clusters.previous import read_previous
from dqs.jobs.match.comparison import Comparison
from dqs.jobs.match.description import Destinations, MatchJob
from dqs.jobs.match.examples import pick_examples
from dqs.jobs.match.headings import CLUSTER_ID
from dqs.jobs.match.outputs.golden_table import GoldenTable
from dqs.jobs.match.outputs.pairs_table import PairsTable
from dqs.jobs.match.outputs.result_table import MatchTable, ResultTable
from dqs.jobs.match.policies import with_policy
from dqs.jobs.match.records import Records, read_linked, read_other, read_records
from dqs.jobs.match.runner import Matches, find_matches, prepare, recording_match
from dqs.jobs.match.summary import MatchSummary
from dqs.jobs.progress import Progress
from dqs.jobs.session import Session
from dqs.messages import Message, Option, PythonWording, Remedy, Wording, worded
from dqs.tables.contents import exists
from dqs.tables.places import Destination, Source
from dqs.tables.reading import open_table
from dqs.tables.table import Table, styled_columns
from dqs.tables.writing import commit, guard_notes, open_results, refuse_overlap, staged_text


def match_table(
    session: Session,
    job: MatchJob,
    *,
    also_protected: Sequence[Source] = (),
    wording: Wording | None = None,
    progress: Progress | None = None,
) -> MatchSummary:
    """Match the job's source, and write all its results or none.

    If the result has no destination, the summary has a preview. The notes that go into files are
    in the `wording` of the caller's face. Like its own sources, those that are `also_protected`
    are never written.
    """
    wording = wording or PythonWording()
    job = with_policy(session, job)
    places = job.destinations
    # The staged texts appear when this block ends, which is after the tables are committed.
    with recording_match(session, job) as run, ExitStack() as staging:
        sources = protected_sources(job, also_protected)
        write_report, write_figures = (
            place and staging.enter_context(staged_text(place))
            for place in (places.report, places.summary)
        )
        records, other, previous = read_sources(job, progress)
        comparison = prepare(job, records, other, run.kb)
        tables = tables_to_write(places, comparison)
        results = [(place, styled_columns(table.columns, job.names)) for place, table in tables]
        with open_results(sources, results) as opened:
            writers = [writer for writer in opened if writer]
            matches = find_matches(session, job, comparison, previous, progress)
            for writer, (_, table) in zip(writers, tables, strict=True):
                for batch in filter(len, table.batches(matches)):
                    writer.write(batch)

            summary = MatchSummary.of(matches, run.kb.label if run.kb else None)
            summary.gates_met = record_gates_met(
                len(records), job.min_records, [places.result, places.golden]
            )
            summary.notes += _notes_on_row_numbers(job)
            if job.previous_source and previous is None:
                summary.notes.append("There is no previous result yet, so all ids are new.")
            summary.notes += guard_notes(sum(writer.guarded for writer in writers))
            if write_report:
                write_report(_report(summary, matches, wording))
            if write_figures:
                write_figures(json.dumps(summary.figures(wording), indent=2) + "\n")
            if places.result is None:
                summary.preview = pick_examples(matches, count=5, column_count=4)
            if summary.failed:
                run.outcome = FAILED
            else:
                commit(writers, summary_sheet(summary, wording))
        run.counts = summary.counts()
    return summary


def protected_sources(job: MatchJob, more: Sequence[Source]) -> list[Source]:
    """Refuse files that would be written over what is read, and return the sources to protect.

    Only the new result may take the place of the previous one, as it does in a nightly run.
    """
    places = vars(job.destinations)
    sources = [source for source in (job.needed_source(), job.with_, *more) if source]
    for source in sources:
        refuse_overlap(source, list(places.values()))
    refuse_overlap(job.previous_source, [places[name] for name in places if name != "result"])
    return sources


def tables_to_write(
    places: Destinations, comparison: Comparison
) -> list[tuple[Destination, MatchTable]]:
    tables: list[tuple[Destination, MatchTable]] = []
    if places.result:
        tables.append((places.result, ResultTable(comparison)))
    if places.golden:
        tables.append((places.golden, GoldenTable(comparison)))
    if places.pairs:
        tables.append((places.pairs, PairsTable(comparison)))
    return tables


def read_sources(
    job: MatchJob,
    progress: Progress | None,
    opening: Callable[[Source, Sequence[str]], AbstractContextManager[Table]] = open_table,
) -> tuple[Records, Records | None, Records | None]:
    """Read the source, and the other table and the previous result if the job has them."""
    on = [part for text in job.on for part in (text, text.rpartition(":")[0])]
    named = _named(job.key, *on, *job.must, *(job.map or ()), *(job.with_column or ()))
    with opening(job.needed_source(), named) as table:
        read = read_linked if job.with_ else read_records
        records = read(table, job.key, progress)
    other = previous = None
    if job.with_:
        named = _named(job.with_key or job.key, *(job.with_column or {}).values())
        with opening(job.with_, named) as table:
            other = read_other(table, job.key, job.with_key, progress, len(records))
    if job.previous_source and not _is_first_run(job):
        named = styled_names(_named(job.key, CLUSTER_ID), job.names)
        with opening(job.previous_source, named) as table:
            previous = read_previous(table, job.key)
    return records, other, previous


def _is_first_run(job: MatchJob) -> bool:
    """Whether the previous result is the job's own result, which is not there yet."""
    previous, result = job.previous_source, job.destinations.result
    if previous is None or result is None:
        return False
    is_own_result = (previous.location, previous.table) == (result.location, result.table)
    return is_own_result and not exists(previous)


def _named(*columns: str | None) -> Sequence[str]:
    return [column for column in columns if column]


def _notes_on_row_numbers(job: MatchJob) -> list[str]:
    """Say so if the outputs name records by row, since that is easily taken for a column's ids."""
    places = job.destinations
    if job.key or not (places.golden or places.pairs or (job.with_ and not job.with_key)):
        return []
    remedy = Remedy("To use a column's ids, name it with ", Option("key"), ".")
    return [Message("The keys that were written are row numbers. ", remedy)]


def _report(summary: MatchSummary, matches: Matches, wording: Wording) -> str:
    from dqs.reports.matching import render  # only a job with a report pays for Jinja

    examples = pick_examples(matches, count=10, column_count=6)
    return render(summary.figures(wording), summary.findings(), summary.columns, examples)


def summary_sheet(summary: MatchSummary, wording: Wording) -> list[list[Any]]:
    """Lay out the summary for a workbook's second sheet."""
    about = {"Source": summary.source, "Linked with": summary.other, "Knowledge base": summary.kb}
    heading = [[name, value] for name, value in about.items() if value]
    lines = [[worded(line, wording)] for line in summary.findings() + summary.notes]
    return [*heading, [], *summary.table(), [], *lines]
