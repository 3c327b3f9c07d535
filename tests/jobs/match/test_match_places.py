"""Where `dqs match` reads and writes, and what it leaves behind."""

import json
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import dqs
from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.tables import match_table
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.tables.places import Source

PEOPLE = {
    "id": [1, 2, 3],
    "name": ["Ada Exampleton", "Ada Exampleton", "Bob Mockwell"],
    "email": ["ada@example.com", "ada@example.com", "bob@example.org"],
    "phone": ["217-555-0101", "217-555-0101", "937-555-0112"],
    "born": [None, date(1981, 3, 14), date(1958, 7, 2)],
    "credit": [Decimal("10.50"), None, Decimal("0.25")],
}
ALL_OUTPUTS = "-o out.csv --golden golden.xlsx --report report.html --summary figures.json"


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture
def people(database):
    database.rows(
        "CREATE TABLE people (id INTEGER, name VARCHAR(40), email VARCHAR(40), phone VARCHAR(20),"
        " born DATE, credit NUMERIC(8, 2))",
        "INSERT INTO people VALUES"
        " (1, 'Ada Exampleton', 'ada@example.com', '217-555-0101', NULL, 10.5),"
        " (2, 'Ada Exampleton', 'ada@example.com', '217-555-0101', '1981-03-14', NULL),"
        " (3, 'Bob Mockwell', 'bob@example.org', '937-555-0112', '1958-07-02', 0.25)",
    )
    return f"{database.url} --table people --key id"


def test_types_survive_into_parquet(run):
    source = pa.table(PEOPLE)
    pq.write_table(source, "in.parquet")
    run("match in.parquet --key id -o out.parquet --golden golden.parquet --pairs pairs.parquet")
    assert pq.read_table("out.parquet").select(list(PEOPLE)).equals(source)
    golden = pq.read_table("golden.parquet")
    assert golden.select(list(PEOPLE)).schema.equals(source.schema)
    assert golden.select(["born", "credit"]).to_pylist()[0] == {
        "born": date(1981, 3, 14),
        "credit": Decimal("10.50"),
    }
    assert pq.read_table("pairs.parquet").schema.field("Key 1").type == pa.int64()


@pytest.mark.skipif(pa.cpp_version_info.major < 21, reason="Its Parquet holds no views.")
def test_a_column_of_string_views_survives(run):
    pq.write_table(
        pa.table(PEOPLE | {"note": pa.array(["a", None, "b"], pa.string_view())}), "in.parquet"
    )
    run("match in.parquet --key id --golden golden.parquet")
    assert pq.read_table("golden.parquet")["note"].to_pylist() == ["a", "b"]


def test_a_golden_cell_keeps_its_number_format(run):
    book = openpyxl.Workbook()
    for row in [list(PEOPLE), *zip(*PEOPLE.values(), strict=True)]:
        book.active.append(row)
    book.active["E3"].number_format = "dd mmm yyyy"
    book.active["F2"].number_format = "0.000"
    book.save("in.xlsx")
    run("match in.xlsx --key id --golden golden.xlsx")
    born, credit = openpyxl.load_workbook("golden.xlsx").active["E2:F2"][0]
    assert (born.value, born.number_format) == (datetime(1981, 3, 14), "dd mmm yyyy")
    assert (credit.value, credit.number_format) == (10.5, "0.000")


def test_all_results_can_be_tables_beside_the_source(database, people, run):
    run(f"match {people} --to-table matched --golden-table golden --pairs-table pairs")
    assert database.tables() == ["golden", "matched", "pairs", "people"]
    assert database.rows("SELECT id, born, credit FROM matched ORDER BY id") == database.rows(
        "SELECT id, born, credit FROM people ORDER BY id"
    )
    assert database.rows("SELECT born, credit FROM golden ORDER BY id")[:1] == database.rows(
        "SELECT MAX(born), MAX(credit) FROM people WHERE id < 3"
    )


def test_a_table_is_linked_with_another_of_its_database(database, people, run):
    database.rows("CREATE TABLE known AS SELECT * FROM people WHERE id = 2")
    run(f"match {people} --with-table known --to-table linked")
    assert database.rows('SELECT "Match Key" FROM linked ORDER BY id') == [(2,), (2,), (None,)]


