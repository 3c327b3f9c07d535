"""What a cleanse takes from the store and leaves there: its version, its run and its proposals."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict

from dqs.cleansing.judges import Judges
from dqs.cleansing.plan import Plan
from dqs.jobs.cleanse import runner
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.findings import Findings
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.gates import FAILED
from dqs.jobs.progress import Progress
from dqs.jobs.review import proposing
from dqs.jobs.runs.recording import RunInProgress, described, recording
from dqs.jobs.session import Session
from dqs.knowledge.records import KnowledgeBase
from dqs.tables.places import Source
from dqs.tables.table import Table


def run_in_store(
    session: Session,
    job: CleanseJob,
    source: AbstractContextManager[Table],
    sinks: Sequence[Sink],
    *,
    findings: Findings | None = None,
    progress: Progress | None = None,
    recorded_as: CleanseJob | None = None,
) -> Summary:
    """Load a job's version, run it, record the run, and queue its proposals if it has `propose`.

    `findings` are fed too. A caller whose sinks need them passes its own, so that they are shared.
    `recorded_as` is the job that was asked for, if the caller has adapted it to its sinks.
    """
    with recording_cleanse(session, recorded_as or job, job.source) as run:
        run.kb = session.load(job.kb)
        all_sinks = [*sinks, RunCounts(run)]
        if job.propose:
            findings = findings or Findings()
            all_sinks.append(_ReviewQueue(session, job, findings))
        if findings:
            all_sinks.append(findings)
        return runner.run(job, plan_of(job, run.kb), source, all_sinks, progress)


def plan_of(job: CleanseJob, kb: KnowledgeBase) -> Plan:
    """Look up a job's domains in the version that was loaded for it."""
    return Plan(Judges(kb, job.auto_correct, job.suggest), job.map, job.fill)


def recording_cleanse(
    session: Session, job: CleanseJob, source: Source | None, **more_options: object
) -> AbstractContextManager[RunInProgress]:
    """Record a run with the job's options. Places are named without password or query."""
    places = job.destinations
    return recording(
        session,
        "cleanse",
        source,
        **more_options,
        map=job.map,
        destination=places.result and described(places.result),
        rejects=places.rejects and described(places.rejects),
        fail_on=" ".join(map(str, job.limits)) or None,
        in_place=job.in_place,
        min_records=job.min_records,
        names=job.names,
        key=", ".join(job.key) or None,
        merge=job.merge,
        since=job.since,
        full=job.full,
        data_only=job.data_only,
        fill=job.fill,
        auto_correct=job.auto_correct,
        suggest=job.suggest,
        propose=job.propose,
    )


class RunCounts(Sink):
    """Puts the counts and the outcome into the record of the run."""

    def __init__(self, run: RunInProgress) -> None:
        self._run = run

    def commit(self, summary: Summary) -> None:
        self._run.counts = {
            "records": summary.records,
            "columns": summary.columns,
            "spacing_only": {
                "records": summary.spacing_only,
                "columns": summary.spacing_only_by_column,
            },
        }
        if summary.rows:
            self._run.counts["rows"] = summary.rows
        if summary.changes:
            self._run.counts["changes"] = asdict(summary.changes)
        self._run.outcome = FAILED if summary.failed else "done"


class _ReviewQueue(Sink):
    """Queues the New and Suggested values. Making one fails if they could not be queued."""

    def __init__(self, session: Session, job: CleanseJob, findings: Findings) -> None:
        proposing.check(session, job.kb, ())
        self._session = session
        self._job = job
        self._findings = findings

    def commit(self, summary: Summary) -> None:
        origin = f"cleanse {described(self._job.source)}"
        proposals = self._findings.proposals()
        summary.queue_note = proposing.propose(self._session, self._job.kb, proposals, origin)
