"""SQL Server: on a stand-in for each driver, and on a real one if DQS_TEST_MSSQL_URL names it."""

import sys
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlalchemy as sa
from sqlalchemy.dialects import mssql

from dqs.store import schema
from tests import servers
from tests.sqlserver_stand_in import StandIn

MAP = "--kb geo --map state=state --data-only"
# Neither host exists. The stand-in is in the driver's place before any URL is used.
URLS = {
    "mssql_python": "mssql://steward:secret@db.invalid/master",
    "pyodbc": "mssql://steward:secret@db.invalid/master?driver=ODBC+Driver+18+for+SQL+Server",
}
stand_in_only = pytest.mark.parametrize("server", ["mssql_python"], indirect=True)
each_driver = pytest.mark.parametrize("server", [*URLS, "real"], indirect=True)


@pytest.fixture
def stand_in():
    return StandIn()


@pytest.fixture
def server(request, stand_in, monkeypatch):
    driver = getattr(request, "param", "real" if servers.MSSQL_URL else "mssql_python")
    if driver == "real":
        with servers.mssql() as real:
            yield real
        return
    if driver == "mssql_python":
        pytest.importorskip("sqlalchemy.dialects.mssql.mssqlpython")
    for name in URLS:
        monkeypatch.setitem(sys.modules, name, stand_in.driver(name))
    yield servers.Server(URLS[driver])


@pytest.fixture
def db(server, geo):
    database = server.new_database()
    database.rows(
        "CREATE TABLE Src (id int, state nvarchar(20))",
        "INSERT INTO Src VALUES (1, 'Alberta'), (2, 'TN')",
    )
    return database


@pytest.fixture
def cleanse(db, run):
    return lambda options, status=0: run(f"cleanse '{db.url}' {MAP} {options}", status)


@pytest.fixture
def append(db, run):
    """Append cells from a CSV file to the column x of the table Clean."""

    def append(*cells, status=0):
        text = "state,x\n" + "".join(f'AB,"{cell}"\n' for cell in cells)
        return run(f"cleanse - {MAP} -o '{db.url}' --to-table Clean --append", status, input=text)

    return append


@each_driver
def test_a_table_is_created_overwritten_and_appended_to(db, cleanse):
    for mode in "", "--overwrite", "--append":
        cleanse(f"--table src --to-table Clean {mode}")
    assert db.rows("SELECT * FROM Clean ORDER BY id") == [(1, "AB")] * 2 + [(2, "TN")] * 2


@pytest.mark.parametrize(
    "name", ["dbo.Src", "[dbo].[Src]", '"dbo"."SRC"', "{db}.dbo.Src", "{db}..Src", "[Src]", "Alias"]
)
def test_a_table_is_found_by_any_of_its_names(db, cleanse, name):
    db.rows("CREATE SYNONYM Alias FOR dbo.Src")
    assert cleanse(f"--table '{name.format(db=db.name)}'").stdout == "id,state\n1,AB\n2,TN\n"


@pytest.mark.parametrize(
    ("typed", "created"),
    [("dbo.[Clean]", "Clean"), ("[dbo].[a.b]]c]", "[a.b]]c]"), ("50%% off?", "[50%% off?]")],
)
def test_a_new_table_gets_its_name_without_the_brackets(db, cleanse, typed, created):
    cleanse(f"--table Src --to-table '{typed}'")
    assert db.rows(f"SELECT count(*) FROM {created}") == [(2,)]


def test_another_database_is_read_and_written(db, server, cleanse, records):
    other = server.new_database()
    for mode in "", "--overwrite":
        cleanse(f"--query 'SELECT * FROM Src' --to-table {other.name}.dbo.Src {mode}")
    assert other.rows("SELECT state FROM Src ORDER BY id") == [("AB",), ("TN",)]
    assert len(records(f"cleanse '{other.url}' {MAP} --table {db.name}..Src")) == 2
    assert db.rows("SELECT state FROM Src WHERE id = 1") == [("Alberta",)]


def test_a_table_on_a_linked_server_needs_a_query(cleanse):
    assert "linked server" in cleanse("--table far.crm.dbo.Src", 1).stderr


