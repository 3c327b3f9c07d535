"""What each condition of a rule lets pass, and how rules rank against a domain's values."""

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dqs
from dqs.cleansing.values.judge import Judge
from dqs.columnar.cells import keys_of
from dqs.knowledge.records import Domain, Kind, Rule, Settings, Value
from dqs.knowledge.rules import checked
from dqs.text.keys import key
from tests import strategies

WORDS = ["if", "then", "not", "and", "in", "length", "between", "is", *"(),='a5"]
TEXT_RULES = [
    ("length = 3", ["abc", " é😀c ", "e\u0301ab"], ["ab", "abcd"]),
    ("length >= 3", ["abc", "abcd"], ["ab"]),
    ("length <= 3", ["abc", "a"], ["abcd"]),
    ("equals 'New  York'", ["new york"], ["York"]),
    ("!= x", ["y"], ["X"]),
    ("contains ' of '", ["Isle OF Man"], ["Sofia", "of"]),
    ('begins with "O\'"', ["o'Brien"], ["Jo'"]),
    ("ends with 'it''s'", ["so IT'S"], ["it's so"]),
    ("is numeric", ["12", "-1.5", "1,234", "1.234,5"], ["1a", "1.2.3", "NaN"]),
    ("is a date", ["31 Jan 2024", "03/04/2024"], ["May", "12", "2024-02-30"]),
    ("in (red, 'dark blue')", ["RED", "dark blue"], ["blue"]),
    ("matches pattern 00000[-0000]", ["02108", "02108-1234"], ["2108", "02108-", "02108\n1"]),
    (r"matches pattern '\Xa.0'", ["Xé.1"], ["Ya.1", "Xab1"]),
    ("contains pattern AA-0", ["see xy-12"], ["x-1"]),
    ("matches regex 'a|b+'", ["a", "bb"], ["ab", "A"]),
    ("matches regex '(a+)+$'", ["aa"], ["a" * 5000 + "!"]),
    ("contains a or contains b and contains c", ["a", "bc"], ["b"]),
    ("(contains a or contains b) and not contains c", ["a", "b"], ["ac", "d"]),
]
TYPED_RULES = [
    ("integer", ">= 10", ["10", "1 000"], ["9"]),
    ("integer", "in (1, 2)", ["2.0"], ["3"]),
    ("decimal", "< 0.3", ["0.29999999999999999999"], ["0.3"]),
    ("decimal", "between -1 and 1.5", ["-1", "1,5"], ["1.51", "-2"]),
    ("decimal", "equals 1.5", ["1.50"], ["15"]),
    ("date", "> 2024-01-31", ["1 Feb 2024"], ["31.01.2024"]),
    ("date", "<= 2024-01-31", ["2024-01-31"], ["2024-02-01"]),
]


def passes(rule, cells, values=(), **settings):
    """Say of each cell whether it passes the rule, in a domain with these settings."""
    checked(rule, Settings(**settings))
    domain = Domain("d", Settings(unknown="correct", **settings), values, rules=(Rule("r", rule),))
    return [str(verdict.reason) != "Failed rule 'r'" for verdict in Judge(domain).judge(cells)]


@pytest.mark.parametrize(
    ("type", "rule", "good", "bad"), [*(("text", *row) for row in TEXT_RULES), *TYPED_RULES]
)
def test_each_condition_and_its_negation(type, rule, good, bad):
    expected = [True] * len(good) + [False] * len(bad)
    assert passes(rule, good + bad, type=type) == expected
    assert passes(f"not ({rule})", good + bad, type=type) == [not passed for passed in expected]


def test_a_rule_with_a_premise_tests_only_the_values_that_meet_it():
    assert passes("if begins with 0 then length = 2", ["01", "012", "123"]) == [True, False, True]


def test_a_rule_respects_case_in_a_case_sensitive_domain():
    assert passes("is not in (mW)", ["mW", "MW"], case_sensitive=True) == [False, True]


@given(st.lists(st.sampled_from(WORDS), max_size=8))
def test_any_words_give_a_rule_that_runs_or_a_clear_error(words):
    try:
        assert len(passes(" ".join(words), ["5"], type="integer")) == 1
    except dqs.DqsError as error:
        assert error.message.startswith("Bad rule, at character")


def test_a_new_rule_reports_the_stored_values_that_break_it_and_can_be_removed(any_store, geo, run):
    assert run("rule add geo state t 'begins with T'").stderr.endswith("1 stored value:\n  AB\n")
    run("rule remove geo state T")
    assert dqs.kb.diff("geo") == []


def test_only_a_value_that_is_neither_stored_nor_surely_guessed_fails_a_rule(geo):
    dqs.rule.add("geo", "state", "t", "begins with T")
    stored, guessed, other = dqs.explain("geo@draft", "state", "AB", "Albertaa", "Albania")
    assert (stored.output, stored.status) == ("AB", "Correct")
    assert (guessed.output, guessed.status) == ("AB", "Corrected")
    assert other.steps["Type and rules"] == "Failed rule 't': begins with T"


def test_a_failed_rule_keeps_a_weaker_guess_as_its_suggestion():
    values = (Value("Tennessee", Kind.LEADING),)
    judge = Judge(Domain("d", Settings(auto_correct=1), values, rules=(Rule("r", "length > 8"),)))
    [verdict] = judge.judge(["Tennesee"])
    assert (verdict.status, verdict.suggestion) == ("Invalid", "Tennessee")


@pytest.mark.parametrize(
    ("domain", "good", "bad"),
    [
        ("us-zip", ["02108", "02108-1234", "021081234"], ["2108", "0210812345"]),
        ("ca-postal-code", ["T2P 2G8", "m5j2w1"], ["D2P 2G8", "W2P 2G8", "T2P"]),
        ("ca-postal-code", ["K1A 0B1"], ["É1A 0B1", "К1А 0В1", "ſ1A 0B1", "K١A 0B1", "K1A 0B¹"]),
        ("email", ["o'b@x.xn--p1ai", "राम@उदाहरण.भारत"], ["a@example.c-", "a@b.c1", "a@b-.de"]),
        ("email", ["a_b%c@d.de"], ['a"b@c.de', "a\\b@c.de", "a[b@c.de", "a" * 65 + "@c.de"]),
        ("email", ["a.b+c@d-e.example", "josé@bücher.example"], ["a@b", "a b@c.de", "a..b@c.de"]),
    ],
)
def test_the_built_in_rules_tell_good_values_from_bad(domain, good, bad):
    statuses = [verdict.status for verdict in dqs.explain("reference", domain, *good, *bad)]
    assert [status == "Invalid" for status in statuses] == [False] * len(good) + [True] * len(bad)


@given(strategies.cells, st.booleans())
def test_keys_of_an_array_are_the_keys_of_its_texts(cells, case_sensitive):
    expected = [cell and key(cell, case_sensitive) for cell in cells]
    assert keys_of(pa.array(cells, pa.string()), case_sensitive).to_pylist() == expected
