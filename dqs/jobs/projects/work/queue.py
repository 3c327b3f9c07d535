"""The queue of background work. It is kept in the store, so it survives a restart."""

import threading
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from dqs.errors import ConflictError, not_found
from dqs.jobs.projects import stored_data
from dqs.jobs.projects.records import Project, Work
from dqs.jobs.projects.shelf import Shelf
from dqs.jobs.projects.work.kinds import KINDS
from dqs.store.projects import WorkState


class Headway(NamedTuple):
    """How many records running work has read, and what share of the file that is, if known."""

    records: int = 0
    share: float | None = None


class WorkQueue:
    """The work that is asked for on all projects. It is done in that order, one at a time."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.changed = threading.Event()  # tells the runner to look at the store
        self.headway: dict[int, Headway] = {}  # by the id of the work; the runner fills it in

    def headway_of(self, work: Work) -> Headway:
        """Say how far a piece of work has got."""
        return self.headway.get(work.id, Headway())

    def add(
        self,
        project: Project,
        kind: str,
        actor: str,
        options: Mapping[str, Any],
        *,
        replacing: bool = False,
    ) -> Project:
        """Queue work, which reads the file as the project does now unless `options` say otherwise.

        Asking again for work that is under way changes nothing, so a request can be repeated. With
        other options that is refused, unless the new work is `replacing` it.
        """
        stored = stored_data.dumps({"reading": asdict(project.choices.reading), **options})
        with self.shelf.rows(writing=True) as rows:
            project = self.shelf.lock(rows, project.id)
            earlier = project.latest.get(kind)
            if earlier and earlier.is_active:
                if earlier.options == stored_data.loads(stored):
                    return project
                if not replacing:
                    raise ConflictError(
                        f"{KINDS[kind].title} is under way already, with other choices.",
                        remedy="Wait for it, or cancel it.",
                    )
            if earlier and earlier.state is not WorkState.DONE:
                rows.drop_work(earlier.id)
            rows.add_work(
                project_id=project.id, kind=kind, actor=actor, options=stored, outcome="{}"
            )
            project = self.shelf.load(rows, project.id)[0]
        self.changed.set()
        return project

    def cancel(self, project: Project, kind: str) -> Project:
        """Stop a project's work of one kind, unless it has ended already."""
        if kind not in KINDS:
            raise not_found("kind", kind, KINDS)
        with self.shelf.rows(writing=True) as rows:
            if work := self.shelf.lock(rows, project.id).latest.get(kind):
                rows.move_work(work.id, WorkState.CANCELLED)
            project = self.shelf.load(rows, project.id)[0]
        self.changed.set()
        return project

    def remove_project(self, project: Project) -> None:
        """Delete a project, and stop any work on it."""
        self.shelf.remove(project.id)
        self.changed.set()
