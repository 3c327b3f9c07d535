"""Spreading pure Python work over the cores, in processes that start only if there is much of it.

A worker is a fresh Python that reads pickles from its standard input. `multiprocessing` would not
do: its fork is unsafe beside threads, and its spawn runs the user's script again. A worker ends
when its input does, so none outlives a job that is killed.
"""

import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, cast

from dqs.system.cores import Item, Outcome, in_parallel, usable_cores

# A worker needs about half a second to start, which only this much work is sure to repay.
SECONDS_WORTH_SPREADING = 2.0
# A site's start-up code can print, so a worker's answers begin only after this line.
_READY = b"dqs worker ready\n"

# One job's workers fill the cores. Those of other jobs in the service would only take memory.
_right_to_workers = threading.Lock()


class Workers:
    """The worker processes of one job. They must be closed when it ends."""

    def __init__(self) -> None:
        self._has_started = False
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._seconds_alone = 0.0
        self._cleanup = ExitStack()

    def map(self, task: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
        """Yield what the task makes of each item, in order.

        The task must have no side effects, and its items should be of like size. It is sent to a
        worker once, so pass the same object each time. All three must suit `pickle`.
        """
        done_count = 0
        while done_count < len(items) and not self._has_started:
            clock_at_start = time.thread_time()
            outcome = task(items[done_count])
            seconds = time.thread_time() - clock_at_start
            done_count += 1
            self._seconds_alone += seconds
            # The first item may have loaded a library, so it says little of the others.
            seconds_ahead = seconds * (len(items) - done_count) if done_count > 1 else 0
            if seconds_ahead and self._seconds_alone + seconds_ahead > SECONDS_WORTH_SPREADING:
                self._start()
            yield outcome
        if done_count < len(items):
            yield from in_parallel(partial(self._run_on_a_worker, task), items[done_count:])

    def close(self) -> None:
        """End the processes."""
        self._cleanup.close()

    def _start(self) -> None:
        """Start a worker for each core. Where that cannot be done, the work stays here."""
        if usable_cores() == 1 or _is_a_worker_itself() or not _runs_in_a_plain_python():
            return
        if not _right_to_workers.acquire(blocking=False):
            return
        self._cleanup.callback(_right_to_workers.release)
        with suppress(OSError):
            for _ in range(usable_cores()):
                worker = _Worker()
                self._cleanup.callback(worker.stop)
                self._idle.put(worker)
                self._has_started = True

    def _run_on_a_worker(self, task: Callable[[Item], Outcome], item: Item) -> Outcome:
        worker = self._idle.get()
        try:
            return worker.run(task, item)
        except (OSError, EOFError, pickle.UnpicklingError):
            # The worker has died. If the task's own error was the cause, this raises it again.
            worker.stop()
            return task(item)
        finally:
            self._idle.put(worker)


class _Worker:
    """One process, and the tasks that it has been sent."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # or Ctrl-C would print a traceback for each worker
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._tasks: list[object] = []

    def run(self, task: Callable[[Item], Outcome], item: Item) -> Outcome:
        if self._requests.closed:
            raise EOFError
        if not self._tasks:
            self._wait_until_ready()
        new_task = None
        if task not in self._tasks:
            self._tasks.append(task)
            new_task = task
        _send((new_task, self._tasks.index(task), item), self._requests)
        return cast(Outcome, pickle.load(self._answers))

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):  # closing tries again to send what a dead worker never took
            self._requests.close()

    def _wait_until_ready(self) -> None:
        for line in self._answers:
            if line.endswith(_READY):
                return
        raise EOFError


def _is_a_worker_itself() -> bool:
    """Whether the user has already spread the work over the cores, with a pool or with Spark."""
    if multiprocessing.parent_process() is not None:
        return True
    spark = sys.modules.get("pyspark")
    return spark is not None and spark.TaskContext.get() is not None


def _runs_in_a_plain_python() -> bool:
    """Whether `sys.executable` is Python, and not an application that has Python built in."""
    return Path(sys.executable or "").name.lower().startswith("python")


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    """In a worker, answer requests until the input ends."""
    sys.stdout.flush()
    answers = sys.stdout.buffer
    answers.write(_READY)
    answers.flush()
    sys.stdout = sys.stderr  # so that nothing printed gets among the answers
    tasks: list[Callable[[Any], Any]] = []
    with suppress(EOFError):
        while True:
            new_task, position, item = pickle.load(sys.stdin.buffer)
            if new_task is not None:
                tasks.append(new_task)
            _send(tasks[position](item), answers)


if __name__ == "__main__":
    _serve()
