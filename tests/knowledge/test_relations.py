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
def test_chains(pairs, chained):
    assert any(Relations(Relation(*pair) for pair in pairs).chains()) is chained
