"""Every match of a table obeys the decisions on it, and a match of another table does not."""

from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dqs
from dqs.errors import ConflictError
from tests.jobs.pairs.members import (
    HEADER,
    MEMBERS,
    STRANGERS,
    clusters,
    fill_in,
    partners,
    with_keys,
    write,
)

UNDECIDED = [["1", "2"], ["3", "4"]]
DECIDED = [["3", "4"], ["5", "6"]]
MATCH = "match members.csv --key Id"
LINK = "match new.csv --with old.csv --key Id"


@pytest.fixture
def decided(club):
    dqs.pair.different("club", "members", 1, 2)
    dqs.pair.same("club", "members", 5, 6)


@pytest.fixture
def linked(run):
    """Two tables that both have the keys 1 to 3. New 1 is old 2, and new 2 is old 1."""
    write("new.csv", with_keys([MEMBERS[0], MEMBERS[2], MEMBERS[4]], "123"))
    write("old.csv", with_keys([MEMBERS[3], MEMBERS[1], MEMBERS[5]], "123"))
    run("pair track club joined new.csv --with old.csv --key Id")


def test_a_match_obeys_both_kinds_of_decision(decided, records):
    assert clusters(records(MATCH)) == DECIDED


def test_a_decided_match_is_certain_and_says_why(decided, records):
    last = records(MATCH)[-1]
    assert (last["Match Status"], last["Match Confidence"]) == ("Matched", "1")
    assert last["Match Reason"].startswith("decided to be the same")


def test_an_undone_decision_no_longer_counts(decided, records):
    dqs.pair.undo("club", 1, 2)
    assert clusters(records(MATCH)) == UNDECIDED


@pytest.mark.parametrize("options", ["", "--key Id --kb reference", "--key Id --kb geo"])
def test_decisions_count_whichever_key_or_knowledge_base_is_named(decided, geo, records, options):
    assert clusters(records(f"match members.csv {options}")) == DECIDED


def test_the_table_is_known_under_other_names_in_another_order(decided, records):
    write("export.csv", [*with_keys(STRANGERS[4:], "78"), *MEMBERS[::-1]], ["No", *HEADER[1:]])
    assert clusters(records("match export.csv --key No"), "No") == DECIDED


def test_another_table_with_the_same_keys_is_left_alone(decided, records):
    write("members.csv", STRANGERS)
    assert clusters(records(MATCH)) == UNDECIDED


def test_decisions_that_were_not_used_on_equal_keys_are_mentioned(decided, run):
    write("others.csv", STRANGERS)
    assert "Did not use the 2 decisions on members" in run("match others.csv --key Id").stderr


def test_a_table_with_other_keys_hears_nothing_of_them(decided, run):
    write("others.csv", with_keys(STRANGERS, "abcdef"))
    assert "decision" not in run("match others.csv --key Id").stderr


def test_a_table_that_changed_beyond_recognition_can_be_confirmed(decided, run, records):
    write("members.csv", STRANGERS)
    assert "--yes" in run("pair track club members members.csv --key Id", 1).stderr
    run("pair track club members members.csv --key Id --yes")
    assert clusters(records(MATCH)) == DECIDED


def test_a_decision_outlasts_a_move(decided, records):
    write("members.csv", [*MEMBERS[:5], ["6", "Dov Larkspur", *STRANGERS[5][2:]]])
    assert clusters(records(MATCH)) == DECIDED


def test_a_key_that_went_to_another_record_is_not_merged(sheet, run, records):
    fill_in("pairs.csv", {"1": "same", "3": "same"})
    dqs.pair.import_("club", "members", "pairs.csv")
    write("members.csv", [MEMBERS[0], STRANGERS[1], *MEMBERS[2:]])
    assert clusters(records(MATCH)) == [["3", "4"]]
    assert "a key has another record now" in run(MATCH).stderr


@pytest.mark.parametrize(
    "record",
    [
        ["Yara Oakenfold", "850 Bay Street", "Westholm", "555-504-0138"],
        ["Yara Oakenfold", "93 Quay Street", "Westholm", "555-914-0138"],
        ["Dov Oakenfold", "850 Bay Court", "Westholm", "555-504-0138"],
    ],
    ids=["of the same town", "the next tenant", "of the same given name"],
)
def test_a_key_that_went_to_a_similar_record_is_not_merged(decided, run, records, record):
    write("members.csv", [*MEMBERS[:5], ["6", *record]])
    assert clusters(records(MATCH)) == [["3", "4"]]
    assert "a key has another record now" in run(MATCH).stderr


