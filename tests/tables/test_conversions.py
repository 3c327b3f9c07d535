"""Cells keep their values and types from one format to another, or the job is refused."""

import gzip
import json
import zipfile
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dqs.tables import limits
from dqs.tables.formats.excel import writer as excel_writer

OPTIONS = "--kb reference --map State=us-ca-state"
TYPED = {
    "State": ["Tenn.", None],
    "text": ["", None],
    "long": [2**62 + 1, 5],
    "price": [Decimal("1.50"), Decimal("12345678901234567.89")],
    "day": [date(2024, 1, 31), date(1850, 1, 1)],
    "moment": [datetime(2024, 1, 31), None],
    "zoned": [datetime(2024, 1, 31, 9, tzinfo=UTC), None],
    "flag": [True, False],
    "tags": [["a", "é"], None],
}


@pytest.fixture
def convert(run):
    """Cleanse one file into another, and return the result's path."""

    def convert(source, destination, options="--data-only"):
        run(f"cleanse {source} {OPTIONS} {options} -o {destination}")
        return Path(destination)

    return convert


@pytest.fixture
def typed():
    pq.write_table(pa.table(TYPED), "in.parquet")
    return "in.parquet"


def workbook(*rows, **later_sheets):
    """Save a workbook with these rows in its first sheet, and return its name."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for name, sheet_rows in later_sheets.items():
        sheet = book.create_sheet(name)
        for row in sheet_rows:
            sheet.append(row)
    book.save("in.xlsx")
    return "in.xlsx"


def test_parquet_keeps_types(convert, typed):
    result = pq.read_table(convert(typed, "out.parquet"))
    assert result.to_pydict() == TYPED | {"State": ["TN", None]}
    assert result.schema.types == pq.read_schema(typed).types


def test_no_records_still_give_typed_columns(convert):
    pq.write_table(pa.table(TYPED).slice(0, 0), "in.parquet")
    schema = pq.read_schema(convert("in.parquet", "out.parquet", ""))
    assert [schema.field(name).type for name in ("day", "State_Confidence")] == ["date32", "double"]


def test_csv_writes_typed_cells_plainly(convert, typed):
    assert convert(typed, "out.csv").read_text().splitlines()[1] == (
        "TN,,4611686018427387905,1.50,2024-01-31,2024-01-31 00:00:00,2024-01-31 09:00:00+00:00,"
        'true,"[""a"", ""é""]"'
    )


def test_a_name_ending_in_tsv_gz_gets_gzipped_tabs(convert):
    Path("in.csv").write_text('State,n\nTenn.,"a,b"\n')
    assert gzip.decompress(convert("in.csv", "out.tsv.gz").read_bytes()) == b"State\tn\nTN\ta,b\n"


def test_json_lines_keep_their_values_and_late_keys(convert):
    first = '{"State": "TN", "n": 0.1234567890123456789, "o": {"a": [1, null, "é"]}, "late": null}'
    last = '{"State": "TN", "n": 123456789012345678901, "o": "", "late": true}'
    Path("in.jsonl").write_text((first.replace(', "late": null', "") + "\n") * 50 + last, "utf-8")
    assert convert("in.jsonl", "out.jsonl").read_text("utf-8").splitlines() == [first] * 50 + [last]


@pytest.mark.parametrize(
    ("early", "late", "expected"),
    [
        (None, 5, [None, 5]),
        (1, 2.5, [1.0, 2.5]),
        (1, "n/a", ["1", "n/a"]),
        (True, 2, ["true", "2"]),
        (2**60 + 1, 0.5, ["1152921504606846977", "0.5"]),
        (1, 2**70, [Decimal(1), Decimal(2**70)]),
    ],
)
@pytest.mark.parametrize("rows", [1, 100])
def test_a_column_gets_a_type_that_holds_all_its_cells(convert, early, late, expected, rows):
    lines = [json.dumps({"State": "TN", "x": cell}) for cell in [early] * rows + [late]]
    Path("in.jsonl").write_text("\n".join(lines))
    cells = pq.read_table(convert("in.jsonl", "out.parquet"))["x"].to_pylist()[-2:]
    assert [(cell, type(cell)) for cell in cells] == [(cell, type(cell)) for cell in expected]


def test_excel_keeps_types_and_takes_the_rest_as_text(convert, typed):
    header, *rows = openpyxl.load_workbook(convert(typed, "out.xlsx"))["Result"].values
    columns = {name: list(cells) for name, *cells in zip(header, *rows, strict=True)}
    assert columns == {
        "State": ["TN", None],
        "text": ["", None],
        "long": [str(2**62 + 1), 5],
        "price": [1.5, "12345678901234567.89"],
        "day": [datetime(2024, 1, 31), "1850-01-01"],
        "moment": [datetime(2024, 1, 31), None],
        "zoned": ["2024-01-31 09:00:00+00:00", None],
        "flag": [True, False],
        "tags": ['["a", "é"]', None],
    }
    assert list(header) == list(TYPED)


def test_excel_cells_keep_their_own_types(convert):
    cells = [501, "a", 2.5, datetime(2024, 1, 31, 9), date(2024, 2, 1), time(9, 30), True, None]
    source = workbook(["State", "x"], *(["TN", cell] for cell in cells))
    sheet = openpyxl.load_workbook(convert(source, "out.xlsx"))["Result"]
    cells[cells.index(date(2024, 2, 1))] = datetime(2024, 2, 1)  # as openpyxl reads any date
    assert [cell for _, cell in sheet.values] == ["x", *cells]


@pytest.fixture
def result_book(convert):
    """A result with one corrected record and one correct record."""
    Path("in.csv").write_text("State\nTenn.\nTN\n")
    return openpyxl.load_workbook(convert("in.csv", "out.xlsx", ""))


def test_the_result_sheet_is_ready_to_use(result_book):
    sheet = result_book["Result"]
    assert sheet.freeze_panes == "A2"
    assert sheet.auto_filter.ref == "A1:G3"
    assert sheet.column_dimensions["E"].width > len("Corrected to leading value")
    assert sheet["C2"].fill.fgColor.rgb != sheet["C3"].fill.fgColor.rgb


def test_the_summary_sheet_counts_each_status(result_book):
    counts = {"Correct": 1, "Corrected": 1, "Suggested": 0, "New": 0, "Invalid": 0}
    assert ("State", *counts.values()) in list(result_book["Summary"].values)


@pytest.mark.parametrize(
    "text", ["=1+1", "{=A1}", "http://a.example", "<r><t>x</t></r>", "a\x01\rb"]
)
def test_text_goes_into_excel_as_text(convert, records, text):
    Path("in.jsonl").write_text(json.dumps({"State": "TN", "x": text}))
    cell = openpyxl.load_workbook(convert("in.jsonl", "out.xlsx"))["Result"]["B2"]
    assert (cell.data_type, cell.hyperlink) == ("s", None)
    assert records(f"cleanse out.xlsx {OPTIONS} --verbatim")[0]["x"] == text


@pytest.fixture
def two_sheets():
    return workbook(["State"], ["Tenn."], [None], ["Ala."], Later=[["State"], ["Ohio"]])


def test_the_first_sheet_is_read_with_its_blank_values(records, two_sheets):
    rows = records(f"cleanse {two_sheets} {OPTIONS}")
    assert [row["State_Output"] for row in rows] == ["TN", "", "AL"]


def test_a_note_says_that_only_one_sheet_was_read(run, two_sheets):
    assert "only the sheet 'Sheet'" in run(f"cleanse {two_sheets} {OPTIONS}").stderr


def test_a_sheet_can_be_chosen_by_its_name_in_any_case(records, two_sheets):
    assert records(f"cleanse {two_sheets} {OPTIONS} --sheet later")[0]["State_Output"] == "OH"


def test_a_wrong_sheet_gets_the_real_ones(run, two_sheets):
    assert "Sheet, Later" in run(f"cleanse {two_sheets} {OPTIONS} --sheet x", 1).stderr


def zip_bomb():
    with zipfile.ZipFile("in.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(3 << 20))
    return "in.xlsx"


def saved(name, content):
    Path(name).write_bytes(content)
    return name


@pytest.mark.parametrize(
    ("source", "destination", "complaint"),
    [
        (lambda: saved("in.csv", b"State\n" + b"TN\n" * 4), "out.xlsx", "holds 3 records"),
        (lambda: saved("in.csv", b"State\n" + b"x" * 32_768), "out.xlsx", "32,767 characters"),
        (lambda: saved("in.csv", b"State\nTN\n"), "out.xls", "It writes .xlsx"),
        (lambda: saved("in.csv", b"State,a,a\nTN,1,2\n"), "out.jsonl", "Two columns are named 'a'"),
        (lambda: saved("in.csv", b"State,State\nTN,1\n"), "out.csv", "Columns 1 and 2"),
        (lambda: saved("in.csv", b"State" + b",a" * 16_384), "out.csv", "16,385 columns"),
        (lambda: saved("in.csv", b"State\n" + b"x" * 50_001), "out.csv", "row 2: the cell under"),
        (lambda: saved("in.jsonl", b'{"State": 1}\n{"State": }'), "out.csv", "line 2: Expecting"),
        (lambda: saved("in.jsonl", b'{"State": 1, "State": 2}'), "out.csv", "there twice"),
        (lambda: saved("in.jsonl", b'{"State": "\\ud800"}'), "out.csv", "is half of"),
        (lambda: saved("in.json", b'[{"State": "TN"}]'), "out.csv", "one object, {...}, on each"),
        (
            lambda: saved("in.gz", gzip.compress(b"State\nTN\n")[:-9]),
            "out.csv",
            "Cannot read in.gz",
        ),
        (lambda: saved("in.xls", b"<html><table><tr><td>State"), "out.csv", "HTML or XML"),
        (lambda: saved("in.xlsx", b"PK\x03\x04 cut short"), "out.csv", "damaged"),
        (lambda: saved("in.parquet", b"PAR1\x15 cut short"), "out.csv", "as Parquet"),
        (lambda: workbook(["State"], ["=B1"]), "out.csv", "cell A2: the formula has no saved"),
        (zip_bomb, "out.csv", "unpacks to 3 MB"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(
    run, monkeypatch, source, destination, complaint
):
    monkeypatch.setattr(excel_writer, "MOST_RECORDS", 3)
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 2 << 20)
    monkeypatch.setattr(limits, "CELL_BYTES", 50_000)
    name = source()
    assert complaint in run(f"cleanse {name} {OPTIONS} -o {destination}", 1).stderr
    assert [path.name for path in Path().iterdir()] == [name]


def test_the_last_moment_of_a_day_stays_in_that_day_in_excel(convert, records):
    end = datetime(9999, 12, 31, 23, 59, 59, 999_999)
    pq.write_table(pa.table({"State": ["AB"], "until": [end]}), "in.parquet")
    convert("in.parquet", "out.xlsx")
    assert records(f"cleanse out.xlsx {OPTIONS}")[0]["until"] == str(end)
