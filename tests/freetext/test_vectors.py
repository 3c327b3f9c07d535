"""Which words the dictionary keeps, and how they are counted and weighted."""

from math import log
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import dqs
from dqs.freetext.vectors import STOP_WORDS

words = st.sampled_from(["Cat", "cat", "dog", "the", "é", "XX-1", "a"])


def built(source, **options):
    dqs.vectors.build(source, "out", overwrite=True, **options)
    return dqs.vectors.load("out")


@settings(max_examples=40)
@given(
    st.lists(st.lists(words, max_size=8).map(" ".join), max_size=6),
    st.integers(1, 3),
    st.sampled_from([20, 10**6]),
)
def test_counts_equal_those_of_scikit_learn(texts, ngrams, batch_bytes):
    texts = [*texts, "dog"]
    peer = CountVectorizer(
        token_pattern=r"\S+", stop_words=list(STOP_WORDS), ngram_range=(1, ngrams)
    )
    expected = peer.fit_transform(texts).toarray()
    with patch("dqs.jobs.text.texts._TEXT_BYTES", batch_bytes):
        ours = built(texts, min_support=1, max_df_percent=100, ngrams=ngrams)
    frequencies = (expected > 0).sum(axis=0)
    assert ours.terms == peer.get_feature_names_out().tolist()
    assert (ours.tf.toarray() == expected).all() and ours.tf.has_sorted_indices
    assert (ours.counts == expected.sum(axis=0)).all()
    assert (ours.document_frequencies == frequencies).all()
    assert np.allclose(ours.matrix.toarray(), expected * np.log(len(texts) / frequencies))


@pytest.mark.parametrize(
    ("options", "terms"),
    [
        ({}, ["cats", "dog"]),
        ({"min_support": 1}, ["bird", "cats", "dog"]),
        ({"min_df": 2}, ["dog"]),
        ({"max_df_percent": 50}, ["cats"]),
        ({"exclude": ["cat"]}, ["dog"]),
        ({"stop_words": ["Dog"]}, ["cats", "the"]),
        ({"stop_words": ["the, dog"]}, ["cats"]),
        ({"stop_words": "none"}, ["cats", "dog", "the"]),
        ({"ngrams": 2, "min_support": 1, "exclude": ["bird"]}, ["cats", "cats dog", "dog"]),
    ],
)
def test_what_the_dictionary_keeps(options, terms):
    assert built(["The cats, cats dog", "the dog bird", None], **options).terms == terms


@pytest.mark.parametrize(("norm", "scale"), [(None, 1), (1, 7), (2, 5), (np.inf, 4)])
def test_each_keyed_vector_is_scaled_to_its_norm(norm, scale):
    frame = pd.DataFrame({"id": [7, 8], "text": ["x x x y y y y", ""]})
    ours = built(frame, column="text", key="id", norm=norm)
    weight = log(2) if norm is None else 1
    assert ours.keys == ["7", "8"]
    assert np.allclose(ours.matrix.toarray(), [[3 * weight / scale, 4 * weight / scale], [0, 0]])


@pytest.mark.parametrize(
    ("texts", "complaint"),
    [(["one one document"], "max_df_percent="), ([None, "the"], "no words"), ([], "no texts")],
)
def test_an_empty_dictionary_is_explained_and_nothing_is_written(texts, complaint):
    with pytest.raises(dqs.DqsError, match=complaint):
        built(texts)
    assert not Path("out").exists()


def test_names_with_signs_are_words(workspace):
    dqs.vectors.build(["C/C++ on .NET", "C#, net"], "v", min_support=1)
    assert list(dqs.vectors.load("v").terms) == [".net", "c", "c#", "c++", "net"]
