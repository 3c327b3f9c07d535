"""A record that arrives with a stamp before the mark is taken, and no other is taken again."""

import json
import random

import pytest

from dqs.tables.sql.nightly import census, late_rows
from tests.tables.sql.nightly.tables import FIRST_NIGHT, MERGE, TIMESTAMP, states

SINCE = f"{MERGE} --since stamp"
APPEND = "--append --since stamp"
LATE = "INSERT INTO src VALUES (4, 'Alberta', '2023-06-01 10:00:00')"
only_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


@pytest.fixture
def searches(monkeypatch):
    """For each search for late rows, how many rows were looked up."""
    sizes = []
    search = late_rows.LateRows._search

    def counting(self, earlier, row_count):
        sizes.append(row_count)
        return search(self, earlier, row_count)

    monkeypatch.setattr(late_rows.LateRows, "_search", counting)
    return sizes


@pytest.mark.parametrize(
    ("mode", "source"), [(SINCE, "--table src"), (APPEND, "--query 'SELECT * FROM src'")]
)
def test_a_late_record_is_taken_once_also_if_another_has_left(db, night, searches, mode, source):
    night(mode, source=source)
    db.rows(LATE, "DELETE FROM src WHERE id = 1")
    said = night(mode, source=source)
    assert "Cleansed 1 record " in said and "Also took 1 record with an earlier stamp" in said
    assert "Cleansed 0 records" in night(mode, source=source)
    assert states(db) == [*FIRST_NIGHT, (4, "AB")]
    assert searches == [1]


@pytest.mark.parametrize(
    ("database", "column_type", "stamp"),
    [
        *((kind, "bigint", "{}") for kind in ("sqlite", "postgresql", "mariadb")),
        *((kind, "decimal(9, 2)", "{} - 5.25") for kind in ("sqlite", "postgresql", "mariadb")),
        *((kind, "date", "'196{}-01-01'") for kind in ("sqlite", "postgresql", "mariadb")),
        ("postgresql", "timestamptz", "'2024-01-01 0{}:00:00.5+09'"),
        ("postgresql", "text", "'2024-01-0{}T10:00:00Z'"),
        ("mariadb", TIMESTAMP["mariadb"], "'2024-01-01 00:00:0{}.75'"),
    ],
    indirect=["database"],
)
def test_each_kind_of_stamp_can_be_late(db, night, column_type, stamp):
    def add(*numbers):
        db.rows(*(f"INSERT INTO log VALUES ({n}, 'TN', {stamp.format(n)})" for n in numbers))

    db.rows(f"CREATE TABLE log (id int, state text, stamp {column_type})")
    add(1, 3, 9)
    night(APPEND, source="--table log")
    add(2)
    assert "Cleansed 1 record " in night(APPEND, source="--table log")
    assert [id for id, _ in states(db)] == [1, 2, 3, 9]


def test_inserts_and_updates_need_no_search(db, night, searches):
    db.rows("INSERT INTO src VALUES (0, 'Mu', '2023-01-01 00:00:00.9999')")
    night(f"{SINCE} --rejects-table bad")
    db.rows("INSERT INTO src VALUES (4, 'AB', '2024-02-01 00:00:00')")
    night(f"{SINCE} --rejects-table bad")
    db.rows("UPDATE src SET stamp = '2024-03-01 00:00:00' WHERE id IN (0, 2)")
    assert "Cleansed 2 records" in night(f"{SINCE} --rejects-table bad")
    assert searches == []


def test_an_update_that_is_committed_late_is_merged(db, night):
    night(SINCE)
    db.rows("UPDATE src SET state = 'TN', stamp = '2024-01-01 10:00:01' WHERE id = 1")
    assert "Cleansed 1 record " in night(SINCE)
    assert states(db)[0] == (1, "TN")


@only_sqlite
@pytest.mark.parametrize("mode", [SINCE, APPEND])
def test_a_late_record_in_a_file_is_taken(db, from_file, mode):
    lines = "id,state,stamp", "1,TN,2024-01-01", "2,TN,2024-02-01"
    from_file(mode, *lines)
    assert "Cleansed 1 record " in from_file(mode, *lines, "3,AB,2024-01-01")
    assert states(db) == [("1", "TN"), ("2", "TN"), ("3", "AB")]


@only_sqlite
def test_rows_that_were_purged_do_not_come_back(db, night):
    night(SINCE)
    db.rows("DELETE FROM clean WHERE id = 1")
    night(SINCE)
    db.rows("INSERT INTO src VALUES (4, 'AB', '2024-01-01 10:00:00')")
    assert "Cleansed 0 records" in night(SINCE)


@only_sqlite
def test_a_deletion_does_not_bring_back_rejects_that_went_to_a_file(db, night):
    db.rows("INSERT INTO src VALUES (0, 'Mu', '2024-01-01 10:00:00')")
    options = f"{SINCE} --rejects bad.csv --overwrite"
    night(options)
    db.rows("DELETE FROM src WHERE id = 1")
    assert "Cleansed 0 records" in night(options)


@only_sqlite
def test_a_deletion_does_not_make_an_append_repeat_a_row_that_was_edited(db, night):
    db.rows("INSERT INTO src VALUES (0, 'TN', '2024-01-01 10:00:00')")
    night(APPEND)
    db.rows("UPDATE clean SET id = 100 WHERE id = 0", "DELETE FROM src WHERE id = 1")
    assert "Cleansed 0 records" in night(APPEND)


@only_sqlite
def test_a_late_record_that_cannot_be_told_from_another_stops_an_append(db, night):
    night(APPEND)
    db.rows("INSERT INTO src VALUES (1, 'TN', '2024-01-01 10:00:00')")
    assert "cannot tell it from those that it has taken" in night(APPEND, status=1)
    night(f"{APPEND} --full")
    assert states(db) == sorted([*FIRST_NIGHT, (1, "TN")])


@only_sqlite
def test_a_mark_without_a_census_gets_one(db, night):
    night(SINCE)
    [(details,)] = db.rows("SELECT details FROM dqs_marks")
    added = "census", "census_width", "purged_until"
    earlier = {name: value for name, value in json.loads(details).items() if name not in added}
    db.rows(f"UPDATE dqs_marks SET details = '{json.dumps(earlier)}'")
    assert "Cleansed 0 records" in night(SINCE)
    db.rows(LATE)
    assert "Cleansed 1 record " in night(SINCE)


@only_sqlite
@pytest.mark.parametrize("mode", [SINCE, APPEND])
def test_nights_of_any_changes_take_just_the_changed_records(db, run, monkeypatch, mode):
    monkeypatch.setattr(census, "_MOST_RANGES", 8)
    chance = random.Random(mode)
    db.rows("CREATE TABLE log (id int PRIMARY KEY, state text, stamp int)")
    unused = list(range(-100, 1000))
    chance.shuffle(unused)
    expected = {}
    line = f"cleanse '{db.url}' --table log --kb geo --map state=state --to-table clean {mode}"
    for day in range(8):
        ids = [id for (id,) in db.rows("SELECT id FROM log")]
        deleted, *updated = chance.sample(ids, 4) if ids else [None]
        changed = [*range(day * 9, day * 9 + 9), *(updated if mode == SINCE else ())]
        expected |= {id: unused.pop() for id in changed}
        db.rows(
            f"DELETE FROM log WHERE id = '{deleted}'",
            *(f"REPLACE INTO log VALUES ({id}, 'TN', {expected[id]})" for id in changed),
        )
        assert f"Cleansed {len(changed)} records" in run(line).stderr
    assert sorted(db.rows("SELECT id, stamp FROM clean")) == sorted(expected.items())
