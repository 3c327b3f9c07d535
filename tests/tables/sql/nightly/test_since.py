from datetime import datetime, timedelta
from pathlib import Path

import pytest

import dqs
from dqs.tables.sql.nightly import delivery, marks, new_rows
from tests.tables.sql.nightly.tables import FIRST_NIGHT, MERGE, TIMESTAMP, states

SINCE = f"{MERGE} --since stamp"
APPEND = "--append --since stamp"
both_modes = pytest.mark.parametrize("mode", [SINCE, APPEND], ids=["merge", "append"])
only_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


@pytest.fixture
def fetched(monkeypatch):
    """The ids of the rows that the database has handed over."""
    ids = []
    pick = new_rows.NewRows.filter

    def watching(self, batches):
        return pick(self, (ids.extend(batch["id"]) or batch for batch in batches))

    monkeypatch.setattr(new_rows.NewRows, "filter", watching)
    return ids


@both_modes
@pytest.mark.parametrize("source", ["--table src", "--query 'SELECT * FROM src; -- all'"])
def test_only_new_rows_are_taken_also_if_they_share_the_last_stamp(
    db, night, fetched, mode, source
):
    night(mode, source=source)
    assert "Cleansed 0 records" in night(mode, source=source)
    db.rows("INSERT INTO src VALUES (4, 'Alberta', '2024-01-02 10:00:00')")
    fetched.clear()
    assert "Cleansed 1 record " in night(mode, source=source)
    assert sorted(fetched) == [2, 3, 4]
    assert states(db) == [*FIRST_NIGHT, (4, "AB")]


@only_sqlite
def test_identical_rows_are_each_appended_once(db, night, monkeypatch):
    monkeypatch.setattr(marks, "_BYTES_PER_PART", 16)
    for copies in range(2, 4):
        db.rows("INSERT INTO src VALUES (2, 'TN', '2024-01-02 10:00:00')")
        night(APPEND)
        assert states(db).count((2, "TN")) == copies
    assert len(states(db)) == 5


def test_an_edit_that_keeps_the_last_stamp_is_merged(db, night):
    night(SINCE)
    for state in "AB", "TN":
        db.rows(f"UPDATE src SET state = '{state}' WHERE id = 2")
        night(SINCE)
        assert states(db)[1] == (2, state)


def test_an_append_knows_its_last_row_by_the_primary_key(db, night):
    db.rows("CREATE TABLE log (id int PRIMARY KEY, state text)", "INSERT INTO log VALUES (9, 'TN')")
    night("--append --since id", source="--table log")
    db.rows("UPDATE log SET state = 'AB'", "INSERT INTO log VALUES (10, 'Alberta')")
    night("--append --since id", source="--table log")
    assert states(db) == [(9, "TN"), (10, "AB")]


@both_modes
def test_rows_with_no_stamp_or_a_future_one_hide_nothing(db, night, mode):
    db.rows("INSERT INTO src VALUES (4, 'AB', NULL), (5, 'AB', '9999-12-31 00:00:00')")
    assert "no number in 1 record" in night(mode)
    db.rows("INSERT INTO src VALUES (6, 'AB', NULL), (7, 'AB', '2024-01-03 00:00:00')")
    assert "Cleansed 2 records" in night(mode)
    assert [id for id, _ in states(db)] == [1, 2, 3, 4, 5, 6, 7]


@only_sqlite
@both_modes
def test_a_row_that_is_committed_a_little_late_is_not_lost(db, night, mode):
    now = datetime.now()
    db.rows(f"INSERT INTO src VALUES (5, 'AB', '{now}')")
    night(mode)
    db.rows(f"INSERT INTO src VALUES (4, 'AB', '{now - timedelta(minutes=30)}')")
    night(mode)
    assert states(db) == [*FIRST_NIGHT, (4, "AB"), (5, "AB")]


TEXT_TIMES = [
    "'2024-01-01T23:00:00Z'",
    "'2024-03-02T01:00:00+02:00'",
    "'2024-03-01 23:00:00.000000001'",
    "'2024-03-01T18:30:00-05'",
]
MICROSECONDS = ["'2024-01-01 00:00:00'", *(f"'2024-01-02 00:00:00.00000{n}'" for n in (1, 2, 3))]
ZONED = ["'2024-01-01 00:00Z'", "'2024-01-02 12:00+09'", "'2024-01-02 04:00Z'", "'infinity'"]
DATES = ["'2024-01-01'", "'2024-01-02'", "'2024-01-02'", "'2024-01-03'"]


