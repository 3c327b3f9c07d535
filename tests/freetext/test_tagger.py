from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.freetext import tagger
from dqs.freetext.tokens import tokenize


@given(st.integers(0, 1000), st.lists(st.integers(1, 5), min_size=1, max_size=4))
def test_viterbi_finds_the_best_of_all_paths(seed, lengths):
    rng, lengths = np.random.default_rng(seed), sorted(lengths, reverse=True)
    scores, transitions = rng.integers(10**6, size=(5, 4, 3)), rng.integers(10**6, size=(3, 3))
    ids = np.where(
        np.arange(lengths[0])[:, None] < lengths,
        rng.integers(3, size=(lengths[0], len(lengths))),
        -1,
    )
    paths = tagger._best_paths(ids, scores, transitions.astype(np.int32))
    for sentence, length in enumerate(lengths):
        padded = [-1, -1, *ids[:length, sentence], -1, -1]

        def total(path, padded=padded):
            own = sum(
                scores[s, padded[at + s], label] for at, label in enumerate(path) for s in range(5)
            )
            return own + transitions[path[:-1], path[1:]].sum()

        assert total(paths[:length, sentence].tolist()) == max(
            map(total, map(list, product(range(3), repeat=length)))
        )


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_context_decides_between_noun_and_verb(case):
    text = "They book a flight with B2B. The book is on the table."
    tokens = tokenize(pa.array([case(text)]))
    tags = tagger.tag(tokens, tagger.sentence_starts(tokens))
    nouns = [tokens.spellings[n].lower() for n in tokens.ids[tags >= tagger.Tag.NOUN]]
    assert nouns == ["flight", "b2b", "book", "table"]
