"""The steps that lead from a cell to its verdict."""

import pytest

from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Kind, Relation, Settings
from dqs.knowledge.value_edits import Groups


def judged(cell, **settings):
    groups = Groups(case_sensitive=settings.get("case_sensitive", False))
    groups.add("TN", ["Tennessee"])
    for leading in "Québec", "NY", "St. Paul", "C", "15", "Peña", "Pëna":
        groups.add(leading)
    groups.correct("Tenesi", "Tennessee")
    groups.mark("XX", Kind.INVALID)
    groups.mark("N/A", Kind.PLACEHOLDER)
    domain = Domain("d", Settings(**settings), tuple(groups), (Relation("Saint", "St."),))
    return Judge(domain).judge([cell])[0]


@pytest.mark.parametrize(
    ("cell", "settings", "output", "status", "reason"),
    [
        (None, {}, None, "Correct", "Empty value"),
        ("  ", {}, "  ", "Correct", "Empty value"),
        ("", {"required": True}, "", "Invalid", "Value is required"),
        ("n/a", {}, "", "Corrected", "Placeholder"),
        ("N/A", {"required": True}, "N/A", "Invalid", "Value is required"),
        ("TN", {}, "TN", "Correct", "Domain value"),
        ("TN", {"format": "lower"}, "TN", "Correct", "Domain value"),
        (" tn", {}, "TN", "Corrected", "Standardized"),
        ("tennessee", {}, "TN", "Corrected", "Corrected to leading value"),
        ("Tennessee", {"leading": False}, "Tennessee", "Correct", "Domain value"),
        ("TENNESSEE", {"leading": False}, "Tennessee", "Corrected", "Standardized"),
        ("Tenesi", {}, "TN", "Corrected", "Known error"),
        ("Tenesi", {"leading": False}, "Tennessee", "Corrected", "Known error"),
        ("xx", {}, "xx", "Invalid", "Known invalid value"),
        ("X.X.", {}, "X.X.", "Invalid", "Known invalid value"),
        ("Quebec", {}, "Québec", "Corrected", "Standardized"),
        ("N.Y.", {}, "NY", "Corrected", "Standardized"),
        ("Saint Paul", {}, "St. Paul", "Corrected", "Term based relation"),
        ("Ohio", {"unknown": "invalid"}, "Ohio", "Invalid", "Not in domain"),
        ("Ohio", {"unknown": "correct"}, "Ohio", "Correct", "Passed domain rules"),
        ("Ohio ", {"unknown": "correct"}, "Ohio", "Corrected", "Standardized"),
        ("Saint Jo", {"unknown": "correct"}, "St. Jo", "Corrected", "Term based relation"),
        (
            "47TH O'BRIEN'S",
            {"unknown": "correct", "format": "title"},
            "47th O'Brien's",
            "Corrected",
            "Standardized",
        ),
    ],
)
def test_stored_knowledge_decides_with_confidence_1(cell, settings, output, status, reason):
    verdict = judged(cell, **settings)
    assert (verdict.output, verdict.status, str(verdict.reason)) == (output, status, reason)
    assert verdict.confidence == 1
    assert verdict.suggestion is None


@pytest.mark.parametrize("cell", ["C#", "1.5", "NA", "Pena", "Tennesee", "Ohio"])
def test_anything_else_is_new(cell):
    verdict = judged(cell, guess=False)
    assert (verdict.output, verdict.status, str(verdict.reason)) == (cell, "New", "New value")
    assert verdict.confidence == 0
    assert verdict.suggestion is None


@pytest.mark.parametrize("cell", ["tn", "ny"])
def test_case_can_matter(cell):
    assert judged(cell, case_sensitive=True).output == cell


def test_a_new_value_gets_its_tidy_form_as_a_suggestion():
    verdict = judged("saint jo", format="upper", guess=False)
    assert (verdict.output, verdict.status, verdict.suggestion) == ("saint jo", "New", "ST. JO")


def test_a_guess_that_reaches_auto_correct_is_applied():
    verdict = judged("Tennesee", auto_correct=0.5)
    assert verdict.output == "TN"
    assert str(verdict.reason) == "Similar to 'Tennessee'"


def test_a_guess_under_auto_correct_is_suggested():
    verdict = judged("Tennesee", auto_correct=1)
    assert verdict.status == "Suggested"
    assert (verdict.output, verdict.suggestion) == ("Tennesee", "TN")


def test_a_guess_under_suggest_is_dropped():
    assert judged("Tennesee", auto_correct=1, suggest=1).status == "New"


def test_a_threshold_does_not_change_the_confidence():
    applied = judged("Tennesee", auto_correct=0.5)
    suggested = judged("Tennesee", auto_correct=1)
    assert 0.5 <= applied.confidence == suggested.confidence < 1
