"""Finding a project's duplicates, in its cleansed data or else in its file."""

from dataclasses import replace
from typing import Any

from dqs.errors import InputError
from dqs.jobs.match.policies import with_policy
from dqs.jobs.match.records import read_records
from dqs.jobs.match.runner import find_matches, prepare, recording_match
from dqs.jobs.match.summary import MatchSummary
from dqs.jobs.projects.duplicates import choices, keeping
from dqs.jobs.projects.duplicates.choices import MatchChoices
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.work.kinds import Task
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.jobs.session import Session


def start(queue: WorkQueue, session: Session, project: Project, chosen: MatchChoices) -> Project:
    """Queue a match. A wrong rule or policy is refused now, rather than after the wait."""
    with_policy(session, chosen.match_job(project.source()))
    return queue.add(project, "match", session.actor, chosen.to_data())


def run(task: Task) -> dict[str, Any]:
    """Match the project's records, and keep what was found."""
    session, folder = task.session, task.work.folder
    chosen = MatchChoices.of(task.work)
    job = with_policy(session, chosen.match_job(task.source))
    result = None
    if chosen.cleansed:
        result = choices.copy_result(task.project, task.work.reading, folder, task.source)
    with recording_match(session, job) as recorded:
        with choices.matched_table(task.source, result) as table:
            records = read_records(table, job.key, task.progress)
        if not len(records):
            raise InputError(f"{records.name} has no records to match.")
        comparison = prepare(job, records, None, recorded.kb)
        if result:
            survival = comparison.survival.with_statuses(records, result.cell_statuses())
            comparison = replace(comparison, survival=survival)
        matches = find_matches(session, job, comparison, None, task.progress)
        summary = MatchSummary.of(matches, recorded.kb.label if recorded.kb else None)
        keeping.keep(folder, matches, summary.kb, result)
        recorded.counts = summary.counts()
    return {**summary.counts(), "records": len(records), "notes": summary.notes}
