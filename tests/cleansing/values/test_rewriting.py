"""Rewrites, which change a cell before values, types and rules see it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.cleansing.discovery.proposals import proposals_for
from dqs.cleansing.explanation import explain
from dqs.cleansing.values import rewriter
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Kind, Rewrite, Rule, Settings, Value

UNIT = Rewrite("unit", r"(?i)\s*(oz|ounce)\b.*$", "")
POINT_ZERO = Rewrite("point zero", r"\.0$", "")
NO_DASHES = Rewrite("dashes", "-", "")


def judge_with(*rewrites, values=(), rules=(), rejections=(), **settings):
    listed = tuple(Value(text, Kind.LEADING) if isinstance(text, str) else text for text in values)
    return Judge(
        Domain(
            "d",
            Settings(**settings),
            values=listed,
            rules=rules,
            rejections=rejections,
            rewrites=rewrites,
        )
    )


def outcome(judge, cell, had_type=False):
    """Return the output, the status, the reason and any suggestion as one line."""
    [verdict] = judge.judge([cell], had_type)
    parts = [verdict.output, verdict.status, verdict.reason, verdict.suggestion]
    return " | ".join(str(part) for part in parts if part is not None)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("12.0 oz.", "12 | Corrected | Corrected by rewrite 'unit', then 'point zero'"),
        (" 19.2\u00a0ounce", "19.2 | Corrected | Corrected by rewrite 'unit'"),
        ("12", "12 | Correct | Passed domain rules"),
        ("oz", " | Corrected | Corrected by rewrite 'unit'"),
        (None, "Correct | Empty value"),
    ],
)
def test_a_domain_of_only_rewrites_corrects_by_them_in_order(cell, expected):
    assert outcome(judge_with(UNIT, POINT_ZERO), cell) == expected


def test_a_replacement_can_use_groups_and_a_dollar_sign():
    judge = judge_with(Rewrite("price", r"^(\d+),(\d\d) USD$", r"\$\1.\2"))
    assert outcome(judge, "4,50 USD").startswith("$4.50 | Corrected")


def test_an_accent_matches_however_it_is_encoded():
    assert outcome(judge_with(Rewrite("e", "é", "e")), "Cafe\u0301").startswith("Cafe | Corrected")


def test_a_blank_is_not_rewritten():
    assert outcome(judge_with(Rewrite("zero", "^$", "0")), "") == " | Correct | Empty value"


def test_an_emptied_cell_is_invalid_if_it_is_required():
    assert outcome(judge_with(UNIT, required=True), "oz") == "oz | Invalid | Value is required"


def test_a_rewritten_cell_that_fails_a_rule_is_left_as_it_was():
    judge = judge_with(UNIT, rules=(Rule("number", "is numeric"),))
    assert outcome(judge, "ten oz") == "ten oz | Invalid | Failed rule 'number'"


def test_a_type_reads_the_rewritten_text():
    judge = judge_with(UNIT, type="integer")
    assert outcome(judge, "12.0 oz") == "12 | Corrected | Corrected by rewrite 'unit'"


def test_a_number_of_the_source_is_not_rewritten_as_if_it_were_text():
    judge = judge_with(Rewrite("thousands", r"\.", ""), type="decimal")
    assert outcome(judge, "12.5", had_type=True) == "12.5 | Correct | Passed domain rules"


def test_a_rewritten_text_is_looked_up_among_the_values():
    judge = judge_with(NO_DASHES, values=["Tennessee", Value("TN", Kind.SYNONYM, "Tennessee")])
    assert outcome(judge, "t-n") == "Tennessee | Corrected | Corrected by rewrite 'dashes'"


def test_a_rewritten_text_that_the_list_lacks_is_only_suggested():
    assert outcome(judge_with(NO_DASHES, values=["AB1"]), "X-9") == "X-9 | New | New value | X9"


def test_a_stored_value_outranks_a_rewrite():
    judge = judge_with(NO_DASHES, values=["A-1", Value("first", Kind.SYNONYM, "A-1")])
    assert outcome(judge, "A-1") == "A-1 | Correct | Domain value"
    assert outcome(judge, "first") == "A-1 | Corrected | Corrected to leading value"


def test_a_guess_that_was_rejected_for_a_cell_stays_rejected_for_its_rewritten_text():
    known = {"values": ["Tennessee"], "unknown": "invalid"}
    assert outcome(judge_with(NO_DASHES, **known), "Tenne-see").startswith("Tennessee | Corrected")
    rejecting = judge_with(NO_DASHES, **known, rejections=(("Tenne-see", "Tennessee"),))
    assert outcome(rejecting, "Tenne-see") == "Tenne-see | Invalid | Not in domain"


def test_rewrites_that_undo_each_other_change_nothing():
    judge = judge_with(Rewrite("there", "a", "b"), Rewrite("back", "b", "a"))
    assert outcome(judge, "a") == "a | Correct | Passed domain rules"


@pytest.mark.parametrize(
    ("rewrites", "cell", "blamed", "suggestion"),
    [
        ([Rewrite("swap", r"(\w+) (\w+)", r"\2 \1")], "Ann Lee", "swap", "Lee Ann"),
        ([Rewrite("prefix", r"^\d{3}", "")], "1234567", "prefix", "4567"),
        ([POINT_ZERO, UNIT], "12.0 oz", "point zero", "12.0"),
    ],
)
def test_what_a_second_pass_would_change_is_only_suggested(rewrites, cell, blamed, suggestion):
    assert outcome(judge_with(*rewrites), cell) == (
        f"{cell} | Suggested | Would be rewritten again by '{blamed}' | {suggestion}"
    )


def test_a_types_output_that_a_rewrite_would_spoil_is_only_suggested():
    judge = judge_with(Rewrite("thousands", r"\.", ""), type="decimal")
    assert (
        outcome(judge, "1,5") == "1,5 | Suggested | Would be rewritten again by 'thousands' | 1.5"
    )


def test_a_format_may_put_back_what_a_rewrite_strips():
    judge = judge_with(UNIT, type="integer", format="0 oz")
    assert outcome(judge, "12 ounce") == "12 oz | Corrected | Corrected by rewrite 'unit'"
    assert outcome(judge, "12 oz") == "12 oz | Correct | Passed domain rules"


def test_a_cell_cannot_grow_without_bound():
    doublings = [Rewrite(f"r{number}", ".", r"\0\0") for number in range(60)]
    assert outcome(judge_with(*doublings), "ab") == "ab | Invalid | Grows too long by rewrite 'r6'"


def test_an_explanation_shows_the_rewrites_and_goes_on_with_their_result():
    steps = explain(judge_with(UNIT, POINT_ZERO, values=["12"]), "12.0 oz").steps
    assert steps["Rewrites"] == "'unit', then 'point zero' gives '12'."
    assert "'12'" in steps["Stored value"]


@pytest.mark.parametrize("unknown", ["new", "invalid", "correct"])
def test_discovery_proposes_the_rewritten_text(unknown):
    _, proposals = proposals_for({"12 oz": 2, "12 ounce": 3}, 0, judge_with(UNIT, unknown=unknown))
    assert {proposal.value: proposal.frequency for proposal in proposals} == {"12": 5}


@given(texts=st.lists(st.text("ab-é", max_size=9), max_size=12), size=st.integers(1, 30))
def test_slices_of_any_size_give_what_python_does_one_text_at_a_time(texts, size):
    rewrites = [NO_DASHES, Rewrite("swap", "(a)(é)", r"\2\1")]
    expected = [re.sub("(a)(é)", r"\2\1", text.replace("-", "")) for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rewriter, "_CHARACTERS_PER_SLICE", size)
        assert judge_with(*rewrites).rewrites.texts(texts) == expected
