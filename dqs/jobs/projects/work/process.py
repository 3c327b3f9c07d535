"""The process in which background work is done, and the service's end of the pipes to it.

In a thread, work would hold Python's lock against requests, could not be stopped between two
batches, and would take the service with it if it ran out of memory. The process reads pickled
assignments from its standard input. It ends when that input does, so it never outlives the service.
"""

import _thread
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple, cast

from dqs.errors import DqsError
from dqs.jobs.projects import stored_data
from dqs.jobs.projects.folder import flush_to_disk
from dqs.jobs.projects.records import Project, Work
from dqs.jobs.projects.work.kinds import KINDS, Task
from dqs.jobs.runs.saving import saving_runs_without_waiting
from dqs.jobs.session import Session, StoreLocation
from dqs.messages import Message, Wording

# A site's start-up code or a library can print too, so each report is marked.
_MARK = b"dqs report "
_SECONDS_TO_WIND_UP = 2
_UNEXPECTED = "It stopped on a fault in dqs itself. The service's log has the details."


class Assignment(NamedTuple):
    """A piece of work, as it is sent to the process."""

    store: StoreLocation
    project: Project
    work: Work
    wording: Wording


class Report(NamedTuple):
    """What the process says: `progress`, `done` or `failed`, with its data. `died` is its end."""

    event: str
    data: Any = None


class WorkProcess:
    """A process that does one assignment after another. It must be stopped."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as process; process.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C is for the service, which then stops this process. Each system has its way.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._assignments = cast(IO[bytes], self._process.stdin)
        self._reports: SimpleQueue[Report] = SimpleQueue()
        threading.Thread(target=self._collect_reports, daemon=True).start()

    def assign(self, assignment: Assignment) -> None:
        """Send work. If the process has died, the next report says so."""
        with suppress(OSError):
            self._assignments.write(pickle.dumps(assignment))
            self._assignments.flush()

    def next_report(self, seconds: float) -> Report | None:
        """Wait a while for the next report."""
        try:
            return self._reports.get(timeout=seconds)
        except Empty:
            return None

    def stop(self) -> None:
        """End the process. It has a moment in which to record its run as stopped."""
        with suppress(OSError):
            self._assignments.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_WIND_UP)
        self._process.kill()
        self._process.wait()

    def _collect_reports(self) -> None:
        with cast(IO[bytes], self._process.stdout) as lines:
            for line in lines:
                _, mark, report = line.partition(_MARK)
                if mark and line.endswith(b"\n"):
                    self._reports.put(Report(*stored_data.loads(report.decode())))
        self._reports.put(Report("died"))


def serve() -> None:
    """In the process, do assignments until the input ends."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    assignments: SimpleQueue[Assignment | None] = SimpleQueue()
    try:
        with saving_runs_without_waiting():
            threading.Thread(target=_read_assignments, args=[assignments], daemon=True).start()
            while assignment := assignments.get():
                _report(_attempt(assignment))
    finally:
        os._exit(0)  # a plain exit would wait for the threads of the work that was interrupted


def _read_assignments(assignments: SimpleQueue[Assignment | None]) -> None:
    """Pass assignments on. When the input ends, stop the work as Ctrl-C would, then by force."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            assignments.put(pickle.load(sys.stdin.buffer))
    _thread.interrupt_main()
    assignments.put(None)
    time.sleep(_SECONDS_TO_WIND_UP)
    os._exit(1)


def _attempt(assignment: Assignment) -> Report:
    store, project, work, wording = assignment
    session = Session.in_service(store, work.actor, project.id)
    task = Task(session, project, work, wording, _report_progress)
    try:
        outcome = KINDS[work.kind].load()(task)
        flush_to_disk(work.folder)
        return Report("done", dict(outcome))
    except DqsError as error:
        problem_lines = [Message("\n  ", problem) for problem in error.problems]
        return Report("failed", Message(error.message, *problem_lines))
    except MemoryError:
        return Report("failed", "The service has too little memory for this file.")
    except OSError as error:
        return Report("failed", f"The service could not use its disk: {error.strerror}.")
    except Exception:
        if project.folder.exists():  # if not, it was deleted while it was being read
            logging.getLogger(__name__).exception("%s failed.", KINDS[work.kind].title)
        return Report("failed", _UNEXPECTED)


def _report_progress(records: int, share: float | None) -> None:
    _report(Report("progress", [records, share]))


def _report(report: Report) -> None:
    with suppress(BrokenPipeError):  # the service was killed, and this process is about to end
        sys.stdout.buffer.write(_MARK + stored_data.dumps(report).encode() + b"\n")
        sys.stdout.buffer.flush()
