"""Changes of spacing alone, which summaries and reports count apart from the real corrections."""

import json
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.cleansing.batches.grades import SPACING_ONLY, grades_of
from dqs.cleansing.verdict import Status

TABLE = """Street,State
1 Oak St. ,TN
1 Oak St. ,Tenn.
 2 Elm\u00a0St.,TN\u0020
3 Ash Street ,TN
4 Fir St. ,Atlantis
5 Yew St.,TN
"""
CLEANSE = "cleanse in.csv --kb reference --map Street=street --map State=us-ca-state"
SENTENCE = "Of 5 Corrected in Street, 4 changed in spacing only, and 1 in other ways."


@pytest.fixture(autouse=True)
def source(workspace):
    Path("in.csv").write_text(TABLE, "utf-8")


def test_the_terminal_and_the_summary_sheet_say_how_many_changes_are_real(run):
    assert SENTENCE in run(f"{CLEANSE} -o out.xlsx").stderr
    summary_sheet = openpyxl.load_workbook("out.xlsx").worksheets[-1]
    assert SENTENCE in [row[0] for row in summary_sheet.values]


def test_the_json_summary_counts_them_within_corrected(run):
    run(f"{CLEANSE} -o out.csv --summary summary.json")
    summary = json.loads(Path("summary.json").read_text())
    street, state = summary["columns"].values()
    assert (street["statuses"]["Corrected"], street["spacing_only"]) == (5, 4)
    assert (state["statuses"]["Corrected"], state["spacing_only"]) == (2, 1)
    assert (summary["statuses"]["Corrected"], summary["spacing_only"]) == (4, 2)


def test_the_report_lists_only_the_real_corrections(run):
    run(f"{CLEANSE} -o out.csv --report report.html")
    report = Path("report.html").read_text("utf-8")
    assert "4 changed in spacing only" in report
    assert "3 Ash St." in report
    assert "Oak" not in report


def test_the_record_of_a_run_has_the_counts(geo, run):
    run(f"{CLEANSE} -o out.csv")
    newest, *_ = json.loads(run("runs list --json").stdout)
    assert newest["counts"]["spacing_only"] == {"records": 2, "columns": {"Street": 4, "State": 1}}


TEXTS = st.text("aA \t\n\u00a0\u3000\u200b", max_size=4)


@given(TEXTS, TEXTS)
def test_a_change_is_one_of_spacing_if_the_words_stay_the_same(source_text, output):
    [grade] = grades_of(pa.array([source_text]), pa.array([output]), [Status.CORRECTED])
    assert (grade == SPACING_ONLY) == (source_text.split() == output.split())
