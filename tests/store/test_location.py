"""Where the store is, and when it is created."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("kb list", 0),
        ("kb show geo", 1),
        ("domain create geo d", 1),
        ("explain reference street a", 0),
    ],
)
def test_only_creating_a_knowledge_base_creates_the_store(run, line, status):
    run(line, status)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("kb create a", "data/dqs/store.db"),
        ("kb create a --store sub/own.db", "sub/own.db"),
        ("--store root.db kb create a", "root.db"),
        ("kb create a --store sqlite:///url.db", "url.db"),
    ],
)
def test_where_the_store_is(run, monkeypatch, line, file):
    monkeypatch.delenv("DQS_STORE")
    run(line)
    assert [path for path in Path().rglob("*") if path.is_file()] == [Path(file)]


def test_a_file_that_is_no_store_is_left_alone(run):
    Path("store.db").write_text("Id,State\n" * 100)
    assert "not a database" in run("kb create a", 1).stderr
    assert Path("store.db").read_text() == "Id,State\n" * 100
