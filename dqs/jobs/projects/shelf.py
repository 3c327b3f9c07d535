"""Keeping projects: finding and listing them, storing their choices, and deleting them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from dqs.errors import NotFoundError, StorageError
from dqs.jobs.cleanse.description import check_thresholds
from dqs.jobs.projects import stored_data
from dqs.jobs.projects.folder import ProjectsFolder, default_path, size_of
from dqs.jobs.projects.open_folders import delete_folder
from dqs.jobs.projects.records import Choices, Project, Work
from dqs.store import projects
from dqs.store.connection import Store
from dqs.store.projects import ProjectRows, Row, WorkState
from dqs.store.stamps import in_utc, now

MEGABYTE = 1 << 20
_ID = re.compile(r"[0-9a-f]{32}")
# Looking at a project is noted at most this often, since that is a write to the store.
_USE_IS_NOTED_EVERY = timedelta(minutes=1)
_TEMPORARY_USE_IS_NOTED_EVERY = timedelta(seconds=1)  # which is as exact as the store's times
_TEMPORARY_FOR = timedelta(hours=1) + _TEMPORARY_USE_IS_NOTED_EVERY
_BRIEF_LOCK_WAIT_SECONDS = 0.05


@dataclass(frozen=True)
class Keeping:
    """Where projects are kept, how much room they have in all, and for how long after their use.

    With 0 days they are kept until they are deleted.
    """

    folder: Path | None = None
    quota_megabytes: int = 10_240
    days: int = 90


def gone() -> NotFoundError:
    """Make the error for a project that does not exist, or that is not the caller's to reach."""
    return NotFoundError("There is no such project. It may have been deleted.")


