"""Running and timing whole processes, and reporting them as ratios within one run."""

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
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:7.2f} s" + (f" {self.megabytes:6.0f} MB" if self.megabytes else "")


def run(*command):
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-S", "-c", METER, *map(str, command)],
            stdout=subprocess.PIPE,
            stderr=errors,
        )
        seconds = time.perf_counter() - start
        if done.returncode:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read()}")
    return Run(seconds, int(done.stdout) / 1024)


def dqs(*words):
    return run(DQS, *words)


def peer(name, *arguments):
    return run(sys.executable, Path(__file__).with_name("peers") / f"{name}.py", *arguments)


def alternate(jobs, rounds=3):
    """The median time and the highest memory of each job. Taking turns spreads the noise."""
    runs = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            runs[name].append(job())
    found = {
        name: Run(median(r.seconds for r in each), max(r.megabytes for r in each))
        for name, each in runs.items()
    }
    for name, result in found.items():
        report(name, result)
    return found


def report(name, result):
    print(f"{name:52}{result}", flush=True)


def ratio(name, slower, faster):
    report(name, f"{slower / faster:7.1f} x")


def workspace():
    """A scratch folder that also holds the store."""
    folder = tempfile.TemporaryDirectory()
    os.environ["DQS_STORE"] = f"{folder.name}/store.db"
    return folder
