"""A pair's score depends on the weights alone, and not on its batch or on threads."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from dqs.matching import MatchModel, choose_setup, scoring
from dqs.matching.arrays import Pairs, pairs_of
from dqs.matching.comparing import spelling
from dqs.matching.comparing.records import RecordComparer
from dqs.matching.preparing.records import read_records
from dqs.matching.training import no_progress, scorer_and_candidates
from tests.matching.made_up_tables import firm, person, table_of, title


@pytest.fixture(scope="module", params=[person, firm, title])
def scorer(request):
    table = table_of(request.param, 40, seed=1)
    records = read_records(table, None, choose_setup(table).columns)
    return scorer_and_candidates(records, None, no_progress)[0]


def test_a_pair_scores_alone_as_it_does_in_a_batch(scorer):
    batch = scorer.score(scorer.records.all_pairs())
    best_and_others = np.argsort(-batch.bits)[np.r_[:20, 20 : batch.pairs.size : 40]]
    for position in best_and_others:
        alone = scorer.score(batch.pairs.take([position]))
        assert alone.bits[0] == pytest.approx(batch.bits[position])
        assert alone.levels[:, 0].tolist() == batch.levels[:, position].tolist()


def test_many_batches_in_threads_score_as_one_batch_does(scorer, monkeypatch):
    pairs = scorer.records.all_pairs()
    whole = scorer.score(pairs)
    monkeypatch.setattr(scoring, "_PAIRS_AT_ONCE", 97)
    in_batches = scorer.score(pairs)
    assert in_batches.pairs.packed().tolist() == pairs.packed().tolist()
    assert in_batches.bits.tolist() == whole.bits.tolist()


def test_stored_weights_score_as_the_fitted_ones_do(scorer):
    model = MatchModel.from_data(scorer.model.to_data())
    another = scoring.PairScorer(RecordComparer(scorer.records), model)
    pairs = scorer.records.all_pairs()
    assert another.score(pairs).bits.tolist() == scorer.score(pairs).bits.tolist()


def test_only_the_pairs_that_reach_the_least_score_are_kept(scorer):
    everything = scorer.score(scorer.records.all_pairs())
    kept = scorer.score(everything.pairs, least_bits=0)
    assert 0 < kept.pairs.size < everything.pairs.size
    assert kept.bits.tolist() == everything.bits[everything.bits >= 0].tolist()


def test_no_pairs_give_no_scores(scorer):
    assert scorer.score(pairs_of([])).bits.tolist() == []


def test_edits_in_bulk_are_those_of_each_pair(monkeypatch):
    monkeypatch.setattr(spelling, "_PAIRS_AT_ONCE", 7)
    streets = table_of(person, 12, seed=2)["Street"].combine_chunks()
    positions = [(first, second) for first in range(12) for second in range(12)]
    cells = streets.to_pylist()
    expected = [OSA.distance(cells[first], cells[second]) for first, second in positions]
    assert spelling.Texts(streets).edits(pairs_of(positions)).tolist() == expected


@given(st.lists(st.text("abcdefgh1!é程 ", max_size=12), min_size=1, max_size=8))
def test_ruling_pairs_out_by_their_letters_changes_no_level(texts):
    comparer = spelling.SpellingComparer(pa.array(["", *texts]).slice(1))
    pairs = Pairs(*np.triu_indices(len(texts), 1))
    assert comparer.levels(pairs).tolist() == comparer.levels_by_edits(pairs).tolist()
