"""Cells that differ from a good value only in characters that hide or look like others."""

import pytest

import dqs
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Rule, Settings


@pytest.mark.parametrize(
    ("domain", "cell", "output"),
    [
        ("email", "\u200ba@example.com", "a@example.com"),
        ("email", "\u200ea@example.com", "a@example.com"),
        ("email", "a–b＠example.com", "a-b@example.com"),
        ("us-zip", "021\u200b08", "02108"),
        ("us-zip", "02108–1234", "02108-1234"),
        ("us-zip", "０２１０８", "02108"),
        ("us-zip", "N/A\u200b", ""),
        ("us-zip", "\ufeff", ""),
        ("ca-postal-code", "k1a\u00a00b1", "K1A 0B1"),
        ("country", "ＵＳＡ", "United States"),
        ("country", "Guinea–Bissau", "Guinea-Bissau"),
        ("country", "\u202aFrance\u202c", "France"),
        ("street", "12–14\u00a0Elm Str\u00adeet", "12–14 Elm St."),
    ],
)
def test_lists_rules_and_relations_see_the_tidied_text(domain, cell, output):
    [first, again] = dqs.explain("reference", domain, cell, output)
    assert (first.output, first.status) == (output, "Corrected")
    assert again.status == "Correct"


def test_a_guess_is_made_at_the_tidied_text():
    disguised, ordinary = dqs.explain("reference", "country", "Ｇｅｒ\u200emnay", "Germnay")
    assert (disguised.reason, disguised.confidence) == (ordinary.reason, ordinary.confidence)


@pytest.mark.parametrize(
    ("rule", "cell", "status"),
    [("length = 5", "0210\u200b", "Invalid"), ("matches pattern 0–0", "1–2", "Correct")],
)
def test_a_rule_counts_no_hidden_character_and_may_ask_for_a_dash(rule, cell, status):
    [verdict] = Judge(Domain("d", rules=(Rule("r", rule),))).judge([cell])
    assert (verdict.output, verdict.status) == (cell, status)


def test_a_cell_of_hidden_characters_is_no_value():
    [verdict] = Judge(Domain("d", Settings(required=True))).judge(["\u200b"])
    assert str(verdict.reason) == "Value is required"


TWINS = ["USA", "ＵＳＡ", "USA\u200b"]


@pytest.fixture
def kb_of_twins():
    """A draft `kb` with three stored values that all tidy to `USA`."""
    dqs.kb.create("kb")
    dqs.domain.create("kb", "d")
    for twin in TWINS:
        dqs.value.add("kb", "d", twin)


def test_stored_values_that_tidy_to_one_text_stay_apart_through_an_export(kb_of_twins):
    published = dqs.kb.publish("kb")
    dqs.kb.export("kb", "out")
    dqs.kb.import_("out", name="copy")
    assert dqs.kb.publish("copy").content_hash == published.content_hash
    assert [verdict.output for verdict in dqs.explain("copy", "d", *TWINS)] == TWINS


def test_stored_values_that_tidy_to_one_text_can_be_removed_singly(kb_of_twins):
    dqs.value.remove("kb", "d", *TWINS[1:])
    assert [verdict.output for verdict in dqs.explain("kb@draft", "d", *TWINS)] == ["USA"] * 3
