"""Guessing in lists of names, where real values lie close together."""

import pytest

from tests.cleansing.guessing.domains import DEPARTMENTS, best_guess, judge_of, outputs

SURNAMES = ["Waldron", "Chavez", "Kowalczyk", "Schneider", "Nakamura", "Okonkwo", "Bianchi"]
DRUGS = ["Dimethylnitrosamine", "Cabozantinib", "Salicylanilides", "Lemzoparlimab", "Omapatrilat"]


@pytest.mark.parametrize(
    ("values", "cell"),
    [
        (SURNAMES, "Waldrop"),
        (SURNAMES, "Chevez"),
        (SURNAMES, "Kowalczuk"),
        (SURNAMES, "Schnieder"),
        (SURNAMES, "Bianchin"),
        (["Chavez"], "Chevez"),
        ([*SURNAMES, "Anne Marie"], "Annemarie"),
        (["Waldron Street", *DEPARTMENTS], "Waldrop Street"),
        (["Knoll Plumbing", "Baker Plumbing", "Irons Electric"], "Noll Plumbing"),
        (DRUGS, "Diethylnitrosamine"),
        (DRUGS, "Salicylanilide"),
        (["Altera Corporation", "Xilinx Corporation", "Nvidia"], "Alterra Corporation"),
        (["Nyack", "Yonkers", "Albany"], "Noyack"),
    ],
)
def test_a_real_name_beside_a_stored_one_is_not_changed(values, cell):
    assert outputs(judge_of(values), [cell]) == [cell]


@pytest.mark.parametrize(
    ("values", "cell", "output"),
    [
        (SURNAMES, "Nakamrua", "Nakamura"),
        (DRUGS, "Cabozatninib", "Cabozantinib"),
        (
            ["Knoll Plumbing", "Baker Plumbing", "Irons Electric"],
            "Knoll Plubming",
            "Knoll Plumbing",
        ),
        (["Cleveland", "Cincinnati", "Toledo", "Akron", "Youngstown"], "Clevland", "Cleveland"),
        (["New York City", *DEPARTMENTS], "New_York_City", "New York City"),
    ],
)
def test_an_obvious_slip_in_a_name_is_corrected(values, cell, output):
    assert outputs(judge_of(values), [cell]) == [output]


@pytest.mark.parametrize(
    ("values", "threshold"),
    [
        (SURNAMES, 0.99),
        (DRUGS, 0.99),
        (["Шевченко", "Коваленко", "Бондаренко"], 0.99),
        (["नरेन्द्र", "सुरेन्द्र", "प्रियंका"], 0.99),
        (["Houston", "Dallas", "Austin", "Boston", "Denver", "Cleveland", "Portland"], 0.97),
        (DEPARTMENTS, 0.97),
        (["Bridgeport", "Waterbury", "Middletown", "Torrington", "Naugatuck"], 0.97),
    ],
)
def test_a_list_of_names_needs_more_confidence(values, threshold):
    assert best_guess(judge_of(values), values[0] + "q").threshold == threshold
