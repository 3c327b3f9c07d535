"""Filling blank members, from the known combinations or from a neighbour's cell."""

from itertools import product

import pandas as pd
import pytest

import dqs
from tests.cleansing.composites.records import MAP, cleansed_row, summaries, summary_of


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ("Boston,,02108", ["Boston Correct", "MA Corrected", "02108 Correct"]),
        ("Boston,N/A,02108", ["Boston Correct", "MA Corrected", "02108 Correct"]),
        (",,89501-0001", ["Reno Corrected", "NV Corrected", "89501-0001 Correct"]),
        ("Boston,MA,", ["Boston Correct", "MA Correct", "Correct"]),
        ("Reno,NV,", ["Reno Correct", "NV Correct", "Suggested 89501"]),
        ("Reno,,", ["Reno Correct", "Suggested NV", "Suggested 89501"]),
        ("Boston,,", ["Boston Correct", "Correct", "Correct"]),
        (",,", ["Correct", "Correct", "Correct"]),
        ("Gotham,,89501", ["Gotham Suggested Reno", "Correct", "89501 Correct"]),
        ("Reno,,84101", ["Reno Invalid", "Correct", "84101 Invalid"]),
        ("Reno,,x", ["Reno Correct", "Correct", "x Invalid 89501"]),
    ],
)
def test_a_blank_is_filled_if_sound_members_leave_it_one_value(kb, record, expected):
    assert list(summaries(kb, record, fill=True).values()) == expected


@pytest.mark.parametrize("record", ["Boston,,02108", "Boston MA,,02108"])
def test_nothing_is_filled_unless_that_is_asked_for(kb, record):
    assert summaries(kb, record)["state"] == "Correct"


def test_a_filling_is_no_surer_than_the_members_that_it_rests_on(kb):
    row = cleansed_row(kb, "Maron,,02738", fill=True)
    assert row["state_Reason"] == "Filled from known combination"
    assert row["state_Confidence"] == row["city_Confidence"] < 1


def test_a_lone_town_is_not_taken_to_lie_in_the_one_state_that_a_table_covers(kb):
    dqs.composite.create("kb", "illinois", "zip", "state", "city")
    dqs.composite.delete("kb", "place")
    for row in "62701 IL Springfield", "62702 IL Springfield", "61602 IL Peoria":
        dqs.composite.add("kb", "illinois", *row.split())
    row = cleansed_row(kb, "Springfield,,", fill=True)
    assert summary_of(row, "state") == "Suggested IL"
    assert row["state_Reason"] == "Only one known combination fits, but there may be others"
    assert summaries(kb, ",,62702", fill=True)["state"] == "IL Corrected"


def test_a_required_member_is_filled_too(kb):
    dqs.domain.set("kb", "state", required=True)
    assert summaries(kb, "Reno,,89501", fill=True)["state"] == "NV Corrected"


def test_a_value_that_breaks_a_rule_is_not_filled_in(kb):
    dqs.rule.add("kb", "place", "closed", "state != NV")
    assert summaries(kb, "Reno,,89501", fill=True)["state"] == "Correct"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Boston 02108", "Boston MA 02108"),
        ("Boston,,02108", "Boston,MA,02108"),
        ("NV, 89501", "Reno, NV, 89501"),
        ("89501", "Reno NV 89501"),
    ],
)
def test_a_cell_that_holds_all_members_gains_the_filled_ones(kb, cell, expected):
    result = dqs.cleanse(pd.DataFrame({"x": [cell]}), kb, {"x": "place"}, fill=True)
    assert result["x_Output"].tolist() == [expected]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ("Boston VA,,", ["Boston Corrected", "VA Corrected", "Suggested 22713"]),
        ("Boston Mass. 02109,,", ["Boston Corrected", "MA Corrected", "02109 Corrected"]),
        ("Reno,NV 89501,", ["Reno Correct", "NV Corrected", "89501 Corrected"]),
        ("Reno TX,,", ["Reno TX Suggested Reno", "Suggested TX", "Correct"]),
        ("Port Washington,,", ["Port Washington New", "Correct", "Correct"]),
    ],
)
def test_a_value_in_a_neighbours_cell_moves_if_a_row_confirms_it(kb, record, expected):
    assert list(summaries(kb, record, fill=True).values()) == expected


def test_a_value_does_not_move_to_a_member_that_has_no_column(kb):
    result = summaries(kb, "Gotham MA,02108", {"city": "city", "zip": "zip"}, fill=True)
    assert result["city"] == "Gotham MA Suggested Boston"


def test_without_a_table_a_value_moves_if_a_rewrite_takes_it_out_of_its_cell(kb):
    dqs.domain.create("kb", "town")
    dqs.rewrite.add("kb", "town", "state", " [A-Z]{2}$", "")
    dqs.composite.create("kb", "home", "town", "state")
    frame = pd.DataFrame({"town": ["Portland ME", "Port Washington"], "state": ""})
    result = dqs.cleanse(frame, kb, {"town": "town", "state": "state"}, fill=True)
    assert result["town_Output"].tolist() == ["Portland", "Port Washington"]
    assert result["state_Output"].tolist() == ["ME", ""]
    assert result["state_Reason"][0] == "Filled from the cell of town"


def test_filling_keeps_the_promises(kb):
    cities = ["", "Boston", "Bostn", "LA", "Reno NV", "Reno TX", "Maron", "Gotham", "LA NV"]
    zips = ["", "02108", "89501", "8950l", "81559", "NV 89501"]
    frame = pd.DataFrame(product(cities, ["", "N/A", "MA", "NV", "MX"], zips), columns=list(MAP))
    result = dqs.cleanse(frame, kb, MAP, fill=True)
    for name in MAP:
        is_changed = result[f"{name}_Output"] != result[f"{name}_Source"]
        assert is_changed.tolist() == (result[f"{name}_Status"] == "Corrected").tolist()
    once = dqs.cleanse(frame, kb, MAP, fill=True, data_only=True)
    twice = dqs.cleanse(once, kb, MAP, fill=True, data_only=True)
    assert twice.to_numpy().tolist() == once.to_numpy().tolist()
