"""Holding a record against a table of known combinations."""

import pandas as pd
import pytest

import dqs
from tests.cleansing.composites.records import cleansed_row, summaries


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
        ("Hobart,Tasmania,7500", ["Hobart Invalid", "Tasmania Invalid", "7500 Invalid 07500"]),
        ("Gotham,,", ["Gotham New", "Correct", "Correct"]),
        (",,81559", ["Correct", "Correct", "81559 Invalid"]),
        (",Ohio,", ["Correct", "Ohio Invalid", "Correct"]),
        (",,02108-1234", ["Correct", "Correct", "02108-1234 Correct"]),
    ],
)
def test_a_record_is_held_against_the_known_combinations(kb, record, expected):
    assert list(summaries(kb, record).values()) == expected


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
    assert summaries(kb, f"{city},NJ,{zip}")["city"] == expected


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
    row = cleansed_row(kb, f"{city},IL,60411")
    assert (row["city_Status"], row["city_Suggestion"] or row["city_Output"]) == (status, known)
    assert row["city_Confidence"] < 1


@pytest.mark.parametrize(
    ("cell", "domain", "expected"),
    [
        ("81559", "zip", "81559 Invalid"),
        ("89501", "zip", "89501 Correct"),
        ("81559", "zip:alone", "81559 Correct"),
        ("OH", "state", "OH Correct"),
    ],
)
def test_the_table_is_the_list_of_a_member_that_has_none(kb, cell, domain, expected):
    assert summaries(kb, cell, {"x": domain}) == {"x": expected}


def test_a_near_spelling_is_held_to_the_users_threshold(kb):
    dqs.domain.set("kb", "city", auto_correct=1)
    assert summaries(kb, "Maron,MA,02738")["city"] == "Maron Suggested Marion"


def test_an_import_refuses_two_columns_for_one_member(kb):
    with pytest.raises(dqs.DqsError, match="one column"):
        dqs.composite.import_("kb", "place", "places.csv", map={"town": "city", "zip": "City"})


def test_an_import_names_what_it_adds_and_what_breaks_a_rule(kb):
    table = pd.DataFrame({"city": ["Boston"], "state": "Massachusets", "zip": "2108"})
    assert dqs.composite.import_("kb", "place", table).notes == [
        "Added 1 value to state: 'Massachusets'.",
        "1 value of zip will be Invalid all the same: '2108'.",
    ]
