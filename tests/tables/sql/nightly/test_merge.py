import json
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.tables.sql.nightly.tables import FIRST_NIGHT, MAP, MERGE, TIMESTAMP, states

only_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)
only_postgresql = pytest.mark.parametrize("database", ["postgresql"], indirect=True)


def test_a_first_night_makes_the_table_and_a_second_changes_nothing(db, night):
    assert "Inserted 3 rows, updated 0, and left 0 unchanged." in night(MERGE)
    assert sa.inspect(db.engine).get_pk_constraint("clean")["constrained_columns"] == ["id"]
    assert "Inserted 0 rows, updated 0, and left 3 unchanged." in night(MERGE)
    assert states(db) == FIRST_NIGHT
    assert db.tables() == ["clean", "src"]


@pytest.mark.parametrize("first_night", [MERGE, ""], ids=["merged", "plain"])
def test_rows_are_inserted_and_updated_and_never_dropped(db, night, first_night):
    night(first_night)
    db.rows(
        "UPDATE src SET state = NULL WHERE id = 2",
        "DELETE FROM src WHERE id = 3",
        "INSERT INTO src VALUES (4, 'Alberta', NULL)",
    )
    night(f"{MERGE} --summary figures.json --overwrite")
    assert states(db) == [(1, "AB"), (2, None), (3, "TN"), (4, "AB")]
    counts = json.loads(Path("figures.json").read_text())["rows"]
    assert counts == {"inserted": 1, "updated": 1, "unchanged": 1, "deleted": 0}


def test_a_table_of_ones_own_keeps_its_other_columns(db, night):
    numbered = {
        "sqlite": "integer PRIMARY KEY",
        "postgresql": "int GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        "mariadb": "int AUTO_INCREMENT PRIMARY KEY",
        "mssql": "int IDENTITY PRIMARY KEY",
    }
    db.rows(
        f"CREATE TABLE clean (n {numbered[db.kind]}, note varchar(9) NOT NULL DEFAULT 'new',"
        f" STATE char(2), stamp {TIMESTAMP[db.kind]}, id bigint NOT NULL UNIQUE)",
        "INSERT INTO clean (note, state, id) VALUES ('called', 'XX', 2)",
    )
    night(MERGE)
    assert states(db) == FIRST_NIGHT
    assert db.rows("SELECT note FROM clean ORDER BY n") == [("called",), ("new",), ("new",)]


@only_postgresql
def test_a_row_that_is_the_same_fires_no_trigger_whatever_its_types(db, night):
    db.rows(
        "ALTER TABLE src ADD doc json DEFAULT '{\"a\": 1}', ADD n numeric DEFAULT 1.0",
        "CREATE TABLE clean (id int GENERATED ALWAYS AS IDENTITY, state text, stamp timestamp,"
        " doc json, n numeric, edits int DEFAULT 0)",
        "CREATE FUNCTION counted() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN NEW.edits = OLD.edits + 1; RETURN NEW; END'",
        "CREATE TRIGGER counted BEFORE UPDATE ON clean FOR EACH ROW EXECUTE FUNCTION counted()",
    )
    night(MERGE)
    db.rows("UPDATE src SET doc = '[]' WHERE id = 1", "UPDATE src SET n = 1.00 WHERE id = 2")
    night(MERGE)
    assert db.rows("SELECT id, edits FROM clean ORDER BY id") == [(1, 1), (2, 1), (3, 0)]


def test_a_key_of_several_texts_tells_case_apart_in_a_new_table(db, from_file):
    options = "--key Region --key code --merge"
    from_file(options, "region,code,state", "e,a,TN", "e,A,TN", "w,a,TN")
    from_file(options, "region,code,state", "e,A,Alberta", "w,A,Alberta")
    assert sorted(db.rows("SELECT * FROM clean")) == [
        ("e", "A", "AB"),
        ("e", "a", "TN"),
        ("w", "A", "AB"),
        ("w", "a", "TN"),
    ]


@pytest.mark.parametrize("database", ["sqlite", "mariadb"], indirect=True)
def test_a_key_that_the_table_takes_for_another_overwrites_nothing(db, from_file):
    collation = {"sqlite": "NOCASE", "mariadb": "utf8mb4_general_ci"}[db.kind]
    db.rows(f"CREATE TABLE clean (id varchar(9) COLLATE {collation}, state text)")
    said = from_file(MERGE, "id,state", "a,TN", "A,AB", status=1)
    assert "takes as equal" in said
    from_file(MERGE, "id,state", "a,TN")
    said = from_file(MERGE, "id,state", "A,AB", status=1)
    assert "id = 'A', which clean cannot tell from its row with id = 'a'" in said
    assert states(db) == [("a", "TN")]


@pytest.mark.parametrize(
    ("row", "error"),
    [
        ("(2, 'AB', NULL)", "More than one record of src has the key id = '2'"),
        ("(2, 'Atlantis', NULL)", "More than one record of src has the key id = '2'"),
        ("(NULL, 'Atlantis', NULL)", "row 4: the key 'id' is NULL"),
    ],
)
def test_a_bad_key_is_named_and_leaves_no_table(db, night, row, error):
    db.rows(f"INSERT INTO src VALUES {row}")
    assert error in night(f"{MERGE} --rejects-table bad", status=1)
    assert db.tables() == ["src"]


