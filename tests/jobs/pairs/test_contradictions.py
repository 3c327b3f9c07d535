"""Decisions that no run could obey are refused when they are made."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.errors import ConflictError, InputError
from dqs.jobs.pairs.contradictions import Ledger
from dqs.store import stamps
from dqs.store.pairs import PairDecision


def decision(first, second, is_same, id=None):
    return PairDecision(
        first_key=first,
        second_key=second,
        is_same=is_same,
        decided_by="ann",
        decided_at=stamps.now(),
        id=id,
    )


def ledger(*decisions, is_linked=False):
    stored = [decision(*fields, id=id) for id, fields in enumerate(decisions, 1)]
    return Ledger("mine", stored, is_linked=is_linked)


def test_different_is_refused_with_the_chain_that_makes_them_the_same():
    with pytest.raises(ConflictError) as caught:
        ledger(("a", "b", True), ("x", "y", True), ("c", "b", True)).add(decision("a", "c", False))
    assert caught.value.cause == (
        "'a' and 'c' cannot be different: 'a' and 'b' are the same (decision 1, by ann);"
        " 'c' and 'b' are the same (decision 3, by ann)."
    )


def test_same_is_refused_with_the_chain_that_keeps_them_apart():
    earlier = ledger(("a", "b", True), ("b", "c", False), ("c", "d", True))
    with pytest.raises(ConflictError, match=r"decision 1.*different \(decision 2.*decision 3"):
        earlier.add(decision("a", "d", True))


def test_in_one_table_a_pair_has_no_order():
    assert not ledger(("a", "b", True)).add(decision("b", "a", True))


def test_in_one_table_a_record_is_no_pair_with_itself():
    with pytest.raises(InputError, match="both keys are 'a'"):
        ledger().add(decision("a", "a", True))


@pytest.mark.parametrize("new", [("2", "1", False), ("3", "3", True), ("3", "2", True)])
def test_in_linking_the_two_keys_are_of_different_tables(new):
    assert ledger(("1", "2", True), is_linked=True).add(decision(*new))


def test_in_linking_a_record_has_one_partner():
    with pytest.raises(ConflictError, match="one partner"):
        ledger(("1", "2", True), is_linked=True).add(decision("1", "3", True))


KEYS = "abcde"


def can_all_be_obeyed(decisions):
    """Try every way to put the keys into clusters."""
    for clusters in product(*(range(position + 1) for position in range(len(KEYS)))):
        cluster = dict(zip(KEYS, clusters, strict=True))
        if all((cluster[one] == cluster[two]) == is_same for one, two, is_same in decisions):
            return True
    return False


@given(st.lists(st.tuples(st.permutations(KEYS), st.booleans()), max_size=10))
def test_a_decision_is_refused_exactly_if_no_clustering_could_obey_it(steps):
    under_test = ledger()
    accepted = []
    for (first, second, *_), is_same in steps:
        if can_all_be_obeyed([*accepted, (first, second, is_same)]):
            under_test.add(decision(first, second, is_same))
            accepted.append((first, second, is_same))
        else:
            with pytest.raises(ConflictError):
                under_test.add(decision(first, second, is_same))
