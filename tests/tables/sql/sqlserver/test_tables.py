"""Finding, reading and writing SQL Server's tables, and never writing the source."""

from pathlib import Path

import pytest
import sqlalchemy as sa
from sqlalchemy.dialects import mssql

from dqs.store import schema
from tests.tables.sql.sqlserver.drivers import MAP, each_driver, stand_in_only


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
        texts = [column for column in table.columns if isinstance(column.type, sa.UnicodeText)]
        assert created.count("NVARCHAR(max)") == len(texts)
        assert "NTEXT" not in created
