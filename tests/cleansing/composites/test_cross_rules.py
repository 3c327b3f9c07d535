"""Rules that test or correct several members of a record."""

import pytest

import dqs
from tests.cleansing.composites.records import cleansed_row, summary_of


def test_a_rule_corrects_with_its_name(kb):
    row = cleansed_row(kb, "LA,NV", {"city": "city", "state": "state"})
    assert summary_of(row, "city") == "Los Angeles Corrected"
    assert row["city_Reason"] == "Corrected to leading value"
    assert summary_of(row, "state") == "CA Corrected"
    assert row["state_Reason"] == "Corrected by rule 'la'"


def test_a_rules_correction_is_no_surer_than_the_guess_that_it_rests_on(kb):
    dqs.domain.set("kb", "city", auto_correct=0.5)
    row = cleansed_row(kb, "Los Anegles,NV", {"city": "city", "state": "state"})
    assert row["state_Output"] == "CA"
    assert row["state_Confidence"] == row["city_Confidence"] < 1


@pytest.mark.parametrize(
    ("member", "value"), [("state", "Nevda"), ("state", "ZZ"), ("zip", "8950")]
)
def test_a_value_that_the_members_domain_lacks_is_only_suggested(kb, member, value):
    dqs.composite.delete("kb", "place")
    dqs.composite.create("kb", "place", "city", "state", "zip")
    dqs.rule.add("kb", "place", "reno", f"if city equals Reno then {member} equals {value}")
    row = cleansed_row(kb, "Reno,NV,89501")
    assert summary_of(row, member) == f"{row[f'{member}_Source']} Suggested {value}"
    assert row[f"{member}_Reason"] == "Rule 'reno' gives a value that the domain lacks"


@pytest.mark.parametrize("other", ["state equals NV", "state not in (CA)"])
def test_rules_that_disagree_are_both_named(kb, other):
    dqs.rule.add("kb", "place", "zip", f"if zip begins with 89 then {other}")
    row = cleansed_row(kb, "LA,Texas,89501")
    assert summary_of(row, "state") == "Texas Invalid"
    assert row["state_Reason"] == "Rules 'la' and 'zip' disagree"


@pytest.fixture
def stay(geo):
    """A composite domain of two dates with a rule, whose first member was then renamed."""
    for name in "start", "end":
        dqs.domain.create("geo", name, type="date")
    dqs.composite.create("geo", "stay", "start", "end")
    dqs.rule.add("geo", "stay", "order", "end >= start")
    dqs.domain.rename("geo", "start", "first day")


def test_a_rule_follows_a_members_new_name(stay):
    assert dqs.rule.list("geo", "stay") == [("order", "end >= [first day]")]


@pytest.mark.parametrize(
    ("record", "statuses"),
    [
        ("31 Jan 2024,2024-02-01", ["Corrected", "Correct"]),
        ("2024-02-01,31 Jan 2024", ["Correct", "Invalid"]),
        (",2024-01-31", ["Correct", "Correct"]),
        ("soon,2024-01-31", ["Invalid", "Correct"]),
    ],
)
def test_members_are_compared_unless_one_is_skipped(stay, record, statuses):
    row = cleansed_row("geo@draft", record, {"a": "first day", "b": "end"})
    assert [row["a_Status"], row["b_Status"]] == statuses
