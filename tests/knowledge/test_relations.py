import pytest

from dqs.knowledge.records import Relation
from dqs.knowledge.relations import Relations


@pytest.mark.parametrize(
    ("pairs", "chained"),
    [
        ([("a", "b"), ("b", "c")], True),
        ([("a", "b"), ("B", "a")], True),
        ([("Saint", "St Paul"), ("st", "Street")], True),
        ([("Street", "St."), ("St.", "St")], True),
        ([("Avenue", "Ave."), ("Ave", "Ave.")], False),
        ([("York", "New York")], False),
        ([("St", "St."), ("SP", "St. Paul")], False),
    ],
)
def test_a_chain_is_a_relation_that_would_rewrite_the_result_of_another(pairs, chained):
    relations = Relations(Relation(term, replacement) for term, replacement in pairs)
    assert any(relations.chains()) is chained
