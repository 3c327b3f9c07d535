"""Building vectors from a folder of files, and dumping them."""

from pathlib import Path

import pytest


@pytest.fixture
def mahout_vectors(run):
    """The folder `out`, built from the twelve files in `docs`."""
    Path("docs").mkdir()
    texts = ["rare rare common all", "rare common all", *["common all"] * 9, "all"]
    for number, text in enumerate(texts):
        Path(f"docs/{number:02}").write_text(text)
    run("vectors build docs -o out --weighting mahout")


def test_the_first_vectors_are_dumped_with_mahouts_weights(mahout_vectors, run):
    assert run("vectors dump out --num-items 2").stdout == (
        "Key: /00: Value: {0:1.0,1:3.374729871749878}\n"
        "Key: /01: Value: {0:1.0,1:2.386294364929199}\n"
    )


def test_a_dump_can_show_words_in_place_of_indices(mahout_vectors, run):
    assert run("vectors dump out --terms").stdout.endswith("{common:1.0}\nKey: /11: Value: {}\n")


def test_a_dump_can_count_all_vectors_or_those_of_each_key(mahout_vectors, run):
    assert run("vectors dump out --count").stdout == "Count: 12\n"
    assert "Facet: /03: Count: 1" in run("vectors dump out --facets").stdout


def test_vectors_are_not_replaced_unasked(mahout_vectors, run):
    assert "--overwrite" in run("vectors build docs -o out", 1).stderr


def test_vectors_are_never_written_into_their_source(mahout_vectors, run):
    assert "inside the source" in run("vectors build docs -o docs/out", 1).stderr
