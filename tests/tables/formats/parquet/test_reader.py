"""Parquet's old timestamps, and a table that is a folder of parts."""

import struct
import subprocess
import sys
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import dqs

OPTIONS = "--kb reference --map State=us-ca-state --data-only"
JULIAN_DAY_OF_ORDINAL_ZERO = 1_721_425


def save(path, columns, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path, **options)


def save_int96(*moments):
    """Save INT96 timestamps, each given as a day and its nanoseconds, and then a NULL.

    Arrow cannot hold them all, so it writes small numbers, which are then replaced in the file's
    bytes.
    """
    marks = pa.array([*range(1, len(moments) + 1), None], pa.timestamp("ns"))
    uncompressed = {"compression": "none", "use_dictionary": False, "store_schema": False}
    columns = {"State": ["TN"] * len(marks), "X": marks}
    save("in.parquet", columns, use_deprecated_int96_timestamps=True, **uncompressed)

    def stored(day, nanoseconds):
        return struct.pack("<qi", nanoseconds, day.toordinal() + JULIAN_DAY_OF_ORDINAL_ZERO)

    data = Path("in.parquet").read_bytes()
    for mark, moment in enumerate(moments, 1):
        data = data.replace(stored(date(1970, 1, 1), mark), stored(*moment))
    Path("in.parquet").write_bytes(data)


@pytest.mark.parametrize(("frequency", "shown"), [("M", "2024-01"), ("Q", "2024Q1")])
def test_a_period_is_read_as_pandas_shows_it(run, frequency, shown):
    periods = pd.PeriodIndex(["2024-01", None], freq=frequency)
    pd.DataFrame({"State": "TN", "X": periods}).to_parquet("in.parquet")
    job = f"cleanse in.parquet {OPTIONS}"
    # Arrow knows the type only in a process where pandas has written or read Parquet.
    fresh = subprocess.check_output([sys.executable, "-m", "dqs", *job.split()], text=True)
    assert run(job).stdout == fresh == f"State,X\nTN,{shown}\nTN,\n"


def test_int96_keeps_far_years(run):
    save_int96((date.max, 0), (date.min, 1000))
    run(f"cleanse in.parquet {OPTIONS} -o out.parquet")
    expected = [datetime(9999, 12, 31), datetime(1, 1, 1, microsecond=1), None]
    assert pq.read_table("out.parquet")["X"].to_pylist() == expected


@pytest.mark.parametrize("day", [date(2024, 3, 4), date.max])
def test_int96_keeps_nanoseconds_in_any_year(records, day):
    save_int96((day, 86_399_999_999_900))
    cells = [row["X"] for row in records(f"cleanse in.parquet {OPTIONS}")]
    assert cells == [f"{day} 23:59:59.999999900", ""]


def test_a_year_past_9999_is_an_error(run):
    save("in.parquet", {"State": ["TN"], "X": pa.array([2**62], pa.timestamp("us"))})
    assert "outside the years" in run(f"cleanse in.parquet {OPTIONS}", 1).stderr


@pytest.fixture
def parts():
    save("in/part-00000-a.snappy.parquet", {"State": ["Tenn.", "Ohio"], "n": [1, 2]})
    save("in/part-00001-a.snappy.parquet", {"State": ["Utah"], "n": [3]})
    save("in/_temporary/0/part-00002.parquet", {"State": ["Iowa"], "n": [4]})
    Path("in/_SUCCESS").touch()
    Path("in/.part-00000-a.snappy.parquet.crc").write_bytes(b"crc")


def test_a_folder_of_parts_is_one_table(run, parts):
    run(f"cleanse in {OPTIONS} -o out.parquet")
    assert pq.read_table("out.parquet").to_pydict() == {"State": ["TN", "OH", "UT"], "n": [1, 2, 3]}


def test_values_are_imported_from_a_folder_of_parts(run, parts):
    run("kb create kb")
    run("domain create kb state")
    run("value import kb state in --leading State")
    assert [value.text for value in dqs.value.list("kb", "state")] == ["Ohio", "Tenn.", "Utah"]


def test_terms_are_looked_up_in_a_folder_of_parts(records, parts):
    hits = records("terms lookup in --column State --terms in --terms-column State")
    assert ("Utah", "3") in [(hit["Term"], hit["n"]) for hit in hits]


def test_the_names_of_partitions_are_columns_of_text(run):
    save("in/State=Tenn./zip=02108/000000_0", {"n": [1]})
    save("in/State=New%20York/zip=__HIVE_DEFAULT_PARTITION__/000000_0", {"n": [2]})
    run(f"cleanse in {OPTIONS} -o out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == [
        {"n": 2, "State": "NY", "zip": None},
        {"n": 1, "State": "TN", "zip": "02108"},
    ]


def test_parts_may_differ_in_their_columns(run):
    save("in/a.parquet", {"State": ["TN"], "n": pa.array([1], pa.int32())})
    save("in/b.parquet", {"late": ["x"], "n": [2**40], "State": ["OH"]})
    run(f"cleanse in {OPTIONS} -o out.parquet")
    expected = {"State": ["TN", "OH"], "n": [1, 2**40], "late": [None, "x"]}
    assert pq.read_table("out.parquet").to_pydict() == expected


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda: Path("in/_delta_log").mkdir(), "Delta Lake"),
        (lambda: Path("in/part-9.csv").write_text("State\nTN\n"), "part-9.csv is not Parquet"),
        (lambda: Path("in/part-9.parquet").write_text("PAR1 cut"), "part-9.parquet as Parquet"),
        (lambda: save("in/part-9.parquet", {"State": ["TN"], "n": ["x"]}), "Cannot read in as"),
    ],
)
def test_a_folder_that_is_not_one_table_is_refused(run, parts, spoil, complaint):
    spoil()
    assert complaint in run(f"cleanse in {OPTIONS}", 1).stderr


def test_a_result_does_not_become_part_of_its_source(run, parts):
    assert "part of the source" in run(f"cleanse in {OPTIONS} -o in/out.parquet", 1).stderr