@pytest.mark.parametrize(
    ("database", "column_type", "stamps"),
    [
        *((kind, "varchar(40)", TEXT_TIMES) for kind in ("sqlite", "postgresql", "mariadb")),
        *((kind, TIMESTAMP[kind], MICROSECONDS) for kind in ("sqlite", "postgresql", "mariadb")),
        *((kind, "date", DATES) for kind in ("sqlite", "postgresql", "mariadb")),
        ("postgresql", "timestamptz", ZONED),
        ("postgresql", "numeric", ["-3", "-1.5", "-1.25", "7"]),
        ("mariadb", "bigint", ["1", *(str(2**62 + n) for n in range(3))]),
        ("sqlite", "", ["1", "9", "'10'", "10.5"]),
    ],
    indirect=["database"],
)
def test_each_kind_of_stamp_is_filtered_by_the_database(db, night, fetched, column_type, stamps):
    db.rows(f"CREATE TABLE log (id int, state text, stamp {column_type})")
    for number, stamp in enumerate(stamps):
        db.rows(f"INSERT INTO log VALUES ({number}, 'TN', {stamp})")
        if db.kind == "postgresql":
            db.rows(f"ALTER DATABASE {db.name} SET TimeZone = 'Etc/GMT+{3 * number}'")
        fetched.clear()
        assert "Cleansed 1 record " in night(APPEND, source="--table log")
    assert 0 not in fetched
    assert len(states(db)) == len(stamps)


@only_sqlite
@both_modes
@pytest.mark.parametrize(
    "stamps", [("9", "10", "11"), ("12/31/2023", "1/1/2024", ""), ("2024-01-01", "2024-01-02", "x")]
)
def test_a_file_is_filtered_as_it_is_read(db, from_file, mode, stamps):
    lines = ["id,state,stamp"]
    for number, stamp in enumerate(stamps):
        lines.append(f"{number},TN,{stamp}")
        assert "Cleansed 1 record " in from_file(mode, *lines)
    assert len(states(db)) == 3


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_column_without_an_order_is_refused(db, night):
    db.rows("ALTER TABLE src ADD token uuid")
    assert "'token' is of the type uuid" in night(f"{MERGE} --since token", status=1)


@both_modes
def test_a_met_gate_moves_neither_rows_nor_mark(db, night, mode):
    mode += " --rejects-table bad"
    night(mode)
    db.rows("INSERT INTO src VALUES (4, 'AB', '2024-02-01 00:00'), (5, 'Mu', '2024-02-01 00:00')")
    night(f"{mode} --fail-on invalid", status=3)
    assert (states(db), states(db, "bad")) == (FIRST_NIGHT, [])
    night(mode)
    assert (states(db), states(db, "bad")) == ([*FIRST_NIGHT, (4, "AB")], [(5, "Mu")])
    night(f"{mode} --fail-on invalid")  # the reject is not counted a second time


@both_modes
@pytest.mark.parametrize("loss", ["DROP TABLE clean", "DELETE FROM clean"])
def test_a_lost_table_is_filled_again(db, night, mode, loss):
    db.rows("INSERT INTO src VALUES (0, 'Mu', '2024-01-01 00:00:00')")
    night(f"{mode} --rejects-table bad")
    db.rows(loss)
    assert "Started over" in night(f"{mode} --rejects-table bad")
    assert (states(db), states(db, "bad")) == (FIRST_NIGHT, [(0, "Mu")])


def test_a_table_that_is_replaced_loses_its_mark(db, night):
    night(SINCE)
    night("--overwrite", source="--query 'SELECT id + 10 AS id, state, stamp FROM src'")
    assert "Inserted 3 rows" in night(SINCE)


@only_sqlite
def test_a_purge_keeps_the_mark_and_an_older_backup_does_not(db, night):
    night(SINCE)
    db.rows("DELETE FROM clean WHERE id = 1")
    assert "Cleansed 0 records" in night(SINCE)
    db.rows("UPDATE clean SET stamp = '2023-01-01 00:00:00'")
    assert "Started over" in night(SINCE)
    assert states(db) == FIRST_NIGHT


