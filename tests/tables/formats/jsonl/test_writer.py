"""Arrow writes each cell of JSON Lines just as `encode` does."""

import io
import random
import struct
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest

from dqs.columnar.cells import batch_of, cells_of
from dqs.tables.formats.jsonl.exact_json import encode
from dqs.tables.formats.jsonl.writer import JsonLinesWriter
from dqs.tables.places import Destination
from dqs.tables.table import Column

CHARACTERS = [*map(chr, range(128)), *'\\\\\\"""nué\u2028😀']
EDGES = [0.0, -0.0, 1e-4, 9.9e-5, 9e9, 1e10, 1e15, 1e16, float("inf"), float("nan")]


def text(rng):
    return "".join(rng.choices(CHARACTERS, k=rng.randrange(6)))


def number(rng):
    return rng.choice(
        [
            rng.choice(EDGES),
            struct.unpack("d", rng.randbytes(8))[0],
            round(rng.uniform(-1, 1) * 10 ** rng.randint(-6, 17), rng.randrange(20)),
            rng.randrange(2**45) / 2 ** rng.randint(10, 45),  # these may round either way
        ]
    )


def moment(rng):
    return datetime(2024, 1, 31) + timedelta(microseconds=rng.choice([0, 1, 10**6, 10**11]))


CELLS = {
    pa.string(): text,
    pa.large_string(): text,
    pa.dictionary(pa.int32(), pa.string()): text,
    pa.int64(): lambda rng: rng.randint(-(2**63), 2**63 - 1),
    pa.float64(): number,
    pa.float32(): lambda rng: round(rng.random(), 3),
    pa.bool_(): lambda rng: rng.random() < 0.5,
    pa.null(): lambda rng: None,
    pa.date32(): lambda rng: date(rng.randint(1, 9999), 1, 31),
    pa.timestamp("us"): moment,
    pa.timestamp("ns", "Europe/Oslo"): moment,
    pa.time64("us"): lambda rng: time(rng.randrange(24)),
    pa.duration("s"): lambda rng: rng.randint(-(10**6), 10**6),
    pa.decimal128(20, 9): lambda rng: Decimal(rng.randrange(1000)).scaleb(-9),
    pa.binary(): lambda rng: rng.randbytes(2),
    pa.list_(pa.string()): lambda rng: [text(rng)],
}


@pytest.mark.parametrize("kind", CELLS, ids=str)
def test_a_column_is_written_as_its_cells_are(kind):
    rng = random.Random(0)
    cells = [None if rng.random() < 0.1 else CELLS[kind](rng) for _ in range(3000)]
    array = pa.array(cells, kind)[5:]
    index = pd.RangeIndex(len(array))
    objects = pd.Series(cells[5:], dtype=object)
    batch = batch_of(["a", 'b"'], [array, objects], index)
    stream = io.BytesIO()
    writer = JsonLinesWriter(stream, Destination("out.jsonl"), [Column("a"), Column('b"')])
    writer.write(batch)
    writer.write(batch[:0])
    pairs = zip(cells_of(batch["a"]), objects, strict=True)
    expected = [f'{{"a": {encode(first)}, "b\\"": {encode(second)}}}' for first, second in pairs]
    assert stream.getvalue().decode().split("\n") == [*expected, ""]
