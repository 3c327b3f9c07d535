"""`--save-job`: the saved file runs the same job, anywhere and again, and holds no password."""

import shutil
import tomllib
from pathlib import Path
from urllib.parse import quote

import pytest
import sqlalchemy as sa

import dqs
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.job_files import reading
from dqs.jobs.job_files.saving import saving
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.tables.places import Source
from tests.servers import Database

CLEANSE = "cleanse orders.csv --kb geo --map State=state"
SECRET = "hunter@/%41:+ &;}${two}#?"
ENCODED = quote(SECRET, safe="")
IN_BRACES = quote("{" + SECRET.replace("}", "}}") + "}", safe="")


def save(source, store=None):
    job = CleanseJob(kb="geo", map={"State": "state"}, source=source, output=Output())
    with saving(Session(store), job, "job.toml") as notes:
        return notes


def test_a_saved_job_moves_with_its_folder_and_replaces_its_outputs(run, monkeypatch):
    Path("repo/jobs").mkdir(parents=True)
    shutil.move("orders.csv", "repo/a${b}$.csv")
    dqs.kb.export("geo", "repo/knowledge")
    monkeypatch.chdir("repo")
    run(
        "cleanse 'a${b}$.csv' --kb knowledge --map State=state -o sqlite:///crm.db --to-table t"
        " --report r.html --save-job jobs/job.toml"
    )
    monkeypatch.chdir("..")
    shutil.move("repo", "moved")
    Path("store.db").unlink()
    run("run moved/jobs/job.toml")
    assert Database("sqlite:///moved/crm.db").rows("SELECT count(*) FROM t") == [(4,)]
    assert [path.name for path in Path().iterdir()] == ["moved"]


def test_a_saved_append_keeps_the_rows_and_replaces_the_report(run):
    run(f"{CLEANSE} -o sqlite:///crm.db --to-table t --append --report r.html --save-job job.toml")
    run("run job.toml")
    assert Database("sqlite:///crm.db").rows("SELECT count(*) FROM t") == [(8,)]


def test_a_match_on_the_result_joins_the_cleanse(run):
    run(f"{CLEANSE} -o clean.csv --save-job job.toml")
    Path("job.toml").write_text(Path("job.toml").read_text() + "# mine\n")
    run("match clean.csv --key Id -o matched.csv --save-job job.toml")
    assert "# mine" in Path("job.toml").read_text()
    run(f"{CLEANSE} -o other.csv --overwrite --save-job job.toml")
    assert dqs.run("job.toml").match.source.endswith("other.csv")


def test_a_link_is_saved_under_with(run):
    shutil.copy("orders.csv", "other.csv")
    printed = run("match orders.csv --with other.csv --key Id --save-job job.toml").stdout
    assert tomllib.loads(Path("job.toml").read_text())["match"]["with"] == {"location": "other.csv"}
    assert run("run job.toml").stdout == printed


@pytest.mark.parametrize(
    "options",
    [
        "-o clean.csv --save-job taken.toml",
        "-o clean.csv --overwrite --save-job orders.csv",
        "-o clean.csv --save-job clean.csv",
        "-o clean.csv --map Town=state --save-job job.toml",
    ],
)
def test_a_refused_command_changes_no_file(run, files, options):
    Path("taken.toml").write_text("mine")
    before = files()
    run(f"{CLEANSE} {options}", 1)
    assert files() | {Path("store.db"): b""} == before | {Path("store.db"): b""}


@pytest.mark.parametrize(
    "url",
    [
        f"postgresql://ann:{ENCODED}@db.example/crm",
        f"postgresql://ann:{ENCODED}@/crm?host=%2Ftmp",
        f"postgresql://ann@db.example/crm?sslmode=require&password={ENCODED}",
        f"postgresql://ann:{ENCODED}@db.example/crm?sslpassword={ENCODED}&sslmode=require",
        f"mysql://ann@db.example/crm?password2={ENCODED}&passfile=a.txt",
        f"mssql://db.example\\SQLEXPRESS/crm?UID=ann&PWD={ENCODED}",
        f"mssql+pyodbc:///?odbc_connect=DSN%3Dcrm%3BPWD%3D{IN_BRACES}%3BUID%3Dann",
    ],
)
def test_a_password_in_any_part_of_a_url_comes_from_the_environment(url, monkeypatch):
    notes = save(Source(url, table="t"), store=url)
    text = Path("job.toml").read_text()
    assert "hunter" not in text + str(notes) and "two" not in text
    assert "# No password is saved: set the environment variable DQS_PASSWORD to" in text
    monkeypatch.setenv("DQS_PASSWORD", SECRET)
    job_file = reading.read("job.toml")
    assert sa.make_url(job_file.steps[0].source.location) == sa.make_url(url)
    assert sa.make_url(job_file.store) == sa.make_url(url)


