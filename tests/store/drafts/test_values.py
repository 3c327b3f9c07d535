"""Storing the values of a draft, on each kind of database."""

from contextlib import suppress

import pytest
from hypothesis import given, settings

import dqs
from tests import strategies

pytestmark = pytest.mark.usefixtures("any_store")


def test_no_collation_decides_what_is_one_value(geo):
    values = ["Peña", "Pena", "東京", "😀", "😁", "x" * 10_000]
    for value in values:
        dqs.value.add("geo", "state", value)
    dqs.kb.create("géo")
    assert {value.text for value in dqs.value.list("GEO", "STATE")} >= set(values)
    assert [entry.name for entry in dqs.kb.list()] == ["reference", "geo", "géo"]


def test_case_sensitivity_can_change_unless_values_would_collide(geo):
    dqs.domain.set("geo", "state", case_sensitive=True)
    dqs.value.add("geo", "state", "tn")
    with pytest.raises(dqs.DqsError, match="'TN' and 'tn' would become one"):
        dqs.domain.set("geo", "state", case_sensitive=False)
    dqs.value.remove("geo", "state", "tn")
    dqs.domain.set("geo", "state", case_sensitive=False)
    assert dqs.value.remove("geo", "state", "tn").removed == 2


@settings(max_examples=10)
@given(strategies.edits)
def test_editing_a_few_groups_equals_editing_the_whole_domain(geo, edits):
    jobs = {
        "add": lambda first, second: dqs.value.add("geo", "state", first),
        "synonym": lambda first, second: dqs.value.add("geo", "state", first, second),
        "correct": lambda first, second: dqs.value.correct("geo", "state", first, second),
        "merge": lambda first, second: dqs.value.merge("geo", "state", first, second),
    }
    dqs.kb.restore("geo@1")
    expected = dqs.value.list("geo", "state")
    for name, first, second in edits:
        expected = strategies.edited(expected, False, (name, first, second))
        with suppress(dqs.DqsError):
            if name in jobs:
                jobs[name](first, second)
            else:
                getattr(dqs.value, name)("geo", "state", first)
    assert set(dqs.value.list("geo", "state")) == set(expected)