def test_a_table_can_be_its_own_previous_result(people, run):
    nightly = f"match {people} --to-table matched --previous-table matched --overwrite"
    assert "no previous result yet" in run(nightly).stderr
    assert "2 ids kept, 0 new" in run(nightly).stderr


def test_any_other_previous_result_must_exist(people, run):
    assert "No table 'old'" in run(f"match {people} --to-table new --previous-table old", 1).stderr


def test_the_other_table_is_never_written(database, people, run):
    run(f"match {people} --with-query 'SELECT * FROM people' --to-table known")
    refusal = run(f"match {people} --with-table known --to-table known --overwrite", 1).stderr
    assert "source" in refusal


def test_a_table_that_refuses_its_rows_leaves_no_other_result(database, people, run):
    database.rows("CREATE TABLE golden (id INTEGER)")
    before = set(files())
    run(f"match {people} --to-table matched --golden-table golden --report r.html --overwrite", 1)
    assert (database.tables(), set(files())) == (["golden", "people"], before)


@pytest.mark.parametrize("option", ["-o", "--golden", "--pairs", "--report", "--summary"])
def test_the_source_is_never_written(customers, run, option):
    before = files()
    assert (
        "never writes" in run(f"match customers.csv {option} customers.csv --overwrite", 1).stderr
    )
    assert files() == before


def test_two_results_cannot_share_a_file(customers, run):
    assert "same place" in run("match customers.csv -o out.csv --golden ./out.csv", 1).stderr


def test_a_file_in_the_way_of_one_result_stops_all(customers, run):
    Path("pairs.csv").write_text("mine")
    before = files()
    assert "--overwrite" in run(f"match customers.csv {ALL_OUTPUTS} --pairs pairs.csv", 1).stderr
    assert files() == before


def test_a_result_that_fails_late_leaves_none(customers, run):
    customers.replace({"Tampa": "東京"}).to_csv("customers.csv", index=False)
    before = files()
    run(f"match customers.csv {ALL_OUTPUTS} --to-encoding cp1252", 1)
    assert files() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_device_that_refuses_one_result_leaves_no_file(customers, run):
    before = files()
    run("match customers.csv -o out.csv --golden golden.csv --pairs /dev/full", 1)
    assert files() == before


def test_standard_input_can_be_matched(customers, records):
    assert len(records("match -", input=Path("customers.csv").read_text())) == len(customers)


def test_a_terminal_is_shown_the_largest_clusters(customers):
    job = MatchJob(source=Source("customers.csv"), output=Output(to_terminal=True), key="Id")
    preview = match_table(Session(None), job).preview
    assert [key for key, *_ in preview.largest[0].records] == ["1", "3", "13"]


def test_the_figures_count_the_result_and_hold_no_cell(customers, records):
    result = records("match customers.csv --key Id --summary figures.json")
    text = Path("figures.json").read_text()
    figures = json.loads(text)
    matched = [record for record in result if record["Match Status"] == "Matched"]
    assert (figures["records"], figures["statuses"]["Matched"]) == (len(result), len(matched))
    assert figures["clusters"]["entities"] == len({record["Cluster Id"] for record in result})
    assert sum(column["weight"] for column in figures["columns"]) == pytest.approx(1, abs=0.01)
    assert "Exampleton" not in text


def test_the_report_shows_cells_as_text(customers, run):
    customers.replace({"Exampleton": "<b>Exampleton"}).to_csv("customers.csv", index=False)
    run("match customers.csv --key Id --report report.html")
    page = Path("report.html").read_text()
    assert "&lt;b&gt;Exampleton" in page
    assert "<b>" not in page


def test_the_run_is_recorded_with_its_options_and_counts(geo, customers, run):
    run("match customers.csv --key Id --kb geo --map State=state -o out.csv --golden golden.csv")
    [recorded] = dqs.runs.list()
    assert (recorded.job, recorded.kb, recorded.outcome) == ("match", "geo@1", "done")
    assert recorded.options["golden"] == "golden.csv"
    assert sum(recorded.counts["records"].values()) == len(customers)
    assert "Matched" in run(f"runs show {recorded.id}").stdout
