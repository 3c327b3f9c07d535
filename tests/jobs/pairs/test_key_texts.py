"""A key is the same text from every kind of source, and a pair's name holds it exactly."""

from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.errors import InputError
from dqs.jobs.pairs.keys import PairName, key_text, key_texts, pair_names, rows_by_key

TEXTS = st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=8).filter(str.strip)


@pytest.mark.parametrize("key", [7, 7.0, "7", "7.0", " 7 ", Decimal("7.00")])
def test_a_whole_number_is_one_key_whatever_its_type(key):
    assert key_text(key) == "7"


@pytest.mark.parametrize("key", ["007", "7.10", "A7.0", "a7"])
def test_other_keys_stay_as_they_are(key):
    assert key_text(key) == key


@pytest.mark.parametrize("key", [None, "", " ", float("nan")])
def test_a_blank_is_no_key(key):
    with pytest.raises(InputError, match="cannot be blank"):
        key_text(key)


def test_a_key_that_two_rows_have_finds_neither():
    texts = key_texts(pa.array(["7", "7.0", "007", None]))
    assert rows_by_key(texts, {"7", "007", "8"}) == {"007": 2}


@given(column=TEXTS, other_column=st.none() | TEXTS, first=TEXTS, second=TEXTS)
def test_a_pair_is_read_back_from_its_name(column, other_column, first, second):
    [name] = pair_names(column, other_column, pa.array([first]), pa.array([second])).to_pylist()
    assert name.isascii()
    assert PairName.parse(name) == PairName(
        key=column.strip(),
        other_key=other_column and other_column.strip(),
        first=key_text(first),
        second=key_text(second),
    )
