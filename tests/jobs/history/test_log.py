"""What the history says of each edit, and how it is searched."""

import json
from pathlib import Path

import pandas as pd
import pytest

import dqs
from dqs.jobs.history import log
from dqs.jobs.knowledge import domains, values
from dqs.jobs.session import Session


def summaries(kb="geo", **filters):
    return [entry.summary for entry in dqs.kb.log(kb, **filters)]


def test_an_edit_has_its_author_and_its_before_and_after(geo, run, monkeypatch):
    monkeypatch.setenv("DQS_USER", "Zoë")
    run("value lead geo state Tennessee")
    entry = json.loads(run("kb log geo --json --limit 1").stdout)[0]
    assert (entry["edited_by"], entry["version"]) == ("Zoë", None)
    assert [(each["name"], each["before"], each["after"]) for each in entry["changes"]] == [
        ("TN", "leading", "synonym of Tennessee"),
        ("Tennessee", "synonym of TN", "leading"),
    ]
    assert "Changed the values 'TN', 'Tennessee' in state" in run("kb log geo --by zoë").stdout
    assert "synonym of Tennessee" in run(f"kb log geo {entry['id']}").stdout
    assert "Alberta" not in run("kb log geo --value tn").stdout
    assert "no edit 99" in run("kb log geo 99", 1).stderr


def test_an_edit_that_changes_nothing_or_fails_leaves_no_entry(geo):
    before = dqs.kb.log("geo")
    dqs.value.add("geo", "state", "tn", "Tennessee")
    dqs.domain.set("geo", "state", unknown="invalid")
    dqs.domain.rename("geo", "state", "state")
    dqs.kb.restore("geo@1")
    dqs.kb.publish("geo")
    with pytest.raises(dqs.DqsError):
        dqs.value.add("geo", "state", "KY", "Tennessee")
    with pytest.raises(KeyboardInterrupt), Session().transaction() as together:
        values.add(together, "geo", "state", "KY")
        raise KeyboardInterrupt
    assert dqs.kb.log("geo") == before


def test_an_import_is_one_entry_whose_changes_can_be_paged_and_found(any_store, ann):
    texts = [f"Place {number:04}" for number in range(1200)]
    values.import_(ann, "geo", "state", texts, header=False)
    (entry,) = dqs.kb.log("geo@draft")
    assert (entry.summary, len(entry.changes)) == ("Added 1,200 values to state", 20)
    page = log.entry(ann, "geo", entry.id, offset=990, limit=20).changes
    assert [change.name for change in page] == texts[990:1010]
    (found,) = dqs.kb.log("geo", value="place 1100")
    assert [change.name for change in found.changes] == ["Place 1100"]
    assert dqs.kb.log("geo", value="Place") == []


def test_a_history_outlives_its_domain_and_follows_renames(any_store, ann, bob):
    domains.create(bob, "geo", "city", {})
    domains.rename(ann, "geo", "state", "region")
    domains.delete(bob, "geo", "region")
    dqs.kb.rename("geo", "places")
    assert summaries("places", domain="Region") == [
        "Deleted the domain region",
        "Renamed the domain state to region",
        "Added the values 'AB', 'Alberta' to state",
        "Added the values 'TN', 'Tennessee' to state",
        "Created the domain state",
    ]
    assert summaries("places", by="bob", domain="city") == ["Created the domain city"]
    assert len(summaries("places", value="alberta")) == 2
    assert summaries("places")[0] == "Renamed the knowledge base from geo to places"


def test_a_history_is_deleted_with_its_knowledge_base(any_store, geo):
    dqs.kb.delete("geo", yes=True)
    dqs.kb.create("geo")
    assert dqs.kb.log("geo") == []
    assert any_store.rows("SELECT count(*) FROM dqs_edit_pieces") == [(0,)]


def test_learning_is_one_entry(geo):
    header = "City_Source,City_Output,City_Status,City_Reason"
    Path("result.csv").write_text(f"{header}\nReno,Reno,Correct,Domain value\n")
    dqs.kb.learn("geo", "result.csv")
    assert summaries("geo@draft") == ["Created the domain City"]
    dqs.kb.undo("geo")
    assert dqs.kb.diff("geo") == []


def test_publishing_lists_what_it_freezes_and_whose_edits_those_are(ann, bob, run):
    values.add(ann, "geo", "state", "KY")
    values.remove(bob, "geo", "state", "Alberta")
    values.add(Session(actor="cy"), "geo", "state", "Oops")
    dqs.kb.undo("geo", by="cy")
    changes = [(each.action, each.name, each.edited_by) for each in dqs.kb.changes("geo")]
    assert changes == [("removed", "Alberta", "bob"), ("added", "KY", "ann")]
    said = run("kb publish geo").stderr
    assert "2 edits by ann, bob" in said and "Removed the value 'Alberta'" in said
    assert "Oops" not in said
    assert len(summaries("geo@2")) == 4
    assert summaries("geo@draft") == dqs.kb.changes("geo") == []


def test_a_misspelt_domain_is_not_taken_for_one_without_edits(geo):
    with pytest.raises(dqs.DqsError, match="Did you mean 'state'"):
        dqs.kb.log("geo", domain="stat")
    dqs.domain.rename("geo", "state", "region")
    assert summaries(domain="state", by="nobody") == []


def test_an_edit_of_a_policy_is_summed_up_in_a_few_words(geo):
    dqs.policy.create("geo", "people", key="Id")
    dqs.policy.set("geo", "people", must=["Zip"], description="Customers")
    frame = pd.DataFrame({"Id": range(6), "Name": ["Ann Lee", "Bob Ray"] * 3, "Zip": "02108"})
    dqs.policy.fit("geo", "people", frame)
    assert summaries(limit=3) == [
        "Fitted the policy people",
        "Changed the policy people",
        "Created the policy people",
    ]