@pytest.mark.parametrize(
    "source",
    [
        "--table {db}.dbo.Src",
        "--table Alias",
        "--table Outside",
        "--table Secret",
        "--query 'SELECT * FROM {db}..Src'",
        "--query 'SELECT * FROM [{db}]..[src]'",
        "--query 'SELECT * FROM {db} . dbo . Src'",
        "--query 'SELECT * FROM {db}.dbo./* here */Src'",
        "--query 'SELECT*FROM[dbo].[Src]s'",
        "--query 'SELECT * FROM Alias'",
        "--query 'SELECT * FROM {db}..Outside'",
        "--query 'SELECT * FROM Secret ORDER BY id'",
        "--query 'EXEC Listing'",
        "--query 'EXEC SecretListing'",
    ],
)
def test_the_source_is_never_the_destination(db, cleanse, source):
    db.rows(
        f"CREATE SYNONYM Alias FOR {db.name}.dbo.Src",
        "CREATE VIEW Outside AS SELECT * FROM Alias",
        "CREATE VIEW Secret WITH ENCRYPTION AS SELECT * FROM Src",
        "CREATE PROCEDURE Listing AS SELECT * FROM Outside",
        "CREATE PROCEDURE SecretListing WITH ENCRYPTION AS SELECT * FROM Src",
    )
    result = cleanse(f"{source.format(db=db.name)} --to-table Src --overwrite", 1)
    assert "never writes the source" in result.stderr
    assert db.rows("SELECT state FROM Src ORDER BY id") == [("Alberta",), ("TN",)]


def test_a_synonym_for_the_source_is_no_destination(db, cleanse):
    db.rows("CREATE SYNONYM Alias FOR Src")
    assert "never writes" in cleanse("--table Src --to-table Alias --overwrite", 1).stderr


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM {db}..Src",
        "SELECT * FROM Across",
        "SELECT * FROM {db}.dbo.Inside",
        "USE {db}; SELECT * FROM Src",
        "USE {db}; SELECT * FROM Inside",
    ],
)
def test_the_source_is_known_from_another_database(db, server, run, query):
    other = server.new_database()
    db.rows("CREATE VIEW Inside AS SELECT * FROM Src")
    other.rows(f"CREATE VIEW Across AS SELECT * FROM {db.name}.dbo.Inside")
    source = f"'{other.url}' --query '{query.format(db=db.name)}'"
    result = run(f"cleanse {source} {MAP} -o '{db.url}' --to-table Src --overwrite", 1)
    assert "never writes the source" in result.stderr


@stand_in_only
def test_the_source_is_known_over_a_link(db, run, stand_in):
    db.rows("CREATE VIEW Linked AS SELECT * FROM Src")
    stand_in.objects[db.name, "dbo", "Linked"].sql += f" -- stands for far.{db.name}.dbo.Src"
    source = db.url.replace("db.invalid", "near.invalid")
    result = run(f"cleanse {source} --table Linked {MAP} -o {db.url} --to-table Src --overwrite", 1)
    assert "never writes the source" in result.stderr


def test_a_namesake_in_another_schema_is_not_the_source(db, cleanse):
    db.rows("CREATE SCHEMA clean")
    for mode in "", "--overwrite":
        cleanse(f"--query 'SELECT * FROM {db.name}..Src' --to-table clean.Src {mode}")
    assert db.rows("SELECT count(*) FROM clean.Src") == [(2,)]


def test_a_view_with_a_hidden_definition_does_not_stop_a_write(db, cleanse):
    db.rows("CREATE VIEW Secret WITH ENCRYPTION AS SELECT * FROM Src")
    for mode in "", "--append", "--overwrite":
        cleanse(f"--table Secret --to-table Clean {mode}")
    assert db.rows("SELECT count(*) FROM Clean") == [(2,)]


def test_overwriting_never_cascades(db, cleanse):
    db.rows(
        "CREATE TABLE Clean (id int PRIMARY KEY, state nvarchar(9))",
        "CREATE TABLE Child (id int REFERENCES Clean (id) ON DELETE CASCADE)",
    )
    assert "also change Child" in cleanse("--table Src --to-table Clean --overwrite", 1).stderr


INDIA = timezone(timedelta(hours=5, minutes=30))


