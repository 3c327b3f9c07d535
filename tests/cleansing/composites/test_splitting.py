"""Splitting one cell among the members of a composite domain."""

import pandas as pd
import pytest

import dqs
from tests.cleansing.composites.records import MAP


@pytest.mark.parametrize(
    ("cell", "parts", "output", "status"),
    [
        ("Salt Lake City UT 84101", ["Salt Lake City", "UT", "84101"], None, "Correct"),
        ("la, Nevada 90001", ["la", "Nevada", "90001"], "Los Angeles, CA 90001", "Corrected"),
        (
            "Salt Lake Citty 84101",
            ["Salt Lake Citty", "", "84101"],
            "Salt Lake City 84101",
            "Corrected",
        ),
        ("Boston New York 02108", ["Boston", "New York", "02108"], None, "Suggested"),
        ("", ["", "", ""], None, "Correct"),
        ("a " * 30, ["", "", ""], None, "Invalid"),
    ],
)
def test_one_column_is_split_among_the_members(kb, cell, parts, output, status):
    [row] = (
        dqs.cleanse(pd.DataFrame({"x": [cell]}), kb, {"x": "place"}).fillna("").to_dict("records")
    )
    assert [row[f"x_{member}_Source"] for member in MAP] == parts
    assert (row["x_Output"], row["x_Status"]) == (output or cell, status)


def test_a_delimiter_splits_by_position(kb, run):
    run("composite create kb piped city state zip --delimiter '|'")
    [explanation] = dqs.explain(kb, "piped", "New, Town | Ohio |")
    assert explanation.steps["state"].startswith("'Ohio' -> 'OH'")
