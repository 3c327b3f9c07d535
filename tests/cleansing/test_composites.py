from itertools import product
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dqs
from dqs.jobs.cleanse.dictionaries import cleanse_records
from dqs.jobs.knowledge.library import Library
from dqs.jobs.session import Session

PLACES = """town,state,zip
Boston,MA,02108
Boston,MA,02109
Boston,VA,22713
Marion,MA,02738
Marlon,TX,75001
Los Angeles,CA,90001
Reno,NV,89501
Salt Lake City,UT,84101
"""
MAP = {"city": "city", "state": "state", "zip": "zip"}


@pytest.fixture
def kb(run):
    Path("places.csv").write_text(PLACES)
    run("kb create kb")
    run("domain create kb city")
    run("domain copy reference us-ca-state kb --name state")
    run("domain copy reference us-zip kb --name zip")
    run("composite create kb place city state zip")
    assert (
        "Added 6 values to city"
        in run("composite import kb place places.csv --map town=city").stderr
    )
    run("value add kb city 'Los Angeles' LA")
    dqs.rule.add("kb", "place", "la", "if city equals LA then state equals California")
    return "kb@draft"


def cleansed(kb, record, mapping=MAP):
    """Each cell's output, status and suggestion, in short."""
    [row] = (
        dqs.cleanse(pd.DataFrame([record.split(",")], columns=list(mapping)), kb, mapping)
        .fillna("")
        .to_dict("records")
    )
    parts = ("Output", "Status", "Suggestion")
    return [" ".join(row[f"{name}_{part}"] for part in parts).strip() for name in mapping], row


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ("Boston,MA,02108", ["Boston Correct", "MA Correct", "02108 Correct"]),
        ("BOSTON,Mass.,", ["Boston Corrected", "MA Corrected", "Correct"]),
        ("Boston,MA,02108-1234", ["Boston Correct", "MA Correct", "02108-1234 Correct"]),
        ("Boston,TX,02108", ["Boston Correct", "TX Suggested MA", "02108 Correct"]),
        ("Boston,OH,02108", ["Boston Correct", "OH Suggested MA", "02108 Correct"]),
        ("Maron,,02738", ["Marion Corrected", "Correct", "02738 Correct"]),
        ("Maron,MX,02738", ["Marion Corrected", "MA Corrected", "02738 Correct"]),
        ("Reno,NV,8950l", ["Reno Correct", "NV Correct", "89501 Corrected"]),
        ("Reno,NV,89510", ["Reno Correct", "NV Correct", "89510 Suggested 89501"]),
        ("Marlon,MA,02738", ["Marlon Suggested Marion", "MA Correct", "02738 Correct"]),
        ("Gotham,NV,89501", ["Gotham Suggested Reno", "NV Correct", "89501 Correct"]),
        ("Boston,MA,99999", ["Boston Correct", "MA Correct", "99999 Invalid"]),
        ("Reno,MA,84101", ["Reno Invalid", "MA Invalid", "84101 Invalid"]),
        ("Reno,,84101", ["Reno Invalid", "Correct", "84101 Invalid"]),
        ("Hobart,Tasmania,7500", ["Hobart Invalid", "Tasmania Invalid", "7500 Invalid"]),
        ("Gotham,,", ["Gotham New", "Correct", "Correct"]),
    ],
)
def test_known_combinations(kb, record, expected):
    assert cleansed(kb, record)[0] == expected


@pytest.mark.parametrize(
    ("city", "zip", "expected"),
    [
        ("North Plainfield", "07080", "North Plainfield Suggested South Plainfield"),
        ("E Orange", "07052", "E Orange Suggested West Orange"),
        ("Eastt Orange", "07052", "Eastt Orange Suggested West Orange"),
        ("S Paterson", "07501", "S Paterson Suggested Paterson"),
        ("W Union", "07017", "W Union Suggested E Union"),
        ("Wxst Orangx", "07052", "West Orange Corrected"),
    ],
)
def test_a_combination_never_turns_one_real_name_into_another(kb, city, zip, expected):
    towns = ["South Plainfield", "West Orange", "East Orange", "Paterson", "E Union"]
    table = {"city": towns, "state": "NJ", "zip": ["07080", "07052", "07018", "07501", "07017"]}
    dqs.composite.import_("kb", "place", pd.DataFrame(table))
    assert cleansed(kb, f"{city},NJ,{zip}")[0][0] == expected