@each_driver
@pytest.mark.parametrize(
    ("column", "cell", "kept"),
    [
        ("datetime", "2024-03-04", datetime(2024, 3, 4)),
        ("datetime", "2024-03-04 9:05:01.0070", datetime(2024, 3, 4, 9, 5, 1, 7000)),
        ("smalldatetime", "2024-03-04 09:05", datetime(2024, 3, 4, 9, 5)),
        ("datetimeoffset(0)", "2024-03-04 09:05+0530", datetime(2024, 3, 4, 9, 5, tzinfo=INDIA)),
        ("datetimeoffset(0)", "2024-03-04t09:05:00z", datetime(2024, 3, 4, 9, 5, tzinfo=UTC)),
        ("date", "2024-03-04 00:00:00", date(2024, 3, 4)),
        ("time(1)", "9:05:01.50", time(9, 5, 1, 500_000)),
    ],
)
def test_no_language_or_driver_changes_a_time(db, append, column, cell, kept):
    db.rows(f"CREATE TABLE Clean (state nvarchar(9), x {column})")
    append(cell, "")
    assert {str(x) for (x,) in db.rows("SELECT x FROM Clean")} == {str(kept), "None"}


@pytest.mark.parametrize(
    ("column", "good", "kept", "bad"),
    [
        ("smalldatetime", "2024-03-04T09:05:00", None, ["2024-03-04 09:05:30", "04/03/2024"]),
        ("datetime", "2024-03-04 09:05:00.12", None, ["2024-03-04 23:59:59.999"]),
        ("datetime2(0)", "2024-03-04", None, ["2024-03-04 09:05:00.6", "2024-03-04 09:05Z"]),
        ("time(0)", "09:05:00", None, ["09:05:00.5", "2024-03-04 09:05:00"]),
        ("varchar(9) COLLATE Latin1_General_CI_AS", "Zoë €", "Zoë €", ["Łódź", "a" * 10]),
        ("varchar(max) COLLATE Polish_CI_AS", "Łódź", "Łódź", ["Москва", "Peña"]),
        ("varchar(4) COLLATE Japanese_CI_AS", "東京", "東京", ["東京都"]),
        ("nvarchar(2)", "Łó", "Łó", ["a😀", "ab "]),
        ("int", "1.0", 1, ["1.5", "15e-1", "007", "1,000"]),
        ("decimal(5,2)", "1.5e1", Decimal("15.00"), ["1.239", "1e-3", "1000"]),
        ("money", "1.2345", Decimal("1.2345"), ["1.23456", "$1", "1,5"]),
        ("real", "0.5", 0.5, ["16777217"]),
        ("float", "0.1", 0.1, ["9007199254740993", "NaN"]),
        ("bit", "TRUE", True, ["2", "maybe"]),
        ("binary(2)", r"\x00ff", b"\0\xff", [r"\x00", r"\x000000"]),
        ("uniqueidentifier", "0" * 31 + "1", None, ["00000000-0000-0000-0000-000000000001x"]),
        ("hierarchyid", r"\x58", None, ["/1/"]),
        ("xml", "", None, ["<a> </a>"]),
    ],
)
def test_a_cell_is_kept_whole_or_refused(db, append, column, good, kept, bad):
    db.rows(f"CREATE TABLE Clean (state nvarchar(9), x {column})")
    for cell in bad:
        assert "does not fit" in append(cell, status=1).stderr
    append(good)
    [(stored,)] = db.rows("SELECT x FROM Clean")
    assert kept is None or stored == kept


def test_a_missing_letter_is_blamed_on_the_code_page(db, append):
    db.rows("CREATE TABLE Clean (state nvarchar(9), x varchar(9) COLLATE Latin1_General_CI_AS)")
    assert "code page, cp1252" in append("Łódź", status=1).stderr


@each_driver
def test_a_typed_file_keeps_its_cells_in_a_table(db, run):
    cells = {
        "state": "TN",
        "n": 2**62,
        "d": Decimal("1.25"),
        "day": date(2024, 3, 4),
        "at": datetime(2024, 3, 4, 9, 5, 0, 123456),
        "zoned": datetime(2024, 3, 4, 9, 5, tzinfo=INDIA),
        "b": b"\0\xff",
        "text": "😀 Łódź",
        "f": 0.1,
        "yes": True,
    }
    pq.write_table(pa.Table.from_pylist([cells, {"state": "AB"}]), "in.parquet")
    for mode in "", "--overwrite":
        run(f"cleanse in.parquet {MAP} -o '{db.url}' --to-table Clean {mode}")
        assert db.rows("SELECT * FROM Clean") == [tuple(cells.values()), ("AB", *[None] * 9)]


