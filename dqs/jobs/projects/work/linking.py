"""Finding each record's partner in a second project, in their cleansed data or else their files."""

import shutil
from dataclasses import replace
from typing import Any

from dqs.errors import InputError, NotFoundError
from dqs.jobs.match.policies import with_policy
from dqs.jobs.match.records import read_other, read_records
from dqs.jobs.match.runner import find_matches, prepare, recording_match
from dqs.jobs.match.summary import MatchSummary
from dqs.jobs.projects.duplicates.choices import copy_result, matched_table
from dqs.jobs.projects.links import files
from dqs.jobs.projects.links.choices import LinkChoices
from dqs.jobs.projects.links.deciding import refuse_shared_partners
from dqs.jobs.projects.links.files import LinkedTable
from dqs.jobs.projects.links.opened import Link
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.shelf import Keeping, Shelf
from dqs.jobs.projects.work.kinds import Task
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.jobs.session import Session


def start(
    queue: WorkQueue, session: Session, project: Project, other: Project, chosen: LinkChoices
) -> Project:
    """Queue a link with `other`, which the caller must have found the actor to reach."""
    if other.id == project.id:
        raise InputError(
            "A project cannot be linked with itself.", remedy="Find its duplicates instead."
        )
    with_policy(session, chosen.match_job(project.source(), other.source()))
    options = {**chosen.to_data(), "other_owner": other.owner}
    return queue.add(project, "link", session.actor, options)


def run(task: Task) -> dict[str, Any]:
    """Link the project's records with a copy of the other's, and keep what was found."""
    project, folder, reading = task.project, task.work.folder, task.work.reading
    chosen = LinkChoices.of(task.work)
    other = _other_project(task, chosen.with_project)
    other_folder, other_reading = folder / files.OTHER, other.choices.reading
    other_folder.mkdir()
    other_source = files.source_in(other_folder, other.name, other_reading)
    shutil.copyfile(other.source().location, other_source.location)
    result = other_result = None
    if chosen.cleansed:
        result = copy_result(project, reading, folder, task.source)
        other_result = copy_result(other, other_reading, other_folder, other_source)

    job = with_policy(task.session, chosen.match_job(task.source, other_source))
    # All who reach this project see its runs, so the record names nothing of the other one.
    unnamed = replace(other_source, label="another project")
    recorded_job = replace(job, with_=unnamed, with_key=None, with_column=None)
    with recording_match(task.session, recorded_job) as recorded:
        with matched_table(task.source, result) as table:
            records = read_records(table, job.key, task.progress)
        with matched_table(other_source, other_result) as table:
            others = read_other(table, job.key, job.with_key, task.progress, len(records))
        for side in records, others:
            if not len(side):
                raise InputError(f"{side.name} has no records to link.")
        comparison = prepare(job, records, others, recorded.kb)
        matches = find_matches(task.session, job, comparison, None, task.progress)
        tables = [
            LinkedTable.of(project.name, reading, records, result),
            LinkedTable.of(other.name, other_reading, others, other_result),
        ]
        files.keep(folder, matches, tables, one_to_one=job.one_to_one)
        if job.one_to_one:
            refuse_shared_partners(Link(folder, project.folder))
        summary = MatchSummary.of(matches, recorded.kb.label if recorded.kb else None)
        recorded.counts = summary.counts()
    return {**summary.counts(), "records": len(records), "notes": summary.notes}


def _other_project(task: Task, id: str) -> Project:
    try:
        return Shelf(task.session.store, Keeping(task.project.folder.parent)).get(id)
    except NotFoundError:
        raise NotFoundError("The project to link with has been deleted.") from None
