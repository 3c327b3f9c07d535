"""`dqs revert` restores a table exactly, and leaves alone what has changed since."""

from pathlib import Path

import pytest

import dqs

PEOPLE = "SELECT * FROM people ORDER BY id"
WORK = "SELECT work FROM people ORDER BY id"
# For each kind of database, a key's type with two of its values.
KEYS = [
    ("sqlite", "", "1", "'1'"),
    ("sqlite", "blob", "x'00ff'", "x'00'"),
    ("sqlite", "real", "0.1", "1e-300"),
    ("postgresql", "bytea", r"'\x00ff'", r"'\x00'"),
    ("postgresql", "uuid", "gen_random_uuid()", "gen_random_uuid()"),
    ("postgresql", "timestamptz", "'2024-03-04 05:06:07.000008+02'", "'infinity'"),
    ("postgresql", "real", "0.1", "16777215"),
    ("mariadb", "binary(2)", "x'00ff'", "x'ff00'"),
    ("mariadb", "bigint unsigned", "18446744073709551615", "18446744073709551614"),
    ("mariadb", "varchar(9) CHARACTER SET latin1", "'é'", "'z'"),
    ("mariadb", "datetime(6)", "'2024-03-04 05:06:07.000008'", "'2024-03-04'"),
]


def test_revert_needs_no_store_and_happens_once(db, in_place, revert, monkeypatch):
    before = db.rows(PEOPLE)
    in_place()
    monkeypatch.setenv("DQS_STORE", "unusable://")
    assert "Put back 3 cells of run 1 in people." in revert()
    assert db.rows(PEOPLE) == before
    db.rows("UPDATE people SET work = 'TN'")
    assert "reverted already" in revert("--table people")
    assert db.rows(WORK) == [("TN",)] * 3


def test_a_cell_that_has_changed_since_stays(db, in_place, revert):
    in_place()
    db.rows("UPDATE people SET work = 'tn' WHERE id = 1", "DELETE FROM people WHERE id = 3")
    assert "Skipped 2 cells" in revert()
    assert db.rows(PEOPLE) == [(1, "tn", "Alberta"), (2, "TN", "Mars")]


@pytest.mark.parametrize("order", [["", ""], ["--run 1", "--run 2", "--run 1"]])
def test_two_runs_are_reverted_in_any_order(db, in_place, revert, order):
    before = db.rows(PEOPLE)
    in_place()
    dqs.domain.create("geo", "name")
    dqs.value.add("geo", "name", "Volunteer State", "TN")
    dqs.kb.publish("geo")
    in_place("--table people --key id --map work=name")
    for options in order:
        revert(options)
    assert db.rows(PEOPLE) == before
    assert [(r.id, r.cells, r.reverted) for r in dqs.changes(db.url)] == [(2, 2, 2), (1, 3, 3)]


def test_among_several_tables_one_is_named(db, in_place, revert, run):
    db.rows("CREATE TABLE copy AS SELECT * FROM people")
    in_place()
    in_place("--table copy --key id --map work=state")
    assert "Several tables were changed: copy, people." in revert("", 1)
    assert "No run 2" in revert("--table people --run 2", 1)
    assert dqs.revert(db.url, table="people").restored == 3
    assert run(f"revert '{db.url}' --list").stdout.count("copy") == 1
    assert db.rows("SELECT work FROM copy WHERE id = 1") == [("TN",)]


def test_typed_and_padded_cells_and_odd_names(db, in_place, revert):
    dqs.domain.create("geo", "day", type="date")
    dqs.value.placeholder("geo", "day", "1900-01-01")
    dqs.domain.create("geo", "price", type="decimal", unknown="correct")
    dqs.value.add("geo", "price", "10.5", "99.9")
    dqs.kb.publish("geo")
    db.rows(
        'CREATE TABLE "a :b %s" ("k :1" varchar(5), k2 date, "s :x%" char(10), day date,'
        " price decimal(8, 2))",
        """INSERT INTO "a :b %s" VALUES ('é''', '2024-01-02', 'Alberta', '1900-01-01', 99.90),"""
        " ('é''', '2024-01-03', 'TN', '2001-02-03', 7.50)",
    )
    select = 'SELECT * FROM "a :b %s" ORDER BY k2'
    before = db.rows(select)
    maps = "--map 's :x%=state' --map day=day --map price=price"
    told = in_place(f"--table 'a :b %s' --key 'k :1' --key k2 {maps}")
    assert "Changed 3 cells" in told and "Skipped" not in told
    (*_, state, day, price), second = db.rows(select)
    assert (state.strip(), day, float(price), second) == ("AB", None, 10.5, before[1])
    revert()
    assert db.rows(select) == before


@pytest.mark.parametrize(("database", "kind", "first", "second"), KEYS, indirect=["database"])
def test_keys_of_any_type(db, in_place, revert, kind, first, second):
    db.rows(
        f"CREATE TABLE t (id {kind}, work text)",
        f"INSERT INTO t VALUES ({first}, 'Alberta'), ({second}, 'Tennessee')",
    )
    in_place("--table t --key id --map work=state")
    assert db.rows("SELECT work FROM t ORDER BY 1") == [("AB",), ("TN",)]
    revert()
    assert db.rows("SELECT work FROM t ORDER BY 1") == [("Alberta",), ("Tennessee",)]


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_table_in_a_schema_with_types_of_its_own(db, in_place, revert):
    db.rows(
        "CREATE SCHEMA sales",
        "CREATE DOMAIN needed AS text NOT NULL",
        "CREATE TYPE place AS ENUM ('AB', 'Alberta')",
        "CREATE TABLE sales.t (id int GENERATED ALWAYS AS IDENTITY, work needed, home place)",
        "INSERT INTO sales.t (work, home) VALUES ('TN', 'Alberta'), ('Alberta', 'AB')",
    )
    assert "sales.dqs_changes" in in_place(
        "--table sales.t --key id --map work=state --map home=state"
    )
    assert db.rows("SELECT * FROM sales.t ORDER BY id") == [(1, "TN", "AB"), (2, "AB", "AB")]
    revert("--table sales.t")
    assert db.rows("SELECT home FROM sales.t ORDER BY id") == [("Alberta",), ("AB",)]


def test_a_wrong_place_is_not_created(run):
    assert "no database" in run("revert sqlite:///none.db", 1).stderr
    assert "Give its URL" in run("revert none.csv", 1).stderr
    assert not list(Path().iterdir())
