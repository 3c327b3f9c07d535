"""A download that takes longer to write than its caller waits."""

import json
import threading
import time
from types import SimpleNamespace

import pytest

from dqs.errors import InputError, NotFoundError
from dqs.web.api.projects import downloads
from tests.web.results import cleansed_project

PROJECT = SimpleNamespace(id="1", name="a.csv")
ANN = SimpleNamespace(name="ann")


def slow_download(write):
    """Start a download that is written only once it has been answered, and return its id."""
    is_answered = threading.Event()
    options = downloads.DownloadOptions(wait=0)
    answer = downloads.download(
        PROJECT, ANN, "result", options, lambda path: is_answered.wait() and write(path)
    )
    is_answered.set()
    assert answer.status_code == 202
    return json.loads(answer.body)["path"].rpartition("/")[2]


def test_the_file_is_the_same_however_long_it_is_waited_for(program):
    id = cleansed_project(program, "State\nTenn.\n", {"State": "us-ca-state"})
    path = f"projects/{id}/result/download"
    answer = program.get(path, None, params={"wait": 0})
    while answer.status_code == 202:
        answer = program.get(answer.json()["path"].lstrip("/"), None)
    assert answer.content == program.get(path).content
    assert "a-result.csv" in answer.headers["Content-Disposition"]


def test_a_late_refusal_reaches_the_caller_and_nobody_else():
    def refuse(path):
        raise InputError("Too large.")

    id = slow_download(refuse)
    with pytest.raises(NotFoundError):
        downloads.fetch_download(PROJECT, id, SimpleNamespace(name="bob"))
    with pytest.raises(InputError, match="Too large"):
        while downloads.fetch_download(PROJECT, id, ANN):
            time.sleep(0.01)


def test_a_file_that_nobody_fetches_is_deleted(monkeypatch):
    monkeypatch.setattr(downloads, "_SECONDS_TO_FETCH", 0)
    written = []

    def write(path):
        path.write_text("State")
        written.append(path)

    id = slow_download(write)
    deadline = time.monotonic() + 30
    while (not written or written[0].exists()) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not written[0].exists()
    with pytest.raises(NotFoundError):
        downloads.fetch_download(PROJECT, id, ANN)
