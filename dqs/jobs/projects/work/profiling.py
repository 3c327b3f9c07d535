"""Profiling a project's file. The profile is kept as JSON in the folder of its work."""

import json
from typing import Any

from dqs.jobs.profile.profiling import profile
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.work.kinds import Task
from dqs.jobs.projects.work.queue import WorkQueue

_FILE = "profile.json"


def start(queue: WorkQueue, project: Project, actor: str) -> Project:
    """Queue a profile of the file as it is read now, in place of any that is under way."""
    return queue.add(project, "profile", actor, {}, replacing=True)


def run(task: Task) -> dict[str, Any]:
    """Profile the whole file."""
    result = profile(task.session, task.source, wording=task.wording, progress=task.progress)
    (task.work.folder / _FILE).write_text(json.dumps(result.to_dict()))
    return {"records": result.records, "columns": len(result.columns)}


def current_profile(project: Project) -> str | None:
    """Return the stored profile as JSON, unless the file is read in another way by now."""
    work = project.finished.get("profile")
    if work is None or work.reading != project.choices.reading:
        return None
    return (work.folder / _FILE).read_text()