class Shelf:
    """All projects of one store and one folder. It keeps no state, so threads may share it."""

    def __init__(self, store: Store, keeping: Keeping) -> None:
        self.store = store
        self.keeping = keeping
        self.folder = ProjectsFolder(keeping.folder or default_path(store))

    def rows(self, *, writing: bool = False) -> AbstractContextManager[ProjectRows]:
        """Open a transaction on the projects' rows."""
        return projects.opening(self.store, self.folder.id(), writing=writing)

    def get(self, id: str) -> Project:
        """Find a project."""
        if not (_ID.fullmatch(id) and self.folder.id()):
            raise gone()
        with self.rows() as rows:
            found = self.load(rows, id)
        if not found:
            raise gone()
        return found[0]

    def all(self) -> list[Project]:
        """List all projects, the last used first."""
        if not self.folder.id():
            return []
        with self.rows() as rows:
            return self.load(rows)

    def used_bytes(self) -> int:
        """Add up what all projects take, with their results."""
        if not self.folder.id():
            return 0
        with self.rows() as rows:
            return rows.total_size()

    def load(self, rows: ProjectRows, id: str | None = None) -> list[Project]:
        """Read all projects, or the one with this id, in a transaction that is open."""
        places = {row.id: place for place, row in enumerate(rows.queue())}
        work_by_project = defaultdict(list)
        for row in rows.work_of(id):
            work_by_project[row.project_id].append(self._work(row, places.get(row.id, 0)))
        return [self._project(row, work_by_project[row.id]) for row in rows.live(id)]

    def note_use(self, project: Project) -> None:
        """Start a project's retention afresh. If the store is busy, the next use does that."""
        every = _TEMPORARY_USE_IS_NOTED_EVERY if project.is_temporary else _USE_IS_NOTED_EVERY
        if datetime.now(UTC) - project.used_at < every:
            return
        store = replace(self.store, lock_wait=_BRIEF_LOCK_WAIT_SECONDS)
        with (
            suppress(StorageError),
            projects.opening(store, self.folder.id(), writing=True) as rows,
        ):
            rows.change(project.id, used_at=now())

    def lock(self, rows: ProjectRows, id: str) -> Project:
        """Hold a project against other changes until the transaction ends, and return it."""
        if not rows.change(id, used_at=now()):
            raise gone()
        return self.load(rows, id)[0]

    def choose(self, id: str, **changes: Any) -> Project:
        """Change some of a project's choices, and keep the others."""
        with self.rows(writing=True) as rows:
            project = self.lock(rows, id)
            choices = replace(project.choices, **changes)
            check_thresholds(choices.auto_correct, choices.suggest)
            rows.change(id, choices=stored_data.dumps(choices.to_data()))
        return replace(project, choices=choices)

    def kept_until(self, project: Project) -> datetime | None:
        """Say when a project is deleted if nobody uses it. None means never."""
        if project.is_temporary:
            return project.used_at + _TEMPORARY_FOR
        return project.used_at + timedelta(days=self.keeping.days) if self.keeping.days else None

    def remove(self, id: str) -> None:
        """Delete a project with its files, and the links that other projects have to it.

        Work on it stops, and `tidy` clears up after that.
        """
        with self.rows(writing=True) as rows:
            rows.change(id, is_deleted=True)
        delete_folder(self.folder.of_project(id))
        self._remove_links_to_deleted()

    def clear_up(self, id: str) -> None:
        """Delete the folders of work that failed or was replaced, and note the project's size."""
        folders = self.folder.work_folders(id)  # listed first, since work may start meanwhile
        project = self.get(id)
        wanted = {work.folder for work in (*project.finished.values(), *project.active_work)}
        for folder in set(folders) - wanted:
            delete_folder(folder)
        size = size_of(project.folder)
        with self.rows(writing=True) as rows:
            rows.change(id, size=size)

    def tidy(self) -> None:
        """Delete the projects whose time is up, and whatever an earlier deletion has left."""
        for project in self.all():
            kept_until = self.kept_until(project)
            if kept_until and kept_until < datetime.now(UTC) and not project.active_work:
                self.remove(project.id)
            elif len(self.folder.work_folders(project.id)) > len(project.finished):
                with suppress(NotFoundError):
                    self.clear_up(project.id)
        self._remove_links_to_deleted()
        with self.rows() as rows:
            deleted_ids = rows.deleted_ids()
        for id in deleted_ids:
            folder = self.folder.of_project(id)
            delete_folder(folder)
            if not folder.exists():  # Windows keeps a file that is still being read
                with self.rows(writing=True) as rows:
                    rows.drop(id)

    def _remove_links_to_deleted(self) -> None:
        """Delete each link whose second project is gone, since it holds a copy of that one."""
        live = {project.id: project for project in self.all()}
        for project in live.values():
            for link in (*project.finished.values(), *project.latest.values()):
                if link.other_project and link.other_project not in live:
                    with suppress(NotFoundError):
                        self._remove_link(project.id, link)

    def _remove_link(self, id: str, link: Work) -> None:
        """Delete a link. If it was the last, cancelled work stays to say what became of it."""
        with self.rows(writing=True) as rows:
            latest = self.lock(rows, id).latest.get(link.kind)
            rows.drop_work(link.id)
            if latest and latest.id == link.id:
                options = {name: link.options[name] for name in ("reading", "other_owner", "key")}
                rows.add_work(
                    project_id=id,
                    kind=link.kind,
                    actor=link.actor,
                    state=WorkState.CANCELLED.value,
                    options=stored_data.dumps(options),
                    outcome="{}",
                )
        self.clear_up(id)

    def _project(self, row: Row, work: Sequence[Work]) -> Project:
        return Project(
            id=row.id,
            name=row.name,
            owner=row.owner,
            size=row.size,
            created_at=in_utc(row.created_at),
            used_at=in_utc(row.used_at),
            is_temporary=row.is_temporary,
            choices=Choices.from_data(stored_data.loads(row.choices)),
            folder=self.folder.of_project(row.id),
            latest={piece.kind: piece for piece in work},
            finished={piece.kind: piece for piece in work if piece.state is WorkState.DONE},
        )

    def _work(self, row: Row, ahead: int) -> Work:
        return Work(
            id=row.id,
            kind=row.kind,
            actor=row.actor,
            state=WorkState(row.state),
            attempts=row.attempts,
            changed_at=in_utc(row.changed_at),
            options=stored_data.loads(row.options),
            outcome=stored_data.loads(row.outcome),
            folder=self.folder.of_work(row.project_id, row.id),
            ahead=ahead,
        )
