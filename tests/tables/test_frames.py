"""Arrow tables and Polars frames come back as their own kind, with their own types."""

import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest

import dqs

PEOPLE = {
    "Id": [1, 2, 3],
    "Name": ["Ann Lee", "Ann Lee", "Bob Stone"],
    "Email": ["ann.lee@example.org", "ann.lee@example.org", "bob@example.org"],
    "State": ["Tennessee", None, "Alberta"],
}
MAP = {"State": "us-ca-state"}
MOMENTS = [datetime(2024, 1, 2, 3, 4), None, datetime(1999, 1, 1)]


def arrow_table():
    others = {
        "big": pa.array([2**63 + 1, None, 3], pa.uint64()),
        "small": pa.array([0.1, None, 2], pa.float32()),
        "money": pa.array([Decimal("1.10"), None, Decimal(2)], pa.decimal128(9, 2)),
        "moment": pa.array(MOMENTS, pa.timestamp("ns", "Asia/Tokyo")),
        "kind": pa.array(["a", None, "b"], pa.dictionary(pa.int8(), pa.string())),
        "viewed": pa.array(["a", None, "b"], pa.string_view()),
        "large": pa.array(["a", None, "b"], pa.large_string()),
        "tags": pa.array([[1], None, []], pa.list_(pa.int16())),
        "point": pa.array([{"x": 1}, None, {"x": None}]),
        "blanks": pa.nulls(3),
    }
    table = pa.table(PEOPLE | others)
    key = pa.field("Id", pa.int64(), nullable=False, metadata={"unit": "none"})
    table = table.cast(table.schema.set(0, key)).replace_schema_metadata({"owner": "sales"})
    return pa.concat_tables([table[:1], table[1:]])


def polars_frame():
    pl = pytest.importorskip("polars")
    others = [
        pl.Series("size", ["S", None, "L"], pl.Enum(["S", "M", "L"])),
        pl.Series("kind", ["a", None, "b"], pl.Categorical),
        pl.Series("huge", [2**100, None, 1], pl.Int128),
        pl.Series("day", [date(2024, 1, 2), None, date(1, 1, 1)]),
        pl.Series("moment", MOMENTS, pl.Datetime("ms", "Asia/Tokyo")),
        pl.Series("pair", [[1, 2], None, [3, 4]], pl.Array(pl.Int8, 2)),
        pl.Series("point", [{"x": "a"}, None, {"x": None}]),
        pl.Series("ratio", [float("nan"), None, 0.1], pl.Float32),
    ]
    return pl.DataFrame(PEOPLE).with_columns(others)


@pytest.fixture(params=[arrow_table, polars_frame])
def frame(request):
    return request.param()


def names_of(frame):
    return frame.column_names if isinstance(frame, pa.Table) else frame.columns


def assert_carried(result, frame, left_out=()):
    names = [name for name in names_of(frame) if name not in left_out]
    assert type(result) is type(frame)
    assert result.select(names).schema == frame.select(names).schema
    assert result.select(names).equals(frame.select(names))


def cells(frame, name):
    return pa.chunked_array(frame[name]).to_pylist()


@pytest.mark.parametrize("rows", [3, 0])
def test_a_cleanse_keeps_the_other_columns_exactly(frame, rows):
    result = dqs.cleanse(frame[:rows], "reference", MAP)
    assert_carried(result, frame[:rows], ["State"])
    assert cells(result, "State_Output") == ["TN", None, "AB"][:rows]
    assert cells(result, "Record Status") == ["Corrected", "Correct", "Corrected"][:rows]


def test_data_only_and_snake_names(frame):
    result = dqs.cleanse(frame, "reference", MAP, data_only=True, names="snake")
    assert cells(result, "state") == ["TN", None, "AB"]
    assert_carried(result, frame, PEOPLE)


def test_a_typed_column_that_is_mapped_keeps_its_type():
    dqs.kb.create("shop")
    dqs.domain.create("shop", "count", type="integer")
    table = pa.table({"n": pa.array([1, None], pa.int16())})
    assert dqs.cleanse(table, "shop@draft", {"n": "count"}, data_only=True).equals(table)


@pytest.mark.parametrize("on", [["Name", "Email"], []])
def test_a_match_gives_all_its_tables_in_that_kind(frame, on):
    result = dqs.match(frame, key="Id", on=on)
    assert_carried(result.records, frame)
    assert_carried(result.golden[1:], frame[2:])
    assert cells(result.records, "Cluster Size") == [2, 2, 1]
    assert type(result.pairs) is type(frame) and len(result.pairs) == 1
    again = dqs.match(frame, key="Id", on=on, previous=result)
    assert cells(again.records, "Cluster Id") == cells(result.records, "Cluster Id")


def test_a_link_may_mix_kinds(frame):
    result = dqs.match(frame, pd.DataFrame(PEOPLE)[2:], key="Id", on=["Name", "Email"])
    assert cells(result.records, "Match Key") == [None, None, 3]


def test_arrow_keeps_its_metadata():
    schema = dqs.cleanse(arrow_table(), "reference", MAP).schema
    assert (schema.metadata, schema[0].metadata) == ({b"owner": b"sales"}, {b"unit": b"none"})


def test_polars_is_not_needed():
    code = """
import sys
sys.modules["polars"] = None
import dqs, pyarrow
dqs.cleanse(pyarrow.table({"a": ["Ohio"]}), "reference", {"a": "us-ca-state"})
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_profile_and_discover_read_them_too(frame, geo):
    assert dqs.profile(frame).records == 3
    assert list(dqs.discover(frame, "geo", {"State": "state"}).profiles) == ["state"]


def test_a_field_that_is_named_like_a_type_keeps_its_cells():
    polars = pytest.importorskip("polars")
    moments = polars.Series("ObjectSeen", [1, 2, 3], polars.Datetime("ns"))
    frame = polars.DataFrame(PEOPLE).with_columns(Nested=moments.to_frame().to_struct())
    assert dqs.cleanse(frame, "reference", MAP)["Nested"].equals(frame["Nested"])


def test_a_path_in_place_of_a_frame_is_told_to_be_read_first():
    with pytest.raises(dqs.DqsError, match="not a path") as refusal:
        dqs.cleanse("orders.csv", "reference", {"State": "us-ca-state"})
    assert refusal.value.remedy == "Read the file into one first."
