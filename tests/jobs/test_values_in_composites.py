"""A composite domain's rules and known combinations stay in step with its members' values."""

import pandas as pd
import pytest

import dqs
from dqs.errors import ConflictError


@pytest.fixture(autouse=True)
def place(workspace):
    dqs.kb.create("geo")
    for domain in "city", "state":
        dqs.domain.create("geo", domain)
    dqs.value.import_("geo", "city", ["Memphis", "Reno", "TN"])
    dqs.value.import_("geo", "state", [("TN", "Tennessee"), ("NV", "Nevada")])
    dqs.composite.create("geo", "place", "city", "state")
    dqs.rule.add("geo", "place", "a", "if city in (Memphis, TN) then state = tn")
    dqs.rule.add("geo", "place", "b", "if city = Reno then state != TN and not state contains TN")


def test_rules_follow_a_renamed_value():
    before = dqs.rule.list("geo", "place")
    dqs.value.rename("geo", "state", "TN", "Volunteer's State")
    assert [rule.text for rule in dqs.rule.list("geo", "place")] == [
        "if city in (Memphis, TN) then state = 'Volunteer''s State'",
        "if city = Reno then state != 'Volunteer''s State' and not state contains TN",
    ]
    frame = pd.DataFrame({"city": "Memphis", "state": ["Tennessee", "NV"]})
    result = dqs.cleanse(frame, "geo@draft", {"city": "city", "state": "state"})
    assert set(result["state_Output"]) == {"Volunteer's State"}
    dqs.kb.undo("geo")
    assert dqs.rule.list("geo", "place") == before


def test_a_value_that_a_rule_writes_cannot_go():
    dqs.value.lead("geo", "state", "Tennessee")
    for value in "TN", "Tennessee":
        with pytest.raises(ConflictError, match="The rule 'a' of place writes 'tn'"):
            dqs.value.remove("geo", "state", value)
    with pytest.raises(ConflictError, match="writes 'tn'"):
        dqs.value.mark("geo", "state", "invalid", "TN")
    assert dqs.value.remove("geo", "city", "TN").removed == 1
    dqs.rule.remove("geo", "place", "a")
    assert dqs.value.remove("geo", "state", "Tennessee").removed == 2


def test_combinations_differ_by_case_only_in_a_member_that_heeds_it():
    dqs.domain.create("geo", "unit", case_sensitive=True)
    dqs.composite.create("geo", "plant", "city", "unit")
    for city, unit, added in ("Reno", "mW", 1), ("Reno", "MW", 1), ("RENO", "MW", 0):
        assert dqs.composite.add("geo", "plant", city, unit).added == added
    assert dqs.composite.remove("geo", "plant", "reno", "mW").removed == 1
    assert dqs.composite.show("geo", "plant").combinations == (("Reno", "MW"),)
