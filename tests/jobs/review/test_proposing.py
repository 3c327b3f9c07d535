"""What jobs put in the review queue, and what becomes of a value that is proposed again."""

import json
from pathlib import Path

import pandas as pd
import pytest

import dqs
from tests.jobs.review.cities import CLEANSE, queued_values, stored_cities


def propose(*cells):
    """Cleanse these cells with the draft, and return the values that are then in the queue."""
    dqs.cleanse(pd.DataFrame({"c": cells}), "kb@draft", {"c": "city"}, propose=True)
    return queued_values()


def test_seeing_a_candidate_again_updates_it(queue, run):
    run("discover in.csv --kb kb --map City=city")
    run(f"{CLEANSE} --propose")
    dqs.cleanse(pd.DataFrame({"c": ["MEMPHIS"]}), "kb", {"c": "city"}, propose=True)
    first = json.loads(run("review list kb --json").stdout)[0]
    assert (first["id"], first["count"]) == (queue["Memphis"], 4)
    assert first["origins"] == ["cleanse in.csv", "cleanse data in Python"]


def test_a_file_counts_once_however_its_path_is_written(queue, run):
    def counts():
        return {candidate.value: candidate.frequency for candidate in dqs.review.list("kb")}

    once = counts()
    detour = f"../{Path.cwd().name}/in.csv"
    for path in ["./in.csv", Path("in.csv").absolute(), detour, Path(detour).absolute()]:
        run(f"cleanse {path} --kb kb --map City=city --propose")
        assert counts() == once
    Path("login.csv").write_bytes(Path("in.csv").read_bytes())
    run(f"cleanse {Path('login.csv').absolute()} --kb kb --map City=city --propose")
    assert counts() == {value: 2 * count for value, count in once.items()}


@pytest.mark.parametrize(("verb", "again"), [("approve", 2), ("exclude", 2), ("reject", 1)])
def test_a_decision_that_a_restore_takes_away_is_asked_for_again(queue, run, verb, again):
    run(f"review {verb} kb --all")
    run("kb restore kb@1")
    run(f"{CLEANSE} --propose")
    assert queued_values() == ["Memphis", "Nashvile"][-again:]
    assert sum(1 for decision in dqs.review.log("kb") if decision.undone_by == "dqs") == again


def test_terms_are_proposed_reviewed_and_looked_up(run, records):
    notes = Path(__file__).parents[3] / "examples" / "repairs.txt"
    run("kb create kb")
    run("domain create kb part")
    extract = f"terms extract {notes} --type both --kb kb --propose part"
    run(extract)
    ids = {candidate.value: candidate.id for candidate in dqs.review.list("kb")}
    run(f"review exclude kb {ids['model']} {ids['customer']}")
    run("review approve kb --all")
    run("kb publish kb")
    terms = {row["Term"] for row in records(f"terms lookup {notes} --kb kb --domain part")}
    assert "brake pad" in terms and not any("model" in term for term in terms)
    assert "Queued 0" in run(extract).stderr
    Path("terms.txt").write_text("tyre\nsaddle\nchain\nmodel\n")
    run(f"terms lookup {notes} --terms terms.txt --kb kb --propose part")
    assert queued_values() == ["tyre"]


@pytest.mark.parametrize("job", [f"{CLEANSE} --propose", "discover in.csv --kb kb --map City=city"])
def test_a_value_is_queued_once_after_case_comes_to_matter(any_store, queue, run, job):
    Path("in.csv").write_text("City\nMemphis\nMemphis\nmemphis\n")
    run("domain set kb city --case-sensitive")
    run("kb publish kb")
    run(job)
    listed = {candidate.value: candidate.id for candidate in dqs.review.list("kb")}
    assert [value for value in listed if value.lower() == "memphis"] == ["Memphis", "memphis"]
    assert listed["Memphis"] == queue["Memphis"]


@pytest.mark.parametrize("line", ["domain set kb city --no-case-sensitive", "kb restore kb@1"])
def test_candidates_become_one_when_case_ceases_to_matter(any_store, run, line):
    run("kb create kb")
    run("domain create kb city")
    run("kb publish kb")
    run("domain set kb city --case-sensitive")
    assert propose("RENO", "Reno", "Reno") == ["Reno", "RENO"]
    run(line)
    assert queued_values() == propose("reno") == ["Reno"]
    run("domain set kb city --case-sensitive")
    assert sorted(propose("RENO")) == ["RENO", "Reno"]


def test_a_rejection_outlasts_a_change_of_case_sensitivity(queue, run):
    run("review reject kb --all")
    run("domain set kb city --case-sensitive")
    assert propose("Memphis") == []


def test_cleansing_proposes_new_values_and_suggestions_but_stores_neither(any_store, queue):
    new, suggested = dqs.review.list("kb")
    assert (new.value, new.frequency) == ("Memphis", 3)
    assert (new.action, new.target) == ("new", None)
    assert (suggested.value, suggested.frequency) == ("Nashvile", 1)
    assert (suggested.action, suggested.target) == ("error", "Nashville")
    assert list(stored_cities()) == ["Nashville"]
