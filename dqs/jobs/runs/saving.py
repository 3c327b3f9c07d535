"""Writing the record of a run to the store: at once, or later where a service must not wait."""

import logging
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace

from dqs.errors import DqsError, counted
from dqs.jobs.session import Session
from dqs.store import runs

_COMMAND_WAIT_SECONDS = 5
# Long enough to wait for the store's readers, and too short to wait for another process's edit.
_REQUEST_WAIT_SECONDS = 0.02
_MOST_SAVED_BY_A_REQUEST = 50
_RETRY_SECONDS = 0.5
_MOST_WAITING = 10_000  # a limit is needed, since a read-only store never takes a run

_backlog: deque[tuple[Session, runs.Run]] = deque(maxlen=_MOST_WAITING)
_saving = threading.Lock()  # so that requests do not keep each other out of the store
_serving = threading.Event()
_is_recording = ContextVar("is_recording", default=True)


def save_run(session: Session, run: runs.Run) -> None:
    """Add a run to the store. A store that cannot take it never stops the job."""
    if not _is_recording.get():
        return
    with suppress(DqsError):
        # A shared transaction has the lock already, and will be over by the time of a retry.
        if _serving.is_set() and not session.in_transaction:
            _backlog.append((session, run))
            _save_backlog(_REQUEST_WAIT_SECONDS, _MOST_SAVED_BY_A_REQUEST)
        else:
            _add(session, run, _COMMAND_WAIT_SECONDS)


@contextmanager
def without_recording() -> Iterator[None]:
    """Record no run in this block, in which jobs are only tried."""
    token = _is_recording.set(False)
    try:
        yield
    finally:
        _is_recording.reset(token)


@contextmanager
def saving_runs_without_waiting() -> Iterator[None]:
    """Keep any run that the store cannot take at once, and save it later, while the block lasts."""
    stopping = threading.Event()
    retrying = threading.Thread(target=_retry_until, args=[stopping], daemon=True)
    _serving.set()
    retrying.start()
    try:
        yield
    finally:
        stopping.set()
        retrying.join()
        try:
            _save_backlog(_COMMAND_WAIT_SECONDS)
        except DqsError as error:
            unsaved = counted(len(_backlog), "run")
            logging.getLogger(__name__).warning("Could not record %s. %s", unsaved, error)
        _backlog.clear()
        _serving.clear()


def _retry_until(stopping: threading.Event) -> None:
    while not stopping.wait(_RETRY_SECONDS):
        with suppress(DqsError):
            _save_backlog(_REQUEST_WAIT_SECONDS)


def _save_backlog(lock_wait: float, most: int = _MOST_WAITING) -> None:
    """Save the waiting runs, oldest first. One that fails goes last, so that it blocks no other."""
    for _ in range(most):
        with _saving:
            if not _backlog:
                return
            session, run = _backlog.popleft()
            try:
                _add(session, run, lock_wait)
            except DqsError:
                _backlog.append((session, run))
                raise


def _add(session: Session, run: runs.Run, lock_wait: float) -> None:
    """Write one run, waiting at most `lock_wait` seconds for a store that is locked."""
    store = replace(session.store, lock_wait=lock_wait)
    # A command does not create a store that it was given, since the name may be a slip.
    # Nor does one create any whose knowledge came in a folder.
    may_create = _serving.is_set() or not (store.named or session.has_read_a_folder)
    if may_create and not store.exists():
        store.upgrade()
    runs.add(store, run)
