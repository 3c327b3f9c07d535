"""Profiling from Python: any DataFrame, what needs attention, and the domains that fit."""

import datetime
import decimal
import json

import numpy as np
import pandas as pd
import pytest

import dqs

EMAILS = ["ann@example.org", "bob@example.com", "eve@example.net"]
STATES = ["Ohio", "Texas", "Utah"]


def concerns(columns):
    return {concern.kind: concern.text for concern in dqs.profile(pd.DataFrame(columns)).attention}


def test_the_map_follows_the_cells_and_can_be_cleansed_with():
    frame = pd.DataFrame({"Email": ["1/31/13"] * 3, "Notes": EMAILS, 7: STATES})
    profile = dqs.profile(frame)
    assert profile.map == {"Notes": "email", "7": "us-ca-state-name"}
    assert set(dqs.cleanse(frame, profile.kb, profile.map)["Notes_Status"]) == {"Correct"}


def test_cells_under_the_wrong_heading_come_first():
    profile = dqs.profile(pd.DataFrame({"Email": [" 1/31/13"] * 3, "Notes": EMAILS}))
    assert profile.attention[0].positions == (1, 2)
    assert profile.attention[0].text == (
        "'Email' holds dates, not e-mail addresses. The e-mail addresses are under 'Notes'."
    )


def test_a_clean_table_needs_no_attention():
    columns = {
        "Contact": EMAILS,
        "Email opt-in": ["yes", "no", "no"],
        "Phone type": ["home", "work", "home"],
        "Last email date": ["2024-01-31"] * 3,
        "Email sent": ["2024-01-31"] * 3,
        "IP address": ["10.0.0.1"] * 3,
    }
    assert concerns(columns) == {}


def test_each_kind_of_blemish_is_one_concern():
    columns = {"A": ["1 ", "2", "3", "x", "N/A"], "B": ["a\u200b", "b\nc", " d", " e", ""], "C": ""}
    assert concerns(columns) == {
        "misfits": "'A' holds integers (75%), but also 'x'.",
        "invisible_characters": "Cells with invisible characters: 1 in 'B'.",
        "placeholders": "Cells that seem to be placeholders: 1 in 'A' (such as 'N/A').",
        "stray_spaces": "Cells with stray spaces: 2 in 'B', 1 in 'A'.",
        "line_breaks": "Cells with line breaks: 1 in 'B'.",
        "empty": "Columns that are all blank: 'C'.",
    }


@pytest.mark.parametrize("headings", [["Mail", "Mail"], ["", " "]])
def test_a_column_that_no_heading_leads_to_has_domains_but_is_not_mapped(headings):
    profile = dqs.profile(pd.DataFrame(zip(EMAILS, EMAILS, strict=True), columns=headings))
    assert [column.domains[0].name for column in profile.columns] == ["email", "email"]
    assert profile.map == {}


def test_a_domain_is_not_suggested_for_the_first_rows_alone():
    cells = STATES * 400 + [f"Part {number}" for number in range(5_000)]
    assert dqs.profile(pd.DataFrame({"Item": cells})).map == {}


def test_another_knowledge_base_can_be_named(geo):
    profile = dqs.profile(pd.DataFrame({"State": ["Tennessee", "Alberta", "Atlantis"]}), "geo")
    [domain] = profile["state"].domains
    assert (profile.kb, profile.map) == ("geo@1", {"State": "state"})
    assert (domain.share, domain.estimated) == (pytest.approx(2 / 3), False)


@pytest.mark.parametrize(
    ("cells", "type_name"),
    [
        (pd.array([1, None, 2], "Int64"), "integer"),
        ([1.0, np.nan, 2.0], "integer"),
        (np.array([0.1, np.nan, 2], "float32"), "decimal"),
        ([decimal.Decimal("1.5"), None, 2], "decimal"),
        (pd.array([True, None, False], "boolean"), "boolean"),
        (pd.Categorical(["a", None, "b"], categories=["a", "b", "unused"]), "text"),
        (pd.to_datetime(["2024-01-31", None, "2024-02-01"]), "date"),
        (pd.to_datetime(["2024-01-31 10:00", None, "2024-02-01 11:00"], utc=True), "timestamp"),
        ([datetime.time(1), None, datetime.time(2)], "time"),
        (pd.to_timedelta([1, None, 2], "h"), "time"),
        (pd.PeriodIndex(["2024Q1", None, "2024Q2"], freq="Q"), "text"),
        (pd.arrays.SparseArray([1.0, np.nan, 2.0]), "integer"),
        (pd.array(["a", None, "b"], "string[pyarrow]"), "text"),
        ([[1], None, {"a": b"\xff"}], "text"),
        ([1j, None, 2j], "text"),
    ],
)
def test_a_column_may_have_any_dtype(cells, type_name):
    column = dqs.profile(pd.DataFrame({"x": cells}))["x"]
    assert (column.type.name, column.blank, column.distinct) == (type_name, 1, 2)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(),
        pd.DataFrame(index=range(3)),
        pd.DataFrame(columns=["a", "b"]),
        pd.DataFrame([[None, 1]], columns=pd.MultiIndex.from_tuples([("a", 1), ("a", 1)])),
    ],
)
def test_an_empty_or_oddly_labelled_frame_can_be_shown_in_every_way(frame):
    profile = dqs.profile(frame)
    assert profile.records == len(frame)
    assert len(profile.to_frame()) == len(frame.columns)
    assert json.loads(json.dumps(profile.to_dict()))["records"] == len(frame)
    assert repr(profile).startswith("Profile of the DataFrame: ")
    assert profile._repr_html_().startswith("<iframe sandbox")


def test_a_prompt_shows_the_columns_and_the_map_as_python():
    text = repr(dqs.profile(pd.DataFrame({"Notes": EMAILS})))
    assert "Notes  email  100%" in text
    assert text.endswith("kb='reference', map={'Notes': 'email'}")


def test_a_notebook_gets_no_markup_from_a_cell():
    page = dqs.profile(pd.DataFrame({'"><b>': ['"><b>']}))._repr_html_()
    assert page.count("<") == len(["<iframe", "</iframe"])


def test_what_is_no_table_is_refused():
    with pytest.raises(dqs.DqsError, match="not a list"):
        dqs.profile([1, 2])


def test_a_column_of_two_kinds_is_not_mapped_to_the_domain_of_one():
    profile = dqs.profile(pd.DataFrame({"Zip": ["60614", "10001", "02108", "K1A 0B1", "T2P 2G8"]}))
    assert [domain.name for domain in profile["Zip"].domains] == ["us-zip"]
    assert profile.map == {}


def test_phones_without_area_codes_are_pointed_out():
    frame = pd.DataFrame({"Phone": ["555-0100", "5550101"], "Fax": ["312-555-0100", "3125550101"]})
    [concern] = dqs.profile(frame).attention
    assert (concern.kind, concern.positions) == ("short_phones", (1,))
