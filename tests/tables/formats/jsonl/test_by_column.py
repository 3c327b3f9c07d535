"""The column parser reads what the line parser does: the same cells, types and errors."""

import json
import random
import struct
from pathlib import Path
from types import SimpleNamespace

import pytest

from dqs.columnar.cells import cells_of, columns_of
from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.formats.jsonl import reader
from dqs.tables.formats.jsonl.by_column import ColumnParser
from dqs.tables.places import Source
from dqs.tables.reading import open_table

TEXTS = ["", "NA", "null", "02108", "2024-01-31", "2024-01-31 10:00:00", 'a "b": c', "\\", "\n\0"]
TEXTS += ["Zoë", "東京 😀", "\u2028", '{"a": 1}', "/"]
NUMBERS = ["0", "-0", "-0.0", "1.0", "1.50", "1e2", "1E+2", "1e-400", "5e-324", "1e400"]
NUMBERS += [str(2**63 - 1), str(2**63), str(-(2**63)), "0.10000000000000001", "9007199254740993.0"]
NUMBERS += ["562949953421312.2", "562949953421312.3", "562949953421312.25", "1234567890.123456789"]
NESTED = ["[]", "{}", '[1, 2.50, "\\u00e9", null]', '{"a": {"b": 0.12345678901234567890}}']
ODD_VALUES = ["NaN", "-Infinity", '"\t"', '"\\ud800"', '["\\udc00"]', '{"x":1,"x":2}', "1e401"]
ODD_VALUES += ["01", "1.", ".5", "+1", "-", "tru", '"\\x"', "[1,]", "[" * 200 + "]" * 200]
ODD_LINES = ["", " ", "null", "[{}]", "{}", "{}{}", '{"a":', "1}", '{"a":1,"a":2}', '{"a":1,}']
ODD_LINES += ['{"a":null,"\\u0061":2}', '{"\\"":1}', '{"\\ud800":1}', ' {"late":1} ', "\f{}"]
KEYS = ["a", "b", "", "Größe", "a b", "a/b", "field0", "__class__"]


def any_float(rng):
    [number] = struct.unpack("d", rng.randbytes(8))
    return repr(number).replace("nan", "0.0").replace("inf", "1.0")


VALUES = [
    lambda rng: json.dumps(rng.choice(TEXTS), ensure_ascii=rng.random() < 0.5),
    lambda rng: str(rng.randint(-(10**12), 10**12)),
    lambda rng: repr(round(rng.uniform(-1000, 1000), rng.randrange(20))),
    lambda rng: f"{rng.random():.{rng.randrange(1, 19)}f}",
    lambda rng: rng.choice(["true", "false"]),
    lambda rng: rng.choice(NUMBERS),
    lambda rng: rng.choice(NESTED),
    lambda rng: "null",
    any_float,
]


def random_file(rng):
    kinds = {key: rng.sample(VALUES, rng.choice([1, 1, 2])) for key in rng.sample(KEYS, 3)}
    colon, comma = rng.choice([(":", ","), (": ", ", "), (" :\t", " , ")])
    lines = []
    for _ in range(rng.randint(1, 8)):
        values = {key: rng.choice(kinds[key])(rng) for key in kinds if rng.random() < 0.9}
        if rng.random() < 0.15:
            values[rng.choice(KEYS)] = rng.choice(ODD_VALUES + ["null"] * 40)
        members = [json.dumps(key) + colon + value for key, value in values.items()]
        lines.append(f"{{{comma.join(members)}}}")
        if rng.random() < 0.05:
            lines.append(rng.choice(ODD_LINES))
    return rng.choice(["\n", "\r\n", "\r"]).join(lines) + rng.choice(["", "\n", "\n\n"])


def read():
    """Give all that a job can see of in.jsonl. `repr` tells 1 from 1.0 and from True."""
    try:
        with open_table(Source("in.jsonl")) as table:
            batches = [
                (list(batch.index), [(c.dtype, repr(cells_of(c))) for c in columns_of(batch)])
                for batch in table.batches
            ]
            return table.names, batches, table.notes.empty_rows
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("block_bytes", [150, 100_000])
def test_both_parsers_read_the_same(monkeypatch, block_bytes):
    # Only the blocks shrink, so that both parsers make one batch of each.
    monkeypatch.setattr("dqs.tables.reading.limits", SimpleNamespace(**vars(limits)))
    monkeypatch.setattr("dqs.tables.reading.limits.BATCH_BYTES", block_bytes)
    rng = random.Random(block_bytes)
    for _ in range(200):
        text = random_file(rng)
        Path("in.jsonl").write_bytes(text.encode())
        by_column = read()
        with monkeypatch.context() as patch:
            patch.setattr(ColumnParser, "parse", lambda *_: None)
            assert by_column == read(), text


def test_ordinary_lines_need_no_line_parser(monkeypatch):
    monkeypatch.delattr(reader, "_records")
    Path("in.jsonl").write_bytes(
        b'{"day": "2024-01-31", "n": 1, "ok": true, "Gr\\u00f6\\u00dfe": "\\"L\\""}\r\n\r\n'
        b'{"n": 0.1234567890123456789, "ok": null, "tags": [1.5]}\r\n'
    )
    names, [(rows, columns)], empty_rows = read()
    assert (names, rows, empty_rows) == (["day", "n", "ok", "Größe", "tags"], [1, 3], 1)
    assert [cells for _, cells in columns] == [
        "['2024-01-31', None]",
        "[1, Decimal('0.1234567890123456789')]",
        "[True, None]",
        "['\"L\"', None]",
        "[None, [1.5]]",
    ]


def test_lines_that_share_no_key_are_refused_for_their_columns():
    Path("in.jsonl").write_text("".join(f'{{"{key}": 1}}\n' for key in range(20_000)))
    assert "has 20,000 columns" in read()
