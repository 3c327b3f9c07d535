"""Cleansing a DataFrame keeps its index, its other columns and their types."""

from unittest.mock import patch

import pandas as pd
import pytest

import dqs


@pytest.fixture
def frame():
    columns = {
        "n": [1, 2, 3],
        "State": ["Alberta", None, "Ohio"],
        7: pd.array([None, "a", 2.5], dtype=object),
        "kind": pd.Categorical(["x", "y", "x"]),
    }
    return pd.DataFrame(columns).set_axis(pd.Index(["b", "a", "b"], name="key"))


@pytest.mark.parametrize("batch_rows", [1, 100])
def test_the_index_and_other_columns_are_kept(geo, frame, batch_rows):
    before = frame.copy()
    with patch("dqs.jobs.cleanse.frames._BATCH_ROWS", batch_rows):
        result = dqs.cleanse(frame, kb="geo", map={"State": "state"})
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(result[["n", 7, "kind"]], before[["n", 7, "kind"]])
    assert result["State_Output"].fillna("-").tolist() == ["AB", "-", "Ohio"]
    assert result["Record Status"].tolist() == ["Corrected", "Correct", "Invalid"]
    assert result["State_Status"].dtype == pd.Series(["text"]).dtype  # `str` from pandas 3 on
    assert result["State_Confidence"].dtype == "float64"


def test_the_result_names_the_version(geo, frame):
    assert dqs.cleanse(frame, kb="geo", map={"State": "state"}).attrs["kb"] == "geo@1"


def test_data_only_keeps_the_columns(geo, frame):
    result = dqs.cleanse(frame, kb="geo", map={"state": "state"}, data_only=True)
    pd.testing.assert_frame_equal(result, frame.replace({"State": {"Alberta": "AB"}}))


def test_no_rows_still_give_the_columns(geo, frame):
    result = dqs.cleanse(frame[:0], kb="geo", map={"State": "state"})
    assert result.shape == (0, 10)


def test_a_record_has_its_worst_status():
    frame = pd.DataFrame({"a": ["TN", "Tenn.", "Tenn."], "b": ["TN", "TN", "Tasmania"]})
    result = dqs.cleanse(frame, "reference", {"a": "us-ca-state", "b": "us-ca-state"})
    assert result["Record Status"].tolist() == ["Correct", "Corrected", "New"]


@pytest.mark.parametrize(
    ("domain", "source", "output"),
    [
        ("country-code", "NA", "NA"),
        ("country-code", "Namibia", "NA"),
        ("country-code", "N/A", ""),
        ("country-code", "n.a.", ""),
        ("country-code", "UK", "GB"),
        ("country", "U.S.A.", "United States"),
        ("country", "Cote d’Ivoire", "Côte d'Ivoire"),
        ("country", "St Kitts & Nevis", "Saint Kitts and Nevis"),
        ("country", "Congo", "Congo"),
        ("us-ca-state", "NA", "NA"),
        ("us-ca-state", "Tenn", "TN"),
        ("us-ca-state", "Washington, D.C.", "DC"),
        ("us-ca-state-name", "PQ", "Quebec"),
    ],
)
def test_what_the_built_in_knowledge_base_makes_of_a_value(domain, source, output):
    assert dqs.explain("reference", domain, source)[0].output == output