@pytest.mark.parametrize(
    ("city", "known", "status"),
    [
        ("S Chicago Hts", "Chicago Heights", "Suggested"),
        ("Sheffield Vlg", "Sheffield Lake", "Suggested"),
        ("Sheffield Twp", "Sheffield Lake", "Suggested"),
        ("Point Pleasant Boro", "Point Pleasant Beach", "Suggested"),
        ("Franklin Boro", "Franklin Fork", "Suggested"),
        ("Walnut Crk", "Walnut Park", "Suggested"),
        ("Mt Pleasant", "Ft Pleasant", "Suggested"),
        ("Parkchester", "Eastchester", "Suggested"),
        ("Chicago Hts", "Chicago Heights", "Corrected"),
        ("Pt Pleasant Bch", "Point Pleasant Beach", "Corrected"),
        ("Chicgo Hieghts", "Chicago Heights", "Corrected"),
    ],
)
def test_a_short_form_counts_as_the_word_that_it_stands_for(kb, city, known, status):
    dqs.domain.set("kb", "city", guess=False)
    dqs.composite.import_(
        "kb", "place", pd.DataFrame({"city": [known], "state": "IL", "zip": "60411"})
    )
    _, row = cleansed(kb, f"{city},IL,60411")
    assert (row["city_Status"], row["city_Suggestion"] or row["city_Output"]) == (status, known)
    assert row["city_Confidence"] < 1


def test_a_near_spelling_is_held_to_the_users_threshold(kb):
    dqs.domain.set("kb", "city", auto_correct=1)
    assert cleansed(kb, "Maron,MA,02738")[0][0] == "Maron Suggested Marion"


def test_a_rules_correction_is_no_surer_than_the_guess_that_it_rests_on(kb):
    dqs.domain.set("kb", "city", auto_correct=0.5)
    _, row = cleansed(kb, "Los Anegles,NV", {"city": "city", "state": "state"})
    assert row["state_Output"] == "CA"
    assert row["state_Confidence"] == row["city_Confidence"] < 1


def test_an_import_refuses_two_columns_for_one_member(kb):
    with pytest.raises(dqs.DqsError, match="one column"):
        dqs.composite.import_("kb", "place", "places.csv", map={"town": "city", "zip": "City"})


def test_an_import_names_what_it_adds_and_what_breaks_a_rule(kb):
    table = pd.DataFrame({"city": ["Boston"], "state": "Massachusets", "zip": "2108"})
    assert dqs.composite.import_("kb", "place", table).notes == [
        "Added 1 value to state: 'Massachusets'.",
        "1 value of zip will be Invalid all the same: '2108'.",
    ]


def test_a_rule_corrects_with_its_name(kb):
    shown, row = cleansed(kb, "LA,NV", {"city": "city", "state": "state"})
    assert shown == ["Los Angeles Corrected", "CA Corrected"]
    reasons = row["city_Reason"], row["state_Reason"]
    assert reasons == ("Corrected to leading value", "Corrected by rule 'la'")


@pytest.mark.parametrize("other", ["state equals NV", "state not in (CA)"])
def test_rules_that_disagree_are_both_named(kb, other):
    dqs.rule.add("kb", "place", "zip", f"if zip begins with 89 then {other}")
    shown, row = cleansed(kb, "LA,Texas,89501")
    assert (shown[1], row["state_Reason"]) == ("Texas Invalid", "Rules 'la' and 'zip' disagree")


@pytest.mark.parametrize(
    ("record", "statuses"),
    [
        ("31 Jan 2024,2024-02-01", ["Corrected", "Correct"]),
        ("2024-02-01,31 Jan 2024", ["Correct", "Invalid"]),
        (",2024-01-31", ["Correct", "Correct"]),
        ("soon,2024-01-31", ["Invalid", "Correct"]),
    ],
)
def test_members_are_compared_unless_one_is_skipped(geo, record, statuses):
    for name in "start", "end":
        dqs.domain.create("geo", name, type="date")
    dqs.composite.create("geo", "stay", "start", "end")
    dqs.rule.add("geo", "stay", "order", "end >= start")
    dqs.domain.rename("geo", "start", "first day")
    assert dqs.rule.list("geo", "stay") == [("order", "end >= [first day]")]
    _, row = cleansed("geo@draft", record, {"a": "first day", "b": "end"})
    assert [row["a_Status"], row["b_Status"]] == statuses


