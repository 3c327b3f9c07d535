"""Writing at once gives the file that holding back every batch in a `Spool` would."""

import random
from contextlib import closing
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dqs.columnar.cells import batch_of
from dqs.tables.batches.spool import Spool
from dqs.tables.formats.parquet import row_groups, writer
from dqs.tables.places import Destination
from dqs.tables.table import Column

COLUMNS = [
    pa.nulls(2),
    pa.array([None, None], pa.int64()),
    pa.array(["a", None]),
    pa.array(["a", "b"], pa.large_string()),
    pa.array(["a", "a"]).dictionary_encode(),
    pa.DictionaryArray.from_arrays([1, 0], ["b", "b"]),
    pa.DictionaryArray.from_arrays([0, None], pa.array([None], pa.string())),
    pa.DictionaryArray.from_arrays(pa.array([2, 0], pa.int8()), ["c", "unused", None]),
    pa.array([1, None]),
    pa.array([1, 2**60 + 1]),
    pa.array([1.0, float("inf")]),
    pa.array([0.1, None], pa.float32()),
    pa.array([True, False]),
    pa.array([date(2024, 1, 31), None]),
    pa.array([datetime(2024, 1, 31), None], pa.timestamp("s")),
    pa.array([1, None], pa.timestamp("ns", "Europe/Oslo")),
    pa.array([time(1), None], pa.time32("s")),
    pa.array([Decimal("1.50"), None]),
    pa.array([[1], None]),
    pa.array([b"0123456789abcdef", None], pa.uuid()),
    pa.array([1, None], pa.duration("s")),
    pa.array([1, None], pa.uint32()),
    pa.array([{"a": "b"}, None]),
    pd.Series([1, "a"], dtype=object),
    pd.Series([1, 1.5], dtype=object),
]
DECLARED = [pa.null(), pa.string(), pa.int64(), pa.decimal128(10, 4)]


def through_a_spool(batches, columns):
    with closing(Spool(columns)) as spool:
        for batch in batches:
            spool.add(batch)
        schema = pa.schema(zip("ab", spool.types(), strict=True))
        parts = [pa.record_batch(arrays, schema) for arrays in spool.batches()]
        pq.write_table(pa.Table.from_batches(parts, schema), "slow.parquet")
    return pq.read_table("slow.parquet")


def at_once(batches, columns):
    with (
        Path("fast.parquet").open("w+b") as stream,
        closing(writer.ParquetWriter(stream, Destination("fast.parquet"), columns)) as file,
    ):
        for batch in batches:
            file.write(batch)
        file.finish([])
    return pq.read_table("fast.parquet")


def test_text_in_dictionaries_is_plain_text_in_the_file():
    rng = random.Random(0)
    batches = []
    for _ in range(20):
        texts = pa.array(rng.choices(["", "a", "b", "é", None], k=6), pa.string())
        indices = pa.array(rng.choices([None, *range(6)], k=30), pa.int32())
        coded = pa.DictionaryArray.from_arrays(indices, texts)[5:]
        columns = [coded, rng.choice([coded, coded.cast(pa.string())])]
        batches.append(batch_of(["a", "b"], columns, pd.RangeIndex(25)))
    columns = [Column("a"), Column("b")]
    assert at_once(batches, columns) == through_a_spool(batches, columns)
    assert pq.read_metadata("fast.parquet").metadata == pq.read_metadata("slow.parquet").metadata


def test_a_long_text_that_repeats_counts_in_full_towards_a_row_group(monkeypatch):
    monkeypatch.setattr(row_groups, "_ROW_GROUP_BYTES", 100_000)
    coded = pa.array(["x" * 1000] * 100).dictionary_encode()
    at_once([batch_of(["a"], [coded], pd.RangeIndex(100))] * 3, [Column("a")])
    assert pq.read_metadata("fast.parquet").num_row_groups == 3


def test_the_text_of_a_reject_is_nowhere_in_the_result(run):
    Path("in.csv").write_text("Count\n" + "1\n" * 9 + "Zzyzx\n")
    run("kb create kb")
    run("domain create kb count --type integer")
    run("cleanse in.csv --kb kb@draft --map Count=count -o out.parquet --rejects r.csv")
    assert "Zzyzx" in Path("r.csv").read_text()
    assert b"Zzyzx" not in Path("out.parquet").read_bytes()


@pytest.mark.parametrize("group_bytes", [1, 10_000])
def test_types_that_change_midway_give_the_same_table(monkeypatch, group_bytes):
    monkeypatch.setattr(row_groups, "_ROW_GROUP_BYTES", group_bytes)
    rng = random.Random(group_bytes)
    for _ in range(150):
        columns = [Column(name, rng.choice(DECLARED)) for name in "ab"]
        cells = rng.choices(COLUMNS, k=2)
        batches = []
        for _ in range(rng.randrange(5)):
            batches.append(batch_of(["a", "b"], cells, pd.RangeIndex(2)))
            if rng.random() < 0.4:
                cells[rng.randrange(2)] = rng.choice(COLUMNS)
        assert at_once(batches, columns) == through_a_spool(batches, columns)
