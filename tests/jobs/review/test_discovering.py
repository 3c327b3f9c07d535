"""Discovering a column's values, and deciding on the clusters that this proposes."""

import pandas as pd
import pytest

import dqs
from tests.jobs.review.cities import stored_cities


@pytest.fixture
def discovered():
    """Discover cells with these counts. Gives the profile, and the candidates by their values."""

    def discovered(counts, **settings):
        dqs.kb.create("kb")
        dqs.domain.create("kb", "city", **settings)
        cells = [cell for cell, count in counts.items() for _ in range(count)]
        profiles, _ = dqs.discover(pd.DataFrame({"c": cells}), "kb", {"c": "city"})
        return profiles["city"], {candidate.value: candidate for candidate in dqs.review.list("kb")}

    return discovered


def test_discovery_clusters_rare_spellings_and_keeps_common_values_apart(discovered):
    long = "Riverview Regional Medical Center"
    profile, candidates = discovered(
        {"Marlborough": 90, "MARLBOROUGH": 5, "Marlborugh": 2, "Marlbourough": 1, None: 3}
        | {long: 20, "Rivxrvixw Rxgional Mxdical Cxntxr": 1}
        | {
            "Kalinovka": 90,
            "Kalinavka": 25,
            "Australia": 90,
            "Austria": 1,
            "Route 66": 90,
            "Route 68": 1,
        }
    )
    assert {
        value: candidate.target for value, candidate in candidates.items() if candidate.target
    } == {
        "Marlborugh": "Marlborough",
        "Marlbourough": "Marlborough",
        "Rivxrvixw Rxgional Mxdical Cxntxr": long,
    }
    assert list(candidates)[:3] == ["Marlborough", "Marlborugh", "Marlbourough"]
    assert profile.blank == 3
    assert profile.new_values == 8
    assert candidates["Marlborough"].frequency == 95


def test_a_value_is_proposed_as_it_is_commonly_written(discovered):
    assert list(discovered({"New  Haven": 9, "New Haven": 1})[1]) == ["New  Haven"]


def test_one_member_of_a_cluster_is_rejected_alone(discovered):
    _, candidates = discovered({"Marlborough": 90, "Marlborugh": 2, "Marlbourough": 1})
    dqs.review.reject("kb", candidates["Marlborugh"].id)
    assert dqs.review.approve("kb", candidates["Marlborough"].id, cluster=True).done == 2
    assert [kind for kind, _ in stored_cities().values()] == ["leading", "error", "rejected"]


def test_a_head_cannot_be_undone_while_its_errors_stand(discovered):
    _, candidates = discovered({"Marlborough": 90, "Marlborugh": 2})
    dqs.review.approve("kb", candidates["Marlborough"].id, cluster=True)
    with pytest.raises(dqs.DqsError, match="Undo those first"):
        dqs.review.undo("kb", candidates["Marlborough"].id)


def test_a_rejected_head_does_not_come_back_through_its_errors(discovered):
    _, candidates = discovered({"Marlborough": 90, "Marlborugh": 2})
    dqs.review.reject("kb", candidates["Marlborough"].id)
    assert "turned down" in dqs.review.approve("kb", all=True).skipped[0]
    assert stored_cities() == {}
