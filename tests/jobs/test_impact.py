"""`kb diff --on`: the values of a table whose verdict the draft would change."""

import json
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import dqs

STATES = ["Ohio"] * 3 + ["Alberta"] * 2 + ["Tennessee", "Tennesee", "Ohoi", "Utah", "", None]
MAP = {"State": "state"}


@pytest.fixture(autouse=True)
def draft(geo):
    dqs.value.add("geo", "state", "OH", "Ohio")
    dqs.value.remove("geo", "state", "Alberta")
    Path("in.csv").write_text("Id,State\n" + "".join(f"1,{state or ''}\n" for state in STATES))


def test_it_lists_what_two_cleanses_differ_in():
    frame = pd.DataFrame({"State": STATES * 5000})  # several batches
    compared = ["State_Status", "State_Output", "State_Suggestion"]
    old, new = (dqs.cleanse(frame, kb, MAP)[compared].fillna("") for kb in ("geo", "geo@draft"))
    changes = dqs.kb.diff("geo", on=frame, map=MAP)
    expected = Counter(frame["State"][(old != new).any(axis=1)])
    assert {change.value: change.records for change in changes} == expected
    assert changes[0][:3] == ("State", "Ohio", 15000)


def test_the_command_shows_both_verdicts(run):
    lines = run("kb diff geo --on in.csv --map State=state").stdout.splitlines()
    assert " ".join(lines[1].split()).startswith("State Ohio 3 Invalid Corrected to 'OH'")
    listed = json.loads(run("kb diff geo --on in.csv --map State=state --json").stdout)
    assert (listed[1]["value"], listed[1]["output_before"]) == ("Alberta", "AB")
    assert "No value" in run("kb diff geo geo@1 --on in.csv --map State=state").stderr
    run("kb diff geo --on in.csv", 2)


def test_every_value_of_a_new_domain_is_listed():
    dqs.domain.create("geo", "id")
    [change] = dqs.kb.diff("geo", on="in.csv", map={"Id": "id"})
    assert (change.value, change.records, change.status_before) == ("1", len(STATES), None)
