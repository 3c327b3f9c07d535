"""The report and the summary file that a cleanse can write beside its result."""

import json
from pathlib import Path

import pytest

CLEANSE = "cleanse in.csv --kb geo --map State=state -o out.csv"


@pytest.fixture(autouse=True)
def source(geo):
    Path("in.csv").write_text("Id,State\n1,Alberta\n2,Alberta\n3,\n4,<script>alert(1)</script>\n")


def test_the_report_stands_alone_and_shows_markup_as_text(run):
    run(f"{CLEANSE} --report report.html")
    page = Path("report.html").read_text()
    assert "&lt;script&gt;alert(1)" in page and "Alberta" in page and "75.0% complete" in page
    assert not any(part in page for part in ("<script", "src=", "href=", "url("))


def test_the_summary_has_figures_and_no_cells_also_when_the_run_fails(run):
    run(f"{CLEANSE} --summary summary.json --fail-on invalid", 3)
    text = Path("summary.json").read_text()
    figures = json.loads(text)
    assert figures.items() >= {"records": 4, "failed": True, "kb": "geo@1"}.items()
    assert figures["columns"]["State"]["statuses"]["Corrected"] == 2
    assert "Alberta" not in text


@pytest.mark.parametrize("name", ["in.csv --overwrite", "out.csv", "store.db"])
def test_a_report_replaces_nothing_by_mistake(run, name):
    run(f"{CLEANSE} --report {name}", 1)
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "store.db"]
