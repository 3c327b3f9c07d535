"""Policies: keeping one, matching with it, and holding its weights."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import dqs
from dqs.errors import ConflictError, InputError, NotFoundError
from dqs.jobs.session import Session
from dqs.knowledge.records import Policy
from tests.jobs.pairs.members import (
    HEADER,
    MEMBERS,
    STRANGERS,
    clusters,
    partners,
    with_keys,
    write,
)

MATCH = "match members.csv --kb club@draft --policy nightly"
# An export with weights of the first format. Later releases must open it, so it is never rewritten.
FIRST_FORMAT = Path(__file__).with_name("weights_format_1")
FIRST_FORMAT_HASH = "44409ce4f49bbd27c93f41af7402c5b5d007ebf56f07b8169f9ab01600cc063a"


@pytest.fixture
def policy():
    write("members.csv", MEMBERS)
    dqs.kb.create("club")
    dqs.policy.create("club", "nightly", key="Id")


@pytest.fixture
def fitted(policy, run):
    run("policy fit club nightly members.csv")


@pytest.fixture
def mapping(policy):
    dqs.domain.create("club", "town")
    dqs.value.add("club", "town", "Northwick", "Old Harbour")
    dqs.policy.set("club", "nightly", must="Town", map={"Town": "TOWN"})


def verdicts(result):
    return {row["Id"]: (row["Match Status"], row["Match Confidence"]) for row in result}


def test_a_fitted_policy_is_stored_published_and_used(any_store, fitted, run):
    dqs.kb.publish("club")
    assert dqs.policy.show("club@1", "NIGHTLY") == dqs.policy.show("club", "nightly")
    message = run("match members.csv --kb club --policy nightly").stderr
    assert "Used the weights of nightly, fitted on 6 records." in message


def test_the_command_keeps_every_option(mapping, run):
    run(
        "policy create club full --description All --key Id --on Name:surname --on Town"
        " --must Town --map Town=town --with-key No --with-column Name=Who --one-to-one"
        " --survive longest"
    )
    assert dqs.policy.show("club", "full") == Policy(
        name="full",
        description="All",
        key="Id",
        on=("Name:surname", "Town"),
        must=("Town",),
        map=(("Town", "town"),),
        with_key="No",
        with_column=(("Name", "Who"),),
        one_to_one=True,
        survive=("longest",),
    )


def test_pairings_are_shown_as_they_are_typed(mapping, run):
    run("policy create club full --map Town=town --with-column Name=Who")
    shown = run("policy show club full").stdout.split()
    assert {"Town=town", "Name=Who"} <= set(shown)


def test_set_replaces_and_resets_only_what_it_names(mapping, run):
    run("policy set club nightly --must Phone --reset map")
    assert dqs.policy.show("club", "nightly") == Policy("nightly", key="Id", must=("Phone",))


def test_a_policy_is_listed_and_shown(fitted, run):
    assert run("policy list club").stdout.splitlines()[1].split() == ["nightly", "Id", "6"]
    assert "weights: fitted on 6 records" in run("policy show club nightly").stdout


def test_a_deleted_policy_stays_in_its_versions(policy, run):
    dqs.kb.publish("club")
    run("policy delete club nightly")
    assert (len(dqs.policy.list("club")), len(dqs.policy.list("club@1"))) == (0, 1)


def test_a_policy_cannot_take_the_name_of_another(policy):
    dqs.policy.create("club", "weekly")
    with pytest.raises(ConflictError, match="already has a policy 'nightly'"):
        dqs.policy.rename("club", "weekly", "Nightly")
    assert len(dqs.policy.list("club")) == 2


def test_a_match_uses_the_options_of_its_policy(mapping, records):
    moved = {"2": "Old Harbour", "4": "Southby"}
    write("members.csv", [[*row[:3], moved.get(row[0], row[3]), row[4]] for row in MEMBERS])
    assert clusters(records(MATCH)) == [["1", "2"]]


def test_an_option_that_is_given_replaces_that_of_the_policy(mapping, records):
    assert clusters(records(f"{MATCH} --must Street --must Name")) == [["3", "4"]]


def test_the_key_of_a_policy_serves_for_a_previous_result(policy, run):
    run(f"{MATCH} -o first.csv")
    assert "Since the previous result" in run(f"{MATCH} --previous first.csv").stderr


def test_a_previous_result_still_needs_a_key(policy, run):
    run(f"{MATCH} -o first.csv")
    dqs.policy.set("club", "nightly", key=None)
    assert "without a key" in run(f"{MATCH} --previous first.csv", 1).stderr


def test_a_policy_that_is_only_in_the_draft_says_so(geo, run):
    dqs.policy.create("geo", "nightly")
    assert "dqs kb publish geo" in run("match members.csv --kb geo --policy nightly", 1).stderr


def test_a_policy_needs_its_knowledge_base(run):
    assert "--kb" in run("match members.csv --policy nightly", 1).stderr


def test_held_weights_give_what_the_fitted_table_gave_without_them(fitted, records):
    assert records(MATCH) == records("match members.csv --key Id")


def test_held_weights_keep_each_verdict_when_other_records_are_added(fitted, records):
    before = verdicts(records(MATCH))
    write("members.csv", [*with_keys(STRANGERS, "abcdef"), *MEMBERS])
    assert before.items() <= verdicts(records(MATCH)).items()


def test_held_weights_suit_columns_in_another_order_and_case(fitted, records):
    before = verdicts(records(MATCH))
    header = ["Id", *(heading.upper() for heading in HEADER[:0:-1]), "Remark"]
    write("members.csv", [[row[0], *row[:0:-1], row[1]] for row in MEMBERS], header)
    assert verdicts(records(MATCH)) == before


def test_weights_for_a_link_keep_which_columns_go_together(policy, run, records):
    write("old.csv", with_keys(MEMBERS[4:], "xy"), ["Id", "Full Name", *HEADER[2:]])
    run("policy fit club nightly members.csv --with old.csv")
    assert dqs.policy.show("club", "nightly").with_column == (("Name", "Full Name"),)
    assert partners(records(f"{MATCH} --with old.csv")) == {"5": "x", "6": "y"}


def test_weights_for_duplicates_are_refused_for_a_link(fitted, run):
    assert "fitted for the duplicates in one table" in run(f"{MATCH} --with members.csv", 1).stderr


def test_held_weights_cannot_go_with_other_columns(fitted, run):
    assert "cannot go with --on" in run(f"{MATCH} --on Name", 1).stderr


def test_a_change_of_columns_drops_the_weights_and_says_so(fitted, run):
    assert "Dropped its weights" in run("policy set club nightly --on Name").stderr
    assert dqs.policy.show("club", "nightly").weights is None


def test_any_other_change_keeps_the_weights(fitted):
    dqs.policy.set("club", "nightly", description="Each night", survive="longest")
    assert dqs.policy.show("club", "nightly").weights.records == 6


def test_a_dataframe_gives_the_same_weights_as_its_file(fitted):
    from_file = dqs.policy.show("club", "nightly")
    assert dqs.policy.fit("club", "nightly", pd.DataFrame(MEMBERS, columns=HEADER)) == from_file


def test_an_empty_table_gives_no_weights(policy):
    with pytest.raises(InputError, match="no records to learn"):
        dqs.policy.fit("club", "nightly", pd.DataFrame(columns=HEADER))


def test_a_copy_and_an_export_keep_the_weights_exactly(fitted):
    version = dqs.kb.publish("club")
    dqs.kb.create("copy", from_="club")
    assert dqs.policy.show("copy", "nightly") == dqs.policy.show("club", "nightly")
    dqs.kb.export("club", "folder")
    dqs.kb.import_("folder", store="other.db")
    assert dqs.kb.publish("club", store="other.db").content_hash == version.content_hash


def test_weights_of_the_first_format_keep_their_hash_and_still_match(records):
    write("members.csv", MEMBERS)
    dqs.kb.import_(FIRST_FORMAT)
    assert dqs.kb.publish("club").content_hash == FIRST_FORMAT_HASH
    assert clusters(records(MATCH)) == [["1", "2"], ["3", "4"]]


def test_weights_are_refused_for_columns_that_were_edited_in_an_export(fitted, run):
    dqs.kb.export("club@draft", "folder")
    manifest = Path("folder/knowledge-base.toml")
    manifest.write_text(manifest.read_text("utf-8").replace("Phone:phone", "Phone:text"), "utf-8")
    dqs.kb.import_("folder", replace=True)
    assert "weights are for other columns or roles" in run(MATCH, 1).stderr


@pytest.mark.parametrize("damage", [{"format": 999}, {"fields": [{}]}, {"prior_bits": "high"}])
def test_stored_weights_that_this_release_cannot_read_are_refused(fitted, run, damage):
    with Session().editing("club") as draft:
        policy = draft.policies.load("nightly")
        model = json.dumps(json.loads(policy.weights.model) | damage)
        draft.policies.update(
            "nightly", replace(policy, weights=policy.weights._replace(model=model))
        )
    assert "damaged, or were written by a later release" in run(MATCH, 1).stderr


def test_a_policy_takes_no_unknown_rule_for_golden_records(policy, run):
    assert "No rule 'best'" in run("policy set club nightly --survive best", 1).stderr


def test_a_policy_maps_only_to_domains_that_exist(policy):
    with pytest.raises(NotFoundError, match="No domain 'town'"):
        dqs.policy.set("club", "nightly", map={"Town": "town"})


def test_a_policy_follows_a_renamed_domain_and_keeps_its_weights(mapping, fitted):
    dqs.domain.rename("club", "town", "place")
    policy = dqs.policy.show("club", "nightly")
    assert (policy.map, policy.weights.records) == ((("Town", "place"),), 6)


def test_a_domain_that_a_policy_maps_cannot_be_deleted(mapping):
    with pytest.raises(ConflictError, match="The policy nightly maps a column to town"):
        dqs.domain.delete("club", "town")
