"""Job files that people write: running them, checking them, and their faults."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import dqs

CLEANSE = """\
format = 1
[cleanse]
kb = "geo"
map.State = "state"
source = "orders.csv"
output.location = "clean.csv"
"""
MATCH = '[match]\nkey = "Id"\noutput = "matched.csv"\n'


def job(text):
    Path("job.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "job.toml"


def faults_of(text, **options):
    with pytest.raises(dqs.DqsError) as raised:
        dqs.run(job(text), **options)
    return str(raised.value)


def test_format_1_runs_night_after_night_from_any_folder(monkeypatch):
    Path("repo/out").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("format_1.toml"), "repo/job.toml")
    shutil.move("orders.csv", "repo")
    dqs.kb.export("geo", "repo/knowledge")
    monkeypatch.setenv("STAGE", "production")
    dqs.run("repo/job.toml", check=True)
    first = dqs.run("repo/job.toml")
    assert first.cleanse.records["Corrected"] == 2
    assert first.match.clusters.entities == 2
    first_ids = pd.read_csv("repo/out/golden.csv")["Cluster Id"].tolist()

    orders = Path("repo/orders.csv")
    orders.write_text(orders.read_text().replace("1,Ann", "0,Ann"))
    dqs.run("repo/job.toml")
    assert pd.read_csv("repo/out/golden.csv")["Cluster Id"].tolist() == first_ids
    assert "Atlantis" in Path("repo/out/rejects.csv").read_text()


def test_it_gives_what_the_commands_give(run):
    run("cleanse orders.csv --kb geo --map State=state -o by-hand.csv")
    run("match by-hand.csv --key Id -o matched-by-hand.csv")
    assert "Compared 4 records" in run(f"run {job(CLEANSE + MATCH)}").stderr
    assert Path("matched.csv").read_text() == Path("matched-by-hand.csv").read_text()


def test_a_gate_exits_with_3_or_raises_and_stops_the_match(run):
    path = job(CLEANSE + 'fail_on = ["invalid"]\n' + MATCH)
    assert "`fail_on" in run(f"run {path}", 3).stderr
    with pytest.raises(dqs.GateError, match="1 of 4") as raised:
        dqs.run(path)
    assert raised.value.summary.cleanse.records["Invalid"] == 1
    assert not Path("clean.csv").exists() and not Path("matched.csv").exists()


def test_an_error_names_the_key_to_add(run):
    run(f"run {job(CLEANSE)}")
    assert "`output.overwrite = true`" in run("run job.toml", 1).stderr


def test_all_faults_are_listed_at_once():
    text = """\
        frmat = 1
        [cleanse]
        map.State = "state"
        data-only = true
        suggest = 7
        source = { location = "${DQS_TEST_UNSET}", tabel = "t" }
        output = { to_terminal = true }
        [match]
        keys = "Id"
    """
    faults = faults_of(text).splitlines()
    expected = [
        *("`format = 1`", "'frmat'", "DQS_TEST_UNSET is not set", "'to_terminal'", "lacks `kb`"),
        *("Did you mean 'data_only'", "Did you mean 'table'", "`suggest` cannot be 7", "'keys'"),
    ]
    assert faults[0] == f"job.toml has {len(expected)} faults:"
    for words, fault in zip(expected, faults[1:], strict=True):
        assert words in fault


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("format = 2", "newer dqs"),
        ("format = 1", "neither"),
        (CLEANSE + "overwrite = true", "Write `overwrite` as `output.overwrite`"),
        ("format = 1\ncleanse = 3\nmatch = []", "2 faults"),
        ("format = 1\n[cleanse", "as TOML"),
        (CLEANSE.encode("utf-16"), "Save it as UTF-8"),
        (CLEANSE.replace("orders", "data\\orders"), "single quotes"),
        (CLEANSE.replace("orders", "data\\new"), "single quotes"),
        (CLEANSE.replace("orders", "C:\\Users\\orders"), "single quotes"),
        (CLEANSE.replace("orders", "C:/orders"), "a path on Windows"),
        (CLEANSE.replace("orders", "${a b}"), "starts no variable"),
        (CLEANSE.replace('output.location = "clean.csv"', "") + MATCH, "keeps no result"),
    ],
)
def test_a_file_that_cannot_run_says_why(text, words):
    assert words in faults_of(text)


@pytest.mark.parametrize("check", [False, True])
def test_the_match_never_writes_the_source_or_a_file_of_the_cleanse(run, check):
    match = "[match]\noutput.overwrite = true\n"
    text = CLEANSE + match + 'output.location = "orders.csv"'
    assert "is the source" in faults_of(text, check=check)
    text = CLEANSE + 'report = "r.html"\n' + match + 'report = "r.html"'
    assert "same place" in faults_of(text, check=check)

    run("match orders.csv -o sqlite:///c.db --to-table t")  # so that it has all the columns
    text = CLEANSE.replace('"orders.csv"', '{ location = "sqlite:///c.db", table = "t" }')
    text += (
        "data_only = true\noutput.overwrite = true\n"
        + match
        + 'output.location = "sqlite:///c.db"\n'
    )
    assert "source" in faults_of(text + 'output.to_table = "t"', check=check)


def test_a_job_with_a_folder_creates_no_store(monkeypatch):
    dqs.kb.export("geo", "knowledge")
    monkeypatch.delenv("DQS_STORE")
    dqs.run(job(CLEANSE.replace('"geo"', '"./knowledge"') + MATCH))
    assert not Path("data").exists()


def test_a_file_from_windows_runs():
    Path("data").mkdir()
    shutil.move("orders.csv", "data")
    text = CLEANSE.replace('"orders.csv"', "'.\\data\\orders.csv'").replace("\n", "\r\n")
    assert dqs.run(job(text.encode("utf-8-sig"))).cleanse.records["Corrected"] == 2


def test_a_check_writes_nothing(run, database, files):
    output = f'output.location = "{database.url}"\noutput.to_table = "clean"\npropose = true\n'
    text = CLEANSE.replace('output.location = "clean.csv"\n', output)
    path = job(text + '[match]\nkey = "Id"\nreport = "r.html"\noutput.to_table = "matched"')
    before = files()
    assert "Found no fault" in run(f"run --check {path}").stderr
    assert files() == before
    run(f"run {path}")  # it would refuse a table that the check had made
    assert "already exists" in run(f"run --check {path}", 1).stderr


def test_a_check_lists_each_wrong_column_and_domain():
    text = CLEANSE + 'map.Town = "state"\nmap.Land = "state"\nmap.Name = "nmae"\n'
    faults = faults_of(text, check=True)
    assert all(name in faults for name in ("3 faults", "'Town'", "'Land'", "'nmae'"))


def test_a_check_knows_the_columns_that_the_match_will_get():
    dqs.run(job(CLEANSE + MATCH + 'on = ["Name", "State_Output"]'), check=True)
    assert "[match] No column 'Town'" in faults_of(CLEANSE + MATCH + 'on = ["Town"]', check=True)


def test_a_check_tries_the_files_of_a_match_whose_cleanse_is_faulty():
    dqs.run(job(CLEANSE + MATCH))
    faults = faults_of(CLEANSE + MATCH, check=True)
    assert "clean.csv already exists" in faults and "matched.csv already exists" in faults


@pytest.mark.parametrize("check", [False, True])
def test_a_match_does_not_write_over_the_rejects_of_its_cleanse(check):
    output = 'output.location = "sqlite:///c.db"\noutput.overwrite = true\n'
    text = CLEANSE.replace('output.location = "clean.csv"\n', output)
    text += f'output.to_table = "clean"\nrejects_table = "odd"\n[match]\n{output}'
    assert "both write the table odd" in faults_of(text + 'output.to_table = "odd"', check=check)
    assert not Path("c.db").exists()
