"""Worker processes: when they start, and that they lose no work and outlive no job."""

import multiprocessing
import os
import select
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial
from operator import call, neg
from pathlib import Path

import pytest

from dqs.system import workers as workers_module
from dqs.system.workers import Workers

ASK_PROCESS_ID = [os.getpid] * 8  # items for the task `call`
NUMBERS = list(range(8))

# This script has no `__main__` guard. It prints the ids of its workers, and then keeps them busy.
SCRIPT = """
import operator, os, signal, time
from contextlib import closing
from dqs.system import workers
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
workers.SECONDS_WORTH_SPREADING = 0
workers.usable_cores = lambda: 2
with closing(workers.Workers()) as pool:
    print(*set(pool.map(operator.call, [os.getpid] * 8)) - {os.getpid()}, flush=True)
    list(pool.map(time.sleep, [0.01] * 10_000))
"""


@pytest.fixture
def workers(monkeypatch):
    """Workers that start for any amount of work, on any machine."""
    monkeypatch.setattr(workers_module, "SECONDS_WORTH_SPREADING", 0)
    monkeypatch.setattr(workers_module, "usable_cores", lambda: 2)
    with closing(Workers()) as workers:
        yield workers


def other_processes(workers):
    return set(workers.map(call, ASK_PROCESS_ID)) - {os.getpid()}


def test_little_work_starts_no_process():
    with closing(Workers()) as workers:
        assert not other_processes(workers)


def test_much_work_is_spread_and_keeps_its_order(workers):
    assert len(other_processes(workers)) == 2
    assert list(workers.map(neg, NUMBERS)) == [-number for number in NUMBERS]
    assert list(workers.map(partial(pow, 2), NUMBERS)) == [2**number for number in NUMBERS]


def test_only_one_job_at_a_time_has_workers(workers):
    assert other_processes(workers)
    with closing(Workers()) as second_job:
        assert not other_processes(second_job)
        workers.close()
        assert other_processes(second_job)


def test_a_process_of_the_users_own_pool_starts_no_workers(workers, monkeypatch):
    monkeypatch.setattr(multiprocessing, "parent_process", multiprocessing.current_process)
    assert not other_processes(workers)


def test_a_task_on_spark_starts_no_workers(workers, monkeypatch):
    task_context = pytest.importorskip("pyspark").TaskContext
    monkeypatch.setattr(task_context, "get", lambda: "a task")
    assert not other_processes(workers)


def test_the_work_of_a_worker_that_died_is_done_without_it(workers):
    for process_id in other_processes(workers):
        os.kill(process_id, signal.SIGTERM)
    assert list(workers.map(neg, NUMBERS)) == [-number for number in NUMBERS]


def test_what_python_prints_as_it_starts_is_not_taken_for_an_answer(workers, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('Banner of this site', end='')")
    monkeypatch.syspath_prepend(tmp_path)
    assert len(other_processes(workers)) == 2


def test_an_error_of_the_task_reaches_the_caller(workers):
    with pytest.raises(ValueError, match="'x'"):
        list(workers.map(int, ["1", "2", "3", "x"]))


@pytest.mark.parametrize("executable", ["/opt/application", "/nowhere/python", None])
def test_without_a_python_to_start_the_work_stays_here(workers, monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    assert not other_processes(workers)


@pytest.mark.skipif(sys.platform != "linux", reason="waits on a pidfd")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_a_script_that_is_stopped(signal_name):
    Path("script.py").write_text(SCRIPT)
    with subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE) as script:
        watched = [os.pidfd_open(int(word)) for word in script.stdout.readline().split()]
        script.send_signal(signal.Signals[signal_name])
    assert len(watched) == 2
    for descriptor in watched:
        has_ended, _, _ = select.select([descriptor], [], [], 60)
        os.close(descriptor)
        assert has_ended
