"""A policy in an exported folder and in a diff."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.errors import InputError
from dqs.knowledge.diff import diff
from dqs.knowledge.parts import weights_file
from dqs.knowledge.records import Weights
from dqs.store.formats import folder_reader, folder_writer
from tests.knowledge.examples import FULL, NIGHTLY

LEAVES = st.none() | st.booleans() | st.integers() | st.text(max_size=4)
LEAVES |= st.floats(allow_nan=False, allow_infinity=False)
NAMES = st.text("a/#%25 é", max_size=4)
DATA = st.recursive(
    LEAVES, lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner), max_leaves=8
)


@given(st.dictionaries(NAMES, DATA, min_size=1))
def test_weights_are_read_back_exactly_in_any_order(data):
    rows = sorted(weights_file.as_rows(data), reverse=True)
    read_back = weights_file.from_rows(rows)
    assert json.dumps(read_back, sort_keys=True) == json.dumps(data, sort_keys=True)


def test_new_weights_are_a_few_short_lines_in_a_diff():
    shares = {"City": 0.5, "Name": 0.5}
    weights = Weights.of(records=9, is_linked=True, shares=shares, model={"bits": [*range(500)]})
    changes = diff(FULL, replace(FULL, policies=(replace(NIGHTLY, weights=weights),)))
    assert [change.name for change in changes] == ["fitted", "of City", "of Name"]
    assert changes[0].after.startswith("on 9 records (")
    assert (changes[1].before, changes[1].after) == ("25%", "50%")


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("knowledge-base.toml", 'domain = "city:alone"', 'domain = "town"', "No domain 'town'"),
        ("knowledge-base.toml", "city:alone", "city:apart", "neither a domain nor city:alone"),
        ("knowledge-base.toml", '"Name:surname"', "7", "is text, not 7"),
        ("nightly.csv", "records,1200", "records,many", "must be a number or a quoted text"),
        ("nightly.csv", "records,1200", "records,NaN", "must be a number or a quoted text"),
        ("nightly.csv", "records,1200", "records,1\nrecords,2", "listed twice"),
        ("nightly.csv", "records,1200", "", "edited or damaged"),
        ("nightly.csv", "0.30000000000000004", "0.3", "edited or damaged"),
        ("nightly.csv", "#1", "#2", "have a gap"),
    ],
)
def test_a_damaged_policy_is_refused(file, old, new, problem):
    folder_writer.write(FULL, "kb", Path("out"))
    path = Path("out", file)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=problem):
        folder_reader.read(Path("out"))