SEVEN_DIGITS = "2024-03-04 09:05:00.1234567"


@pytest.mark.parametrize("source", ["--table T", "--query \"SELECT * FROM T WHERE state <> ''\""])
def test_cells_keep_their_digits_and_zones(db, cleanse, source):
    times = f"'{SEVEN_DIGITS}', '{SEVEN_DIGITS}+05:30', '2024-03-04 09:05:00+05:30', '09:05:00'"
    db.rows(
        "CREATE TABLE T (state nvarchar(9), a datetime2, b datetimeoffset, c datetimeoffset(0),"
        " d time, r real, h hierarchyid)",
        f"INSERT INTO T VALUES ('AB', {times}, 0.1, 0x58)",
    )
    shown = f"AB,{SEVEN_DIGITS},{SEVEN_DIGITS}+05:30,2024-03-04 09:05:00+05:30,09:05:00,0.1,\\x58"
    for mode in "", "--append":
        cleanse(f"{source} --to-table Clean {mode}")
    assert cleanse("--table Clean").stdout.splitlines()[1:] == [shown] * 2


@stand_in_only
def test_a_query_that_would_lose_a_digit_is_refused(db, cleanse):
    db.rows("CREATE TABLE undescribed (state nvarchar(9), a datetime2)")
    assert "datetime2(6)" in cleanse("--query 'SELECT * FROM undescribed'", 1).stderr


@stand_in_only
@pytest.mark.parametrize("source", ["--table T", "--query 'SELECT * FROM T'"])
def test_a_new_table_gets_the_declared_types(db, cleanse, stand_in, source):
    db.rows(
        "CREATE TABLE T (id int IDENTITY, state nvarchar(9), price decimal(12,2), v rowversion,"
        " town varchar(9) COLLATE Polish_CI_AS, seen datetime2(0), place geography)"
    )
    cleanse(f"{source} --to-table Clean")
    assert stand_in.statements[-1][0] == (
        "CREATE TABLE [dbo].[Clean] ([id] int NULL, [state] NVARCHAR(max) NULL,"
        " [price] decimal(12,2) NULL, [v] binary(8) NULL,"
        " [town] varchar(9) COLLATE Polish_CI_AS NULL, [seen] datetime2(0) NULL,"
        " [place] geography NULL)"
    )


@each_driver
def test_identity_values_are_kept_beside_computed_and_rowversion_columns(db, cleanse):
    columns = "(id int IDENTITY, state nvarchar(9), twice AS id * 2, v rowversion)"
    db.rows(
        f"CREATE TABLE T {columns}",
        f"CREATE TABLE Twin {columns}",
        "SET IDENTITY_INSERT T ON",
        "INSERT INTO T (id, state) VALUES (7, 'Alberta')",
    )
    cleanse("--table T --to-table Twin --overwrite")
    cleanse("--table T --to-table Clean")
    assert db.rows("SELECT id, state FROM Twin") == [(7, "AB")]
    assert db.rows("SELECT id, v FROM Clean") == db.rows("SELECT id, v FROM T")


@each_driver
def test_many_rows_stay_within_the_limits_of_a_statement(db, run):
    Path("in.csv").write_text("state\n" + "TN\n" * 2101)
    run(f"cleanse in.csv {MAP} -o '{db.url}' --to-table Clean")
    assert db.rows("SELECT count(*) FROM Clean") == [(2101,)]


def test_a_name_too_long_is_refused(cleanse):
    assert "takes 128" in cleanse(f"--table Src --to-table {'x' * 129}", 1).stderr


@stand_in_only
def test_a_url_with_no_user_signs_in_with_windows(db, run, stand_in):
    run(rf"cleanse 'mssql://db.invalid\SQLEXPRESS/{db.name}' --table Src {MAP}")
    assert stand_in.connection_strings[-1] == (
        rf"Server=db.invalid\SQLEXPRESS;Database={db.name};Trusted_Connection=yes"
    )


def test_the_stores_tables_compile():
    for table in schema.metadata.sorted_tables:
        created = str(sa.schema.CreateTable(table).compile(dialect=mssql.dialect()))
        assert "NVARCHAR(max)" in created and "NTEXT" not in created
