"""The gates at which a job exits with 3, and leaves its destination as it was."""

import json
from pathlib import Path

import pytest

import dqs
from dqs.errors import GateError
from dqs.tables.places import Destination

MAP = "--kb geo --map State=state --map Home=state"
WRITERS = [
    f"cleanse {{}} {MAP}",
    "match {} --on Name:full-name",
    "terms extract {} --column Name --threshold 1",
    "terms lookup {} --column State --kb geo --domain state",
]


@pytest.fixture(autouse=True)
def sources(geo):
    Path("empty.csv").write_text("Name,State,Home\n")
    Path("in.csv").write_text("Name,State,Home\nAnn Lee,TN,Mars\nthe cook,AB,TN\n")


@pytest.mark.parametrize(
    ("limit", "status"),
    [("State=invalid", 0), ("home = invalid:49.9", 3), ("Home=invalid:50", 0), ("Town=new", 1)],
)
def test_a_limit_may_be_on_one_column(run, limit, status):
    run(f"cleanse in.csv {MAP} -o out.csv --fail-on '{limit}'", status)
    assert Path("out.csv").exists() == (status == 0)


def test_the_summary_names_each_gate_that_was_met(run):
    gates = "--fail-on State=invalid --fail-on Home=invalid:1 --min-records 2"
    told = run(f"cleanse in.csv {MAP} -o out.csv --rejects bad.csv --summary s.json {gates}", 3)
    met = [
        "--fail-on is met: 1 of 2 cells in Home (50.0%) came out Invalid or worse, and the limit"
        " is 1%.",
        "--min-records is met: the result has 1 record, and needs 2.",
    ]
    assert json.loads(Path("s.json").read_text())["gates_met"] == met
    assert told.stderr.splitlines()[-3:] == [*met, "The result was not written."]


@pytest.mark.parametrize("command", WRITERS)
def test_an_empty_result_replaces_records_only_on_request(run, command):
    run(f"{command.format('in.csv')} -o out.csv")
    before = Path("out.csv").read_bytes()
    emptying = f"{command.format('empty.csv')} -o out.csv --overwrite"
    assert "give --min-records 0" in run(emptying, 3).stderr
    assert dqs.runs.list()[0].outcome == "fail-on"
    run(f"{command.format('in.csv')} -o out.csv --overwrite --min-records 9", 3)
    assert Path("out.csv").read_bytes() == before
    run(f"{emptying} --min-records 0")
    assert len(Path("out.csv").read_text().splitlines()) == 1


@pytest.mark.parametrize("name", ["o.csv.gz", "o.tsv", "o.xlsx", "o.parquet", "o.jsonl"])
def test_a_file_without_records_may_be_replaced_by_another(run, name):
    for source, status in ("empty", 0), ("empty", 0), ("in", 0), ("empty", 3):
        run(f"cleanse {source}.csv {MAP} -o {name} --overwrite", status)


def test_a_table_keeps_its_records(run, database):
    options = f"{MAP} -o '{database.url}' --to-table clean"
    for source, status in ("empty", 0), ("empty", 0), ("in", 0), ("empty", 3):
        run(f"cleanse {source}.csv {options} --overwrite", status)
    run(f"cleanse empty.csv {options} --append")
    assert len(database.rows("SELECT * FROM clean")) == 2
    run(f"cleanse empty.csv {options} --overwrite --min-records 0")
    assert database.rows("SELECT * FROM clean") == []


def test_a_result_that_rejects_have_emptied_replaces_nothing(run):
    Path("out.csv").write_text("a\n1\n")
    Path("in.csv").write_text("State,Home\nMars,TN\n")
    run(f"cleanse in.csv {MAP} -o out.csv --rejects bad.csv --overwrite", 3)
    assert Path("out.csv").read_text() == "a\n1\n"


@pytest.mark.parametrize(
    "command",
    [
        "cleanse in.csv --kb geo --map State=state --rejects",
        "match in.csv --on Name:full-name --pairs",
    ],
)
def test_no_rejects_and_no_pairs_are_good_news(run, command):
    Path("old.csv").write_text("a\n1\n")
    run(f"{command} old.csv -o out.csv --overwrite")
    assert len(Path("old.csv").read_text().splitlines()) == 1


def test_golden_records_are_kept_too(run):
    Path("golden.csv").write_text("a\n1\n")
    run("match empty.csv --on Name:full-name --golden golden.csv --overwrite", 3)
    assert Path("golden.csv").read_text() == "a\n1\n"


def test_python_raises():
    with pytest.raises(GateError, match="has 0 records, and needs 1"):
        dqs.terms.lookup(["a cook"], terms=["tent"], to=Destination("out.csv"), min_records=1)
    assert not Path("out.csv").exists()
