"""The rows of projects and of their background work. The files are in a folder, not in here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from dqs.store.connection import Store
from dqs.store.schema import project_work as work
from dqs.store.schema import projects
from dqs.store.stamps import now

Row = sa.Row[Any]


class WorkState(StrEnum):
    """Where a piece of background work stands."""

    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE_STATES = (WorkState.QUEUED, WorkState.RUNNING)


class ProjectRows:
    """The projects whose files are in one folder, inside one transaction."""

    def __init__(self, connection: sa.Connection, folder_id: str) -> None:
        self._connection = connection
        self._folder_id = folder_id
        self._is_here = projects.c.folder_id == folder_id
        self._is_live = self._is_here & (projects.c.is_deleted == sa.false())
        self._live_work = sa.select(work).join(projects).where(self._is_live).order_by(work.c.id)

    def add(self, **fields: object) -> None:
        """Add a project that has just been uploaded."""
        stamps = {"created_at": now(), "used_at": now()}
        row = {"folder_id": self._folder_id, "is_deleted": False, **stamps, **fields}
        self._connection.execute(projects.insert().values(row))

    def live(self, id: str | None = None) -> Sequence[Row]:
        """List the projects that are not deleted, last used first, or only the one with this id."""
        query = sa.select(projects).where(self._is_live)
        if id is not None:
            query = query.where(projects.c.id == id)
        return self._connection.execute(query.order_by(projects.c.used_at.desc())).all()

    def total_size(self) -> int:
        """Add up the bytes of the projects that are not deleted."""
        query = sa.select(sa.func.sum(projects.c.size)).where(self._is_live)
        return int(self._connection.scalar(query) or 0)

    def change(self, id: str, **fields: object) -> bool:
        """Change a project and hold its lock. Return False if it is not there."""
        update = projects.update().where(self._is_live, projects.c.id == id).values(fields)
        return bool(self._connection.execute(update).rowcount)

    def deleted_ids(self) -> Sequence[str]:
        """List the projects that are deleted, but may still have files."""
        query = sa.select(projects.c.id).where(self._is_here, projects.c.is_deleted == sa.true())
        return self._connection.scalars(query).all()

    def drop(self, id: str) -> None:
        """Remove the last trace of a deleted project."""
        self._connection.execute(work.delete().where(work.c.project_id == id))
        self._connection.execute(projects.delete().where(projects.c.id == id))

    def add_work(self, **fields: object) -> None:
        """Put work at the end of the queue."""
        row = {"state": WorkState.QUEUED.value, "attempts": 0, "changed_at": now(), **fields}
        self._connection.execute(work.insert().values(row))

    def work_of(self, project_id: str | None) -> Sequence[Row]:
        """List the work of one project, or of all, oldest first."""
        query = self._live_work
        if project_id is not None:
            query = query.where(work.c.project_id == project_id)
        return self._connection.execute(query).all()

    def queue(self) -> Sequence[Row]:
        """List the work that runs or waits, in the order in which it is done."""
        is_active = work.c.state.in_([state.value for state in ACTIVE_STATES])
        return self._connection.execute(self._live_work.where(is_active)).all()

    def move_work(self, id: int, state: WorkState, **fields: object) -> bool:
        """Give work another state. Return False if it has ended already, as by being cancelled."""
        is_active = work.c.state.in_([active.value for active in ACTIVE_STATES])
        update = work.update().where(work.c.id == id, is_active)
        changes = {"state": state.value, "changed_at": now(), **fields}
        return bool(self._connection.execute(update.values(changes)).rowcount)

    def drop_work(self, id: int) -> None:
        """Forget work that later work has replaced."""
        self._connection.execute(work.delete().where(work.c.id == id))


@contextmanager
def opening(store: Store, folder_id: str, *, writing: bool = False) -> Iterator[ProjectRows]:
    """Open a transaction on the projects of one folder. A store that is not there is created."""
    with store.transaction(writing=writing) as connection:
        if connection is not None:
            yield ProjectRows(connection, folder_id)
            return
    store.upgrade()
    with opening(store, folder_id, writing=writing) as rows:
        yield rows
