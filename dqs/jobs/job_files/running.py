"""Running the steps of a job file."""

import os
from dataclasses import dataclass

from dqs.errors import GateError
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.cleanse.tables import cleanse_table
from dqs.jobs.job_files import reading
from dqs.jobs.job_files.layout import Step
from dqs.jobs.match.summary import MatchSummary
from dqs.jobs.match.tables import match_table
from dqs.jobs.progress import Progress
from dqs.jobs.session import Session, StoreLocation
from dqs.messages import Wording, worded


@dataclass
class JobSummary:
    """How a job file's steps went. A step that it lacks, or that did not run, is None."""

    cleanse: Summary | None = None
    match: MatchSummary | None = None


def run_file(
    path: str | os.PathLike[str],
    store: StoreLocation,
    wording: Wording,
    *,
    full: bool,
    progress: Progress | None,
) -> JobSummary:
    """Run each step of a file. A gate that is met raises a `GateError`, and no later step runs."""
    job_file = reading.read(path, full=full)
    session = job_file.session(store)
    outcome = JobSummary()
    for step in job_file.steps:
        summary = run_step(session, job_file, step, wording, progress)
        if isinstance(summary, Summary):
            outcome.cleanse = summary
        else:
            outcome.match = summary
        if summary.failed:
            error = GateError(" ".join(summary.gates_met))
            error.summary = outcome
            raise error
    return outcome


def run_step(
    session: Session,
    job_file: reading.JobFile,
    step: Step,
    wording: Wording,
    progress: Progress | None,
) -> Summary | MatchSummary:
    """Run one step, and put the lines of its summary into the words of a job file."""
    summary: Summary | MatchSummary
    if isinstance(step, CleanseJob):
        summary = cleanse_table(session, step, wording=wording, progress=progress)
    else:
        summary = match_table(
            session,
            step,
            also_protected=job_file.cleansed_sources,
            wording=wording,
            progress=progress,
        )
    summary.notes = [worded(note, wording) for note in summary.notes]
    summary.gates_met = [worded(line, wording) for line in summary.gates_met]
    return summary
