"""The command `dqs profile`: its sources, its three outputs, and the options that it offers."""

import json
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from rich.cells import cell_len

import dqs
from dqs.cli.commands.cleansing.profile_text import shell_word

EMAILS = ["ann@example.org", "bob@example.com", "eve@example.net"]
AWKWARD_HEADINGS = [
    "Work mail",
    "Ann's",
    'The "to"',
    "$HOME `id` !!",
    "a=b",
    "-x",
    "two\nlines",
    " padded ",
    "100% \\ 住所",
]


@pytest.fixture
def people():
    frame = pd.DataFrame({"Contact": EMAILS, "Zip": ["02108", "60614", ""], "Age": [1, 2, 3]})
    frame.to_csv("people.csv", index=False)
    return frame


def profile_json(run, source):
    return json.loads(run(f"profile {source} --json").stdout)


def test_json_has_the_figures_and_the_map(run, people):
    profile = profile_json(run, "people.csv")
    zip_code = profile["columns"][1]
    assert profile["records"] == 3
    assert profile["map"] == {"Contact": "email", "Zip": "us-zip"}
    assert zip_code["type"] == {"name": "postal code", "share": 1, "misfits": []}
    assert zip_code["shapes"] == [{"text": "99999", "count": 2}]
    assert (zip_code["blank"], zip_code["estimated"]) == (1, [])


def test_every_kind_of_source_gives_the_same_columns(run, people):
    people.to_parquet("people.parquet")
    people.to_excel("people.xlsx", index=False)
    with closing(sqlite3.connect("people.db")) as connection:
        people.to_sql("people", connection, index=False)
    expected = profile_json(run, "people.csv")["columns"]
    for source in "people.parquet", "people.xlsx", "sqlite:///people.db --table people":
        assert profile_json(run, source)["columns"] == expected


def test_standard_input_is_read_with_the_reading_options(run):
    result = run("profile - --delimiter ';' --header-row 2 --json", input="Title\nA;B\n1;2\n")
    assert [column["name"] for column in json.loads(result.stdout)["columns"]] == ["A", "B"]


def test_a_file_with_only_a_header_has_empty_columns(run):
    Path("none.csv").write_text("A,B\n")
    lines = run("profile none.csv --report page.html").stdout.splitlines()
    assert lines[0] == "Profile of none.csv: 0 records, 2 columns"
    assert lines[3].split() == ["A", "empty", "0"]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs a shell")
def test_the_options_work_when_pasted_into_a_shell(run):
    pd.DataFrame(dict.fromkeys(AWKWARD_HEADINGS, EMAILS)).to_csv("in.csv", index=False)
    options = run("profile in.csv").stdout.splitlines()[-1]
    echoed = subprocess.check_output(["bash", "-c", rf"printf '%s\0' {options}"], text=True)
    run(f"cleanse in.csv {shlex.join(echoed.split(chr(0))[:-1])} -o out.csv")
    statuses = pd.read_csv("out.csv").filter(regex="(?s)^(?!Record).*_Status$")
    assert statuses.shape == (len(EMAILS), len(AWKWARD_HEADINGS))


def test_powershell_gets_its_own_quotes():
    assert shell_word("Ann's $=email", for_powershell=True) == "'Ann''s $=email'"


@pytest.mark.parametrize("width", [80, 120])
def test_the_tables_fit_the_terminal_with_a_line_for_each_column(run, monkeypatch, width):
    columns = {f"{'見出し' * 20} {number}": ["東京 " * 50, "x"] for number in range(32)}
    pd.DataFrame({"Born": ["Ohio", "N/A"], **columns}).to_csv("wide.csv", index=False)
    monkeypatch.setenv("COLUMNS", str(width))
    _, attention, overview, commonest, _ = run("profile wide.csv").stdout.split("\n\n")
    assert attention.startswith("Needs attention:")
    for table in overview, commonest:
        assert len(table.splitlines()) == 1 + 33
        assert max(map(cell_len, table.splitlines())) <= width


def test_no_control_code_reaches_the_terminal(run):
    pd.DataFrame({"\x1b[2J": EMAILS, "B": "\x1b[31m\u202e"}).to_csv("in.csv", index=False)
    printed = run("profile in.csv").stdout
    assert "\x1b" not in printed and "\u202e" not in printed


def test_estimates_are_marked_in_every_output(run, monkeypatch):
    monkeypatch.setattr("dqs.profiling.table_profiler._MOST_BYTES_PER_COLUMN", 1_000)
    pd.DataFrame({"Id": range(1_000, 2_000)}).to_csv("ids.csv", index=False)
    printed = run("profile ids.csv --report page.html").stdout
    for text in printed, Path("page.html").read_text("utf-8"), repr(dqs.profile("ids.csv")):
        assert "~100%" in text and "~ marks an estimate" in text
    assert "9999 (~1,000)" in printed
    assert "distinct" in profile_json(run, "ids.csv")["columns"][0]["estimated"]


def test_the_report_runs_nothing_and_keeps_text_as_text(run):
    markup = "<script>alert(1)</script>"
    pd.DataFrame({markup: EMAILS, "B": ["1", "2", markup]}).to_csv("in.csv", index=False)
    run("profile in.csv --report page.html")
    page = Path("page.html").read_text("utf-8")
    assert "<script" not in page and "src=" not in page
    assert "&lt;script&gt;" in page and "<svg" in page and "--map" in page


def test_the_report_never_replaces_the_source(run, people):
    before = Path("people.csv").read_bytes()
    assert "is the source" in run("profile people.csv --report people.csv --overwrite", 1).stderr
    assert Path("people.csv").read_bytes() == before


def test_the_report_replaces_a_file_only_if_told_to(run, people):
    Path("page.html").write_text("mine")
    assert "--overwrite" in run("profile people.csv --report page.html", 1).stderr
    run("profile people.csv --report page.html --overwrite")
    assert Path("page.html").read_text("utf-8").startswith("<!doctype html>")


def test_a_failed_profile_leaves_the_old_report(run):
    Path("page.html").write_text("mine")
    Path("in.csv").write_text('A,B\n1,"never closed\n')
    run("profile in.csv --report page.html --overwrite", 1)
    assert [path.read_text() for path in Path().glob("*page*")] == ["mine"]


def test_the_run_is_recorded_without_any_cell(run, people, geo):
    run("profile people.csv")
    [recorded] = dqs.runs.list()
    assert (recorded.job, recorded.source, recorded.kb) == ("profile", "people.csv", "reference")
    assert (recorded.options, recorded.counts) == ({}, {"rows": 3, "columns": 3})


def test_cleansing_loads_nothing_of_profiling(spawn, people):
    check = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    result = spawn("cleanse people.csv --kb reference --map Zip=us-zip -o out.csv", before=check)
    assert "dqs.cleansing" in result.stdout
    assert "dqs.profiling" not in result.stdout and "dqs.jobs.profile" not in result.stdout


def test_a_concern_about_wide_characters_fits_the_terminal(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    pd.DataFrame({f"{'住所' * 8} {n}": ["x "] for n in range(4)}).to_csv("wide.csv", index=False)
    shown = run("profile wide.csv").stdout
    assert "- Cells with stray spaces" in shown
    assert max(map(cell_len, shown.splitlines())) <= 80