@only_sqlite
@both_modes
def test_a_mark_belongs_to_one_source_and_one_target(db, night, run, mode):
    db.rows("CREATE TABLE other AS SELECT id + 10 AS id, state, '2020-01-01' AS stamp FROM src")
    night(mode)
    assert "Cleansed 3 records" in night(mode, source="--table other")
    assert "Cleansed 0 records" in night(mode, source="--table main.SRC")
    line = f"cleanse sqlite:///user.db --table src --kb geo --map state=state {mode} --to-table"
    assert "Cleansed 3 records" in run(f"{line} second").stderr
    Path("user.db").rename("moved.db")
    assert "Cleansed 0 records" in run(f"{line} second".replace("user.db", "moved.db")).stderr


@both_modes
def test_changed_knowledge_is_told_until_a_full_run(db, night, mode):
    db.rows("UPDATE src SET state = 'Tenn' WHERE id = 1")
    night(mode)
    dqs.value.add("geo", "state", "TN", "Tenn")
    dqs.kb.publish("geo")
    for _ in range(2):
        assert "knowledge has changed since the last full run, which used geo@1" in night(mode)
    night(f"{mode} --full")
    assert states(db) == [(1, "TN"), (2, "TN"), (3, "TN")]
    assert "changed since" not in night(mode)
    assert "options have changed" in night(f"{mode} --auto-correct 0.99")


@only_sqlite
def test_an_append_neither_repeats_nor_deletes_rows_of_unknown_origin(db, night):
    night("")
    assert "cannot tell which of them came from src" in night(APPEND, status=1)
    night("--since stamp --full --overwrite")
    assert "Cleansed 0 records" in night(APPEND)
    night(f"{APPEND} --full", 1, "--query 'SELECT * FROM src'")
    db.rows("INSERT INTO clean VALUES (9, 'AB', NULL)")
    night(f"{APPEND} --full", status=1)
    assert states(db) == [*FIRST_NIGHT, (9, "AB")]


@only_sqlite
def test_an_append_that_starts_over_does_not_empty_its_table(db, night):
    night(APPEND)
    db.rows("DELETE FROM src")
    night(f"{APPEND} --full", status=3)
    assert states(db) == FIRST_NIGHT


@both_modes
@pytest.mark.parametrize("is_first_night", [True, False])
def test_a_run_that_another_has_overtaken_writes_nothing(
    db, night, monkeypatch, mode, is_first_night
):
    if not is_first_night:
        night(mode)
    db.rows("INSERT INTO src VALUES (4, 'AB', '2024-02-01 00:00:00')")
    finish = delivery.Delivery.finish

    def overtaken(self):
        monkeypatch.setattr(delivery.Delivery, "finish", finish)
        night(mode)
        return finish(self)

    monkeypatch.setattr(delivery.Delivery, "finish", overtaken)
    assert "Another run has changed clean" in night(mode, status=1)
    assert states(db) == [*FIRST_NIGHT, (4, "AB")]


@only_sqlite
def test_a_damaged_mark_is_an_error_with_a_way_out(db, night):
    night(SINCE)
    db.rows("UPDATE dqs_marks SET details = '{'")
    assert "delete its rows in dqs_marks" in night(SINCE, status=1)
    db.rows("DELETE FROM dqs_marks WHERE target = 'clean'")
    assert "left 3 unchanged" in night(SINCE)


@only_sqlite
def test_lost_rows_are_noticed_where_numbers_are_kept_as_text(db, from_file):
    lines = "id,state", "9,TN", "10,AB"
    from_file(f"{MERGE} --since id", *lines)
    db.rows("DELETE FROM clean WHERE id = '10'")
    assert "Inserted 1 row," in from_file(f"{MERGE} --since id", *lines)


@pytest.mark.parametrize("database", ["postgresql", "mariadb"], indirect=True)
def test_a_new_record_with_a_zero_date_is_read(db, night):
    night(SINCE)
    zero = "-infinity" if db.kind == "postgresql" else "0000-00-00"
    db.rows(f"INSERT INTO src VALUES (4, 'Alberta', '{zero}')")
    night(SINCE)
    assert states(db) == [*FIRST_NIGHT, (4, "AB")]
