"""The kinds of evidence, their features and the weights of those features."""

import numpy as np
import pytest

from dqs.cleansing.guessing import model
from dqs.cleansing.guessing.evidence import EVIDENCE_KINDS, feature_names
from dqs.cleansing.guessing.evidence.hypotheses import EvidenceKind, Hypothesis
from tests.cleansing.guessing.domains import DEPARTMENTS, best_guess, judge_of

# Domains with cells to guess at. Between them they must bring out every feature.
EXAMPLES = [
    (
        ["Boston", "Dallas"],
        "Botson|Bosston|Dalas|Bostan|Bozton|Bosron|Bosmon|Bostn|Boson|Bostoin|Bostron|Bosmton",
    ),
    (DEPARTMENTS, "Ngineering|Engineerin|Enginrng|Trading|Ware house|Traiking"),
    (["Margaretta", "Margarethe", "Daniel", "JFK"], "Margaretto|Margarettaa|Daniela|JKF"),
    (["Marketing", "Marketeer", "Colour", "Coal"], "Marketng|Marketin|Marketinr|Coul"),
    (
        ["Route 66 West", "Henry VIII"],
        "Route 68 West|Route 66 1 West|Route 68|Route West|Route 6x6 West|Henry VII",
    ),
    (["Saint Kitts and Nevis"], "Nevis Saint Kitts|Saint Kitts|St Kitts and Nevis (island)"),
    (
        ["North Carolina", "South Carolina"],
        "Nort-Carolin|NorthCarolna|Nor Carolna|South Carolina|North Carolina USA",
    ),
    ([f"{name} Department" for name in DEPARTMENTS], "Engineering"),
]


def test_the_weights_are_those_of_the_features_that_the_kinds_list():
    assert sorted(model.WEIGHTS) == feature_names()


def test_the_kinds_produce_exactly_the_features_that_they_list():
    produced = set()
    for values, cells in EXAMPLES:
        for hypotheses in judge_of(values).guesser.hypotheses(cells.split("|")):
            for hypothesis in hypotheses:
                produced.update(hypothesis.features)
    assert produced == set(feature_names())


@pytest.mark.parametrize("amount", [1, 0])
def test_a_feature_with_no_weight_is_an_error_that_names_it(amount):
    with pytest.raises(model.MissingWeightError, match="'rhymes' has no weight"):
        model.scores({"spelling": np.array([1]), "rhymes": np.array([amount])})


class Anagram(EvidenceKind):
    """A new kind of evidence, as a contributor would write it."""

    name = "anagram"
    features = ("anagram",)

    def propose(self, comparisons):
        return [
            Hypothesis(self, comparison)
            for comparison in comparisons
            if sorted(comparison.cell.simplified) == sorted(comparison.value.simplified)
        ]

    def measure(self, hypotheses):
        return {"anagram": np.ones(len(hypotheses))}

    def summary(self, hypothesis):
        return "It has the same letters."

    def veto(self, hypothesis):
        return None

    def threshold(self, hypothesis):
        return 0.5


@pytest.fixture
def listed_anagram():
    EVIDENCE_KINDS.append(Anagram)
    yield
    EVIDENCE_KINDS.remove(Anagram)


@pytest.fixture
def fitted_anagram(listed_anagram, monkeypatch):
    for name in set(feature_names()) - set(model.WEIGHTS):
        monkeypatch.setitem(model.WEIGHTS, name, 0)
    monkeypatch.setitem(model.WEIGHTS, "anagram", 20)


@pytest.mark.usefixtures("listed_anagram")
def test_a_new_kind_cannot_guess_until_it_is_fitted():
    with pytest.raises(model.MissingWeightError, match="'anagram'"):
        best_guess(judge_of(DEPARTMENTS), "Housewear")


@pytest.mark.usefixtures("listed_anagram")
def test_the_fit_can_collect_the_features_of_a_new_kind():
    no_weights = dict.fromkeys(feature_names(), 0)
    [[hypothesis]] = judge_of(DEPARTMENTS).guesser.hypotheses(["Housewear"], weights=no_weights)
    assert hypothesis.features == {"anagram": 1}


@pytest.mark.usefixtures("fitted_anagram")
def test_a_fitted_kind_guesses_with_its_own_summary_and_threshold():
    guess = best_guess(judge_of(DEPARTMENTS), "Housewear")
    assert guess.value.text == "Warehouse"
    assert guess.summary == "It has the same letters."
    assert guess.threshold == 0.5


@pytest.mark.usefixtures("fitted_anagram")
def test_a_new_kind_cannot_apply_a_changed_number():
    guess = best_guess(judge_of(["Route 68"]), "Route 86")
    assert guess.summary == "It has the same letters."
    assert guess.veto == "A number or a symbol differs."
