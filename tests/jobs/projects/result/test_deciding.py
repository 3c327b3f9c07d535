"""Decisions on a result: what they mean, whose they are, and what they survive."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

import dqs
from dqs.errors import ConflictError, InputError, NotFoundError, StorageError
from dqs.jobs.projects.result import browsing

STATES = "Id,State\n1,Tennesee\n2,Tenn.\n3,Tennesee\n4,Narnia\n5,TN\n6,Tennesee\n"
STATE = {"State": "us-ca-state"}


@pytest.fixture
def states(bench):
    bench.cleanse_text(STATES, STATE)
    return bench


def verdict(row, column="State"):
    return [row[f"{column}_{field}"] for field in ("Output", "Status", "Confidence", "Reason")]


def test_an_applied_guess_comes_first(states):
    assert [value.source for value in states.values("State")] == [
        "Tennesee",
        "Tenn.",
        "Narnia",
        "TN",
    ]


@pytest.mark.parametrize(
    ("action", "text", "expected"),
    [
        ("approve", None, ["TN", "Corrected", "1", "Approved by ann"]),
        ("keep", None, ["Tennesee", "Correct", "1", "Kept by ann"]),
        ("retype", " TX ", ["TX", "Corrected", "1", "Retyped by ann"]),
        ("retype", "Tennesee", ["Tennesee", "Correct", "1", "Retyped by ann"]),
        ("retype", "", ["", "Corrected", "1", "Retyped by ann"]),
        ("invalid", None, ["Tennesee", "Invalid", "1", "Marked invalid by ann"]),
    ],
)
def test_a_decision_is_marked_as_the_stewards(states, action, text, expected):
    before = states.rows()
    states.decide(states.everywhere("State", "Tennesee"), action, text)
    rows = states.rows()
    assert [verdict(rows[number]) for number in (0, 2, 5)] == [expected] * 3
    assert rows[0]["Record Status"] == expected[1]
    assert [rows[number] for number in (1, 3, 4)] == [before[number] for number in (1, 3, 4)]
    states.undo()
    assert states.rows() == before


def test_a_cell_that_was_decided_alone_is_a_value_of_its_own(states):
    made = states.decide(states.cells("State", 2), "retype", "TX")
    assert made.description == "Retyped 'Tennesee' in row 4 of State as 'TX'."
    first, second, *_ = states.values("State")
    assert [(first.output, first.count), (second.output, second.count)] == [("TN", 2), ("TX", 1)]
    states.decide(states.cells("State", 2), "reset")
    assert states.values("State")[0].count == 3


def test_approving_all_leaves_what_was_overruled_and_what_has_no_proposal(states):
    states.decide(states.cells("State", 0), "keep", by="bob")
    assert states.decide(states.shown("State"), "approve").cells == 4
    assert states.outputs("State") == ["Tennesee", "TN", "TN", "Narnia", "TN", "TN"]
    with pytest.raises(ConflictError, match="no correction, suggestion or new value"):
        states.decide(states.everywhere("State", "TN"), "approve")


def test_undo_takes_ones_own_last_decision_unless_a_later_one_is_in_the_way(states):
    states.decide(states.everywhere("State", "Tennesee"), "keep")
    states.decide(states.everywhere("State", "Narnia"), "retype", "NV", by="bob")
    later = states.decide(states.cells("State", 0), "invalid", by="bob")
    with pytest.raises(ConflictError, match=r"later decision of bob.*row 2 of State"):
        states.undo()
    states.undo(later.id)
    assert states.undo().author == "ann"
    assert states.outputs("State") == ["TN", "TN", "TN", "NV", "TN", "TN"]
    with pytest.raises(NotFoundError, match="You have no decision"):
        states.undo()


def test_only_a_change_to_the_same_cells_conflicts(states):
    stale = [
        states.everywhere("State", "Tennesee"),
        states.cells("State", 2),
        states.shown("State", search="tn"),
    ]
    other_value = states.everywhere("State", "Narnia")
    states.decide(states.cells("State", 2), "keep", by="bob")
    for selection in stale:
        with pytest.raises(ConflictError, match=r"Meanwhile bob decided this: Kept 'Tennesee'"):
            states.decide(selection, "invalid")
    states.decide(other_value, "keep")
    before_undo = states.everywhere("State", "Tennesee")
    states.undo(by="bob")
    with pytest.raises(ConflictError, match="Meanwhile bob undid this"):
        states.decide(before_undo, "invalid")


def test_two_processes_see_each_others_decisions(states):
    first = states.result
    states.reopen()
    states.decide(states.everywhere("State", "Narnia"), "keep")
    assert browsing.overview(first) == browsing.overview(states.result)
    assert browsing.overview(first).decisions == 1


def test_an_approval_keeps_its_value_under_another_version(bench, geo):
    bench.cleanse_text(STATES, {"State": "state"}, "geo")
    bench.decide(bench.cells("State", 0), "approve")
    stale = bench.cells("State", 1)
    dqs.value.add("geo", "state", "XX", "Tennesee")
    dqs.kb.publish("geo")
    bench.cleanse("in.csv", {"State": "state"}, "geo")
    assert bench.outputs("State")[:3:2] == ["TN", "XX"]
    with pytest.raises(ConflictError, match="cleansed again"):
        bench.decide(stale, "keep")


def test_decisions_lie_dormant_while_another_table_is_read(bench):
    book = openpyxl.Workbook()
    for sheet, customer in (book.active, "Ann"), (book.create_sheet("Other"), "Bob"):
        for row in ["Name", "State"], ["Name", "State"], [customer, "Narnia"]:
            sheet.append(row)
    book.save("in.xlsx")
    bench.cleanse("in.xlsx", STATE, sheet="Sheet", header_row=1)
    bench.decide(bench.cells("State", 0), "retype", "TX")
    for reading in {"sheet": "Other", "header_row": 1}, {"sheet": "Sheet", "header_row": 2}:
        bench.cleanse("in.xlsx", STATE, **reading)
        assert "TX" not in bench.outputs("State")
        assert browsing.overview(bench.result).dormant == 1
    bench.cleanse("in.xlsx", {"Name": "us-ca-state"}, sheet="Sheet", header_row=1)
    assert browsing.overview(bench.result).dormant == 1
    bench.cleanse("in.xlsx", STATE, sheet="Sheet", header_row=1)
    assert bench.outputs("State") == ["TX", "Narnia"]


@pytest.fixture
def places():
    dqs.kb.create("places")
    for domain, values in {"city": ["Austin", "Boston"], "state": ["TX", "MA"]}.items():
        dqs.domain.create("places", domain)
        for value in values:
            dqs.value.add("places", domain, value)
    dqs.composite.create("places", "place", "city", "state")
    dqs.rule.add("places", "place", "austin", "if city = 'Austin' then state = 'TX'")
    dqs.kb.publish("places")


def test_one_source_text_has_a_value_for_each_of_its_verdicts(bench, places):
    text = "c,s\nAustin,MA\nBoston,MA\nAustin,MA\n"
    bench.cleanse_text(text, {"c": "city", "s": "state"}, "places")
    corrected, correct = bench.values("s")
    assert [(corrected.source, corrected.count), (correct.source, correct.count)] == [
        ("MA", 2),
        ("MA", 1),
    ]
    bench.decide(bench.shown("s", value=corrected.id), "invalid")
    assert [row["Record Status"] for row in bench.rows()] == ["Invalid", "Correct", "Invalid"]


def test_the_members_of_a_split_cell_follow_its_decision(bench, places):
    bench.cleanse_text("p\n" + "austin MA\n" * 3, {"p": "place"}, "places", delimiter=";")
    bench.decide(bench.cells("p", 0), "approve")
    bench.decide(bench.cells("p", 1), "keep")
    bench.decide(bench.cells("p", 2), "retype", "Boston MA")
    outputs = [[row[f"p{part}_Output"] for part in ("", "_city", "_state")] for row in bench.rows()]
    assert outputs == [
        ["Austin TX", "Austin", "TX"],
        ["austin MA", "austin", "MA"],
        ["Boston MA", "Boston", "MA"],
    ]


def test_a_type_refuses_a_wrong_number_and_warns_of_a_wrong_text(bench):
    dqs.kb.create("typed")
    dqs.domain.create("typed", "n", type="integer")
    dqs.domain.create("typed", "mail", type="email")
    bench.cleanse_text("n,mail\nx,y\n", {"n": "n", "mail": "mail"}, "typed@draft")
    with pytest.raises(InputError, match=r"'abc' cannot stand in n\. Not an integer"):
        bench.decide(bench.cells("n", 0), "retype", "abc")
    selection = bench.cells("mail", 0)
    bench.decide(selection, "retype", "nobody")
    [warning] = bench.warnings
    assert "Not an e-mail address" in warning


def test_what_a_later_release_stored_is_refused(states):
    states.decide(states.cells("State", 0), "keep")
    with closing(sqlite3.connect(states.folder / "decisions.db")) as log:
        log.execute("PRAGMA user_version = 2")
    with pytest.raises(StorageError, match="later release"):
        states.values("State")
    [manifest] = states.folder.glob("*/result.json")
    manifest.write_text(json.dumps({"format": 2}))
    with pytest.raises(StorageError, match="later release"):
        states.reopen()


def test_a_log_of_the_first_format_still_applies(states):
    """It has the table's hash, so this also fails if a table comes to be hashed otherwise."""
    with closing(sqlite3.connect(states.folder / "decisions.db")) as log:
        log.executescript(Path(__file__).with_name("decisions_format_1.sql").read_text("utf-8"))
    assert states.outputs("State") == ["Tennesee", "TN", "Tennesee", "Québec", "TN", "TN"]
    assert states.rows()[3]["State_Reason"] == "Retyped by bob"
