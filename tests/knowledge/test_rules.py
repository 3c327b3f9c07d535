"""Which rules are refused, and how the error shows the place."""

import pytest

import dqs


@pytest.mark.parametrize(
    ("rule", "place", "complaint"),
    [
        ("lenght = 5", "lenght", "expected a condition"),
        ("length = five", "five", "whole number"),
        ("equals New York", "York", "needs quotes"),
        ("contains 'open", "'", "never closed"),
        ("contains “open”", "“open”", "plain quote"),
        ("in (a, )", ")", "expected a value"),
        ("matches pattern 0[0", "0[0", "brackets"),
        (r"matches regex '(a)\1'", r"'(a)\1'", "cannot be used"),
        ("matches regex 'a)(b'", "'a)(b'", "cannot be used"),
        ("> 5", "5", "type="),
        ("__import__('os')", "__import__", "expected a condition"),
    ],
)
def test_a_bad_rule_is_refused_showing_where(geo, rule, place, complaint):
    with pytest.raises(dqs.DqsError, match=complaint) as error:
        dqs.rule.add("geo", "state", "r", rule)
    shown, mark = error.value.problems
    marked = [letter for letter, under in zip(shown, mark, strict=False) if under == "^"]
    assert "".join(marked) == place
    assert dqs.rule.list("geo", "state") == []


def test_a_range_that_holds_nothing_is_refused(geo):
    dqs.domain.create("geo", "n", type="integer")
    with pytest.raises(dqs.DqsError, match="lower end comes first"):
        dqs.rule.add("geo", "n", "r", "between 10 and 9")


def test_a_change_of_type_that_breaks_a_rule_is_refused(geo):
    dqs.domain.create("geo", "age", type="integer")
    dqs.rule.add("geo", "age", "adult", ">= 18")
    with pytest.raises(dqs.DqsError, match="Rule 'adult'"):
        dqs.domain.set("geo", "age", type="date")
