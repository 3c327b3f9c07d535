"""A further sink joins a cleanse without any change to the runner."""

from pathlib import Path

import pytest

import dqs
from dqs.errors import InputError
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.runner import Sink
from dqs.jobs.cleanse.tables import cleanse_table
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.tables.places import Source

JOB = CleanseJob(
    kb="geo", map={"State": "state"}, source=Source("in.csv"), output=Output("out.csv")
)


@pytest.fixture(autouse=True)
def source(geo):
    Path("in.csv").write_text("Id,State\n1,Alberta\n2,TN\n")


class ChangeLog(Sink):
    """Notes each step that it is taken through, and the keys of the corrected records."""

    def __init__(self):
        self.steps = []

    def start(self, source, layout, cleanup):
        self.steps.append(f"start {source.name}")
        cleanup.callback(self.steps.append, "clean up")

    def add(self, batch):
        corrected = batch.source[batch.result["State_Status"].astype(str) == "Corrected"]
        self.steps.append(f"add {corrected['Id'].tolist()}")

    def finish(self, summary):
        summary.notes.append("Logged the changes.")

    def commit(self, summary):
        self.steps.append("commit")


def test_a_sink_is_taken_through_each_step():
    log = ChangeLog()
    summary = cleanse_table(Session(), JOB, more_sinks=[log])
    assert log.steps == ["start in.csv", "add ['1']", "commit", "clean up"]
    assert summary.notes == ["Logged the changes."]


@pytest.mark.parametrize("step", ["start", "add", "finish"])
def test_a_sink_that_fails_keeps_all_from_committing(step):
    def refuse(*arguments):
        raise InputError("Refused.")

    log, failing = ChangeLog(), ChangeLog()
    setattr(failing, step, refuse)
    with pytest.raises(InputError, match="Refused"):
        cleanse_table(Session(), JOB, more_sinks=[log, failing])
    assert "commit" not in log.steps and log.steps[-1] == "clean up"
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "store.db"]
    assert dqs.runs.list()[0].outcome == "error"