def test_a_decision_outlasts_a_new_surname(decided, records):
    write("members.csv", [*MEMBERS[:5], ["6", "Dov Oakenfold", *MEMBERS[5][2:4], ""]])
    assert clusters(records(MATCH)) == DECIDED


def test_records_stay_parted_however_their_names_are_edited(decided, records):
    renamed = [[row[0], "Petra Winslade", *row[2:4], ""] for row in MEMBERS[:2]]
    write("members.csv", [*renamed, *MEMBERS[2:]])
    assert clusters(records(MATCH)) == DECIDED


def test_a_key_that_is_gone_is_named(decided, run):
    write("members.csv", MEMBERS[:5])
    assert "Passed over 1 decision ('5 | 6'): a key is not in the table" in run(MATCH).stderr


def test_two_names_for_one_table_that_disagree_stop_the_match(decided, run):
    run("pair track crm people members.csv --key Id")
    dqs.pair.different("crm", "people", 6, 5)
    message = run(MATCH, 1).stderr
    assert "as members in club and as people in crm, and decision 3 contradicts" in message
    assert "(decision 2, by" in message


def test_a_store_that_cannot_be_read_stops_the_match(decided, run):
    Path("store.db").write_text("This is no database, but it may have held decisions.")
    assert "must look for decisions" in run(MATCH, 1).stderr


@pytest.mark.parametrize("key_type", [str, int, float])
def test_a_dataframe_obeys_decisions_on_its_file_whatever_type_its_keys_have(decided, key_type):
    frame = pd.DataFrame(MEMBERS, columns=HEADER).astype({"Id": key_type})
    assert list(dqs.match(frame, key="Id").records["Cluster Size"]) == [1, 1, 2, 2, 2, 2]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.permutations(range(7)), st.booleans()), min_size=1, max_size=6))
def test_whatever_decisions_were_accepted_are_all_obeyed(attempts):
    rows = [MEMBERS[0], MEMBERS[0], MEMBERS[0], *MEMBERS[1:5]]
    frame = pd.DataFrame(with_keys(rows, range(7)), columns=HEADER)
    dqs.pair.track("club", "members", frame, key="Id")
    for (first, second, *_), is_same in attempts:
        with suppress(ConflictError):
            (dqs.pair.same if is_same else dqs.pair.different)("club", "members", first, second)
    cluster_ids = dqs.match(frame, key="Id").records["Cluster Id"]
    decisions = dqs.pair.list("club")
    dqs.kb.delete("club", yes=True)
    for decision in decisions:
        are_together = cluster_ids[int(decision.first)] == cluster_ids[int(decision.second)]
        assert are_together == (decision.decision == "same")


def test_a_link_obeys_both_kinds_of_decision(linked, records):
    dqs.pair.different("club", "joined", 1, 2)
    dqs.pair.same("club", "joined", 3, 3)
    assert partners(records(LINK)) == {"2": "1", "3": "3"}


def test_a_link_the_other_way_round_obeys_them_too(linked, records):
    dqs.pair.different("club", "joined", 1, 2)
    assert partners(records("match old.csv --with new.csv --key Id")) == {"1": "2"}


def test_a_link_to_another_table_with_the_same_keys_is_left_alone(linked, records):
    dqs.pair.same("club", "joined", 3, 3)
    write("old.csv", STRANGERS)
    assert partners(records(LINK)) == {}


def test_decisions_on_a_link_say_nothing_of_duplicates(linked, records):
    dqs.pair.same("club", "joined", 1, 3)
    assert clusters(records("match new.csv --key Id")) == []


def test_one_to_one_refuses_a_partner_that_was_given_twice(linked, run):
    dqs.pair.same("club", "joined", 1, 3)
    dqs.pair.same("club", "joined", 2, 3)
    assert "both decided to be '3' (decisions 1 and 2)" in run(f"{LINK} --one-to-one", 1).stderr
