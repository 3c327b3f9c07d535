from math import log

import pytest

from scripts.conditional_logit import Alternative, Choice, fit


def choices_with(feature, right, wrong):
    """Make examples of one alternative with one feature, weighted by how often it is right."""
    return [
        Choice([Alternative([{feature: 1}], is_right=True)], importance=right),
        Choice([Alternative([{feature: 1}], is_right=False)], importance=wrong),
    ]


def test_the_weight_of_a_lone_feature_is_its_log_odds():
    weights = fit(choices_with("rhymes", right=3000, wrong=1000), ["rhymes"])
    assert weights == {"rhymes": pytest.approx(log(3), abs=0.01)}


def test_a_listed_feature_that_no_example_has_still_gets_a_weight():
    weights = fit(choices_with("rhymes", right=3, wrong=1), ["rhymes", "scans"])
    assert weights["scans"] == 0


def test_a_feature_that_is_not_listed_is_an_error_that_names_it():
    with pytest.raises(LookupError, match="'rhymes'"):
        fit(choices_with("rhymes", right=3, wrong=1), ["scans"])


def test_a_feature_can_be_kept_from_speaking_for_a_guess():
    weights = fit(choices_with("rhymes", right=3, wrong=1), ["rhymes"], never_positive={"rhymes"})
    assert weights == {"rhymes": 0}
