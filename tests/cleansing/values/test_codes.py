"""When a text with periods or accents is taken for a stored code or name."""

import pytest

import dqs
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain
from dqs.knowledge.value_edits import Groups


@pytest.mark.parametrize(
    ("domain", "cell", "output"),
    [
        ("country-code", "U.K.", "GB"),
        ("country-code", "U.S.", "US"),
        ("country-code", "u.s.a", "US"),
        ("country-code", "U.A.E.", "AE"),
        ("country-code", "N.Z.", "NZ"),
        ("country-code", "U. S.", "US"),
        ("country-code", "P.R.C.", "CN"),
        ("us-ca-state", "N.Y.", "NY"),
        ("us-ca-state", "N.D.", "ND"),
        ("us-ca-state", "D.C.", "DC"),
        ("us-ca-state", "P.E.I", "PE"),
        ("us-ca-state", "Ga.", "GA"),
        ("us-ca-state", "N.C.", "NC"),
        ("us-ca-state", "B.C.", "BC"),
        ("us-ca-state", "T.X.", "TX"),
        ("us-ca-state", "P.Q.", "QC"),
        ("us-ca-state", "U.S.V.I.", "VI"),
        ("country-code", "H.K.", "HK"),
        ("country-code", "Mex.", "MX"),
        ("country-code", "AUS.", "AU"),
    ],
)
def test_the_initials_of_one_name_are_its_code(domain, cell, output):
    [verdict] = dqs.explain("reference", domain, cell)
    assert (verdict.output, verdict.confidence) == (output, 1)


@pytest.mark.parametrize(
    ("domain", "cell"),
    [
        *(("country", cell) for cell in ["S.A.", "S.A", "N.I.", "n.r.", "S.K.", "C.R.", "n.c."]),
        *(("country", cell) for cell in ["N.C.", "A.R.", "F.R.", "I.M.", "Aus.", "Ind.", "Mar."]),
        ("country", "C.O.D."),
        ("country", "S. A."),
        ("country", "P.S."),
        ("country", "Åre"),
        ("us-ca-state", "L.A."),
        ("us-ca-state", "N.E."),
        ("us-ca-state", "n.d."),
    ],
)
def test_a_code_that_can_mean_something_else_is_not_changed(domain, cell):
    [verdict] = dqs.explain("reference", domain, cell, auto_correct=0.3)
    assert verdict.output == cell
    assert verdict.confidence <= 0.5


def test_a_list_without_names_takes_initials_but_no_note_for_a_missing_value():
    groups = Groups()
    groups.add("IBM", ["IBM Corp."])
    groups.add("NY")
    groups.add("NA")
    verdicts = Judge(Domain("d", values=tuple(groups))).judge(["I.B.M.", "N.Y.", "N.A."])
    assert [verdict.output for verdict in verdicts] == ["IBM", "NY", "N.A."]


def test_a_short_list_takes_two_initials_of_a_name():
    groups = Groups()
    groups.add("Human Resources", ["HR"])
    assert Judge(Domain("d", values=tuple(groups))).judge(["H.R."])[0].output == "Human Resources"


@pytest.mark.parametrize(
    ("cell", "stored", "status"),
    [
        ("Hùng", "Hưng", "Suggested"),
        ("Paraná", "Paranã", "Suggested"),
        ("Hung", "Hưng", "Corrected"),
        ("Thuỷ", "Thủy", "Corrected"),
        ("SAO TOMÉ", "São Tomé", "Corrected"),
        ("Braşov", "Brașov", "Corrected"),
    ],
)
def test_a_missing_accent_is_overlooked_but_not_another_one(cell, stored, status):
    groups = Groups()
    groups.add(stored)
    assert Judge(Domain("d", values=tuple(groups))).judge([cell])[0].status == status


def test_the_answer_no_is_not_taken_for_a_language():
    [explanation] = dqs.explain("reference", "language", "No")
    assert (explanation.status, explanation.suggestion) == ("Suggested", "Norwegian")
