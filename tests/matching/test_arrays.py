"""The fast operations on codes, held against their slow twins."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dqs.matching.arrays import (
    RECORD_BITS,
    are_among,
    combined_codes,
    distinct_of,
    first_of_each,
    pairs_of,
    ranks_of,
    stable_order,
    unpacked,
)
from dqs.matching.setup import MAX_RECORDS

NUMBERS = st.one_of(
    st.lists(st.integers(0, 8)),
    st.lists(st.integers(-3, 3)),
    st.lists(st.integers(0, 3) | st.integers(2**57, 2**63 - 1)),
)


def array(numbers):
    return np.array(numbers, np.int64)


@given(NUMBERS)
def test_stable_order_is_that_of_sorted(numbers):
    expected = sorted(range(len(numbers)), key=numbers.__getitem__)
    assert stable_order(array(numbers)).tolist() == expected


@given(NUMBERS)
def test_distinct_numbers_and_their_positions_give_the_numbers_back(numbers):
    distinct, positions = distinct_of(array(numbers))
    assert distinct.tolist() == sorted(set(numbers))
    assert distinct[positions].tolist() == numbers


@given(NUMBERS)
def test_first_of_each_is_where_a_number_is_first_seen(numbers):
    assert first_of_each(array(numbers)).tolist() == sorted(map(numbers.index, set(numbers)))


@given(NUMBERS, NUMBERS)
def test_are_among_is_membership(numbers, others):
    expected = [number in others for number in numbers]
    assert are_among(array(numbers), array(others)).tolist() == expected


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2**23])] * 6), min_size=1))
def test_combined_codes_sort_as_the_rows_do_even_past_64_bits(rows):
    combined = combined_codes([array(column) for column in zip(*rows, strict=True)])
    assert ranks_of(combined).tolist() == [sorted(set(rows)).index(row) for row in rows]


def test_the_last_record_of_the_largest_table_can_be_packed():
    assert MAX_RECORDS <= 2**RECORD_BITS
    pair = unpacked(pairs_of([(MAX_RECORDS - 2, MAX_RECORDS - 1)]).packed())
    assert (pair.first[0], pair.second[0]) == (MAX_RECORDS - 2, MAX_RECORDS - 1)
