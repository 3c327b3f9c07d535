"""What users stored with release 0.1.0 opens, whole. The files are never written again."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import dqs

RELEASED = Path(__file__).with_name("released") / "0.1.0"
HASH = "b166087107a2d8f2cee6f53683350642c27281c8e2af7b60432b002e040fc6ca"


@pytest.fixture
def store():
    """The store that the release wrote, at the path of the default store."""
    with closing(sqlite3.connect("store.db")) as connection:
        connection.executescript((RELEASED / "store.sql").read_text("utf-8"))


def test_a_stored_version_keeps_its_hash(store):
    assert dqs.kb.show("shop@2").content_hash == HASH


def test_a_stored_version_still_cleanses(store):
    assert dqs.explain("shop@1", "place", "Kebek, TN")[0].output == "Québec, QC"


def test_a_stored_draft_keeps_its_unpublished_change(store):
    assert [change.name for change in dqs.kb.diff("shop")] == ["Draft only"]


def test_a_stored_review_can_go_on(store):
    assert [candidate.value for candidate in dqs.review.list("shop")] == ["Reno"]
    assert dqs.review.undo("shop", by="steward") == 1


def test_stored_runs_are_listed(store):
    assert [run.job for run in dqs.runs.list()] == ["vectors build", "cleanse"]


def test_a_stored_draft_keeps_its_hash_and_what_it_does_with_unlisted_values(store):
    dqs.value.remove("shop", "city", "Draft only")
    assert dqs.kb.show("shop").content_hash == HASH
    dqs.value.add("shop", "day", "01/01/1900")
    assert dqs.explain("shop@draft", "day", "02/03/2024")[0].status == "Correct"


def test_a_read_only_store_says_that_it_needs_an_upgrade(store):
    with pytest.raises(dqs.DqsError, match="dqs store upgrade"):
        dqs.kb.list(store="sqlite:///file:store.db?mode=ro&uri=true")


def test_an_export_keeps_its_hash():
    dqs.kb.import_(RELEASED / "export")
    assert dqs.kb.publish("shop").content_hash == HASH


def test_an_export_is_written_again_as_it_was():
    dqs.kb.import_(RELEASED / "export")
    dqs.kb.export("shop@draft", "again")
    for file in (RELEASED / "export").iterdir():
        assert Path("again", file.name).read_text("utf-8") == file.read_text("utf-8")


def test_a_folder_of_vectors_loads():
    vectors = dqs.vectors.load(RELEASED / "vectors")
    assert vectors.keys == ["0", "1", "2"]
    assert vectors.terms == ["bell", "red"]
    assert vectors.matrix.toarray().tolist() == [[0, 1], [1, 1], [2, 0]]
