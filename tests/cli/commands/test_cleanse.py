"""The `dqs cleanse` command, from a file to its result, its summary and its exit status."""

import os
import pty
import stat
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

CLEANSE = "cleanse in.csv --kb geo --map State=state"


@pytest.fixture(autouse=True)
def source(workspace):
    Path("in.csv").write_text("Zip,State\n02108,AB\nNA,Alberta\n,Tennessee\n4,Atlantis\n")


def files():
    return sorted(path.name for path in Path().iterdir())


def test_from_an_empty_store_to_a_result(run):
    run("kb create geo")
    run("domain create geo state")
    run("value add geo state AB Alberta")
    run("value add geo state Tennessee TN")
    run("value lead geo state TN")
    assert "dqs kb publish geo" in run(CLEANSE, 1).stderr
    run("kb publish geo")
    assert run(CLEANSE).stdout == (
        "Zip,State_Source,State_Output,State_Status,State_Confidence,State_Reason,"
        "State_Suggestion,Record Status\n"
        "02108,AB,AB,Correct,1,Domain value,,Correct\n"
        "NA,Alberta,AB,Corrected,1,Corrected to leading value,,Corrected\n"
        ",Tennessee,TN,Corrected,1,Corrected to leading value,,Corrected\n"
        "4,Atlantis,Atlantis,New,0,New value,,New\n"
    )


def test_an_edit_shows_only_in_the_draft_and_in_later_versions(geo, run, records):
    first = run(CLEANSE).stdout
    run("value lead geo state Alberta")
    assert run(CLEANSE).stdout == first
    assert records(CLEANSE.replace("geo", "geo@draft"))[0]["State_Output"] == "Alberta"
    run("kb publish geo")
    assert records(CLEANSE)[0]["State_Output"] == "Alberta"
    assert run(CLEANSE.replace("geo", "geo@1")).stdout == first


def test_a_domain_with_only_a_relation_corrects(run, records):
    run("kb create kb")
    run("domain create kb street")
    run("relation add kb street Avenue Ave.")
    [row] = records("cleanse - --kb kb@draft --map a=street", input="a\n10203 Acorn Avenue\n")
    assert row["a_Output"] == "10203 Acorn Ave."
    assert row["a_Status"] == "Corrected"


def test_the_summary_counts_statuses(geo, run):
    headline, headings, numbers, *_ = run(f"{CLEANSE} -o out.csv").stderr.splitlines()
    assert headline == "Cleansed 4 records with geo@1 into out.csv."
    counts = dict(zip(headings.split(), numbers.split(), strict=True))
    assert counts.items() >= {"Correct": "1", "Corrected": "2", "Invalid": "1"}.items()


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("State=", "Stat=", "No column 'Stat' in in.csv. Its columns are Zip, State. Did you mean"),
        ("=state", "=states", "Did you mean 'state'?"),
        ("geo", "goe", "Did you mean 'geo'?"),
        ("geo", "geo@2", "only version is 1"),
        ("in.csv", "inn.csv", "Did you mean 'in.csv'?"),
        ("in.csv", ".", "Cannot read"),
        ("out.csv", "in.csv --overwrite", "is the source"),
        ("out.csv", "no/out.csv", "No folder 'no'"),
        ("out.csv", "out.csv --rejects ./out.csv", "same place"),
        ("out.csv", "out.csv --map state=state", "mapped twice"),
    ],
)
def test_a_mistake_gets_one_line_and_no_output(geo, run, old, new, complaint):
    result = run(f"{CLEANSE} -o out.csv".replace(old, new), 1)
    [line] = result.stderr.splitlines()
    assert complaint in line
    assert result.stdout == ""
    assert files() == ["in.csv", "store.db"]


@pytest.mark.parametrize("output", ["", "-o out.csv"])
def test_a_late_fault_leaves_no_partial_result(geo, run, monkeypatch, output):
    monkeypatch.setattr("dqs.tables.limits.BATCH_BYTES", 1 << 16)
    Path("in.csv").write_text("Zip,State\n" + "1,AB\n" * 300_000 + "1,2,3\n")
    result = run(f"{CLEANSE} {output}", 1)
    assert "line 300002" in result.stderr
    assert result.stdout == ""
    assert files() == ["in.csv", "store.db"]


