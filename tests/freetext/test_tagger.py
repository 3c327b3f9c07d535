"""The tagger: its decoding, held to a search of all paths, and its use of context."""

from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.english.tokens import tokenize
from dqs.freetext import tagger

LABELS = 3
WORDS = 3
EDGE = -1


def score_of_path(path, words, scores, transitions):
    """Add up what each word and its neighbours give to its label, and the transitions."""
    padded = [EDGE, EDGE, *words, EDGE, EDGE]
    total = transitions[path[:-1], path[1:]].sum()
    for place, label in enumerate(path):
        for slot in range(len(tagger.OFFSETS)):
            total += scores[slot, padded[place + slot], label]
    return total


@given(st.integers(0, 1000), st.lists(st.integers(1, 5), min_size=1, max_size=4))
def test_viterbi_finds_the_best_of_all_paths(seed, lengths):
    rng = np.random.default_rng(seed)
    lengths = sorted(lengths, reverse=True)
    scores = rng.integers(10**6, size=(len(tagger.OFFSETS), WORDS + 1, LABELS))
    transitions = rng.integers(10**6, size=(LABELS, LABELS))
    in_sentence = np.arange(lengths[0])[:, None] < lengths
    ids = np.where(in_sentence, rng.integers(WORDS, size=in_sentence.shape), EDGE)
    paths = tagger._best_paths(ids, scores, transitions.astype(np.int32))
    for sentence, length in enumerate(lengths):
        words = ids[:length, sentence]
        all_paths = map(list, product(range(LABELS), repeat=length))
        best = max(score_of_path(path, words, scores, transitions) for path in all_paths)
        assert score_of_path(paths[:length, sentence].tolist(), words, scores, transitions) == best


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_context_decides_between_noun_and_verb(case):
    text = "They book a flight with B2B. The book is on the table."
    tokens = tokenize(pa.array([case(text)]))
    tags = tagger.tag(tokens, tagger.sentence_starts(tokens))
    nouns = [tokens.spellings[id].lower() for id in tokens.ids[tags >= tagger.Tag.NOUN]]
    assert nouns == ["flight", "b2b", "book", "table"]
