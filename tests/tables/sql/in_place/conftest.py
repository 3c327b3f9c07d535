import pytest

from dqs.tables.sql.in_place.writer import InPlaceWriter


@pytest.fixture
def db(database, geo):
    """A database of each kind, with a table of which three cells need correcting."""
    database.rows(
        "CREATE TABLE people (id int PRIMARY KEY, work varchar(20), home varchar(20))",
        "INSERT INTO people VALUES (1, 'Tennessee', 'Alberta'), (2, 'TN', 'Mars'), (3, 'ab', NULL)",
    )
    return database


@pytest.fixture
def in_place(db, run):
    def in_place(options="--table people --key id --map work=state --map home=state", status=0):
        return run(f"cleanse '{db.url}' --kb geo --in-place {options}", status).stderr

    return in_place


@pytest.fixture
def revert(db, run):
    return lambda options="", status=0: run(f"revert '{db.url}' {options}", status).stderr


@pytest.fixture
def meanwhile(monkeypatch):
    """Have something happen after a run has read its table, and before it changes it."""

    def meanwhile(happen):
        finish = InPlaceWriter.finish

        def happen_then_finish(*arguments):
            happen()
            return finish(*arguments)

        monkeypatch.setattr(InPlaceWriter, "finish", happen_then_finish)

    return meanwhile
