"""Cleansing a table in place: what changes, what survives, and what is refused."""

import json
import signal
import threading
from pathlib import Path

import pytest

import dqs

PEOPLE = "SELECT * FROM people ORDER BY id"
DIRTY = [(1, "Tennessee", "Alberta"), (2, "TN", "Mars"), (3, "ab", None)]
CLEAN = [(1, "TN", "AB"), (2, "TN", "Mars"), (3, "AB", None)]
WORK = "--table people --key id --map work=state"
CASELESS = {"sqlite": "COLLATE NOCASE", "postgresql": "COLLATE caseless"}


def test_corrected_cells_change_and_are_recorded(db, in_place):
    told = in_place()
    assert "Changed 3 cells in people." in told
    assert "`dqs revert URL --table people --run 1`" in told
    assert db.rows(PEOPLE) == CLEAN
    columns = "CAST(key_1 AS char), column_name, old_value, new_value, reason"
    assert sorted(db.rows(f"SELECT {columns} FROM dqs_changes")) == [
        ("1", "home", "Alberta", "AB", "Corrected to leading value"),
        ("1", "work", "Tennessee", "TN", "Corrected to leading value"),
        ("3", "work", "ab", "AB", "Standardized"),
    ]
    assert "Changed 0 cells" in in_place()
    assert db.tables() == ["dqs_changes", "people"]


@pytest.mark.parametrize("typed", ["'TENNESSEE'", "'Tennessee '", "NULL"])
def test_a_cell_that_changes_during_the_run_survives(db, in_place, meanwhile, typed):
    if db.kind == "postgresql":
        options = "provider = icu, locale = 'und-u-ks-level2', deterministic = false"
        db.rows(f"CREATE COLLATION caseless ({options})")
    db.rows(
        f"CREATE TABLE t (id int, work varchar(20) {CASELESS.get(db.kind, '')}, home varchar(20))",
        "INSERT INTO t SELECT * FROM people",
    )
    meanwhile(
        lambda: db.rows(f"UPDATE t SET work = {typed} WHERE id = 1", "DELETE FROM t WHERE id = 3")
    )
    told = in_place("--table t --key id --map work=state --map home=state")
    assert "Changed 1 cell in t.\nSkipped 2 cells" in told
    assert db.rows("SELECT work, home FROM t WHERE id = 1") == db.rows(f"SELECT {typed}, 'AB'")
    assert db.rows("SELECT column_name FROM dqs_changes") == [("home",)]


def test_a_change_that_is_committed_while_the_run_waits_survives(db, in_place, meanwhile):
    with db.engine.connect() as other:
        committing = threading.Timer(0.7, other.exec_driver_sql, ["COMMIT"])

        def begin_change():
            other.exec_driver_sql("BEGIN")
            other.exec_driver_sql("UPDATE people SET work = 'Texas' WHERE id = 1")
            committing.start()

        meanwhile(begin_change)
        assert "Skipped 1 cell" in in_place()
        committing.join()
    assert db.rows(PEOPLE) == [(1, "Texas", "AB"), *CLEAN[1:]]


def test_a_filled_cell_rests_on_the_rest_of_its_record(db, in_place, meanwhile, revert):
    dqs.domain.create("geo", "city")
    dqs.composite.create("geo", "place", "city", "state")
    Path("places.csv").write_text("city,state\nMemphis,TN\nCalgary,AB\n")
    dqs.composite.import_("geo", "place", "places.csv")
    dqs.kb.publish("geo")
    db.rows("UPDATE people SET work = NULL, home = 'Memphis'")
    meanwhile(lambda: db.rows("UPDATE people SET home = 'Calgary' WHERE id = 2"))
    in_place(f"{WORK} --map home=city --fill")
    assert db.rows("SELECT work FROM people ORDER BY id") == [("TN",), (None,), ("TN",)]
    revert()
    assert db.rows("SELECT DISTINCT work FROM people") == [(None,)]


