"""The queue that most tests of review start from."""

from pathlib import Path

import pytest

import dqs
from tests.jobs.review.cities import CLEANSE


@pytest.fixture
def queue(run):
    """Cleansing has queued one new value, seen three times, and one suggestion. Gives their ids."""
    run("kb create kb")
    run("domain create kb city --auto-correct 1")
    run("value add kb city Nashville")
    run("kb publish kb")
    Path("in.csv").write_text("City\nMemphis\nmemphis\nMemphis \nNashvile\nNashville\n")
    run(CLEANSE)
    assert dqs.review.list("kb") == []
    assert "Queued 2 candidates" in run(f"{CLEANSE} --propose").stderr
    return {candidate.value: candidate.id for candidate in dqs.review.list("kb")}
