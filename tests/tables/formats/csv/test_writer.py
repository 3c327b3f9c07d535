"""A delimited result: its quotes, its guard against formulas, its encoding and its delimiter."""

import csv
import gzip
import io
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given

from dqs.tables import limits
from dqs.tables.formats.csv.writer import CsvWriter
from dqs.tables.places import Destination
from dqs.tables.table import Column
from tests.tables.formats.csv.reading import grids

CLEANSE = "cleanse in.csv --kb reference --map State=us-ca-state --data-only"


def written(rows, verbatim=True):
    """Write a header and rows with the writer alone, and return the text."""
    stream = io.BytesIO()
    header, *records = rows
    destination = Destination("out.csv", verbatim=verbatim)
    writer = CsvWriter(stream, destination, [Column(name) for name in header])
    writer.write(pd.DataFrame(records, dtype=object))
    return stream.getvalue().decode()


def save(*names):
    Path("in.csv").write_text(
        "Name,State\n" + "".join(f"{name},Tenn.\n" for name in names), "utf-8"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_result_has_the_chosen_encoding_and_at_most_one_bom(run, monkeypatch, encoding):
    monkeypatch.setattr(limits, "BATCH_BYTES", 64)
    save(*["Zoë"] * 30)
    run(f"{CLEANSE} -o out.csv --to-encoding {encoding}")
    assert Path("out.csv").read_bytes() == ("Name,State\n" + "Zoë,TN\n" * 30).encode(encoding)


def test_the_encoding_holds_inside_gzip_and_on_standard_output(run):
    save("Zoë")
    run(f"{CLEANSE} -o out.csv.gz --to-encoding cp1252")
    printed = run(f"{CLEANSE} --to-encoding cp1252").stdout_bytes
    assert gzip.decompress(Path("out.csv.gz").read_bytes()) == printed == b"Name,State\nZo\xeb,TN\n"


@pytest.mark.parametrize(
    ("encoding", "name", "lacking"), [("cp1252", "Łódź", "Ł"), ("shift_jis", "¥5", "¥")]
)
def test_a_character_that_the_encoding_lacks_is_refused(run, encoding, name, lacking):
    save("Who?", "×", name, "Al")
    complaint = run(f"{CLEANSE} -o out.csv --to-encoding {encoding}", 1).stderr
    assert f"Row 4 holds '{lacking}', which {encoding} lacks" in complaint
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("delimiter", [";", "|", "^", "]", "\\", "-", " "])
def test_a_cell_that_holds_the_chosen_delimiter_is_quoted(run, delimiter):
    save(f"a{delimiter}b", "c")
    run(f"{CLEANSE} -o out.csv --to-delimiter '{delimiter}'")
    rows = list(csv.reader(Path("out.csv").read_text().splitlines(), delimiter=delimiter))
    assert rows == [["Name", "State"], [f"a{delimiter}b", "TN"], ["c", "TN"]]


def test_the_rejects_are_written_alike(run, geo):
    Path("in.csv").write_text("Name,State\nZoë,Nowhere\n", "utf-8")
    options = "-o out.xlsx --rejects bad.csv --to-encoding cp1252 --to-delimiter tab"
    run(f"cleanse in.csv --kb geo --map State=state --data-only {options}")
    assert Path("bad.csv").read_bytes().splitlines() == [
        b"Name\tState\tReject Reason",
        b"Zo\xeb\tNowhere\tState: Not in domain",
    ]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("-o out.xlsx --to-encoding cp1252", "are for CSV and TSV"),
        ("-o out.jsonl --to-delimiter ';'", "are for CSV and TSV"),
        ("--to-encoding base64", "Unknown encoding"),
        ("--to-delimiter ab", "one ASCII character"),
    ],
)
def test_an_option_that_cannot_hold_is_refused(run, options, complaint):
    save("Al")
    assert complaint in run(f"{CLEANSE} {options}", 1).stderr


@given(grids)
def test_what_is_written_reads_back(rows):
    rows = [list("abc"[: len(rows[0])]), *rows]
    assert list(csv.reader(io.StringIO(written(rows), newline=""))) == rows


def test_quotes_are_written_only_where_needed():
    assert written([["a", "b"], ["x y", 'x,"y'], [None, ""]]) == 'a,b\nx y,"x,""y"\n,\n'


@pytest.mark.parametrize(
    "cell",
    ["=1+1", "\t=A1", "+SUM(A1)", "@sum (A1)", "-2+3+cmd|' /C calc'!A0", '-1+\nHYPERLINK("x")'],
)
def test_a_formula_is_guarded(cell):
    text = written([["=a", "b"], [cell, "1"]], verbatim=False)
    assert list(csv.reader(io.StringIO(text))) == [["'=a", "b"], [f"'{cell}", "1"]]


@pytest.mark.parametrize(
    "cell", ["-5", "+44 20 7946 0958", "+1 (555) 010-0000", "@name", "-", "- see note (a)", "a=b"]
)
def test_data_is_not_guarded(cell):
    assert written([["a", "b"], [cell, "1"]], verbatim=False) == f"a,b\n{cell},1\n"