@pytest.mark.parametrize(
    ("cell", "parts", "output", "status"),
    [
        ("Salt Lake City UT 84101", ["Salt Lake City", "UT", "84101"], None, "Correct"),
        ("la, Nevada 90001", ["la", "Nevada", "90001"], "Los Angeles, CA 90001", "Corrected"),
        (
            "Salt Lake Citty 84101",
            ["Salt Lake Citty", "", "84101"],
            "Salt Lake City 84101",
            "Corrected",
        ),
        ("Boston New York 02108", ["Boston", "New York", "02108"], None, "Suggested"),
        ("", ["", "", ""], None, "Correct"),
        ("a " * 30, ["", "", ""], None, "Invalid"),
    ],
)
def test_one_column_is_split_among_the_members(kb, cell, parts, output, status):
    [row] = (
        dqs.cleanse(pd.DataFrame({"x": [cell]}), kb, {"x": "place"}).fillna("").to_dict("records")
    )
    assert [row[f"x_{member}_Source"] for member in MAP] == parts
    assert (row["x_Output"], row["x_Status"]) == (output or cell, status)


def test_a_delimiter_splits_by_position(kb, run):
    run("composite create kb piped city state zip --delimiter '|'")
    [found] = dqs.explain(kb, "piped", "New, Town | Ohio |")
    assert found.steps["state"].startswith("'Ohio' -> 'OH'")


def test_several_columns_for_a_member_pair_up_in_order(kb):
    pairs = {"c1": "city", "s1": "state", "c2": "city", "s2": "state"}
    assert cleansed(kb, "LA,NV,Reno,NV", pairs)[0][1::2] == ["CA Corrected", "NV Correct"]
    del pairs["s2"]
    with pytest.raises(dqs.DqsError, match="city:alone"):
        cleansed(kb, "LA,NV,Reno", pairs)
    assert cleansed(kb, "LA,NV,Reno", pairs | {"c2": "city:alone"})[0][2] == "Reno Correct"


cells = st.tuples(
    st.sampled_from(["Boston", "Bostn", "LA", "Maron", "Reno", "Gotham", "", None]),
    st.sampled_from(["MA", "Mass.", "NV", "MX", "N/A", None]),
    st.sampled_from(["02108", "02738", "8950l", "90001-0001", ""]),
)


@settings(max_examples=25)
@given(st.lists(cells, min_size=1, max_size=12), st.integers(1, 5))
def test_batches_give_each_record_the_verdict_that_it_gets_alone(kb, records, batch_rows):
    frame = pd.DataFrame(records, columns=list(MAP), dtype=object)
    frame["whole"] = [" ".join(filter(None, record)) for record in records]
    mapping = MAP | {"whole": "place"}
    with patch("dqs.jobs.cleanse.frames._BATCH_ROWS", batch_rows):
        result = dqs.cleanse(frame, kb, mapping).astype(object)
    loaded, rows = Library(Session()).get(kb), result.where(result.notna(), None).to_dict("records")
    records = frame.to_dict("records")
    assert [cleanse_records(Session(), loaded, [record], mapping)[0] for record in records] == rows
    assert cleanse_records(Session(), loaded, records, mapping) == rows
    for row, name in product(rows, mapping):
        changed = row[f"{name}_Output"] != row[f"{name}_Source"]
        assert changed == (row[f"{name}_Status"] == "Corrected")


def test_composites_are_published_compared_and_exported(any_store, kb, run):
    published = dqs.kb.publish("kb")
    dqs.kb.export("kb", "out")
    dqs.kb.import_("out", name="copy")
    assert dqs.kb.publish("copy").content_hash == published.content_hash
    assert "member of place" in run("domain delete kb city", 1).stderr
    assert "already has" in run("domain create kb Place", 1).stderr
    assert dqs.rule.add("kb", "place", "nv", "if state = NV then zip begins with 1") == [
        "Reno, NV, 89501"
    ]
    run("composite remove kb place reno NV 89501")
    assert [(c.action, c.part) for c in dqs.kb.diff("kb")] == [
        ("added", "rule"),
        ("removed", "combination"),
    ]
    run("composite rename kb place spot")
    assert "Salt Lake City" in run("composite show kb spot").stdout
    run("composite delete kb spot")
    dqs.kb.restore("kb@1")
    assert dqs.kb.show("kb").content_hash == published.content_hash
