from collections import Counter
from math import log1p, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.similarity import TrigramIndex

words = st.text("abé😀", max_size=8)
LEAST_LIKENESS = 0.2


def trigrams(text):
    padded = f" {text} "
    return [padded[start : start + 3] for start in range(len(text))]


def likeness_to_each(texts, query):
    """The slow twin of the index, which works out the likeness of the query to every text."""
    text_counts = Counter()
    for text in texts:
        text_counts.update(set(trigrams(text)))

    def weight(some_trigrams):
        rarities = [log1p(len(texts) / max(text_counts[trigram], 1)) for trigram in some_trigrams]
        return sum(int(100 * rarity) for rarity in rarities)

    def likeness(text):
        shared = [trigram for trigram in trigrams(query) if trigram in trigrams(text)]
        norms = sqrt(weight(trigrams(query)) + 1) * sqrt(weight(trigrams(text)) + 1)
        return weight(shared) / norms

    return [likeness(text) for text in texts]


@given(st.lists(words, min_size=1, max_size=15), st.lists(words, max_size=5), st.integers(1, 5))
def test_the_index_equals_brute_force(texts, queries, limit):
    queries = queries + [text + "a" for text in texts]
    for query, positions in zip(queries, TrigramIndex(texts).search(queries, limit), strict=True):
        likeness = likeness_to_each(texts, query)
        best = sorted((value for value in likeness if value >= LEAST_LIKENESS), reverse=True)
        assert [likeness[position] for position in positions] == pytest.approx(best[:limit])


def test_rare_words_find_a_name_among_many_alike():
    names = [f"university of town{number}" for number in range(5000)] + ["university of zagreb"]
    assert TrigramIndex(names).search(["zagreb university", "qqqq"], limit=1) == [[5000], []]


def test_a_text_far_behind_the_best_can_be_left_out():
    index = TrigramIndex(["guinea", "equatorial guinea", "france"])
    answers = index.search(["guinea", "guinea"], limit=5, shares_of_best=[0, 0.9])
    assert answers == [[0, 1], [0]]
