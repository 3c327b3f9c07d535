import json
import os
import pty
import subprocess
import sys
import termios
import time
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import dqs

CLEANSE = "cleanse in.csv --kb kb --map City=city"


@pytest.fixture
def queue(run):
    """Cleansing has queued one new value, seen three times, and one suggestion."""
    run("kb create kb")
    run("domain create kb city --auto-correct 1")
    run("value add kb city Nashville")
    run("kb publish kb")
    Path("in.csv").write_text("City\nMemphis\nmemphis\nMemphis \nNashvile\nNashville\n")
    run(CLEANSE)
    assert dqs.review.list("kb") == []
    assert "Queued 2 candidates" in run(f"{CLEANSE} --propose").stderr
    return {each.value: each.id for each in dqs.review.list("kb")}


def draft():
    return {value.text: (value.kind, value.target) for value in dqs.value.list("kb", "city")}


def test_what_is_approved_is_known_next_time(any_store, queue, run, records):
    assert [(c.value, c.frequency, c.action, c.target) for c in dqs.review.list("kb")] == [
        ("Memphis", 3, "new", None),
        ("Nashvile", 1, "error", "Nashville"),
    ]
    assert list(draft()) == ["Nashville"]
    run("review approve kb --all")
    run("kb publish kb")
    rows = records(f"{CLEANSE} --propose")
    assert {(row["City_Confidence"], row["City_Output"]) for row in rows} == {
        ("1", "Memphis"),
        ("1", "Nashville"),
    }
    assert dqs.review.list("kb") == []


def test_seeing_a_candidate_again_updates_it(queue, run):
    run("discover in.csv --kb kb --map City=city")
    run(f"{CLEANSE} --propose")
    dqs.cleanse(pd.DataFrame({"c": ["MEMPHIS"]}), "kb", {"c": "city"}, propose=True)
    first = json.loads(run("review list kb --json").stdout)[0]
    assert (first["id"], first["count"]) == (queue["Memphis"], 4)
    assert first["origins"] == ["cleanse in.csv", "cleanse data in Python"]


@pytest.mark.parametrize(
    ("line", "stored", "excluded"),
    [
        ("approve kb {} --as new", ("leading", None), []),
        ("approve kb {} --as synonym", ("synonym", "Nashville"), []),
        ("approve kb {} --as error --of Knoxville", ("error", "Knoxville"), []),
        ("invalid kb {}", ("invalid", None), []),
        ("reject kb {}", ("rejected", "Nashville"), []),
        ("exclude kb {}", None, ["Nashvile"]),
    ],
)
def test_each_decision_is_logged_and_can_be_undone(any_store, queue, run, line, stored, excluded):
    before = dqs.review.list("kb")
    run(f"review {line.format(queue['Nashvile'])}")
    assert (draft().get("Nashvile"), dqs.exclusion.list("kb")) == (stored, excluded)
    assert dqs.review.list("kb") == before[:1]
    run("review undo kb")
    assert (dqs.kb.diff("kb"), dqs.review.list("kb")) == ([], before)
    [decision] = dqs.review.log("kb")
    assert decision.decided_by and decision.decided_at <= decision.undone_at


def test_a_rejection_is_remembered_published_and_exported(queue, run, records):
    run("review reject kb --all")
    assert records(CLEANSE)[3]["City_Status"] == "Suggested"
    published = dqs.kb.publish("kb")
    assert records(f"{CLEANSE} --propose")[3]["City_Status"] == "New"
    assert dqs.review.list("kb") == []
    assert "rejected in review" in dqs.explain("kb", "city", "NASHVILE")[0].steps["Guess"]
    dqs.kb.export("kb", "out")
    dqs.kb.import_("out", name="copy")
    assert dqs.kb.publish("copy").content_hash == published.content_hash
    assert dqs.value.remove("copy", "city", "Nashvile").removed == 1


def test_min_confidence_chooses_and_a_wrong_id_decides_nothing(queue, run):
    assert "99: it is not an open" in run(f"review approve kb {queue['Memphis']} 99", 1).stderr
    run("review approve kb --min-confidence 0.5")
    assert list(draft()) == ["Nashville", "Nashvile"]


def test_the_queue_follows_its_domain(queue):
    dqs.domain.rename("kb", "city", "town")
    assert {each.domain for each in dqs.review.list("kb")} == {"town"}
    dqs.review.approve("kb", all=True)
    dqs.kb.delete("kb", yes=True)
    dqs.kb.create("kb")
    assert dqs.review.log("kb") == []


