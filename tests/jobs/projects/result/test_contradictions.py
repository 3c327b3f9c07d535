"""A decision is held against the rest of its record, and a typed text against its domain."""

from pathlib import Path

import pytest

import dqs
from dqs.jobs.projects.result import browsing
from dqs.jobs.projects.result.contradictions import ContradictionError
from dqs.jobs.projects.result.filters import Filter

MAP = {"City": "city", "State": "state"}


@pytest.fixture
def shop():
    dqs.kb.create("shop")
    for domain, values in {"city": ["Los Angeles", "Boston"], "state": ["CA", "NV", "MA"]}.items():
        dqs.domain.create("shop", domain)
        for value in values:
            dqs.value.add("shop", domain, value)
    dqs.composite.create("shop", "place", "city", "state")
    return "shop@draft"


@pytest.fixture
def ruled(bench, shop):
    dqs.domain.set("shop", "city", auto_correct=0.5)
    dqs.rule.add("shop", "place", "la", "if city equals 'Los Angeles' then state equals CA")
    bench.cleanse_text(
        "City,State\nLos Angeles,CA\nLos Angelez,NV\nBoston,MA\nBoston,MA\n", MAP, shop
    )
    return bench


def test_a_decision_that_breaks_a_rule_needs_overruling(ruled):
    with pytest.raises(ContradictionError) as refusal:
        ruled.decide(ruled.everywhere("City", "Boston"), "retype", "Los Angeles")
    assert str(refusal.value) == (
        "This does not fit the other cells of 2 records."
        " Row 4: State is 'MA', where 'CA' is expected by the rule 'la'."
    )
    with pytest.raises(ContradictionError, match="Row 2: State is 'NV', where 'CA'"):
        ruled.decide(ruled.cells("State", 0, 2), "retype", "NV")
    assert ruled.outputs("State") == ["CA", "CA", "MA", "MA"]

    ruled.decide(ruled.cells("State", 0), "retype", "NV", overrule=True)
    assert ruled.outputs("State")[0] == "NV" and "Row 2" in ruled.warnings[0]


def misfits(bench):
    """The status and the objection of each record that misfits, by row, as the page has them."""
    records = browsing.records(bench.result, Filter(misfits=True), browsing.Paging()).items
    assert browsing.overview(bench.result).misfits == len(records)
    return {record.row: (record.status, record.objection) for record in records}


def test_an_overruled_record_is_marked_on_the_page_and_in_the_download_until_it_fits(ruled):
    before = ruled.rows()
    ruled.decide(ruled.cells("City", 2), "retype", "Los Angeles", overrule=True)
    objection = "State is 'MA', where 'CA' is expected by the rule 'la'."
    for _ in "as decided", "after a restart":
        assert misfits(ruled) == {4: ("Suggested", objection)}
        *first, marked, last = ruled.rows()
        assert [*first, last] == [*before[:2], before[3]]
        assert (marked["Record Status"], marked["State_Output"]) == ("Suggested", "MA")
        assert marked["State_Reason"] == f"{before[2]['State_Reason']}. {objection}"
        assert ruled.rows(status="Suggested") == [marked]
        ruled.reopen()

    ruled.decide(ruled.cells("State", 2), "retype", "CA")
    assert (misfits(ruled), ruled.rows()[2]["Record Status"]) == ({}, "Corrected")
    ruled.undo()
    assert list(misfits(ruled)) == [4]
    ruled.undo()
    assert (misfits(ruled), ruled.rows()) == ({}, before)


def test_undoing_what_a_later_decision_rests_on_warns_and_marks_the_record(ruled):
    state = ruled.decide(ruled.cells("State", 2), "retype", "CA")
    ruled.decide(ruled.cells("City", 2), "retype", "Los Angeles")
    ruled.undo(state.id)
    assert "Row 4: State is 'MA'" in ruled.warnings[0]
    assert list(misfits(ruled)) == [4]


def test_a_rule_that_comes_after_a_decision_marks_its_record_at_the_next_cleanse(ruled, shop):
    ruled.decide(ruled.cells("State", 2), "retype", "NV")
    dqs.rule.add("shop", "place", "boston", "if city equals Boston then state in (MA, CA)")
    ruled.cleanse("in.csv", MAP, shop)
    assert {row: status for row, (status, _) in misfits(ruled).items()} == {4: "Invalid"}


@pytest.mark.parametrize("action", ["keep", "invalid"])
def test_a_correction_that_rested_on_the_overruled_cell_is_named(ruled, action):
    with pytest.raises(ContradictionError, match="Row 3: State is 'CA' only because"):
        ruled.decide(ruled.cells("City", 1), action)


def test_earlier_decisions_count_and_so_does_taking_one_back(ruled):
    ruled.decide(ruled.cells("State", 2), "retype", "CA")
    ruled.decide(ruled.cells("City", 2), "retype", "Los Angeles")
    with pytest.raises(ContradictionError, match="Row 4: State is 'MA'"):
        ruled.decide(ruled.cells("State", 2), "reset")


def test_decisions_that_fit_or_answer_a_shown_objection_are_not_questioned(ruled):
    ruled.decide(ruled.shown("City"), "approve")
    ruled.decide(ruled.cells("State", 1), "keep")
    assert ruled.outputs("State") == ["CA", "NV", "MA", "MA"] and not ruled.warnings
    assert not misfits(ruled)


def test_known_combinations_are_checked_and_fillings_stand(bench, shop):
    Path("places.csv").write_text("city,state\nBoston,MA\nLos Angeles,CA\n")
    dqs.composite.import_("shop", "place", "places.csv")
    bench.cleanse_text("City,State\nBoston,MA\nlos angeles,\n", MAP, shop, fill=True)
    bench.decide(bench.cells("City", 1), "approve")
    with pytest.raises(ContradictionError, match="Not a known combination"):
        bench.decide(bench.cells("State", 0), "retype", "NV")
    with pytest.raises(ContradictionError, match="State is 'CA', where 'MA' is expected"):
        bench.decide(bench.cells("City", 1), "retype", "Boston")


def test_a_column_on_its_own_or_deleted_knowledge_objects_to_nothing(ruled, shop):
    ruled.cleanse("in.csv", {"City": "city", "State": "state:alone"}, shop)
    ruled.decide(ruled.cells("State", 0), "retype", "NV")
    ruled.cleanse("in.csv", MAP, shop)
    dqs.kb.delete("shop")
    ruled.decide(ruled.cells("State", 1), "retype", "MA")
    assert ruled.outputs("State")[:2] == ["NV", "MA"]


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        ("Boston", []),
        ("Bostn", ["'Bostn' is not how city spells it. Did you mean 'Boston'?"]),
        ("Zürich", ["'Zürich' is not among the values of city."]),
    ],
)
def test_a_typed_text_that_its_domain_lacks_gets_a_warning(ruled, text, warnings):
    ruled.decide(ruled.cells("City", 2), "retype", text)
    assert (ruled.outputs("City")[2], ruled.warnings) == (text, warnings)
