"""Candidate search, held against comparing all pairs."""

import numpy as np
import pytest

from dqs.matching import choose_setup
from dqs.matching.grouping.clustering import components
from dqs.matching.preparing.records import read_records
from dqs.matching.results import MATCHED_BITS
from dqs.matching.searching import blocking_keys, candidates
from dqs.matching.training import no_progress, scorer_and_candidates
from tests.matching.made_up_tables import firm, person, table_of, title

KINDS = [person, firm, title]


@pytest.fixture
def as_if_large(monkeypatch):
    """Search a small table with only the keys and the budgets for each record of a large one."""
    monkeypatch.setattr(candidates, "_SMALLEST_BUDGETED_TABLE", 0)
    monkeypatch.setattr(blocking_keys, "_MOST_RECORDS_FOR_SHORT_KEYS", 0)


def search(table, other=None, **options):
    records = read_records(table, other, choose_setup(table, other, **options).columns)
    scorer, pairs = scorer_and_candidates(records, None, no_progress)
    assert pairs.size < records.pair_count / 4
    return records, scorer, pairs


def matches_and_those_searched(table, other=None):
    """Return the pairs that match when all are compared, and the candidates among them."""
    records, scorer, pairs = search(table, other)
    matches = scorer.score(records.all_pairs(), MATCHED_BITS).pairs
    assert matches.size > 40
    return matches, matches.take(np.isin(matches.packed(), pairs.packed()))


def connected_pair_count(pairs):
    sizes = np.bincount(components(int(pairs.second.max()) + 1, pairs))
    return (sizes * (sizes - 1) // 2).sum()


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_nearly_every_match_is_a_candidate(kind, seed):
    matches, searched = matches_and_those_searched(table_of(kind, 400, seed))
    assert searched.size >= 0.99 * matches.size


@pytest.mark.parametrize("kind", KINDS)
def test_nearly_every_link_is_a_candidate(kind):
    table = table_of(kind, 600, seed=3)
    matches, searched = matches_and_those_searched(table[:200], table[200:])
    assert searched.size >= 0.99 * matches.size


@pytest.mark.parametrize("kind", KINDS)
def test_the_budgets_of_a_large_table_still_connect_the_matches(kind, as_if_large):
    matches, searched = matches_and_those_searched(table_of(kind, 400, seed=4))
    assert connected_pair_count(searched) >= 0.97 * connected_pair_count(matches)


def test_clusters_that_are_larger_than_the_blocks_hang_together(as_if_large):
    table = table_of(person, 400, seed=5, copy_counts=[0, 0, 0, 1, 25])
    matches, searched = matches_and_those_searched(table)
    assert connected_pair_count(searched) >= 0.97 * connected_pair_count(matches)


def test_candidates_are_distinct_and_have_the_lower_record_first():
    _, _, pairs = search(table_of(person, 400, seed=6))
    assert (pairs.first < pairs.second).all()
    assert len(set(pairs.packed().tolist())) == pairs.size


def test_candidates_of_a_link_have_one_record_of_each_table():
    table = table_of(person, 600, seed=7)
    records, _, pairs = search(table[:200], table[200:])
    assert (pairs.first < records.other_start).all()
    assert (pairs.second >= records.other_start).all()


def test_nearly_identical_records_have_few_candidates_each(as_if_large):
    records, _, pairs = search(table_of(person, 2000, seed=8, copy_counts=[2000]))
    assert pairs.size <= 7 * len(records)


def test_a_column_that_must_agree_loses_no_match():
    records, scorer, pairs = search(table_of(person, 400, seed=9), must=["City"])
    matches = scorer.score(records.all_pairs(), MATCHED_BITS).pairs
    assert matches.size > 40
    assert np.isin(matches.packed(), pairs.packed()).all()
