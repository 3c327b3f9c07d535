"""The profile's figures: exact ones against a slow twin, and estimates against the truth."""

import unicodedata
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.profiling.hashing import hashes_of
from dqs.profiling.records import Frequency, LengthRange
from dqs.profiling.table_profiler import profile_columns

CELLS = st.lists(
    st.none()
    | st.sampled_from(["N/A", " null ", "x" * 300, "x" * 301])
    | st.text("aB7-éЖ東٣ \t\n\u00a0\u200b\x00", max_size=4),
    max_size=40,
)
HIDDEN = "\t\u00a0\u200b\x00"


def profiled(cells, batch_rows=None, **options):
    frame = pd.DataFrame({"Column": pd.Series(cells, dtype=object)})
    batch_rows = batch_rows or len(frame) or 1
    batches = (frame[start : start + batch_rows] for start in range(0, len(frame), batch_rows))
    [column] = profile_columns(["Column"], batches, **options)
    return column


def profile_of(cells, batch_rows=None, **options):
    return profiled(cells, batch_rows, **options).profile


@pytest.fixture
def batches_stay_apart(monkeypatch):
    monkeypatch.setattr("dqs.profiling.table_profiler._ROWS_WORTH_A_STEP", 1)


def slow_shape(text):
    signs = {"Nd": "9", "Lu": "A", "Ll": "a", "Lo": "x"}
    shape = "".join(signs.get(unicodedata.category(letter), letter) for letter in text.strip())
    return shape if len(shape) <= 40 else shape[:40] + "…"


def slow_counts(texts):
    ranked = sorted(Counter(texts).items(), key=lambda entry: (-entry[1], entry[0]))
    return [Frequency(text, count) for text, count in ranked[:10]]


def has_stray_space(cell):
    return cell != cell.strip() or "  " in cell.replace("\u00a0", " ")


@given(CELLS, st.integers(1, 9))
def test_exact_figures_equal_those_of_a_slow_twin(batches_stay_apart, cells, batch_rows):
    filled = [cell for cell in cells if cell and cell.strip()]
    column = profile_of(cells, batch_rows)
    assert column.estimated == ()
    assert column.filled == len(filled)
    assert column.blank == len(cells) - len(filled)
    assert column.distinct == len(set(filled))
    assert column.placeholders == sum(
        cell.strip() in ("N/A", "null", "-", "--", "---") for cell in filled
    )
    assert column.stray_spaces == sum(map(has_stray_space, filled))
    assert column.line_breaks == sum("\n" in cell for cell in filled)
    assert column.invisible_characters == sum(bool(set(cell) & set(HIDDEN)) for cell in filled)
    assert list(column.shapes) == slow_counts(map(slow_shape, filled))
    if filled:
        lengths = list(map(len, filled))
        assert (column.lengths.shortest, column.lengths.longest) == (min(lengths), max(lengths))
        assert column.lengths.mean == round(sum(lengths) / len(lengths), 2)
        for bar in column.lengths.histogram:
            assert bar.count == sum(bar.shortest <= length <= bar.longest for length in lengths)
        assert sum(bar.count for bar in column.lengths.histogram) == len(filled)


@given(st.lists(st.text("ab é", min_size=1, max_size=3), max_size=60), st.integers(1, 9))
def test_the_commonest_values_equal_those_of_a_slow_twin(batches_stay_apart, cells, batch_rows):
    filled = [cell for cell in cells if cell.strip()]
    assert list(profile_of(cells, batch_rows).commonest) == slow_counts(filled)


@given(CELLS, st.integers(1, 9), st.integers(20, 600))
def test_the_batch_size_decides_neither_what_is_exact_nor_an_exact_profile(
    batches_stay_apart, cells, batch_rows, memory
):
    whole = profiled(cells, bytes_per_column=memory)
    in_batches = profiled(cells, batch_rows, bytes_per_column=memory)
    assert in_batches.profile.estimated == whole.profile.estimated
    if not whole.profile.estimated:
        assert in_batches == whole


@given(st.lists(st.text(max_size=30), unique=True))
def test_a_hash_depends_on_its_text_alone(texts):
    together = hashes_of(pa.array(["before", *texts], pa.string())[1:]).tolist()
    assert together == [hashes_of(pa.array([text]))[0] for text in texts]
    assert len(set(together)) == len(texts)


