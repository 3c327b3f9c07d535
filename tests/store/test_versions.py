"""Published versions, which never change, on each kind of database."""

from pathlib import Path

import pytest

import dqs
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.tables import cleanse_table
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.store import schema
from dqs.store.connection import Store
from dqs.tables.places import Source

pytestmark = pytest.mark.usefixtures("any_store")


def execute(statement):
    """Change the store behind dqs's back."""
    with Store.at(None).transaction(writing=True) as connection:
        connection.execute(statement)


@pytest.fixture
def second_version(geo):
    """Version 2 of `geo`, in which `Alberta` leads instead of `AB`."""
    dqs.value.lead("geo", "state", "Alberta")
    dqs.domain.set("geo", "state", suggest=0.1)
    assert dqs.explain("geo", "state", "AB")[0].output == "AB"
    assert dqs.kb.publish("geo", "Names lead").version == 2


def test_an_unchanged_draft_adds_no_version(second_version):
    assert not dqs.kb.publish("geo").new


def test_versions_never_change(second_version):
    assert [dqs.explain(kb, "state", "AB")[0].output for kb in ("geo@1", "geo")] == [
        "AB",
        "Alberta",
    ]


def test_two_versions_can_be_compared(second_version):
    assert [(change.name, change.after) for change in dqs.kb.diff("geo@1", "geo")] == [
        ("suggest", "0.1"),
        ("AB", "synonym of Alberta"),
        ("Alberta", "leading"),
    ]


def test_a_restore_is_published_as_a_new_version_with_the_old_hash(second_version):
    dqs.kb.restore("geo@1")
    dqs.kb.publish("geo")
    first, second, third = dqs.kb.versions("geo")
    assert first.content_hash == third.content_hash != second.content_hash
    assert second.message == "Names lead"


def test_a_damaged_version_is_refused(geo):
    execute(schema.versions.update().values(snapshot=b"noise"))
    with pytest.raises(dqs.DqsError, match="geo@1 is damaged"):
        dqs.explain("geo", "state", "TN")


def test_a_running_job_keeps_its_version(geo, monkeypatch):
    def publish_meanwhile(records_read, share):
        dqs.value.lead("geo", "state", "Alberta")
        dqs.kb.publish("geo")

    Path("in.jsonl").write_text('{"s": "Alberta"}\n' * 100)
    job = CleanseJob(
        kb="geo",
        map={"s": "state"},
        source=Source("in.jsonl"),
        output=Output("out.csv"),
        data_only=True,
    )
    assert cleanse_table(Session(), job, progress=publish_meanwhile).kb == "geo@1"
    assert Path("out.csv").read_text() == "s\n" + "AB\n" * 100
    assert dqs.kb.show("geo").version == 2