@pytest.mark.parametrize("step", ["CellUpdate._update", "ChangeLog.record", "InPlaceWriter.commit"])
def test_a_kill_leaves_all_or_nothing(db, spawn, step):
    before = f"""
import os
from dqs.tables.sql.in_place.writer import CellUpdate, ChangeLog, InPlaceWriter
step = {step}
{step} = lambda *arguments: (step(*arguments), os.kill(os.getpid(), 9))"""
    line = f"cleanse '{db.url}' --kb geo --in-place {WORK} --map home=state"
    assert spawn(line, before).returncode == -signal.SIGKILL
    expected = (CLEAN, 3) if step.endswith("commit") else (DIRTY, 0)
    assert (db.rows(PEOPLE), sum(run.cells for run in dqs.changes(db.url))) == expected


def test_a_met_gate_changes_nothing(db, in_place):
    in_place(f"{WORK} --map home=state --fail-on home=invalid --rejects bad.csv", 3)
    in_place(f"{WORK} --min-records 4", 3)
    assert (db.rows(PEOPLE), db.tables()) == (DIRTY, ["people"])
    assert Path("bad.csv").read_text().splitlines()[1] == "2,TN,Mars,home: Not in domain"


def test_the_figures_count_the_changes(db, in_place, revert):
    in_place(f"{WORK} --summary s.json --changes-table audit")
    changes = {"changed": 2, "skipped": 0, "run": 1, "changes_table": "audit"}
    assert json.loads(Path("s.json").read_text())["changes"] == changes
    assert "No changes are recorded" in revert("", 1)
    revert("--changes-table audit")
    assert db.rows(PEOPLE) == DIRTY


def test_the_rejects_may_be_a_table_beside_it(db, in_place):
    options = f"{WORK} --map home=state --rejects-table bad --append"
    if db.kind == "sqlite":
        assert "cannot take the rejects too" in in_place(options, 1)
    else:
        in_place(options)
        assert (db.rows(PEOPLE), db.rows("SELECT id FROM bad")) == (CLEAN, [(2,)])


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--table people --map work=state", "needs --key"),
        ("--table people --key home --map work=state", "its 'home' is NULL"),
        ("--table people --key work --map work=state", "cannot be corrected too"),
        ("--table twice --key id --map work=state", "has the key id = "),
        ("--table everyone --key id --map work=state", "is a view"),
        ("--query 'SELECT * FROM people' --key id --map work=state", "never a file or a query"),
        (f"{WORK} --to-table clean", "cannot go with --to-table"),
        (f"{WORK} --changes-table twice", "not a table of changes"),
    ],
)
def test_refusals(db, in_place, options, complaint):
    db.rows(
        "CREATE VIEW everyone AS SELECT * FROM people",
        "CREATE TABLE twice (id int, work varchar(20))",
        "INSERT INTO twice VALUES (1, 'Alberta'), (1, 'Alberta')",
    )
    assert complaint in in_place(options, 1)
    assert db.rows(PEOPLE) == DIRTY
    assert db.rows("SELECT DISTINCT work FROM twice") == [("Alberta",)]


def test_a_file_is_never_changed(run, geo):
    Path("in.csv").write_text("id,work\n1,Alberta\n")
    told = run("cleanse in.csv --kb geo --map work=state --key id --in-place", 1).stderr
    assert "never a file" in told


@pytest.mark.parametrize("rule", ["UNIQUE", "CHECK (work <> 'AB')"])
def test_a_correction_that_breaks_a_constraint_is_named(db, in_place, rule):
    if (db.kind, rule) == ("sqlite", "UNIQUE"):
        rule += " ON CONFLICT REPLACE"
    rows = [(1, "Tennessee"), (2, "Mars"), (3, "Alberta"), (4, "AB" if "UNI" in rule else "Venus")]
    db.rows(
        f"CREATE TABLE t (id int, work varchar(20) {rule})",
        f"INSERT INTO t VALUES {', '.join(map(str, rows))}",
    )
    told = in_place("--table t --key id --map work=state", 1)
    assert "t refuses 'AB' for work where id = '3', so nothing was changed." in told
    assert db.rows("SELECT * FROM t ORDER BY id") == rows


def test_a_correction_that_does_not_fit_is_named(db, in_place):
    dqs.value.add("geo", "state", "Mars, the fourth planet", "Mars")
    dqs.kb.publish("geo")
    assert "'Mars, the fourth planet' does not fit the column 'home'" in in_place(status=1)
    assert db.rows(PEOPLE) == DIRTY


