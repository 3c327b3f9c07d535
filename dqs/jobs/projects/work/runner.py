"""Doing the queued work, one piece at a time, and tidying the projects in between."""

import logging
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from dqs.errors import NotFoundError, StorageError
from dqs.jobs.projects import stored_data
from dqs.jobs.projects.folder import PRIVATE
from dqs.jobs.projects.receiving import remove_abandoned
from dqs.jobs.projects.records import Project, Work
from dqs.jobs.projects.work.process import Assignment, Report, WorkProcess
from dqs.jobs.projects.work.queue import Headway, WorkQueue
from dqs.jobs.session import StoreLocation
from dqs.messages import Wording
from dqs.store.projects import WorkState

# The store is looked at this often, since another service on the same folder may have changed it.
_SECONDS_BETWEEN_LOOKS = 2
_SECONDS_BETWEEN_TIDYINGS = 60
_SECONDS_FOR_A_REPORT = 0.1
# The process is kept for the next work, which saves its start. Then its memory is given back.
_IDLE_SECONDS = 120
_SECONDS_TO_STOP = 5
_MOST_ATTEMPTS = 3
_CUT_SHORT = f"It was cut short {_MOST_ATTEMPTS} times. The service may lack the memory."


@contextmanager
def running(queue: WorkQueue, store: StoreLocation, wording: Wording) -> Iterator[None]:
    """Do the queue's work while the block lasts. What is unfinished then stays in the queue."""
    runner = _Runner(queue, store, wording)
    thread = threading.Thread(target=runner.run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        runner.stopping.set()
        queue.changed.set()
        thread.join(_SECONDS_TO_STOP)  # it may be waiting for a store that is locked


class _Runner:
    """Of the services that share a folder, only the one that holds its lock does the work.

    So work that is marked as running when the lock is won was cut short, and is started again.
    """

    def __init__(self, queue: WorkQueue, store: StoreLocation, wording: Wording) -> None:
        self.stopping = threading.Event()
        self._queue = queue
        self._shelf = queue.shelf
        self._store = store
        self._wording = wording
        self._lock = FileLock(self._shelf.folder.queue_lock)
        self._process: WorkProcess | None = None
        self._worked_at = time.monotonic()
        self._tidy_at = 0.0

    def run(self) -> None:
        while not self.stopping.is_set():
            self._queue.changed.clear()
            has_worked = False
            try:
                has_worked = self._holds_the_lock() and self._take_a_turn()
            except StorageError:  # requests report it too, and the store may come back
                self._stop_process()
            except Exception:
                self._stop_process()
                logging.getLogger(__name__).exception("The background work failed.")
            if not has_worked and not self.stopping.is_set():
                self._queue.changed.wait(_SECONDS_BETWEEN_LOOKS)
        self._stop_process()
        self._lock.release()

    def _holds_the_lock(self) -> bool:
        if not self._lock.is_locked and self._shelf.folder.id():
            with suppress(Timeout), self._shelf.folder.reporting():
                self._lock.acquire(timeout=0)
        return self._lock.is_locked

    def _take_a_turn(self) -> bool:
        """Tidy if that is due, and do the next work. Return whether there was any."""
        if time.monotonic() >= self._tidy_at:
            self._shelf.tidy()
            remove_abandoned(self._shelf.folder)
            self._tidy_at = time.monotonic() + _SECONDS_BETWEEN_TIDYINGS
        with self._shelf.rows() as rows:
            waiting = rows.queue()
            projects = self._shelf.load(rows, waiting[0].project_id) if waiting else []
        if not projects:
            if time.monotonic() - self._worked_at > _IDLE_SECONDS:
                self._stop_process()
            return False
        work = projects[0].latest[waiting[0].kind]
        try:
            self._attempt(projects[0], work)
        finally:
            self._queue.headway.pop(work.id, None)
            self._worked_at = time.monotonic()
        try:
            self._shelf.clear_up(projects[0].id)
        except NotFoundError:  # it was deleted, and the work may have written to it since
            self._shelf.tidy()
        return True

    def _attempt(self, project: Project, work: Work) -> None:
        if work.attempts >= _MOST_ATTEMPTS:
            self._end(project, work, Report("failed", _CUT_SHORT))
            return
        with self._shelf.rows(writing=True) as rows:
            if not rows.move_work(work.id, WorkState.RUNNING, attempts=work.attempts + 1):
                return
        try:
            with self._shelf.folder.reporting():
                shutil.rmtree(work.folder, ignore_errors=True)  # of an attempt that was cut short
                work.folder.mkdir(PRIVATE)
        except StorageError as error:
            self._end(project, work, Report("failed", error.message))
            return
        self._process = self._process or WorkProcess()
        self._process.assign(Assignment(self._store, project, work, self._wording))
        if report := self._follow(self._process, work):
            self._end(project, work, report)
            return
        self._stop_process()
        if self.stopping.is_set():  # an orderly stop does not count as an attempt
            with self._shelf.rows(writing=True) as rows:
                rows.move_work(work.id, WorkState.QUEUED, attempts=work.attempts)

    def _follow(self, process: WorkProcess, work: Work) -> Report | None:
        """Wait for the last report. There is none if the work is cancelled or cut short."""
        look_at = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        while not self.stopping.is_set():
            report = process.next_report(_SECONDS_FOR_A_REPORT)
            if report and report.event == "progress":
                self._queue.headway[work.id] = Headway(*report.data)
            elif report:
                return None if report.event == "died" else report
            if self._queue.changed.is_set() or time.monotonic() >= look_at:
                self._queue.changed.clear()
                look_at = time.monotonic() + _SECONDS_BETWEEN_LOOKS
                if not self._is_wanted(work):
                    return None
        return None

    def _is_wanted(self, work: Work) -> bool:
        try:
            with self._shelf.rows() as rows:
                return any(row.id == work.id for row in rows.queue())
        except StorageError:  # a store that is away for a moment is no reason to stop
            return True

    def _end(self, project: Project, work: Work, report: Report) -> None:
        """Store how work ended. This one commit makes its folder replace that of the last one."""
        is_done = report.event == "done"
        state = WorkState.DONE if is_done else WorkState.FAILED
        outcome = stored_data.dumps(report.data if is_done else {"error": report.data})
        with suppress(NotFoundError), self._shelf.rows(writing=True) as rows:
            replaced = self._shelf.lock(rows, project.id).finished.get(work.kind)
            if rows.move_work(work.id, state, outcome=outcome) and is_done and replaced:
                rows.drop_work(replaced.id)

    def _stop_process(self) -> None:
        if self._process:
            self._process.stop()
            self._process = None
