"""Pairing the records that share a key, held against a loop over all pairs."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from dqs.matching.preparing.records import read_records
from dqs.matching.searching.blocking_keys import Keys
from dqs.matching.searching.blocks import block_pairs
from dqs.similarity.arrays import extend_hashes

KEYS_AND_PARTITIONS = st.lists(st.tuples(st.integers(0, 5), st.integers(-1, 1)), max_size=30)


def pairs_for(keys, partitions=None, other_start=None, budget=10_000):
    numbers = np.arange(len(keys))
    records = replace(
        read_records(pa.table({}), None, ()),
        partitions=np.array(partitions or [0] * len(keys), np.int64),
        other_start=other_start,
    )
    hashes = extend_hashes(np.uint64(0), np.array(keys, np.uint64))
    pairs, _ = block_pairs(records, Keys(numbers, hashes), budget)
    return sorted(zip(pairs.first.tolist(), pairs.second.tolist(), strict=True))


@given(KEYS_AND_PARTITIONS, st.none() | st.integers(0, 30))
def test_within_the_budget_all_who_share_a_key_and_a_partition_are_paired(entries, other_start):
    expected = [
        (first, second)
        for first, second in combinations(range(len(entries)), 2)
        if entries[first] == entries[second] and entries[first][1] >= 0
        if other_start is None or first < other_start <= second
    ]
    keys, partitions = [key for key, _ in entries], [partition for _, partition in entries]
    assert pairs_for(keys, partitions, other_start) == expected


def test_a_block_over_the_budget_is_chained():
    assert pairs_for([1, 1, 2, 2, 2, 2], budget=2) == [(0, 1), (2, 3), (3, 4), (4, 5)]


def test_a_key_that_very_many_share_pairs_nobody():
    assert pairs_for([1] * 500, budget=100) == []
