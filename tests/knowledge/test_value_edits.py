import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dqs.errors import ConflictError, InputError
from dqs.knowledge.records import Kind
from dqs.knowledge.value_edits import Groups
from tests import strategies


@pytest.fixture
def groups():
    groups = Groups()
    groups.add("Tennessee", ["TN", "Tenn."])
    groups.add("Texas", ["TX"])
    groups.correct("Tenn.", "TN")
    return groups


def targets(groups):
    """Map the text of each value to the value that it points to."""
    return {value.text: value.target for value in groups}


def test_a_spelling_of_another_group_is_refused_naming_both(groups):
    with pytest.raises(ConflictError, match=r"'TN'.*'Tennessee'.*'Texas'.*value\.merge"):
        groups.add("Texas", ["tn"])


def test_lead_swaps_the_leading_value_and_keeps_corrections(groups):
    groups.lead("tn")
    expected = {"TN": None, "Tennessee": "TN", "Tenn.": "TN", "Texas": None, "TX": "Texas"}
    assert targets(groups) == expected


def test_lead_respells_the_value_that_leads(groups):
    groups.lead("TEXAS")
    assert targets(groups)["TX"] == "TEXAS"


def test_merge_moves_a_whole_group(groups):
    groups.merge("TX", ["TN"])
    assert {groups.head(value) for value in groups} == {"Texas"}


def test_removing_a_synonym_hands_its_errors_to_the_leading_value(groups):
    groups.remove(["TN"])
    assert targets(groups)["Tenn."] == "Tennessee"


def test_removing_a_leading_value_removes_its_group(groups):
    groups.remove(["Tennessee", "TN"])
    assert targets(groups) == {"Texas": None, "TX": "Texas"}


@pytest.mark.parametrize("text", ["", "  ", "a\0b", "\udc80", "x" * 10_001, 5])
def test_what_cannot_be_stored_is_refused(groups, text):
    with pytest.raises(InputError):
        groups.add(text)


@given(strategies.domains())
def test_after_any_edits_each_target_is_a_stored_value_of_the_right_kind(domain):
    kinds = {value.text: value.kind for value in domain.values}
    allowed = {Kind.SYNONYM: {Kind.LEADING}, Kind.ERROR: {Kind.LEADING, Kind.SYNONYM}}
    for value in domain.values:
        assert kinds.get(value.target) in allowed.get(value.kind, {None})


@given(strategies.domains(), st.data())
def test_renaming_and_changing_kinds_lose_no_value_and_break_no_group(domain, data):
    assume(domain.values)
    stored = st.sampled_from([value.text for value in domain.values])
    kind = data.draw(st.sampled_from(list(Kind)))
    target = data.draw(stored) if kind in (Kind.SYNONYM, Kind.ERROR) else None
    groups = Groups(domain.values, domain.settings.case_sensitive)
    try:
        groups.change_kind(data.draw(st.lists(stored, min_size=1, max_size=3)), kind, target)
        groups.rename(data.draw(stored), data.draw(strategies.texts), keep=False)
    except (ConflictError, InputError):
        return
    kinds = {value.text: value.kind for value in groups}
    allowed = {Kind.SYNONYM: {Kind.LEADING}, Kind.ERROR: {Kind.LEADING, Kind.SYNONYM}}
    assert len(kinds) == len(domain.values)
    for value in groups:
        assert kinds.get(value.target) in allowed.get(value.kind, {None})
        assert (value.target is None) == (value.kind not in allowed)
