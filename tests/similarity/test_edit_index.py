from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from dqs.similarity import MAX_EDITS, EditIndex, edit_index

words = st.text("abé😀 ", max_size=11)
# A prefix and a suffix that all texts share, which move the index's window.
affixes = st.sampled_from(
    [("", ""), ("university of ", ""), ("", " medical center"), ("x" * 9, "y" * 9)]
)


def brute_force(texts, query, limit):
    """The slow twin of the index, which measures the distance to every text."""
    distances = [OSA.distance(query, text) for text in texts]
    near = [
        (distance, position) for position, distance in enumerate(distances) if distance <= MAX_EDITS
    ]
    return sorted(near)[:limit]


@given(
    texts=st.lists(words, min_size=1, max_size=30),
    queries=st.lists(words, max_size=10),
    affixes=affixes,
    scanning=st.booleans(),
    limit=st.sampled_from([2, 40]),
)
def test_the_index_equals_brute_force(texts, queries, affixes, scanning, limit):
    prefix, suffix = affixes
    texts = [prefix + text + suffix for text in texts]
    queries = [prefix + query + suffix for query in queries]
    queries += [text[1:] + "b" for text in texts]  # a deletion and an insertion
    queries += [text[:3] + text[4:2:-1] + text[6:] for text in texts]  # a swap and a deletion
    queries += [text[2:] for text in texts] + ["ab" + text for text in texts]
    expected = [brute_force(texts, query, limit) for query in queries]
    fewest_to_scan = 0 if scanning else 10**9
    with patch.multiple(
        edit_index,
        _FEWEST_CANDIDATES_TO_SCAN=fewest_to_scan,
        _QUERIES_AT_ONCE=7,
        _CANDIDATES_AT_ONCE=50,
    ):
        assert list(EditIndex(texts).search(queries, limit)) == expected


def test_the_nearest_text_comes_first():
    texts = ["algeria", "nigeria", "norway"]
    [neighbours] = EditIndex(texts).search(["nigeria"], limit=5)
    assert [(texts[position], distance) for distance, position in neighbours] == [
        ("nigeria", 0),
        ("algeria", 2),
    ]


def test_an_empty_index_finds_nothing():
    assert list(EditIndex([]).search(["a"], limit=1)) == [[]]


def test_no_queries_get_no_answers():
    assert list(EditIndex(["a"]).search([], limit=1)) == []
