"""Timing whole processes for the benchmarks, and printing the results."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

DQS = os.environ.get("DQS") or str(Path(sys.executable).with_name("dqs"))

# A child starts with its parent's peak memory, so a small process in between does the measuring.
METER = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:], stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


class Run(NamedTuple):
    """The time and the peak memory of a job. The memory is 0 where it was not measured."""

    seconds: float
    megabytes: float

    def __str__(self):
        if not self.megabytes:
            return f"{self.seconds:7.2f} s"
        return f"{self.seconds:7.2f} s {self.megabytes:6.0f} MB"


def run(*command):
    """Run a command and measure it. If it fails, the benchmark stops with its output."""
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.run(
            [sys.executable, "-S", "-c", METER, *map(str, command)],
            stdout=subprocess.PIPE,
            stderr=errors,
        )
        seconds = time.perf_counter() - start
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read()}")
    return Run(seconds, int(process.stdout) / 1024)


def dqs(*words):
    """Run and measure a dqs command."""
    return run(DQS, *words)


def peer(name, *arguments):
    """Run and measure one of the scripts in peers/, with which dqs is compared."""
    return run(sys.executable, Path(__file__).with_name("peers") / f"{name}.py", *arguments)


def alternate(jobs, rounds=3):
    """Run the jobs in turns, and report and return each one's median time and highest memory.

    Taking turns spreads the machine's noise evenly over them.
    """
    runs = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            runs[name].append(job())
    summaries = {}
    for name, job_runs in runs.items():
        seconds = median(job_run.seconds for job_run in job_runs)
        summaries[name] = Run(seconds, max(job_run.megabytes for job_run in job_runs))
        report(name, summaries[name])
    return summaries


def report(name, result):
    """Print one line of results."""
    print(f"{name:52}{result}", flush=True)


def ratio(name, slower, faster):
    """Print how many times as long one job took as another."""
    report(name, f"{slower / faster:7.1f} x")


def report_growth(times, sizes):
    """Print the median time of each task at a small and a big size, and their ratio.

    `times` has the seconds of each round, by the task's title and then by size.
    """
    for title, by_size in times.items():
        small, big = (median(by_size[size]) for size in sizes)
        report(title, f"{small * 1000:7.1f} ms {big * 1000:7.1f} ms {big / small:5.1f} x")


def workspace():
    """Make a scratch folder, and keep the store in it."""
    folder = tempfile.TemporaryDirectory()
    os.environ["DQS_STORE"] = f"{folder.name}/store.db"
    return folder
