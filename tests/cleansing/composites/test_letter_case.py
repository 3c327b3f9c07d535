"""A table of combinations in capitals does not spoil data that is written well."""

import pandas as pd
import pytest

import dqs
from tests.cleansing.composites.records import MAP, summaries

ZIP_BY_TOWN = {
    "O FALLON": "63366",
    "CHICAGO": "60614",
    "MC LEAN": "22101",
    "DEKALB": "60115",
    "CANON CITY": "81212",
    "WILKES BARRE": "18701",
    "COEUR D ALENE": "83814",
    "LEES SUMMIT": "64063",
    "ST LOUIS": "63101",
}
TABLE = pd.DataFrame({"city": list(ZIP_BY_TOWN), "state": "MO", "zip": list(ZIP_BY_TOWN.values())})
WELL_WRITTEN = [
    "O'Fallon",
    "Chicago",
    "McLean",
    "DeKalb",
    "Cañon City",
    "Wilkes-Barre",
    "Coeur d’Alene",
    "Lee's Summit",
    "St. Louis",
]


@pytest.mark.parametrize("unknown", ["new", "invalid", "correct"])
@pytest.mark.parametrize("cities", [WELL_WRITTEN, list(ZIP_BY_TOWN)], ids=["cased", "capitals"])
def test_a_cell_that_spells_the_tables_value_stays_as_it_is(kb, unknown, cities):
    dqs.domain.set("kb", "city", unknown=unknown)
    dqs.composite.import_("kb", "place", TABLE)
    result = dqs.cleanse(TABLE.assign(city=cities), kb, MAP)
    assert result["city_Output"].tolist() == cities
    assert set(result["city_Status"]) == {"Correct"}


def test_a_correction_is_written_in_the_case_that_suits_its_cell(kb):
    dqs.composite.import_("kb", "place", TABLE)
    expected = {
        "chicago,MO,60614": "Chicago Corrected",
        "cHICAGO,MO,60614": "Chicago Corrected",
        "CaÃ±on City,MO,81212": "Cañon City Corrected",
        "Chicago.,MO,60614": "Chicago Corrected",
        "Chicgo,MO,60614": "Chicago Corrected",
        "CHICGO,MO,60614": "CHICAGO Corrected",
        "o'fallon,MO,63366": "O'Fallon Corrected",
        "O'Falon,MO,63366": "O'Fallon Corrected",
        "Cañon Citty,MO,81212": "Cañon City Corrected",
        "Gotham,MO,60614": "Gotham Suggested Chicago",
        ",MO,60614": "Chicago Corrected",
    }
    assert {record: summaries(kb, record, fill=True)["city"] for record in expected} == expected


def test_a_spelling_that_the_list_has_already_leads_the_tables(kb):
    dqs.value.add("kb", "city", "O'Fallon")
    dqs.composite.import_("kb", "place", TABLE)
    assert summaries(kb, "O FALLON,MO,63366")["city"] == "O'Fallon Corrected"


def test_codes_are_still_written_in_capitals(kb):
    dqs.composite.import_("kb", "place", TABLE.assign(state="ZZ"))
    assert summaries(kb, "Chicago,Zz,60614")["state"] == "ZZ Corrected"


def test_a_steward_can_choose_the_tables_capitals(kb, run):
    TABLE.to_csv("capitals.csv", index=False)
    assert "--no-keep-case" in run("composite import kb place capitals.csv").stderr
    run("domain set kb city --no-keep-case")
    assert summaries(kb, "Chicago,MO,60614")["city"] == "CHICAGO Corrected"
