"""Knowledge that travels: an exported folder or a hash stands wherever a version does."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import dqs
from dqs.jobs import kb_names

ORDERS = pd.DataFrame({"State": ["Tennessee", "Ohio"]})


def outputs(kb, **options):
    return dqs.cleanse(ORDERS, kb, {"State": "state"}, **options)["State_Output"].tolist()


@pytest.fixture
def folder(geo, monkeypatch):
    """`geo` with a policy, in the folder `exported`, on a machine that has no store."""
    dqs.policy.create("geo", "nightly", key="Id", map={"State": "state"})
    published = dqs.kb.publish("geo")
    dqs.kb.export("geo", "exported")
    Path("store.db").unlink()
    monkeypatch.delenv("DQS_STORE")
    Path("in.csv").write_text("Id,Name,State\n1,Ann Lee,Tennessee\n2,Ann Lee,TN\n")
    return published


@pytest.mark.parametrize("kb", ["exported", "./exported", "exported/"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cleanse in.csv --kb {} --map State=state", "Tennessee,TN,Corrected"),
        ("match in.csv --kb {} --policy nightly", "Ann Lee"),
        ("profile in.csv --kb {}", "State"),
        ("explain {} state Alberta", "AB"),
        ("kb show {}", "state"),
        ("value list {} state", "Alberta"),
    ],
)
def test_a_folder_needs_no_store_and_creates_none(run, folder, kb, command, expected):
    assert expected in run(command.format(kb)).stdout
    assert not Path("data").exists()


@pytest.mark.parametrize("command", ["match", "cleanse --map State=state", "profile"])
def test_a_failed_job_with_a_folder_creates_no_store(run, folder, command):
    assert "No file" in run(f"{command} missing.csv --kb ./exported", 1).stderr
    assert not Path("data").exists()


def test_a_folder_is_known_by_the_hash_of_its_version(folder):
    shutil.move("exported", "ann@home")
    result = dqs.cleanse(ORDERS, Path("ann@home"), {"State": "state"})
    assert result.attrs["kb"] == f"geo@{folder.content_hash[:12]}"


def test_a_plain_word_means_the_stored_knowledge_base_before_a_folder(geo):
    dqs.kb.export("geo", "geo")
    dqs.value.add("geo", "state", "OH", "Ohio")
    dqs.kb.publish("geo")
    assert outputs("geo") == ["TN", "OH"]
    assert outputs("./geo") == ["TN", "Ohio"]


def test_a_folder_has_no_review_queue(folder):
    with pytest.raises(dqs.DqsError, match="no review queue"):
        outputs("./exported", propose=True)


def test_a_hash_names_the_same_content_in_another_store(geo):
    dqs.value.add("geo", "state", "OH", "Ohio")
    pinned = f"geo@{dqs.kb.publish('geo').content_hash[:12]}"
    dqs.kb.export("geo", "exported")
    dqs.kb.import_("exported", store="production.db")
    dqs.kb.publish("geo", store="production.db")
    dqs.kb.restore("geo@1")
    dqs.kb.publish("geo")
    assert dqs.kb.show(pinned).version == 2
    assert dqs.kb.show(pinned.upper(), store="production.db").version == 1
    assert outputs(pinned) == outputs(pinned, store="production.db") == ["TN", "OH"]
    with pytest.raises(dqs.DqsError, match="never changes"):
        dqs.value.add(pinned, "state", "UT")
    with pytest.raises(dqs.DqsError, match="No version of geo has the hash abcdef"):
        outputs("geo@abcdef")
    dqs.kb.restore(pinned)
    assert outputs("geo@draft") == ["TN", "OH"]


@pytest.mark.parametrize(
    ("suffix", "selector"), [("12", 12), ("004217", "004217"), ("123456789012", "123456789012")]
)
def test_a_hash_of_digits_is_not_taken_for_a_number(suffix, selector):
    assert kb_names.parse(f"geo@{suffix}").selector == selector
