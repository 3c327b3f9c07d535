import pyarrow as pa
import pytest

from dqs.errors import InputError
from dqs.system.databases import parse_url
from dqs.tables.sql.connecting import connect
from dqs.tables.sql.lookup import existing_table
from dqs.tables.sql.staging import Stage, differs
from tests import servers

IGNORING_CASE = {
    "sqlite": "text COLLATE NOCASE",
    "postgresql": "text COLLATE ignoring_case",
    "mariadb": "longtext COLLATE utf8mb4_general_ci",
    "mssql": "nvarchar(20) COLLATE Latin1_General_CI_AS",
}


@pytest.fixture(params=servers.KINDS)
def db(request, new_database):
    db = new_database(request.param)
    if db.kind == "postgresql":
        db.rows(
            "CREATE COLLATION ignoring_case"
            " (provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
        )
    text = IGNORING_CASE[db.kind]
    db.rows(
        f"CREATE TABLE people (code {text} NOT NULL, name {text})",
        "INSERT INTO people VALUES ('a', 'Ann'), ('b', 'Bob'), ('c', NULL), ('d', 'Di')",
    )
    return db


def staged(database, *rows):
    table = existing_table(database, "people")
    stage = Stage(database, table, {c.name: c for c in database.columns(table)}, ["code"])
    stage.fill([[pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)]])
    return table, stage


@pytest.mark.parametrize(
    ("code", "error"), [("A", "(?i)has the key code = 'a'"), (None, "'code' is NULL")]
)
def test_keys_are_checked_as_the_real_table_compares_them(db, code, error):
    with connect(parse_url(db.url), writing=True) as database:
        _, stage = staged(database, ("a", "Ann"), (code, "Al"))
        with pytest.raises(InputError, match=error):
            stage.refuse_bad_keys("the file")


def test_cells_differ_in_case_or_spacing_whatever_the_collation(db):
    with connect(parse_url(db.url), writing=True) as database:
        table, stage = staged(database, ("a", "ANN"), ("b", "Bob "), ("c", None), ("d", "Di"))
        changed = differs(database, "t.name", "s.name", database.columns(table)[1].type)
        on = f"{database.same_key(['code'])} AND {changed}"
        database.update_joined(table, stage.table, on, {"name": "'changed'"})
        database.connection.commit()
    names = db.rows("SELECT name FROM people ORDER BY code")
    assert names == [("changed",), ("changed",), (None,), ("Di",)]