def sorted_column():
    """40,000 different ids, and only after them 20,000 e-mail addresses of 11 kinds."""
    ids = [f"{number}" for number in range(40_000)]
    mixed = [f"user{number % 10}@example.org" for number in range(15_000)]
    return [*ids, *mixed, *["late@example.org"] * 5_000, " N/A", None]


@pytest.fixture(scope="module")
def estimated():
    return profile_of(sorted_column(), 5_000, bytes_per_column=200_000)


def test_a_column_that_outgrows_its_memory_names_its_estimates(estimated):
    assert estimated.estimated == ("distinct", "commonest", "shapes", "type")


def test_the_estimate_of_distinct_values_is_close(estimated):
    assert estimated.distinct == pytest.approx(40_012, rel=0.04)


def test_a_common_value_is_found_though_it_comes_last(estimated):
    assert estimated.commonest[0] == Frequency("late@example.org", 5_000)


def test_the_sample_is_drawn_from_all_rows(estimated):
    assert estimated.type.name == "integer"
    assert estimated.type.share == pytest.approx(2 / 3, abs=0.06)
    assert estimated.shapes[0].count == pytest.approx(30_000, rel=0.12)


def test_blanks_placeholders_spaces_and_lengths_stay_exact(estimated):
    assert (estimated.blank, estimated.placeholders, estimated.stray_spaces) == (1, 1, 1)
    assert (estimated.lengths.shortest, estimated.lengths.longest) == (1, 17)


def test_estimates_are_the_same_in_every_run(estimated):
    assert profile_of(sorted_column(), 5_000, bytes_per_column=200_000) == estimated


def test_no_more_values_are_estimated_than_there_are_cells():
    for size in 3_000, 4_000, 5_000:
        column = profile_of(list(map(str, range(size))), 500, bytes_per_column=2_000)
        assert column.distinct <= size
        assert column.commonest == ()


def test_memory_does_not_grow_with_the_rows():
    held = []

    def batches():
        for start in range(0, 400_000, 20_000):
            held.append(pa.total_allocated_bytes())
            yield pd.DataFrame({"Id": pd.array(np.arange(start, start + 20_000), "int64[pyarrow]")})

    list(profile_columns(["Id"], batches(), bytes_per_column=50_000))
    assert max(held) - held[0] < 3_000_000  # the texts alone would take over 4 MB


def test_long_cells_are_cut_short_and_still_told_apart():
    start = "x" * 1_000_000
    column = profile_of([start + "a", start + "b", start + "a"], bytes_per_column=1_000)
    assert (column.distinct, column.estimated) == (2, ())
    assert column.commonest[0] == Frequency("x" * 200 + "…", 2)
    assert column.lengths.histogram == (LengthRange(1_000_001, 1_000_001, count=3),)


def test_the_examples_stand_for_the_whole_column():
    cells = [f"{number}" for number in range(3_000)] + [f"x{number}" for number in range(1_000)]
    column = profiled(cells)
    late = sum(count for text, count in column.examples.items() if text.startswith("x"))
    assert not column.examples_are_all_values
    assert sum(column.examples.values()) == 4_000
    assert late == pytest.approx(1_000, rel=0.3)


@pytest.mark.parametrize(
    ("cell", "shape"),
    [
        ("424-6200", "999-9999"),
        (" K1A 0b1 ", "A9A 9a9"),
        ("Jose\u0301", "Aaaa"),
        ("Москва", "Aaaaaa"),
        ("東京都１", "xxx9"),
        ("٠١٢-ب", "999-x"),
    ],
)
def test_shapes_are_found_in_any_script(cell, shape):
    assert profile_of([cell]).shapes == (Frequency(shape, 1),)


@pytest.mark.parametrize("cell", ["می\u200cخواهم", "👩\u200d🔬", "東京\u3000都", "Zoë"])
def test_what_a_script_needs_is_no_invisible_character(cell):
    assert profile_of([cell]).invisible_characters == 0


@pytest.mark.parametrize(
    ("cells", "placeholders"), [(["DE", "FR", "NA", "N/A"], 1), (["12.5", "7", "NA", "N/A"], 2)]
)
def test_na_is_a_placeholder_except_among_codes(cells, placeholders):
    assert profile_of(cells).placeholders == placeholders