@only_sqlite
def test_a_repeat_is_found_across_batches_and_a_blank_key_by_its_row(db, from_file, monkeypatch):
    monkeypatch.setattr("dqs.tables.limits.BATCH_BYTES", 200)
    lines = [f"{number},TN" for number in range(500)]
    assert "key id = '7'" in from_file(MERGE, "id,state", *lines, "7,AB", status=1)
    assert "row 502: the key 'id' is" in from_file(MERGE, "id,state", *lines, ",AB", status=1)


def test_a_table_that_has_a_key_twice_is_refused(db, night):
    night("")
    night("--append")
    assert "More than one record of the table clean has the key id" in night(MERGE, status=1)


def test_a_record_moves_between_the_result_and_the_rejects(db, night):
    db.rows("UPDATE src SET state = 'Atlantis' WHERE id = 1")
    night(f"{MERGE} --rejects-table bad --names snake")
    db.rows("UPDATE src SET state = 'AB' WHERE id = 1", "UPDATE src SET state = 'Mu' WHERE id = 2")
    said = night(f"{MERGE} --rejects-table bad --names snake")
    assert "Deleted 1 that came out Invalid" in said and "Took 1 record out of the rejects" in said
    assert (states(db), states(db, "bad")) == ([(1, "AB"), (3, "TN")], [(2, "Mu")])
    db.rows("UPDATE src SET state = 'Mu' WHERE id = 3")
    night(f"{MERGE} --rejects bad.csv")
    assert states(db) == [(1, "AB")]
    assert Path("bad.csv").read_text().count(",Mu,") == 2


def test_a_new_reject_is_not_deleted_if_that_would_change_another_table(db, night):
    night(MERGE)
    db.rows(
        "CREATE TABLE orders (id int, FOREIGN KEY (id) REFERENCES clean (id) ON DELETE CASCADE)",
        "INSERT INTO orders VALUES (2)",
        "UPDATE src SET state = 'Mu' WHERE id = 2",
    )
    assert "may also change orders" in night(f"{MERGE} --rejects-table bad", status=1)
    assert db.rows("SELECT * FROM orders") == [(2,)]
    assert "bad" not in db.tables()


@only_sqlite
def test_a_mapped_key_is_the_sources_own_cell(db, run, night):
    line = f"cleanse {db.url} --table src --kb geo --map state=state --to-table wide"
    for _ in range(2):
        run(f"{line} --key state --merge --names snake")
    assert db.rows("SELECT state_source FROM wide ORDER BY id") == db.rows("SELECT state FROM src")
    assert "The key 'state' is cleansed" in night("--key state --merge", status=1)


@pytest.mark.parametrize("mode", [MERGE, "--append"])
def test_a_query_may_look_at_its_own_target(db, night, mode):
    night(MERGE)
    db.rows("INSERT INTO src VALUES (4, 'Alberta', NULL)")
    query = "--query 'SELECT * FROM src WHERE id NOT IN (SELECT id FROM clean)'"
    for _ in range(2):
        night(mode, source=query)
    assert "never writes the source" in night("--overwrite", 1, query)
    for only_the_target in "--query 'SELECT * FROM clean'", "--table clean":
        assert "never writes the source" in night(mode, 1, only_the_target)
    assert states(db) == [*FIRST_NIGHT, (4, "AB")]


@only_sqlite
@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--to-table t --merge", "--merge needs --key"),
        (f"--to-table t {MERGE} --append", "--merge cannot go with --append"),
        ("--to-table t --key id --append", "Give --merge in its place"),
        (f"-o out.csv {MERGE}", "--merge writes to a database table"),
        ("--since stamp", "--since writes to a database table"),
        ("--to-table t --since stamp", "the table must keep its old ones"),
        ("--to-table t --since stamp --overwrite", "the table must keep its old ones"),
        ("--to-table t --key id", "give --merge too"),
        ("--to-table t --full", "--full starts a job with --since over"),
        ("--to-table t --key idd --merge", "Did you mean 'id'?"),
        (f"--to-table t {MERGE} --since stump", "Did you mean 'stamp'?"),
        (f"--to-table dqs_marks {MERGE}", "Name another table"),
        (f"--to-table t {MERGE} --rejects sqlite:///b.db --rejects-table bad", "same database"),
    ],
)
def test_what_cannot_be_right_is_refused(db, run, options, error):
    assert error in run(f"cleanse {db.url} --table src {MAP} {options}", 1).stderr
    assert db.tables() == ["src"]


def test_a_merge_empties_its_table_only_if_that_is_allowed(db, night):
    night(MERGE)
    db.rows("UPDATE src SET state = 'Mu'")
    assert "--min-records 0" in night(f"{MERGE} --rejects-table bad", status=3)
    assert (states(db), db.tables()) == (FIRST_NIGHT, ["clean", "src"])
    night(f"{MERGE} --rejects-table bad --min-records 0")
    assert states(db) == []


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
@pytest.mark.parametrize("key", ["--key id", "--key id --key stamp"])
def test_a_time_that_ends_in_zeros_is_the_same_time(db, night, key):
    db.rows(
        "UPDATE src SET stamp = stamp || '.000000' WHERE id < 3",
        "CREATE TABLE clean (id int, state text, stamp timestamp)",
        "INSERT INTO clean SELECT * FROM src",
    )
    assert "Inserted 0 rows, updated 2, and left 1 unchanged" in night(f"{key} --merge")
    assert db.rows("SELECT id, stamp FROM clean") == db.rows("SELECT id, stamp FROM src")


def test_the_summary_counts_the_rows_that_have_left_the_source(db, night):
    assert "Kept" not in night(MERGE)
    db.rows("DELETE FROM src WHERE id > 1")
    assert "Kept 2 rows that the source does not have." in night(MERGE)
