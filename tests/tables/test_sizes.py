"""Long rows do not make large batches, and outsized cells get a clear error or a verdict."""

import json
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest

import dqs
from dqs.columnar.cells import as_text
from dqs.tables import limits
from dqs.tables.places import Source
from dqs.tables.reading import open_table

WRITERS = {
    "in.csv": lambda frame, name: frame.to_csv(name, index=False),
    "in.xlsx": lambda frame, name: frame.to_excel(name, index=False),
    "in.jsonl": lambda frame, name: frame.to_json(name, orient="records", lines=True),
    "nested.jsonl": lambda frame, name: frame.map(lambda cell: [cell]).to_json(
        name, orient="records", lines=True
    ),
    "in.parquet": lambda frame, name: frame.to_parquet(name),
    "categories.parquet": lambda frame, name: frame.astype("category").to_parquet(name),
}


@pytest.mark.parametrize("name", WRITERS)
def test_long_rows_after_short_ones_come_in_small_batches(monkeypatch, name):
    monkeypatch.setattr(limits, "BATCH_BYTES", 100_000)
    WRITERS[name](pd.DataFrame({"a": ["x"] * 2000 + ["y" * 1000] * 6000}), name)
    with open_table(Source(name), ["a"]) as table:
        batches = [as_text(batch["a"]) for batch in table.batches]
    assert sum(map(len, batches)) == 8000
    assert max(batch.nbytes for batch in batches) < 1_500_000


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        ("1e99999999999999999999999", "out of range"),
        ("9" * 5000, "digits"),
        ("[" * 500 + "]" * 500, "nested"),
        ("[" * 100_000 + "]" * 100_000, "nested"),
    ],
    ids=["exponent", "digits", "deep", "deeper"],
)
def test_json_that_cannot_be_carried_is_refused_with_its_line(run, value, complaint):
    Path("in.jsonl").write_text(json.dumps({"State": "TN"}) + f'\n{{"x": {value}}}\n')
    error = run("cleanse in.jsonl --kb reference --map State=us-ca-state", 1).stderr
    assert "line 2" in error and complaint in error


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (Decimal("1e999999999"), "1E+999999999"),
        (Decimal("-1e-999999999"), "-1E-999999999"),
        (Decimal("0e999999999"), "0E+999999999"),
        (10**5000, "1" + "0" * 5000),
    ],
    ids=["large", "small", "zero", "long"],
)
@pytest.mark.parametrize("type", ["text", "integer", "decimal", "date"])
def test_an_outsized_number_in_a_dataframe_gets_a_verdict(cell, text, type):
    dqs.kb.create("kb")
    dqs.domain.create("kb", "d", type=type)
    frame = pd.DataFrame({"a": pd.Series([cell], dtype=object)})
    assert dqs.cleanse(frame, "kb@draft", {"a": "d"})["a_Source"][0] == text
    assert dqs.cleanse(frame, "kb@draft", {"a": "d"}, data_only=True)["a"][0] in (cell, text)


def test_a_list_that_holds_itself_is_an_error():
    loop = []
    loop.append(loop)
    with pytest.raises(dqs.DqsError, match="no JSON"):
        dqs.cleanse(pd.DataFrame({"a": [loop]}), "reference", {"a": "country"})
