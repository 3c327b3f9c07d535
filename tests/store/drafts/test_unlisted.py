"""Once a domain is published or copied, only --unknown changes what unlisted values are."""

from pathlib import Path

import pandas as pd
import pytest
import sqlalchemy as sa

import dqs
from dqs.jobs.review import proposing
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Proposal
from dqs.store import schema
from dqs.store.connection import Store

# The commands of each way in which a domain comes to be settled.
SHARING = {
    "published": ["kb publish kb"],
    "copied whole": ["kb rename kb old", "kb create kb --from old@draft"],
    "copied alone": ["kb rename kb old", "kb create kb", "domain copy old zip kb"],
    "imported": ["kb export kb@draft out", "kb import out --replace"],
    "restored": ["kb publish kb", "domain delete kb zip", "kb restore kb@1"],
}
# Each way in which a domain can get its first value.
FIRST_VALUE = [
    "value add kb zip 99999",
    "value correct kb zip 9999 99999",
    "value import kb zip values.csv",
    "review approve kb --all",
    "kb learn kb result.csv",
]


@pytest.fixture
def zip_codes(run):
    """The domain `zip` has a rule and no list, and 99999 waits for a decision."""
    run("kb create kb")
    run("domain create kb zip")
    run("rule add kb zip shape 'matches pattern 00000'")
    Path("values.csv").write_text("value\n99999\n")
    Path("result.csv").write_text("zip_Source,zip_Output,zip_Status\n99999,99999,Correct\n")
    queue_a_value()


def queue_a_value():
    proposing.propose(Session(), "kb", [Proposal("zip", "99999", 1)], "test source")


def unlisted(kb="kb@draft"):
    """Return the status of a ZIP code that meets the rule and is not listed."""
    return dqs.explain(kb, "zip", "02108")[0].status


@pytest.mark.parametrize("edit", FIRST_VALUE)
@pytest.mark.parametrize("sharing", SHARING)
def test_a_first_value_makes_no_list(zip_codes, run, sharing, edit):
    for line in SHARING[sharing]:
        run(line)
    queue_a_value()
    run(edit)
    assert dqs.value.list("kb", "zip")
    dqs.kb.publish("kb")
    assert unlisted() == unlisted("kb") == "Correct"


def test_a_copy_of_street_goes_on_cleansing_other_addresses(run):
    run("kb create kb --from reference")
    assert "--unknown new" in run("value add kb street '1 Infinite Loop'").stderr
    assert dqs.explain("kb@draft", "street", "5 Oak Avenue")[0].output == "5 Oak Ave."


def test_known_combinations_make_no_list(zip_codes):
    dqs.domain.create("kb", "city")
    dqs.composite.create("kb", "place", "city", "zip")
    dqs.kb.publish("kb")
    dqs.composite.import_("kb", "place", pd.DataFrame({"city": ["Reno"], "zip": ["89501"]}))
    assert unlisted() == "Correct"


def test_removing_the_last_value_leaves_a_list(zip_codes, run):
    run("value add kb zip 99999")
    run("kb publish kb")
    assert "--unknown correct" in run("value remove kb zip 99999").stderr
    assert unlisted() == "New"


def test_removing_the_last_rule_makes_no_list(zip_codes, run):
    run("kb publish kb")
    run("rule remove kb zip shape")
    assert unlisted() == "Correct"


@pytest.mark.parametrize(
    "edit",
    [
        "rule add kb zip shape 'length = 5'",
        "relation add kb zip a b",
        "domain set kb zip --type integer --format 00000",
    ],
)
def test_a_first_check_does_not_pass_what_was_new(run, edit):
    run("kb create kb")
    run("domain create kb zip")
    run("kb publish kb")
    assert "--unknown correct" in run(edit).stderr
    assert unlisted() == "New"


@pytest.mark.parametrize("published", [True, False])
def test_undo_leaves_no_trace(any_store, zip_codes, published):
    if published:
        dqs.kb.publish("kb")
    before = dqs.kb.show("kb")
    dqs.review.approve("kb", all=True)
    assert unlisted() == "Correct"
    dqs.review.undo("kb")
    assert dqs.kb.show("kb") == before
    dqs.value.add("kb", "zip", "99999")
    assert unlisted() == ("Correct" if published else "New")


def test_what_is_kept_survives_a_rename_and_an_export(zip_codes):
    dqs.kb.publish("kb")
    dqs.domain.rename("kb", "zip", "code")
    dqs.value.add("kb", "code", "99999")
    dqs.domain.rename("kb", "code", "zip")
    dqs.kb.export("kb@draft", "out")
    dqs.kb.import_("out", name="copy")
    assert unlisted("copy@draft") == "Correct"
    assert dqs.kb.publish("copy").content_hash == dqs.kb.publish("kb").content_hash


def test_a_reset_goes_by_the_content_once(zip_codes, run):
    run("kb publish kb")
    run("value add kb zip 99999")
    run("domain set kb zip --reset unknown")
    assert unlisted() == "New"
    run("value remove kb zip 99999")
    assert unlisted() == "New"


def test_the_diff_shows_the_setting_in_effect(zip_codes, run):
    run("kb publish kb")
    run("value add kb zip 99999")
    assert [change.part for change in dqs.kb.diff("kb")] == ["value"]
    run("domain set kb zip --reset unknown")
    change, domain, part, name, before, after = dqs.kb.diff("kb")[0]
    assert (change, domain) == ("changed", "zip")
    assert (part, name) == ("setting", "unknown")
    assert (before, after) == ("correct", "new")


def test_the_migration_settles_what_may_have_been_published_or_copied(any_store, run):
    run("kb create kb")
    run("domain create kb published")
    run("kb publish kb")
    run("domain copy reference us-zip kb")
    run("domain copy reference us-ca-state kb")
    run("domain create kb empty")
    before = dqs.kb.show("kb")
    with Store.at(None).transaction(writing=True) as connection:
        # One column stays, as after a failed upgrade in MariaDB.
        connection.execute(sa.text("ALTER TABLE dqs_domains DROP COLUMN settled"))
        connection.execute(sa.text("UPDATE dqs_domains SET kept_unknown = NULL"))
        connection.execute(sa.text(f"UPDATE {schema.REVISION_TABLE} SET version_num = '0001'"))
    run("store upgrade")
    assert dqs.kb.show("kb") == before
    run("value add kb us-zip 99999")
    for name in "published", "empty", "us-ca-state":
        dqs.relation.add("kb", name, "a", "b")
    assert {
        domain.name: dqs.domain.show("kb", domain.name)["unknown"] for domain in before.domains
    } == {
        "empty": "correct",
        "published": "new",
        "us-zip": "correct",
        "us-ca-state": dqs.domain.show("reference", "us-ca-state")["unknown"],
    }
