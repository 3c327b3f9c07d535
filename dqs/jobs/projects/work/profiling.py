"""Profiling a project's file. The profile is kept as JSON in the folder of its work."""

import json
from typing import Any

from dqs.jobs.profile.profiling import profile
from dqs.jobs.projects.records import Project, Work
from dqs.jobs.projects.work.kinds import Task
from dqs.jobs.projects.work.queue import WorkQueue

_FILE = "profile.json"


def start(queue: WorkQueue, project: Project, actor: str) -> Project:
    """Queue a profile of the file as it is read now, in place of any that is under way."""
    return queue.add(project, "profile", actor, {"kb": project.choices.kb}, replacing=True)


def run(task: Task) -> dict[str, Any]:
    """Profile the whole file."""
    kb = task.work.options["kb"]
    result = profile(task.session, task.source, kb, wording=task.wording, progress=task.progress)
    (task.work.folder / _FILE).write_text(json.dumps(result.to_dict()))
    return {"records": result.records, "columns": len(result.columns)}


def is_current(work: Work, project: Project) -> bool:
    """Tell whether work profiles the file with the reading and the knowledge that it has now."""
    return work.reading == project.choices.reading and work.options["kb"] == project.choices.kb


def current_profile(project: Project) -> str | None:
    """Return the stored profile as JSON, unless there is none for the project's choices."""
    work = project.finished.get("profile")
    return (work.folder / _FILE).read_text() if work and is_current(work, project) else None
