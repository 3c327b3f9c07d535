"""A table that is too large to match is refused before any work is done on it."""

import pyarrow as pa
import pytest

from dqs.errors import InputError
from dqs.matching import MatchColumn, MatchSetup, Role, choose_setup, find_duplicates, link_records

NAMES = [f"c{number}" for number in range(200)]


def blank_table(row_count, column_count):
    """Make a table that takes no memory, however large it is."""
    return pa.table({name: pa.nulls(row_count) for name in NAMES[:column_count]})


def setup_for(column_count):
    return MatchSetup(tuple(MatchColumn(name, Role.TEXT) for name in NAMES[:column_count]))


def test_too_many_records_are_refused():
    with pytest.raises(InputError, match="more than 10,000,000 records"):
        find_duplicates(blank_table(10_000_001, 1), setup_for(1))


def test_both_tables_of_a_link_count():
    with pytest.raises(InputError, match="more than 10,000,000 records"):
        link_records(blank_table(5_000_001, 1), blank_table(5_000_000, 1), setup_for(1))


def test_too_many_cells_are_refused_with_the_number_of_columns_that_would_do():
    with pytest.raises(InputError, match="1,000,000 records of 200 columns") as refusal:
        choose_setup(blank_table(1_000_000, 200))
    assert "at most 100 columns" in str(refusal.value.remedy)


def test_a_stored_setup_is_held_to_the_limit_of_cells():
    with pytest.raises(InputError, match="more than 100,000,000 cells"):
        find_duplicates(blank_table(1_000_000, 200), setup_for(200))


def test_only_the_named_columns_count(monkeypatch):
    monkeypatch.setattr("dqs.matching.setup.MAX_CELLS", 20)
    setup = choose_setup(blank_table(10, 5), on={"c0": Role.TEXT, "c1": Role.TEXT})
    assert [column.name for column in setup.columns] == ["c0", "c1"]
