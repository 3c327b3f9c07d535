"""What holds for any match: required columns, decisions, the order of the rows, fixed weights."""

import json
import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from dqs.errors import InputError
from dqs.matching import (
    ContradictoryDecisions,
    MatchModel,
    PairDecisions,
    choose_setup,
    find_duplicates,
)
from dqs.matching.arrays import pairs_of
from dqs.matching.grouping.clustering import Graph, cluster
from tests.matching.examples import (
    PERSON,
    clusters_of,
    crowd,
    duplicates_in,
    links_of,
    matched_partners,
    strangers,
    table_of,
)

BOB = PERSON | {"First Name": "Bob"}
MISTYPED = PERSON | {"Last Name": "Exampelton"}
in_any_size = pytest.mark.parametrize("others", [[], crowd(400)], ids=["tiny", "large"])


def first_clusters(duplicates, row_count):
    return [rows for rows in clusters_of(duplicates) if rows[0] < row_count]


@in_any_size
@pytest.mark.parametrize("code", ["62702", ""])
def test_records_match_only_if_both_have_the_same_required_value(code, others):
    duplicates = duplicates_in([PERSON, BOB, PERSON | {"ZIP": code}, *others], must=["ZIP"])
    assert first_clusters(duplicates, 3) == [[0, 1]]


@in_any_size
def test_same_decisions_join_strangers_through_one_another(others):
    records = [PERSON, BOB, *strangers(2, seed=1), *others]
    duplicates = duplicates_in(records, PairDecisions(same=[(0, 2), (2, 3)]))
    assert {0, 2, 3} <= set(first_clusters(duplicates, 4)[0])
    assert duplicates.confidence[3] == 1


@in_any_size
@pytest.mark.parametrize("second", [PERSON, BOB], ids=["identical", "similar"])
def test_a_different_decision_is_not_undone_through_a_third_record(second, others):
    duplicates = duplicates_in(
        [PERSON, second, MISTYPED, *others], PairDecisions(different=[(0, 1)])
    )
    assert duplicates.cluster[0] != duplicates.cluster[1]


def test_decisions_that_contradict_each_other_are_refused():
    with pytest.raises(ContradictoryDecisions):
        duplicates_in(strangers(3), PairDecisions(same=[(0, 1), (1, 2)], different=[(0, 2)]))


def test_a_link_obeys_decisions():
    stranger, another = strangers(2)
    decisions = PairDecisions(same=[(1, 2)], different=[(0, 0)])
    links = links_of([PERSON, stranger], [PERSON, BOB, another], decisions=decisions)
    assert matched_partners(links) == [1, 2]


@pytest.mark.parametrize(("one_to_one", "partners"), [(False, [0, 0]), (True, [0, None])])
def test_records_share_a_partner_unless_the_link_is_one_to_one(one_to_one, partners):
    links = links_of([PERSON, MISTYPED], [PERSON, *strangers(3)], one_to_one=one_to_one)
    assert matched_partners(links) == partners


def test_one_weak_link_does_not_chain_two_clusters():
    inside = [(0, 1), (0, 2), (1, 2), (3, 4), (3, 5), (4, 5)]
    between = [(first, second) for first in range(3) for second in range(3, 6)]
    bits = np.array([10.0] * len(inside) + [3.0] + [-10.0] * (len(between) - 1))
    no_pairs = pairs_of([])
    graph = Graph(6, pairs_of(inside + between), bits, bits < 0, no_pairs, no_pairs)
    clusters, _ = cluster(graph)
    assert len(set(clusters[:3])) == len(set(clusters[3:])) == 1
    assert clusters[0] != clusters[3]


def noisy_crowd():
    """Blank cells at random, so that many pairs are close to the line."""
    chance = random.Random(0)
    return [
        {name: record[name] if chance.random() < 0.6 else "" for name in PERSON}
        for record in crowd(400) + crowd(400)[:200]
    ]


def test_the_hash_seed_does_not_matter():
    program = (
        "from tests.matching.test_promises import *;"
        "duplicates = duplicates_in(noisy_crowd());"
        "print(duplicates.cluster.tolist(), duplicates.confidence.tolist(), duplicates.model)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("columns", [list(PERSON), ["Company", "Street"], ["Company", "City"]])
def test_stored_weights_give_the_same_result(columns):
    table = table_of(crowd(400), columns)
    setup = choose_setup(table)
    fitted = find_duplicates(table, setup)
    stored = MatchModel.from_data(json.loads(json.dumps(fitted.model.to_data())))
    again = find_duplicates(table, replace(setup, model=stored))
    assert stored == fitted.model
    np.testing.assert_array_equal(again.confidence, fitted.confidence)


def test_stored_weights_do_not_drift_as_strangers_are_added():
    pair = [PERSON, PERSON | {"Birth Date": "", "Street": "", "Phone": "", "Email": ""}]
    table = table_of(pair + crowd(400))
    setup = choose_setup(table)
    fitted = find_duplicates(table, setup)
    grown_table = table_of(pair + crowd(400) + strangers(2000, seed=5))
    grown = find_duplicates(grown_table, replace(setup, model=fitted.model))
    assert grown.model == fitted.model
    assert grown.confidence[0] == fitted.confidence[0]


def test_damaged_weights_are_refused():
    data = duplicates_in([PERSON, BOB]).model.to_data()
    with pytest.raises(InputError, match="damaged"):
        MatchModel.from_data(data | {"prior_bits": "many"})
