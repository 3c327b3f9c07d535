"""Downloads: what `dqs cleanse` writes, with the decisions in it."""

from datetime import date, datetime
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import dqs
from dqs.errors import ConflictError, InputError
from dqs.jobs.projects.result import browsing, downloading
from dqs.tables import limits
from tests import spreadsheet

MAP = {"State": "us-ca-state", "Born": "day", "Amount": "amount"}
ROWS = [
    ["Zoë", 501, "Tennesee", date(2001, 2, 3), 1.5],
    ["=1+1", 2108, " TN", "3 Feb 2001", "2,000"],
    [None, "00601", "Narnia", None, "many"],
    ["Łukasz", 60606, None, 37000, 7],
]


@pytest.fixture
def typed():
    dqs.kb.create("typed", from_="reference")
    dqs.domain.create("typed", "day", type="date", format="d MMM yyyy")
    dqs.domain.create("typed", "amount", type="decimal", locale="en_US")
    dqs.kb.publish("typed")


@pytest.fixture
def workbook():
    book = openpyxl.Workbook()
    for row in [["Name", "Zip", *MAP], *ROWS * 5]:
        book.active.append(row)
    for zip_cell, amount_cell in zip(book.active["B"], book.active["E"], strict=True):
        zip_cell.number_format, amount_cell.number_format = "00000", "#,##0.00"
    for cell in filter(lambda cell: cell.value, book.active["A"]):
        cell.data_type = "s"
    book.save("in.xlsx")
    return "in.xlsx"


def contents(path):
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return table.schema, table.to_pylist()
    if path.suffix != ".xlsx":
        return path.read_bytes()
    return [
        [(cell.value, cell.number_format, cell.fill.fgColor.rgb) for cell in row]
        for sheet in openpyxl.load_workbook(path)
        for row in sheet
    ]


@pytest.mark.parametrize("data_only", [False, True])
def test_without_decisions_it_is_what_a_cleanse_writes(
    bench, typed, workbook, run, monkeypatch, data_only
):
    monkeypatch.setattr(limits, "BATCH_BYTES", 100)
    bench.cleanse(workbook, MAP, "typed")
    flags = " ".join(f"--map {column}={domain}" for column, domain in MAP.items())
    flags += " --data-only" if data_only else ""
    for ending in "csv", "tsv", "jsonl", "parquet", "xlsx":
        run(f"cleanse {workbook} --kb typed {flags} -o out.{ending}")
        downloaded = bench.download(ending, data_only=data_only)
        assert contents(downloaded) == contents(Path(f"out.{ending}"))


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[3].glob("awkward/*")), ids=lambda path: path.name
)
def test_an_awkward_file_too_comes_out_as_from_a_cleanse(bench, run, path):
    bench.cleanse(path, {"Code": "us-ca-state"})
    expected = run(f"cleanse {path} --kb reference --map Code=us-ca-state").stdout_bytes
    assert bench.download().read_bytes() == expected


def test_a_typed_column_keeps_its_type_whatever_is_decided(bench, typed):
    born = pa.array([datetime(2001, 2, 3)] * 4)
    pq.write_table(pa.table({"Born": born, "Amount": [1, 2, 3, 4]}), "in.parquet")
    bench.cleanse("in.parquet", {"Born": "day", "Amount": "amount"}, "typed")
    for record, text in enumerate(["1999-12-31", ""]):
        bench.decide(bench.cells("Born", record), "retype", text)
    bench.decide(bench.cells("Born", 2), "approve")
    bench.decide(bench.cells("Amount", 0), "retype", "1,200")
    assert bench.rows()[0]["Born_Output"] == "31 Dec 1999"
    schema, rows = contents(bench.download("parquet", data_only=True))
    assert schema.types == [born.type, pa.int64()]
    assert [row["Amount"] for row in rows] == [1200, 2, 3, 4]
    assert [row["Born"] for row in rows] == [datetime(1999, 12, 31), None, *born.to_pylist()[2:]]


def test_a_filter_chooses_the_records_and_the_summary_counts_them(bench, typed, workbook):
    bench.cleanse(workbook, MAP, "typed")
    bench.decide(bench.cells("State", 4, 8), "invalid")
    path = bench.download("xlsx", column="State", decided=True)
    result, summary = (list(sheet.values) for sheet in openpyxl.load_workbook(path))
    assert [row[0] for row in result] == ["Name", "Zoë", "Zoë"]
    assert ("State", 0, 0, 0, 0, 2) in summary


def test_the_cleansed_data_is_a_table_for_other_jobs(bench):
    bench.cleanse_text("Id,State\n1,Tenn.\n2,Narnia\n", {"State": "us-ca-state"})
    bench.decide(bench.cells("State", 1), "retype", "NV")
    with downloading.cleansed_table(bench.result) as table:
        [batch] = table.batches
    assert table.names == ["Id", "State"]
    assert batch["State"].to_dict() == {2: "TN", 3: "NV"}


def test_a_table_without_records_has_a_result(bench):
    bench.cleanse_text("Id,State\n", {"State": "us-ca-state"})
    assert bench.values("State", search="x") == []
    assert sum(browsing.overview(bench.result).records.values()) == 0
    assert bench.download(data_only=True).read_text() == "Id,State\n"


def test_a_result_can_be_cleansed_again_but_not_given_a_second_status(bench):
    bench.cleanse_text("State,Record Status\nTenn.,New\n", {"State": "us-ca-state"})
    assert bench.outputs("State") == ["TN"]
    with pytest.raises(InputError, match="needs a column 'Record Status'"):
        bench.download()


def test_no_verdict_lands_on_a_file_that_reads_otherwise(bench):
    bench.cleanse_text("Id,State\n1,Tenn.\n2,Alberta\n", {"State": "us-ca-state"})
    for other in "2,Alberta\n1,Tenn.\n", "1,Tenn.\n":
        Path("in.csv").write_text(f"Id,State\n{other}")
        with pytest.raises(ConflictError, match="no longer reads"):
            bench.download()


def test_libreoffice_shows_accents_and_leading_zeros_and_runs_no_formula(bench, typed, workbook):
    bench.cleanse(workbook, MAP, "typed")
    bench.decide(bench.cells("State", 0), "retype", "Québec")
    bench.decide(bench.cells("State", 1), "retype", "007")
    bench.decide(bench.cells("State", 2), "retype", "=2+2")
    for ending in spreadsheet.ENDINGS:
        paths = [
            bench.download(ending, data_only=data_only, bom=True).rename(f"{name}.{ending}")
            for name, data_only in (("State_Output", False), ("State", True))
        ]
        for path, shown in zip(paths, spreadsheet.shown_by_libreoffice(paths), strict=True):
            rows = shown[:4]
            names = [row["Name"].removeprefix("'") for row in rows]
            assert names == ["Zoë", "=1+1", "", "Łukasz"]
            assert [row["Zip"] for row in rows] == ["00501", "02108", "00601", "60606"]
            assert [row[path.stem].removeprefix("'") for row in rows] == [
                "Québec",
                "007",
                "=2+2",
                "",
            ]


def test_more_records_than_a_sheet_holds_are_refused_before_any_is_read(bench, monkeypatch):
    bench.cleanse_text("Id,State\n1,Tenn.\n2,Alberta\n", {"State": "us-ca-state"})
    monkeypatch.setattr(downloading, "MOST_RECORDS", 1)
    assert bench.download("xlsx", search="alberta").exists()
    Path("in.csv").unlink()
    with pytest.raises(InputError, match="A sheet holds"):
        bench.download("xlsx")
