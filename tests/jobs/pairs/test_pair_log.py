"""The log of decisions on pairs, in each kind of store and through a knowledge base's life."""

import pytest

import dqs
from dqs.errors import ConflictError, NotFoundError
from dqs.jobs.pairs import deciding
from dqs.jobs.session import Session
from tests.jobs.pairs.members import clusters, fill_in


def pairs_in(kb):
    return [(decision.first, decision.second) for decision in dqs.pair.list(kb)]


def test_a_decision_is_stored_obeyed_and_undone(any_store, club, records):
    [id] = deciding.decide(Session(actor="Zoë 中"), "club", "MEMBERS", 5, 6, is_same=True).ids
    assert ["5", "6"] in clusters(records("match members.csv --key Id"))
    deciding.undo(Session(actor="bob"), "club", id)
    [logged] = dqs.pair.list("club", all=True)
    assert (logged.decision, logged.decided_by, logged.undone_by) == ("same", "Zoë 中", "bob")
    assert pairs_in("club") == []


def test_keys_that_differ_in_case_or_accents_are_different_keys(any_store, club):
    dqs.pair.same("club", "members", "e", "x")
    dqs.pair.different("club", "members", "E", "x")
    dqs.pair.different("club", "members", "é", "x")
    assert pairs_in("club") == [("é", "x"), ("E", "x"), ("e", "x")]


def test_deleting_a_knowledge_base_asks_about_its_decisions_and_leaves_none(any_store, club):
    dqs.pair.same("club", "members", 5, 6)
    dqs.policy.create("club", "nightly")
    with pytest.raises(ConflictError, match="1 decision on pairs"):
        dqs.kb.delete("club")
    dqs.kb.delete("club", yes=True)
    for table in "dqs_pair_decisions", "dqs_tracked_tables", "dqs_policies":
        assert any_store.rows(f"SELECT COUNT(*) FROM {table}") == [(0,)]


def test_decisions_follow_a_renamed_knowledge_base(club):
    dqs.pair.same("club", "members", 5, 6)
    dqs.kb.rename("club", "society")
    assert pairs_in("society") == [("5", "6")]


def test_restoring_a_version_keeps_later_decisions(club):
    dqs.kb.publish("club")
    dqs.pair.same("club", "members", 5, 6)
    dqs.kb.restore("club@1")
    assert pairs_in("club") == [("5", "6")]


@pytest.mark.parametrize("line", ["kb create copy --from club", "kb export club folder"])
def test_a_copy_or_an_export_says_that_it_leaves_decisions_out(club, run, line):
    dqs.pair.same("club", "members", 5, 6)
    dqs.kb.publish("club")
    assert "leaves out the 1 decision on pairs" in run(line).stderr


def test_undo_takes_back_the_last_sheet_as_a_whole(club, sheet):
    dqs.pair.same("club", "members", 5, 6)
    fill_in("pairs.csv", {"1": "same", "3": "same"})
    dqs.pair.import_("club", "members", "pairs.csv")
    assert dqs.pair.undo("club") == 2
    assert pairs_in("club") == [("5", "6")]


def test_undo_leaves_the_decisions_of_others(club):
    deciding.decide(Session(actor="someone else"), "club", "members", 5, 6, is_same=True)
    with pytest.raises(NotFoundError, match="give its id"):
        dqs.pair.undo("club")


def test_a_decision_on_an_unknown_table_says_how_to_name_it(club, run):
    assert "dqs pair track club staff SOURCE" in run("pair same club staff 1 2", 1).stderr


@pytest.mark.parametrize(("option", "last_heading"), [("", "When"), ("--all", "Undone")])
def test_the_listing_shows_each_decision(club, run, option, last_heading):
    run("pair different club members 1 2")
    headings, row = run(f"pair list club {option}").stdout.splitlines()
    assert headings.endswith(last_heading)
    assert row.split()[:5] == ["1", "members", "1", "2", "different"]


def test_a_table_with_decisions_is_forgotten_only_if_that_is_confirmed(club, run):
    run("pair same club members 5 6")
    assert "--yes" in run("pair forget club members", 1).stderr
    run("pair forget club members --yes")
    assert dqs.pair.tables("club") == []
