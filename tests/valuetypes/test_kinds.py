"""Cells that are numbers or dates in their source."""

from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import dqs


@pytest.fixture
def kb(geo):
    dqs.domain.create("geo", "amount", type="decimal", locale="de_DE")
    dqs.value.placeholder("geo", "amount", "-999")
    dqs.domain.create("geo", "day", type="date", format="dd.mm.yyyy")
    dqs.value.correct("geo", "day", "1900-01-01", "2000-01-01")
    return "geo@draft"


def test_a_typed_cell_skips_the_locale(kb):
    frame = pd.DataFrame({"x": [1.234, "1.234", -999.0, "-999,0"]})
    outputs = dqs.cleanse(frame, kb, {"x": "amount"})["x_Output"]
    assert outputs.tolist() == ["1.2340", "1234", "", ""]


def test_data_only_keeps_a_matching_type_in_a_file(kb, run):
    columns = {"a": [Decimal("1.234"), Decimal(-999)], "d": [date(2024, 3, 4), date(1900, 1, 1)]}
    pq.write_table(pa.table(columns | {"t": ["4 Mar 2024", None]}), "in.parquet")
    maps = "--map a=amount --map d=day --map t=day"
    run(f"cleanse in.parquet --kb {kb} {maps} --data-only -o out.parquet")
    assert pq.read_table("out.parquet").to_pydict() == {
        "a": [Decimal("1.234"), None],
        "d": [date(2024, 3, 4), date(2000, 1, 1)],
        "t": ["04.03.2024", None],
    }


def test_data_only_keeps_a_matching_type_in_a_data_frame(kb):
    frame = pd.DataFrame({"a": [1.5, 2.0], "d": [datetime(1900, 1, 1), None]})
    result = dqs.cleanse(frame, kb, {"a": "amount", "d": "day"}, data_only=True)
    assert (result["a"].dtype, result["d"][0]) == ("float64", datetime(2000, 1, 1))
