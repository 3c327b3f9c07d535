"""Fixtures that all tests share: a folder of their own, databases, and ways to run a command."""

import csv
import io
import os
import shlex
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

import dqs
from dqs.cli.main import app
from tests import servers

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("DQS_TEST_EXAMPLES", 100)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Each test works in a folder of its own, with a store that does not exist yet."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DQS_STORE", str(tmp_path / "store.db"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def postgresql():
    """A PostgreSQL server for the whole test run."""
    with servers.postgresql() as server:
        yield server


@pytest.fixture(scope="session")
def mariadb():
    """A MariaDB server for the whole test run."""
    with servers.mariadb() as server:
        yield server


@pytest.fixture(scope="session")
def mssql():
    """A SQL Server for the whole test run."""
    with servers.mssql() as server:
        yield server


@pytest.fixture(params=servers.KINDS)
def database(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return servers.Database(f"sqlite:///{tmp_path}/user.db")
    return request.getfixturevalue(request.param).new_database()


@pytest.fixture
def any_store(database, monkeypatch):
    """Run the test once with each kind of database as its store."""
    monkeypatch.setenv("DQS_STORE", database.url)
    return database


@pytest.fixture
def run():
    """Run a command line in this process, and assert its exit status."""

    def run(line, status=0, input=None):
        result = CliRunner().invoke(app, shlex.split(line), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def records(run):
    """Run a command line, and return the CSV that it prints as dictionaries."""

    def records(line, **options):
        text = run(line, **options).stdout_bytes.decode()
        return list(csv.DictReader(io.StringIO(text, newline="")))

    return records


@pytest.fixture
def spawn():
    """Run a command line as a process of its own, after some lines of Python."""

    def spawn(line, before="", **options):
        code = f"{before}\nfrom dqs.cli.main import main\nmain()"
        command = [sys.executable, "-c", code, *shlex.split(line)]
        return subprocess.run(command, **{"capture_output": True, "text": True} | options)

    return spawn


@pytest.fixture
def geo():
    """A published knowledge base `geo`, whose domain `state` is a complete list."""
    dqs.kb.create("geo")
    dqs.domain.create("geo", "state", unknown="invalid")
    dqs.value.add("geo", "state", "TN", "Tennessee")
    dqs.value.add("geo", "state", "AB", "Alberta")
    dqs.kb.publish("geo")
