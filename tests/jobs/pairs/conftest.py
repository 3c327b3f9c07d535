"""Fixtures for the tests of decisions on pairs."""

import pytest

from tests.jobs.pairs.members import MEMBERS, write


@pytest.fixture
def club(run):
    """The file members.csv, which the knowledge base `club` tracks as `members`."""
    write("members.csv", MEMBERS)
    run("pair track club members members.csv --key Id")


@pytest.fixture
def sheet(run):
    """The file members.csv, and its two Matched pairs in pairs.csv."""
    write("members.csv", MEMBERS)
    run("match members.csv --key Id --pairs pairs.csv")
