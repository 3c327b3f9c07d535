"""Guesses that are suggested at most, however likely they are."""

from dataclasses import replace

import pytest

from dqs.cleansing.values.judge import Judge
from dqs.store.bundled import reference
from tests.cleansing.guessing.domains import DEPARTMENTS, best_guess, judge_of, outputs


@pytest.mark.parametrize(
    ("values", "cell", "why"),
    [
        (["Margaretta", "Margarette"], "Margarettq", "is as near"),
        (["Route 66"], "Route 68", "number"),
        (["Invoice 1.5 percent"], "Invoice 15 percent", "number"),
        (["Senior C# Developer"], "Senior C++ Developer", "symbol"),
        (["Blood group A+"], "Blood group A-", "symbol"),
        (["Pope Benedict XVI"], "Pope Benedict XVII", "xvi"),
        (["vitamin ab complex"], "vitamin ac complex", "'ac' may be a code"),
        (["Please sign in here"], "Please sign on here", "'on' may be a code"),
        (["Rossi Costruzioni SpA"], "Rossi Costruzioni Srl", "legal form"),
        (["Andina Transportes Ltd"], "Andina Transportes Ltda", "legal form"),
        (["Trichloroethane"], "Trichloroethene", "another form"),
        (["Sodium hypochlorite"], "Sodium hypochloride", "another form"),
        (["Stonington"], "Stonington Jct", "tells two names apart"),
        (["Yazoo City"], "Yazoo Crk", "another word"),
        (["Massachusetts"], "Masachusetts Mtn", "tells two names apart"),
        (["Cleveland"], "Loveland", "real word"),
        (["Falqueto", "Falquetto"], "Falqetto", "another spelling"),
        (["behavior", "behaviour"], "behavour", "another spelling"),
        (["South Dakota"], "North Dakota", "'north'"),
        (["Kavango West"], "Kavango East", "'east'"),
        (["Essential hypertension"], "Essential hypotension", "real word"),
        (["Virginia"], "West Virginia", "tells two names apart"),
        (["Samsung Galaxy Tab Active"], "Samsung Galaxy Tab Active Cover", "tells two names apart"),
        (["Iron Mountain"], "Mountain Iron", "another order"),
        (["Levothyroxine 50mcg"], "Levothyroxine 50mg", "a measure"),
        (["Pipe Fitting BSPT"], "Pipe Fitting BSPP", "'BSPT' may be a code"),
        (["mjohnson@example.com"], "njohnson@example.com", "e-mail"),
        (["john.smith@example.com"], "johnsmith@example.com", "e-mail"),
        (["Zbignew Kowalczynski"], "Zbignew Kowalczynska", "another form"),
        (["Rajesh Krishnan"], "Ramesh Krishnan", "real word"),
        (["Lorazepam 5 mg"], "Lorazepam .5 mg", "number"),
        (['Nylon Rope 12"'], "Nylon Rope 12'", "symbol"),
        (["Polo Shirt Large"], "Polo Shirt XLarge", "prefix"),
        (["polo shirt xxlarge"], "polo shirt xlarge", "code"),
        (["Samsung microSDHC Card"], "Samsung microSDXC Card", "'SDHC' may be a code"),
        (["Seagate SATA Drive"], "Seagate eSATA Drive", "prefix"),
        (["Guyana"], "Guyane", "another form"),
        (["JFK"], "JKF", "code"),
    ],
)
def test_a_vetoed_guess_is_only_suggested_at_any_threshold(values, cell, why):
    judge = judge_of([*values, *DEPARTMENTS], auto_correct=0, suggest=0, unknown="invalid")
    [verdict] = judge.judge([cell])
    assert (verdict.output, verdict.status) == (cell, "Suggested")
    assert why in best_guess(judge, cell).veto


@pytest.mark.parametrize(
    ("name", "places"),
    [
        (
            "country",
            "Austria Australia Iceland Ireland Niger Nigeria Iran Gambia Dominica Slovenia",
        ),
        ("country", "South_Sudan Guinea Guinea-Bissau North_Korea Saint_Martin Sint_Maarten"),
        ("us-ca-state-name", "West_Virginia Virginia North_Dakota South_Carolina Kansas Arkansas"),
    ],
)
def test_a_place_taken_out_of_its_list_is_never_changed(name, places):
    domain = reference().domain(name)
    for joined_name in places.split():
        place = joined_name.replace("_", " ")
        group = [value.text for value in domain.values if place in (value.text, value.target)]
        other_values = tuple(value for value in domain.values if value.text not in group)
        assert place in group
        assert outputs(Judge(replace(domain, values=other_values)), group) == group