def test_a_column_that_another_table_follows_is_refused(db, in_place):
    db.rows(
        "CREATE UNIQUE INDEX works ON people (work)",
        "CREATE TABLE desks (work varchar(20),"
        " FOREIGN KEY (work) REFERENCES people (work) ON UPDATE SET NULL)",
    )
    assert "would also change desks" in in_place(status=1)


@pytest.mark.parametrize("database", ["mariadb"], indirect=True)
def test_mariadb_keeps_its_stamps_and_needs_transactions(db, in_place):
    db.rows("ALTER TABLE people ADD stamp datetime DEFAULT '2020-01-01' ON UPDATE now()")
    in_place()
    assert db.rows("SELECT DISTINCT year(stamp) FROM people") == [(2020,)]
    db.rows("ALTER TABLE people ENGINE = MyISAM")
    assert "cannot undo a failed write" in in_place(status=1)


@pytest.mark.parametrize("database", ["mariadb"], indirect=True)
def test_what_a_trigger_makes_of_a_correction_is_recorded(db, in_place):
    db.rows(
        "CREATE TRIGGER low BEFORE UPDATE ON people FOR EACH ROW SET NEW.work = lower(NEW.work)"
    )
    in_place(WORK)
    assert db.rows("SELECT old_value, new_value FROM dqs_changes") == [("Tennessee", "tn")]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_times_that_end_in_zeros_are_found_as_keys_and_as_cells(db, in_place, revert):
    dqs.domain.create("geo", "day")
    dqs.value.add("geo", "day", "2024-01-01 08:00:00", "1900-01-01 08:00:00")
    dqs.kb.publish("geo")
    endings = [".000000", "", ".500000"]
    rows = [(1, f"2024-05-0{day} 10:00:00{ending}") for day, ending in enumerate(endings, 1)]
    db.rows("CREATE TABLE t (id int, seen datetime, born timestamp, work text)")
    for row in rows:
        db.rows(f"INSERT INTO t VALUES {(*row, '1900-01-01 08:00:00.000000', 'Alberta')}")
    before = db.rows("SELECT * FROM t")
    told = in_place("--table t --key id --key seen --map born=day --map work=state")
    assert "Changed 6 cells" in told and "Skipped" not in told
    assert db.rows("SELECT * FROM t") == [(*row, "2024-01-01 08:00:00", "AB") for row in rows]
    revert()
    assert db.rows("SELECT * FROM t") == before


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    "corrected",
    [
        {5: 6, "5": "6", 7.5: 6.0, 8: 0.25, 2108: "02108", 9: "nine", "x": "x"},
        {5: 6, 8: 0.25},
        {"5": "6"},
    ],
)
def test_a_cell_of_an_untyped_column_keeps_its_type(db, in_place, revert, corrected):
    dqs.domain.create("geo", "code")
    for group in ("6", "5", "7.5"), ("0.25", "8"), ("02108", "2108"), ("nine", "9"):
        dqs.value.add("geo", "code", *group)
    dqs.kb.publish("geo")
    rows = ", ".join(map(repr, enumerate(corrected)))
    db.rows("CREATE TABLE t (id, code)", f"INSERT INTO t VALUES {rows}")
    in_place("--table t --key id --map code=code")
    assert repr(db.rows("SELECT * FROM t")) == repr(list(enumerate(corrected.values())))
    revert()
    assert repr(db.rows("SELECT * FROM t")) == repr(list(enumerate(corrected)))


MOVING_THE_KEY = {
    "sqlite": [
        "CREATE TRIGGER moving AFTER UPDATE OF work ON people"
        " BEGIN UPDATE people SET id = id + 10 WHERE id = NEW.id; END"
    ],
    "postgresql": [
        "CREATE FUNCTION moving() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN NEW.id = NEW.id + 10; RETURN NEW; END'",
        "CREATE TRIGGER moving BEFORE UPDATE ON people FOR EACH ROW EXECUTE FUNCTION moving()",
    ],
    "mariadb": [
        "CREATE TRIGGER moving BEFORE UPDATE ON people FOR EACH ROW SET NEW.id = NEW.id + 10"
    ],
}


@pytest.mark.parametrize("database", list(MOVING_THE_KEY), indirect=True)
def test_a_key_that_a_trigger_changes_is_refused(db, in_place):
    db.rows(*MOVING_THE_KEY[db.kind])
    assert "also changes its key (id)" in in_place(WORK, status=1)
    assert db.rows(PEOPLE) == DIRTY