@pytest.mark.parametrize(
    "source",
    [
        Source("mssql+pyodbc:///?odbc_connect=DSN=crm;Pwd = hunter two;UID=ann", table="t"),
        Source("postgresql:///crm?conninfo=user%3Dann+password%3D'hunter+two'", table="t"),
        Source("postgresql:///crm", query="SELECT * FROM dblink('host=h password=hunter', 'x')"),
        Source("postgresql:///crm", query="SELECT * FROM dblink($$host=h password=hunter$$, 'x')"),
        Source("postgresql:///crm", query="SELECT f($q$SELECT dblink('password=hunter')$q$)"),
        Source("postgresql:///crm", query="-- Ann's\nSELECT dblink('host=h password=hunter')"),
        Source("postgresql:///crm", query="SELECT f('pwd=hunter') /* was pwd=two*/ -- pwd=two"),
    ],
)
def test_a_password_in_a_connection_string_is_not_saved(source):
    save(source)
    text = Path("job.toml").read_text()
    assert "hunter" not in text and "two" not in text and "${DQS_PASSWORD}" in text


def test_a_string_in_dollar_quotes_gets_its_variable_back(monkeypatch):
    save(Source("postgresql:///crm", query="SELECT dblink($$password=a$$) /* pwd=b*/, 1"))
    monkeypatch.setenv("DQS_PASSWORD", "password=c")
    query = reading.read("job.toml").steps[0].source.query
    assert query == "SELECT dblink('password=c') /* pwd=****/, 1"


def test_a_query_is_saved_as_it_is():
    query = "SELECT $$a$$, '${HOME}', '$${x', $1 FROM t\nWHERE token = 'a' AND b LIKE '%\\_'"
    save(Source("postgresql:///crm", query=query))
    assert reading.read("job.toml").steps[0].source.query == query


def test_an_awkward_password_reaches_a_real_server(run, mariadb, monkeypatch):
    database = mariadb.new_database()
    url = sa.make_url(database.url)
    for host in "localhost", "%":
        database.rows(f"CREATE USER 'night'@'{host}' IDENTIFIED BY '{SECRET}'")
        database.rows(f"GRANT ALL ON {url.database}.* TO 'night'@'{host}'")
    login = f"{url.drivername}://night:{ENCODED}@{url.host}:{url.port}/{url.database}"
    run(f"{CLEANSE} -o '{login}' --to-table clean --save-job job.toml")
    assert "DQS_PASSWORD is not set" in run("run job.toml", 1).stderr
    monkeypatch.setenv("DQS_PASSWORD", "wrong")
    assert "denied" in run("run --check job.toml", 1).stderr
    monkeypatch.setenv("DQS_PASSWORD", SECRET)
    assert dqs.run("job.toml").cleanse.records["Corrected"] == 2


@pytest.fixture
def customers(database, monkeypatch):
    """The orders as the table `t` of a database, and the start of a command that cleanses it."""
    monkeypatch.setenv("DQS_PASSWORD", sa.make_url(database.url).password or "")
    database.rows(
        'CREATE TABLE t ("Id" integer PRIMARY KEY, "Name" varchar(20), "State" varchar(20))',
        "INSERT INTO t VALUES (1, 'Ann Lee', 'Tennessee'), (2, 'Bob Stone', 'Alberta')",
    )
    return f"cleanse '{database.url}' --table t --kb geo --map State=state --key Id"


@pytest.mark.parametrize("adding", ["--merge", "--append"])
def test_a_saved_job_reads_only_what_is_new_until_it_is_told_otherwise(
    run, database, customers, files, adding
):
    run(f"{customers} --to-table c --since Id {adding} --full --report r.html --save-job job.toml")
    database.rows("INSERT INTO t VALUES (3, 'Cy Young', 'TN')")
    before = files()
    run("run --check job.toml")
    assert files() == before
    assert "Cleansed 1 record " in run("run job.toml").stderr
    assert sum(dqs.run("job.toml").cleanse.records.values()) == 0
    assert sum(dqs.run("job.toml", full=True).cleanse.records.values()) == 3
    assert "Cleansed 3 records" in run("run job.toml --full").stderr
    assert database.rows("SELECT count(*) FROM c") == [(3,)]


def test_a_match_follows_a_cleanse_in_place(run, database, customers):
    run(f"{customers} --in-place --save-job job.toml")
    run(f"match '{database.url}' --table t --key Id -o matched.csv --save-job job.toml")
    database.rows("INSERT INTO t VALUES (3, 'Cy Young', 'Alberta')")
    dqs.run("job.toml", check=True)
    assert database.rows("SELECT count(*) FROM dqs_changes") == [(2,)]
    dqs.run("job.toml")
    assert "3,Cy Young,AB," in Path("matched.csv").read_text()
