"""A row of units or of totals is left out on proof, and is otherwise a record."""

from pathlib import Path

import pandas as pd
import pytest

from dqs.tables import limits
from dqs.tables.places import Source
from dqs.tables.reading import open_table

HEADER = "Name;Amount;Weight"
RECORDS = ["Acme;1,200.50;3", "Zeta;$7;", "Bolt;-0.25;4"]


def read(*lines, name="in.csv"):
    """Return the first cell of each record, and the notes."""
    if lines:
        Path(name).write_text("\n".join([HEADER, *lines]))
    with open_table(Source(name), ["Name"]) as table:
        return [cell for batch in table.batches for cell in batch["Name"]], table.notes.lines()


@pytest.mark.parametrize(
    "row", ["Total;1,207.25;7", "GRAND TOTAL:;;7", ";Summe;7", "Sum;1207.25;2"]
)
def test_a_last_row_that_adds_up_is_left_out(row):
    assert read(*RECORDS, row) == (
        ["Acme", "Zeta", "Bolt"],
        ["Skipped row 5, which adds up the records."],
    )


def test_totals_add_up_with_a_decimal_comma():
    assert read("a;1.200;", "b;2,5;", "Total;1.202,5;")[0] == ["a", "b"]


def test_a_firm_named_total_is_a_record():
    names, [note] = read(*RECORDS, "Total;900;8")
    assert names[-1] == "Total" and "Row 5" in note


@pytest.mark.parametrize(
    "lines",
    [
        [*RECORDS, "Last;1,207.25;7"],
        ["Total;1,207.25;7", *RECORDS],
        [*RECORDS, "Total;n/a;7"],
        ["Acme;5;0", "Total;5;0"],
        ["Acme;1;", "Zeta;2;", "Total;3;"],
        ["Acme;5;1", "Zeta;7;2", "Total;4;3"],
        ["Acme;120;0", "Zeta;300;1", "Bolt;22;0", "Total;77;1"],
        ["Acme;100;8", "Zeta;200;9", "Total;300;4"],
        ["Acme;EUR;kg", *RECORDS],
        [";n/a;", *RECORDS],
        [";-;-", *RECORDS],
        [";EUR;", "Acme;USD;3"],
        [";EUR;kg"],
    ],
)
def test_any_other_row_is_a_record(lines):
    assert len(read(*lines)[0]) == len(lines)


def test_totals_below_a_long_table_are_kept_and_named(monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 200_000)
    names, [note] = read(*[f"{'a' * 1000};1;"] * 2000, "Total;2000;")
    assert len(names) == 2001 and "Row 2002" in note


@pytest.mark.parametrize("row", [";EUR;kg", ";$;-", ";(USD);[m²]"])
def test_a_row_of_units_is_left_out(row):
    assert read(row, *RECORDS) == (["Acme", "Zeta", "Bolt"], ["Skipped row 2, which holds units."])


def test_a_list_that_starts_with_a_unit_keeps_it():
    Path("sizes.csv").write_text("Name\nL\n10\n12\n")
    assert read(name="sizes.csv") == (["L", "10", "12"], [])


def test_a_workbook_is_read_alike():
    rows = [[None, "kg"], ["Acme", 1.5], ["Zeta", 2], ["Total", 3.5]]
    pd.DataFrame(rows, columns=["Name", "Weight"]).to_excel("in.xlsx", index=False)
    assert read(name="in.xlsx")[0] == ["Acme", "Zeta"]