def test_a_colleague_decides_in_a_spreadsheet(queue, run):
    run("review export kb -o sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    sheet = book.active
    sheet["H2"], sheet["H3"] = "Approve", "maybe"
    book.save("sheet.xlsx")
    assert "Row 3: 'maybe' is not a decision" in run("review import kb sheet.xlsx", 1).stderr
    assert "approve,new," in sheet.data_validations.dataValidation[0].formula1
    sheet["H3"], sheet["F3"] = "synonym", "Memphis"
    book.save("sheet.xlsx")
    run("review import kb sheet.xlsx --by colleague")
    assert draft()["Nashvile"] == ("synonym", "Memphis")
    assert {decision.decided_by for decision in dqs.review.log("kb")} == {"colleague"}
    assert "Decided 0" in run("review import kb sheet.xlsx").stderr


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("{}.0,Nashvile,Nashville,approve", ("error", "Nashville")),
        ("{},Nashvile,Knoxville,approve", ("error", "Knoxville")),
        ("{},,Nashville,new", ("leading", None)),
        ("{},Nashvile,Nashville,", None),
        ("{},Nashvile,Knoxville,", "Decision is blank"),
        ("{},Nashvile,,approve", "Write under Of"),
        ("{},Nashvile,Knoxville,new", "goes with the decision synonym"),
        ("{},Nashville,Nashville,approve", "is 'Nashvile', not 'Nashville'"),
        ("{},Nashvile,Nahsville,error", "Did you mean 'Nashville'"),
        ("9{},Nashvile,,new", "not the id of an open candidate"),
    ],
)
def test_an_edit_of_the_sheet_is_used_or_refused(queue, run, row, expected):
    Path("sheet.csv").write_text(f"Id,Value,Of,Decision\n{row.format(queue['Nashvile'])}\n")
    if isinstance(expected, str):
        assert expected in run("review import kb sheet.csv", 1).stderr
    else:
        run("review import kb sheet.csv")
        assert draft().get("Nashvile") == expected


@pytest.mark.parametrize(("verb", "again"), [("approve", 2), ("exclude", 2), ("reject", 1)])
def test_a_decision_that_a_restore_takes_away_is_asked_for_again(queue, run, verb, again):
    run(f"review {verb} kb --all")
    run("kb restore kb@1")
    run(f"{CLEANSE} --propose")
    assert [each.value for each in dqs.review.list("kb")] == ["Memphis", "Nashvile"][-again:]
    assert sum(each.undone_by == "dqs" for each in dqs.review.log("kb")) == again


def test_a_sheet_may_correct_to_a_later_row_and_names_a_value_that_it_adds(queue, run):
    rows = f"{queue['Nashvile']},,Memphis,error\n{queue['Memphis']},,Bluff City,synonym\n"
    said = run("review import kb -", input=f"Id,Value,Of,Decision\n{rows}").stderr
    assert said.count("Added") == said.count("Added 'Bluff City'") == 1
    assert (draft()["Nashvile"], draft()["Memphis"][0]) == (("error", "Memphis"), "synonym")


def test_review_by_keys_in_a_terminal(queue, run):
    assert "needs a terminal" in run("review start kb", 1).stderr
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "dqs", "review", "start", "kb"]
    with subprocess.Popen(command, stdin=terminal, stderr=subprocess.PIPE, text=True) as process:
        for key in "iuar":
            next(line for line in process.stderr if "Proposed" in line)
            while termios.tcgetattr(terminal)[3] & termios.ICANON:  # until it waits for a key
                time.sleep(0.01)
            os.write(keyboard, key.encode())
        assert "Decided 2" in process.stderr.read()
    os.close(keyboard), os.close(terminal)
    assert (draft()["Memphis"][0], draft()["Nashvile"][0]) == ("leading", "rejected")


@pytest.fixture
def discovered():
    def discovered(counts, **settings):
        dqs.kb.create("kb")
        dqs.domain.create("kb", "city", **settings)
        cells = [cell for cell, count in counts.items() for _ in range(count)]
        profiles, _ = dqs.discover(pd.DataFrame({"c": cells}), "kb", {"c": "city"})
        return profiles["city"], {each.value: each for each in dqs.review.list("kb")}

    return discovered


def test_discovery_clusters_rare_spellings_and_keeps_common_values_apart(discovered):
    long = "Riverview Regional Medical Center"
    profile, found = discovered(
        {"Marlborough": 90, "MARLBOROUGH": 5, "Marlborugh": 2, "Marlbourough": 1, None: 3}
        | {long: 20, "Rivxrvixw Rxgional Mxdical Cxntxr": 1}
        | {
            "Kalinovka": 90,
            "Kalinavka": 25,
            "Australia": 90,
            "Austria": 1,
            "Route 66": 90,
            "Route 68": 1,
        }
    )
    assert {value: each.target for value, each in found.items() if each.target} == {
        "Marlborugh": "Marlborough",
        "Marlbourough": "Marlborough",
        "Rivxrvixw Rxgional Mxdical Cxntxr": long,
    }
    assert list(found)[:3] == ["Marlborough", "Marlborugh", "Marlbourough"]
    assert (profile.blank, profile.new_values, found["Marlborough"].frequency) == (3, 8, 95)