@pytest.mark.parametrize(
    "option", ["--map State", "--fail-on bad", "--fail-on new:101", "--suggest 8"]
)
def test_wrong_usage_exits_with_2(geo, run, option):
    assert option.split()[0] in run(f"{CLEANSE} {option}", 2).stderr


def test_overwriting_must_be_asked_for(geo, run):
    out = Path("out.csv")
    out.write_text("old")
    assert "--overwrite" in run(f"{CLEANSE} -o out.csv", 1).stderr
    assert out.read_text() == "old"


def test_overwriting_keeps_permissions(geo, run):
    out = Path("out.csv")
    out.write_text("old")
    out.chmod(0o600)
    run(f"{CLEANSE} -o out.csv --overwrite --data-only")
    assert out.read_text() == "Zip,State\n02108,AB\nNA,AB\n,TN\n4,Atlantis\n"
    assert stat.S_IMODE(out.stat().st_mode) == 0o600


def test_a_generated_name_that_is_taken_is_refused(geo, run):
    Path("in.csv").write_text("State,state_output\nAB,x\n")
    assert "--data-only" in run(CLEANSE, 1).stderr


def test_rejects_take_the_invalid_records(geo, run):
    result = run(f"{CLEANSE} --data-only --rejects bad.csv")
    assert result.stdout == "Zip,State\n02108,AB\nNA,AB\n,TN\n"
    assert (
        Path("bad.csv").read_text() == "Zip,State,Reject Reason\n4,Atlantis,State: Not in domain\n"
    )


@pytest.mark.parametrize(
    ("limit", "status"),
    [("invalid", 3), ("Invalid:25", 0), ("new:24.9%", 3), ("corrected:74", 3), ("corrected:75", 0)],
)
def test_fail_on_leaves_the_destination_but_writes_the_rejects(geo, run, limit, status):
    Path("out.csv").write_text("old")
    run(f"{CLEANSE} -o out.csv --overwrite --rejects bad.csv --fail-on {limit}", status)
    assert (Path("out.csv").read_text() == "old") == (status == 3)
    assert "Atlantis" in Path("bad.csv").read_text()


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [("invalid", "corrected:90", 3), ("corrected:90", "invalid", 3), ("new:50", "invalid:25", 0)],
)
def test_every_fail_on_that_is_given_counts(geo, run, first, second, status):
    result = run(f"{CLEANSE} -o out.csv --fail-on {first} --fail-on {second}", status)
    assert ("came out Invalid or worse" in result.stderr) == (status == 3)


def test_formulas_are_guarded_and_counted(geo, run):
    Path("in.csv").write_text("Zip,State\n=1,=A1\n2,=A1\n")
    result = run(CLEANSE)
    assert result.stdout.splitlines()[1].startswith("'=1,'=A1,'=A1,Invalid")
    assert "before 5 cells" in result.stderr
    assert "'" not in run(f"{CLEANSE} --verbatim").stdout


def test_a_terminal_gets_a_table_without_raw_control_characters(geo):
    Path("in.csv").write_text("State\nAlberta\n\x1b]0;x\x07[red]\n")
    reading, terminal = pty.openpty()
    command = [sys.executable, "-m", "dqs", *CLEANSE.split()]
    shown = b""
    with subprocess.Popen(command, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        with suppress(OSError):  # how Linux ends a terminal's output
            while chunk := os.read(reading, 1 << 16):
                shown += chunk
    assert process.returncode == 0
    screen = shown.decode()
    os.close(reading)
    assert "Alberta" in screen and r"\x1b]0;x\x07[red]" in screen
    assert "\x07" not in screen and "State_Source" not in screen


def test_all_faults_of_the_options_are_told_at_once(geo, run):
    told = run(f"{CLEANSE} --suggest 8 --fail-on bad --append", 2).stderr
    assert "--suggest: Give a confidence from 0 to 1" in told
    assert "--fail-on cannot be 'bad'" in told
    assert "--append is for a database table" in told
