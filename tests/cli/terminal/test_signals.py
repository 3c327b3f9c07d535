"""A job that a signal stops cleans up after itself."""

import signal
from pathlib import Path

import pytest

import dqs

CLEANSE = "cleanse in.csv --kb geo --map State=state --data-only -o out.csv"
# The signal arrives once the result is staged, and again while that is being cleaned up.
SIGNAL_MIDWAY = """
import signal
from dqs.cleansing.batches.cleanser import Cleanser
cleanse = Cleanser.cleanse

def signalled(*arguments, **options):
    try:
        signal.raise_signal(signal.{0})
    finally:
        signal.raise_signal(signal.{0})
        print("Cleaned up")
    return cleanse(*arguments, **options)

Cleanser.cleanse = signalled
"""


@pytest.fixture(autouse=True)
def source(geo):
    Path("in.csv").write_text("State\nAlberta\n")


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_stopped_job_leaves_no_file(spawn, name):
    not_ignored = f"import signal; signal.signal(signal.{name}, signal.SIG_DFL)"
    process = spawn(CLEANSE, not_ignored + SIGNAL_MIDWAY.format(name))
    assert process.returncode == 128 + getattr(signal, name)
    assert process.stdout == "Cleaned up\n"
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "store.db"]
    assert dqs.runs.list()[0].outcome == "stopped"


def test_under_nohup_the_job_goes_on(spawn):
    nohup = "import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)"
    assert spawn(CLEANSE, nohup + SIGNAL_MIDWAY.format("SIGHUP")).returncode == 0
    assert Path("out.csv").read_text() == "State\nAB\n"