def test_a_value_is_proposed_as_it_is_commonly_written(discovered):
    assert list(discovered({"New  Haven": 9, "New Haven": 1})[1]) == ["New  Haven"]


def test_one_member_of_a_cluster_is_rejected_alone(discovered):
    _, found = discovered({"Marlborough": 90, "Marlborugh": 2, "Marlbourough": 1})
    dqs.review.reject("kb", found["Marlborugh"].id)
    assert dqs.review.approve("kb", found["Marlborough"].id, cluster=True).done == 2
    assert [kind for kind, _ in draft().values()] == ["leading", "error", "rejected"]
    with pytest.raises(dqs.DqsError, match="Undo those first"):
        dqs.review.undo("kb", found["Marlborough"].id)


def test_a_rejected_head_does_not_come_back_through_its_errors(discovered):
    _, found = discovered({"Marlborough": 90, "Marlborugh": 2})
    dqs.review.reject("kb", found["Marlborough"].id)
    assert "turned down" in dqs.review.approve("kb", all=True).skipped[0]
    assert draft() == {}


def test_terms_are_proposed_reviewed_and_looked_up(run, records):
    notes = Path(__file__).parents[2] / "examples" / "repairs.txt"
    run("kb create kb")
    run("domain create kb part")
    extract = f"terms extract {notes} --type both --kb kb --propose part"
    run(extract)
    ids = {each.value: each.id for each in dqs.review.list("kb")}
    run(f"review exclude kb {ids['model']} {ids['customer']}")
    run("review approve kb --all")
    run("kb publish kb")
    found = {row["Term"] for row in records(f"terms lookup {notes} --kb kb --domain part")}
    assert "brake pad" in found and not any("model" in term for term in found)
    assert "Queued 0" in run(extract).stderr
    Path("terms.txt").write_text("tyre\nsaddle\nchain\nmodel\n")
    run(f"terms lookup {notes} --terms terms.txt --kb kb --propose part")
    assert [each.value for each in dqs.review.list("kb")] == ["tyre"]


def propose(*cells):
    dqs.cleanse(pd.DataFrame({"c": cells}), "kb@draft", {"c": "city"}, propose=True)
    return [candidate.value for candidate in dqs.review.list("kb")]


@pytest.mark.parametrize("job", [f"{CLEANSE} --propose", "discover in.csv --kb kb --map City=city"])
def test_a_value_is_queued_once_after_case_comes_to_matter(any_store, queue, run, job):
    Path("in.csv").write_text("City\nMemphis\nMemphis\nmemphis\n")
    run("domain set kb city --case-sensitive")
    run("kb publish kb")
    run(job)
    listed = [(c.value, c.id) for c in dqs.review.list("kb") if c.value.lower() == "memphis"]
    assert [value for value, _ in listed] == ["Memphis", "memphis"]
    assert listed[0][1] == queue["Memphis"]


@pytest.mark.parametrize("line", ["domain set kb city --no-case-sensitive", "kb restore kb@1"])
def test_candidates_become_one_when_case_ceases_to_matter(any_store, run, line):
    run("kb create kb")
    run("domain create kb city")
    run("kb publish kb")
    run("domain set kb city --case-sensitive")
    assert propose("RENO", "Reno", "Reno") == ["Reno", "RENO"]
    run(line)
    assert [candidate.value for candidate in dqs.review.list("kb")] == propose("reno") == ["Reno"]
    run("domain set kb city --case-sensitive")
    assert sorted(propose("RENO")) == ["RENO", "Reno"]


def test_a_rejection_outlasts_a_change_of_case_sensitivity(queue, run):
    run("review reject kb --all")
    run("domain set kb city --case-sensitive")
    assert propose("Memphis") == []


@pytest.mark.parametrize("order", [("Memphis", "Nashvile"), ("Nashvile", "Memphis")])
def test_a_leading_value_goes_with_the_last_decision_that_needs_it(any_store, queue, order):
    for id in queue.values():
        dqs.review.approve("kb", id, as_="error", of="Knoxville")
    dqs.review.undo("kb", queue[order[0]])
    assert draft()[order[1]] == ("error", "Knoxville")
    dqs.review.undo("kb", queue[order[1]])
    assert dqs.kb.diff("kb") == []
