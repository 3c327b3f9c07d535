"""The encoding and the delimiter of a delimited result."""

import csv
import gzip
from pathlib import Path

import pytest

from dqs.tables import limits

CLEANSE = "cleanse in.csv --kb reference --map State=us-ca-state --data-only"


def save(*names):
    Path("in.csv").write_text("Name,State\n" + "".join(f"{n},Tenn.\n" for n in names), "utf-8")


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
    assert Path("bad.csv").read_bytes() == b"Name\tState\nZo\xeb\tNowhere\n"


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
