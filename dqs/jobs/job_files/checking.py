"""Trying a job file without running it: its connections, columns, domains and destinations.

Each step starts as a real one does, on the first records of its source, and is stopped before it
has changed anything.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import islice

from dqs.cleansing.batches.cleanser import Cleanser
from dqs.cleansing.judges import Judges
from dqs.cleansing.layout import ResultLayout
from dqs.cleansing.plan import Plan
from dqs.columnar.column_names import find_column
from dqs.jobs import kb_names
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.cleanse.tables import cleanse_table
from dqs.jobs.faults import Faults
from dqs.jobs.job_files import reading
from dqs.jobs.job_files.layout import Step, name_of
from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.policies import with_policy
from dqs.jobs.match.runner import prepare
from dqs.jobs.match.tables import protected_sources, read_sources, tables_to_write
from dqs.jobs.runs.saving import without_recording
from dqs.jobs.session import Session, StoreLocation
from dqs.tables.files.opening import StagedFile, reporting
from dqs.tables.places import Destination, Source
from dqs.tables.reading import open_table
from dqs.tables.sql.rights import Right, refuse_referred_to, refuse_unwritable
from dqs.tables.table import Column, Table, styled_columns
from dqs.tables.writing import open_results


@without_recording()
def check_file(path: str | os.PathLike[str], store: StoreLocation) -> None:
    """Raise an error with all that was found to be wrong with a job file. Nothing is written."""
    job_file = reading.read(path)
    session = job_file.session(store)
    faults = reading.FileFaults(job_file.path)
    cleansed = None
    for step in job_file.steps:
        if isinstance(step, CleanseJob):
            with faults.collecting("cleanse"):
                cleansed = _check_cleanse(session, step)
            continue
        with faults.collecting("match"):
            _check_domains(session, step)
        with faults.collecting("match"):
            if not job_file.match_reads_result:
                _check_match(session, step, job_file.cleansed_sources, None)
            elif cleansed:
                _check_match(session, step, job_file.cleansed_sources, cleansed)
            else:  # its columns are not known, so only its files can be tried
                _check_files(reading.destinations_of(step))
    faults.raise_if_any()
    for step in job_file.steps:  # only now is it sure that each database can be reached
        with faults.collecting(name_of(step)):
            _check_rights(step)
    faults.raise_if_any()


class _StartedError(Exception):
    """Stops a cleanse that has got ready. It has the first records of the result."""

    def __init__(self, result: Table) -> None:
        self.result = result


class _Stopper(Sink):
    """The last sink of a cleanse, which stops it once all the others have started."""

    def __init__(self, job: CleanseJob) -> None:
        self._job = job

    def start(self, source: Table, layout: ResultLayout, cleanup: ExitStack) -> None:
        batches = [Cleanser(layout).cleanse(batch).result for batch in islice(source.batches, 1)]
        columns = styled_columns([Column(name) for name in layout.names], self._job.names)
        raise _StartedError(Table("the result of the cleanse", columns, iter(batches)))


def _check_cleanse(session: Session, job: CleanseJob) -> Table | None:
    """Try a cleanse, and return the first records of its result."""
    faults = Faults()
    result = None
    with faults.collecting():
        try:
            # Getting ready to propose would lock the draft.
            cleanse_table(session, replace(job, propose=False), more_sinks=[_Stopper(job)])
        except _StartedError as started:
            result = started.result
    if result is None:  # a cleanse stops at its first fault, and there may be more
        with faults.collecting():
            _check_domains(session, job)
        with faults.collecting():
            _check_columns(job.needed_source(), list(job.map))
    if job.propose:
        with faults.collecting():
            kb_names.refuse_uneditable(kb_names.parse(job.kb).name)
    faults.raise_if_any()
    return result


def _check_domains(session: Session, job: Step) -> None:
    judges = Judges(session.load_or_empty(job.kb))
    faults = Faults()
    for column, domain in (job.map or {}).items():
        with faults.collecting():
            Plan(judges, {column: domain})
    faults.raise_if_any()


def _check_columns(source: Source, names: list[str]) -> None:
    if source.location == "-":  # standard input cannot be read twice
        return
    faults = Faults()
    with open_table(source, names) as table:
        for name in names:
            with faults.collecting():
                find_column(name, table.names, table.name)
    faults.raise_if_any()


def _check_match(
    session: Session, job: MatchJob, also_protected: list[Source], cleansed: Table | None
) -> None:
    """Try a match, on the records that a cleanse has `cleansed` if its source is their result."""
    job = with_policy(session, job)
    sources = protected_sources(job, also_protected)

    @contextmanager
    def opening(source: Source, wanted: Sequence[str]) -> Iterator[Table]:
        if cleansed and source is job.source:
            yield cleansed
            return
        with open_table(source, wanted) as table:
            yield replace(table, batches=islice(table.batches, 1))

    records, other, _ = read_sources(job, None, opening)
    comparison = prepare(job, records, other, session.load(job.kb) if job.kb else None)
    results = [
        (place, styled_columns(table.columns, job.names))
        for place, table in tables_to_write(job.destinations, comparison)
    ]
    with open_results(sources[1:] if cleansed else sources, results):
        _check_files([job.destinations.report, job.destinations.summary])


def _check_rights(step: Step) -> None:
    """Ask each database whether it would let the step write its tables."""
    by_keys = set()
    if isinstance(step, CleanseJob) and (step.merge or step.in_place):
        by_keys = {Right.SELECT, Right.UPDATE, Right.TEMPORARY}
    elif isinstance(step, CleanseJob) and step.since:
        by_keys = {Right.SELECT, Right.TEMPORARY}
    faults = Faults()
    if isinstance(step, CleanseJob) and step.in_place:
        source = step.needed_source()
        with faults.collecting():
            refuse_unwritable(source.location, source.name, by_keys)
        by_keys = set()  # its rejects are written as by any cleanse
    for place in reading.destinations_of(step):
        if not place.table:
            continue
        with faults.collecting():
            if place.overwrite:
                refuse_unwritable(place.location, place.table, {Right.INSERT, Right.DELETE})
                refuse_referred_to(place.location, place.table)
            else:
                refuse_unwritable(place.location, place.table, {Right.INSERT, *by_keys})
    faults.raise_if_any()


def _check_files(places: Sequence[Destination | None]) -> None:
    faults = Faults()
    for place in places:
        if place and not place.table:
            with faults.collecting(), reporting(place.location):
                StagedFile(place.location, place.overwrite).close()
    faults.raise_if_any()
