"""Cleansing in place, and reverting, on SQL Server."""

import pytest

from tests.tables.sql.sqlserver.drivers import URLS

SOURCE = "SELECT * FROM Src ORDER BY id"


@pytest.mark.parametrize("server", URLS, indirect=True)
def test_rows_are_locked_and_compared_as_bytes(cleanse, stand_in):
    cleanse("--table Src --key id --in-place")
    [locking] = [sql for sql, _ in stand_in.statements if "UPDLOCK" in sql]
    assert "CAST(CAST(t.[state] AS nvarchar(max)) AS varbinary(max))" in locking


def test_cells_are_changed_and_put_back(db, cleanse, run):
    assert "Changed 1 cell" in cleanse("--table Src --key id --in-place").stderr
    assert db.rows(SOURCE) == [(1, "AB"), (2, "TN")]
    assert db.rows("SELECT key_1, old_value, new_value FROM dqs_changes") == [
        ("1", "Alberta", "AB")
    ]
    run(f"revert '{db.url}'")
    assert db.rows(SOURCE) == [(1, "Alberta"), (2, "TN")]
    assert "reverted already" in run(f"revert '{db.url}'").stderr


def test_a_cell_that_has_gained_a_space_is_not_put_back(db, cleanse, run):
    cleanse("--table Src --key id --in-place")
    db.rows("UPDATE Src SET state = 'AB ' WHERE id = 1")
    assert "Skipped 1 cell" in run(f"revert '{db.url}'").stderr
    assert db.rows(SOURCE)[0] == (1, "AB ")
