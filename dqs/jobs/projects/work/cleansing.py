"""Cleansing a project: into its stored result, or into one file for a program that uploaded it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from dqs.cleansing.plan import Plan
from dqs.errors import InputError
from dqs.jobs import kb_names
from dqs.jobs.cleanse.in_store import run_in_store
from dqs.jobs.cleanse.summary import Summary
from dqs.jobs.cleanse.tables import cleanse_table
from dqs.jobs.knowledge.library import Library
from dqs.jobs.output import Output
from dqs.jobs.projects.records import Choices, Project, Work
from dqs.jobs.projects.result.keeping import ResultKeeper
from dqs.jobs.projects.work.kinds import Task
from dqs.jobs.projects.work.queue import WorkQueue
from dqs.tables.reading import open_table


class FileOutput(NamedTuple):
    """The file that a program wants: its ending, its encoding, and whether it has only the data."""

    format: str
    encoding: str | None
    data_only: bool


def start(
    queue: WorkQueue, library: Library, project: Project, changes: Mapping[str, Any]
) -> Project:
    """Change some of the project's choices, and queue a cleanse with all of them."""
    choices = replace(project.choices, **changes)
    if not choices.map:
        raise InputError("Choose a domain for at least one column.")
    _check(library, project, choices)
    queue.add(project, "cleanse", library.session.actor, choices.to_data())
    return queue.shelf.choose(project.id, **changes)


def run(task: Task) -> dict[str, Any]:
    """Cleanse the project's file into its stored result."""
    chosen = Choices.from_data(task.work.options).cleanse_job(task.source)
    # The layout is chosen at each download, so a heading such as Record Status is no obstacle yet.
    job = replace(chosen, data_only=True)
    table = open_table(task.source, list(job.map))
    sinks = [ResultKeeper(task.work.folder)]
    return _outcome(
        run_in_store(task.session, job, table, sinks, progress=task.progress, recorded_as=chosen)
    )


def start_into_file(
    queue: WorkQueue, library: Library, project: Project, choices: Choices, output: FileOutput
) -> Project:
    """Queue a cleanse whose result is one file."""
    _check(library, project, choices)
    options = {**choices.to_data(), "output": output._asdict()}
    return queue.add(project, "upload", library.session.actor, options)


def run_into_file(task: Task) -> dict[str, Any]:
    """Cleanse the project's file into `result_file`."""
    options = dict(task.work.options)
    output = FileOutput(**options.pop("output"))
    chosen = replace(
        Choices.from_data(options).cleanse_job(task.source), data_only=output.data_only
    )
    # The file's path holds the upload's id, so it stays out of the record of the run.
    job = replace(chosen, output=Output(str(result_file(task.work)), to_encoding=output.encoding))
    return _outcome(
        cleanse_table(
            task.session, job, wording=task.wording, progress=task.progress, recorded_as=chosen
        )
    )


def result_file(work: Work) -> Path:
    """Return the file that `run_into_file` writes."""
    return work.folder / f"result.{work.options['output']['format']}"


def _check(library: Library, project: Project, choices: Choices) -> None:
    """Refuse a wrong name or option now, rather than when the work has waited for its turn."""
    job = choices.cleanse_job(project.source(choices.reading))
    Plan(library.get(job.kb).judges, job.map, job.fill)
    if job.propose:
        kb_names.refuse_reference(job.kb)


def _outcome(summary: Summary) -> dict[str, Any]:
    return {
        "kb": summary.kb,
        "records": sum(summary.records.values()),
        "statuses": summary.records,
        "spacing_only": summary.spacing_only,
        "notes": summary.all_notes,
    }
