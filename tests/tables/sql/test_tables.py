"""Reading and writing tables, in each kind of database that the tests can start."""

from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlalchemy as sa

import dqs
from dqs.tables import limits
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from dqs.tables.sql import connecting

MAP = "--kb geo --map state=state"


@pytest.fixture
def db(database, geo):
    moment = {"mariadb": "DATETIME", "mssql": "DATETIME2"}.get(database.kind, "TIMESTAMP")
    database.rows(
        f"CREATE TABLE orders (id INTEGER PRIMARY KEY, state VARCHAR(20), zip VARCHAR(5),"
        f" price NUMERIC(8, 2), day DATE, seen {moment}, never INTEGER)",
        "INSERT INTO orders VALUES"
        " (1, 'Alberta', '02108', 1.5, '2024-01-31', '2024-01-31 09:05:00', NULL),"
        " (2, NULL, '', NULL, NULL, NULL, NULL), (3, 'Peña', NULL, 2, NULL, NULL, NULL)",
    )
    return database


@pytest.fixture
def cleanse(db, run):
    return lambda options, status=0: run(f"cleanse {db.url} {MAP} {options}", status)


def column_types(db, table):
    return {
        column["name"]: str(column["type"]) for column in sa.inspect(db.engine).get_columns(table)
    }


def test_a_new_table_keeps_values_and_types(db, cleanse):
    cleanse("--table ORDERS --to-table clean")
    kept = "SELECT id, zip, price, day, seen, never FROM {} ORDER BY id"
    assert db.rows(kept.format("clean")) == db.rows(kept.format("orders"))
    assert db.rows('SELECT "state_Output", "state_Confidence" FROM clean ORDER BY id') == [
        ("AB", 1),
        (None, 1),
        ("Peña", 1),
    ]
    source = column_types(db, "orders")
    result = column_types(db, "clean")
    assert source.items() - result.items() == {("state", source["state"])}
    assert db.tables() == ["clean", "orders"]


def test_a_table_keeps_its_types_in_excel(cleanse):
    cleanse("--table orders --data-only -o out.xlsx")
    header, first_row, *_ = openpyxl.load_workbook("out.xlsx")["Result"].values
    assert list(zip(header, first_row, strict=True)) == [
        ("id", 1),
        ("state", "AB"),
        ("zip", "02108"),
        ("price", 1.5),
        ("day", datetime(2024, 1, 31)),
        ("seen", datetime(2024, 1, 31, 9, 5)),
        ("never", None),
    ]


def test_a_table_keeps_its_types_in_parquet(cleanse):
    cleanse("--table orders --data-only -o out.parquet")
    result = pq.read_table("out.parquet")
    assert result["zip"].to_pylist() == ["02108", "", None]
    assert [result[name].type for name in ("day", "never")] == [pa.date32(), pa.int64()]


def test_a_typed_file_keeps_its_cells_in_a_new_table(db, run):
    cells = {
        "state": "TN",
        "n": 2**62,
        "d": Decimal("1.25"),
        "day": date(2024, 1, 31),
        "b": b"\0\xff",
    }
    cells |= {"text": '😀 "a",\n\\.\n\\N', "f": 0.1}
    pq.write_table(pa.Table.from_pylist([cells]), "in.parquet")
    run(f"cleanse in.parquet {MAP} --data-only -o {db.url} --to-table clean")
    day = "2024-01-31" if db.kind == "sqlite" else cells["day"]
    assert db.rows("SELECT * FROM clean") == [tuple((cells | {"day": day}).values())]


def test_a_query_is_sent_as_it_was_typed(db, cleanse):
    query = "SELECT state, ':a %s' AS x FROM orders WHERE state LIKE 'A%';"
    assert cleanse(f'--query "{query}" --data-only').stdout == "state,x\nAB,:a %s\n"


def test_names_are_quoted(db, run):
    name = "select; 50% (a) :b 'c' `d`"
    Path("in.csv").write_text(f'state,{name},"q""q"\nAlberta,1,2\n')
    table = f'"{name}"'
    run(f"cleanse in.csv {MAP} --data-only -o {db.url} --to-table {table}")
    run(f"cleanse in.csv {MAP} --data-only -o {db.url} --to-table {table} --overwrite")
    assert run(f"cleanse {db.url} --table {table} {MAP} --data-only").stdout == (
        f'state,{name},"q""q"\nAB,1,2\n'
    )


def test_a_job_that_appends_can_be_run_again(db, cleanse):
    job = "--table orders --to-table good --append"
    for _ in range(2):
        cleanse(f"{job} --rejects-table bad --fail-on invalid", 3)
    cleanse(f"{job} --rejects-table bad")
    for _ in range(2):
        cleanse(f"{job} --rejects bad.csv --overwrite")
    assert [len(db.rows(f"SELECT id FROM {table}")) for table in ("good", "bad")] == [6, 1]
    assert "cannot go with" in cleanse(f"{job} --overwrite", 1).stderr


def test_many_rows_are_copied_within_one_database(db, run, cleanse):
    Path("in.csv").write_text("n,state\n" + "".join(f"{n},Alberta\n" for n in range(3000)))
    run(f"cleanse in.csv {MAP} --data-only -o {db.url} --to-table many")
    cleanse("--table many --to-table clean")
    assert db.rows("SELECT n FROM clean") == [(str(n),) for n in range(3000)]


def test_an_existing_table_is_kept_with_its_indexes_and_views(db, cleanse):
    db.rows(
        "CREATE TABLE clean (extra INTEGER DEFAULT 7, STATE VARCHAR(20), id INTEGER)",
        "CREATE INDEX by_id ON clean (id)",
        "CREATE VIEW seen AS SELECT extra, id FROM clean",
        "INSERT INTO clean VALUES (0, 'old', 0)",
    )
    job = "--query 'SELECT id, state FROM orders WHERE id = 1' --data-only --to-table clean"
    assert "--overwrite" in cleanse(job, 1).stderr
    cleanse(f"{job} --append")
    assert db.rows("SELECT * FROM seen ORDER BY id") == [(0, 0), (7, 1)]
    cleanse(f"{job} --overwrite")
    assert db.rows("SELECT * FROM seen") == [(7, 1)]
    assert [index["name"] for index in sa.inspect(db.engine).get_indexes("clean")] == ["by_id"]


@pytest.mark.parametrize(
    ("column", "cell", "complaint"),
    [
        ("other INTEGER", "1", "lacks columns of the result: x"),
        ("x VARCHAR(3)", "abc ", "'abc ' does not fit"),
        ("x INTEGER", "02108", "does not fit"),
        ("x INTEGER", "1.5", "does not fit"),
        ("x NUMERIC(5, 1)", "1.25", "does not fit"),
        ("x DATE", "2024-01-31 09:05:00", "does not fit"),
        ("x INTEGER NOT NULL", "", "Cannot write clean"),
    ],
)
def test_what_does_not_fit_leaves_the_table_as_it_was(db, run, column, cell, complaint):
    old = "'2024-01-01'" if "DATE" in column else "1"
    db.rows(
        f"CREATE TABLE clean (state TEXT, {column})", f"INSERT INTO clean VALUES ('old', {old})"
    )
    Path("in.csv").write_text(f"state,x\nTN,{cell}\n")
    line = f"cleanse in.csv {MAP} --data-only -o {db.url} --to-table clean --overwrite"
    assert complaint in run(line, 1).stderr
    assert db.rows("SELECT state FROM clean") == [("old",)]


@pytest.mark.parametrize(
    "source",
    [
        "--table orders",
        "--table outer_view",
        "--query 'SELECT * FROM orders'",
        "--query 'SELECT o.* FROM inner_view o'",
    ],
)
def test_the_source_is_never_the_destination(db, cleanse, source):
    db.rows(
        "CREATE VIEW inner_view AS SELECT * FROM orders",
        "CREATE VIEW outer_view AS SELECT * FROM inner_view",
    )
    same = db.url.replace("/user.db", "/./user.db").replace("mariadb:", "mysql:")
    result = cleanse(f"{source} --data-only -o {same} --to-table Orders --overwrite", 1)
    assert "never writes the source" in result.stderr


@pytest.mark.parametrize("query", ["DELETE FROM orders RETURNING state", "DROP TABLE orders"])
def test_a_query_cannot_write(db, cleanse, query):
    cleanse(f"--query '{query}'", 1)
    assert db.rows("SELECT count(*) FROM orders") == [(3,)]


@pytest.mark.parametrize("key", ["", ", FOREIGN KEY (id)"])
def test_overwriting_never_cascades(db, run, key):
    db.rows(f"CREATE TABLE child (id INTEGER {key} REFERENCES orders (id) ON DELETE CASCADE)")
    Path("in.csv").write_text("id,state\n1,TN\n")
    line = f"cleanse in.csv {MAP} --data-only -o {db.url} --to-table orders --overwrite"
    assert "would also change child" in run(line, 1).stderr


def test_a_job_that_fails_on_invalid_records_writes_only_its_rejects(db, cleanse):
    job = "--table orders --to-table clean --rejects-table bad"
    cleanse(f"{job} --fail-on invalid", 3)
    assert db.tables() == ["bad", "orders"]
    cleanse(f"{job} --overwrite")
    assert db.rows("SELECT id FROM clean") == [(1,), (2,)]
    assert db.rows("SELECT id FROM bad") == [(3,)]


def test_values_are_imported_from_a_table(db, run):
    run(f"value import geo state {db.url} --query 'SELECT zip, id FROM orders WHERE id = 1'")
    assert dqs.explain("geo@draft", "state", 1)[0].output == "02108"


def test_a_wrong_table_gets_the_real_ones(cleanse):
    assert "Did you mean 'orders'?" in cleanse("--table order", 1).stderr


@pytest.mark.parametrize("database", ["postgresql", "mariadb"], indirect=True)
def test_a_name_too_long_is_refused_before_any_work(db, run):
    Path("in.csv").write_text("x" * 55 + "\nTN\n")
    line = f"cleanse in.csv --kb geo --map {'x' * 55}=state -o {db.url} --to-table clean"
    assert "--data-only" in run(line, 1).stderr
    assert db.tables() == ["orders"]


def test_postgresql_keeps_its_own_types_across_schemas(postgresql, geo, run):
    db = postgresql.new_database()
    db.rows(
        "CREATE TYPE mood AS ENUM ('fine')",
        "CREATE SCHEMA clean",
        """CREATE TABLE t AS SELECT 'TN' AS state,
        '"a"'::jsonb AS j, '[0.10000000000000000001]'::json AS k,
        ARRAY[1, NULL] AS a, gen_random_uuid() AS u, interval '1 month' AS i, now() AS n,
        'NaN'::float AS f, 'NaN'::numeric AS d, 'infinity'::date AS e, 'fine'::mood AS m""",
    )
    for source in "--table public.t", "--query 'SELECT * FROM t' --overwrite":
        run(f"cleanse {db.url} {source} {MAP} --data-only --to-table clean.t")
        assert db.rows("SELECT t::text FROM clean.t") == db.rows("SELECT t::text FROM public.t")


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_sqlite_keeps_each_cells_own_type(db, cleanse):
    rows = "('TN', 1, x'00ff'), ('TN', '007', 'text'), ('TN', 2.0, NULL)"
    db.rows("CREATE TABLE t (state TEXT, a, b BLOB)", f"INSERT INTO t VALUES {rows}")
    cleanse("--table t --data-only --to-table clean")
    query = "SELECT a, typeof(a), b FROM {}"
    assert db.rows(query.format("clean")) == db.rows(query.format("t"))


@pytest.mark.parametrize("name", ['"{schema}"."orders"', "[{schema}].[Orders]", "`orders`"])
def test_a_name_may_be_quoted(db, cleanse, name):
    typed = name.format(schema=sa.inspect(db.engine).default_schema_name)
    cleanse(f"--table '{typed}' --to-table '{typed.replace('rders', 'ut')}'")
    assert sorted(table.lower() for table in db.tables()) == ["orders", "out"]


def create_table_with_generated_column(db, expression):
    generated = f"AS ({expression})"
    if db.kind != "mssql":
        generated = f"INTEGER GENERATED ALWAYS {generated} STORED"
    db.rows(f"CREATE TABLE clean (id INTEGER, state VARCHAR(9), twice {generated})")


@pytest.mark.parametrize("columns", ["id, state", "id, state, id * 2 AS twice"])
def test_a_generated_column_is_left_to_the_server(db, cleanse, columns):
    create_table_with_generated_column(db, "id * 2")
    cleanse(f"--query 'SELECT {columns} FROM orders' --data-only --to-table clean --overwrite")
    assert db.rows("SELECT * FROM clean WHERE id = 1") == [(1, "AB", 2)]


def test_cleansed_cells_are_not_thrown_away_for_generated_ones(db, run):
    create_table_with_generated_column(db, "id * 2")
    line = f"cleanse - --kb geo --map twice=state --data-only -o {db.url} --to-table clean --append"
    assert "works out the column 'twice'" in run(line, 1, input="id,twice\n1,TN\n").stderr


def test_a_batch_is_bounded_in_bytes_when_rows_grow(database):
    database.rows("CREATE TABLE notes (n INTEGER, note VARCHAR(8000))")
    rows = [{"n": n, "note": "x" * (1 if n < 2000 else 8000)} for n in range(3500)]
    with database.engine.connect() as connection:
        connection.execute(sa.text("INSERT INTO notes VALUES (:n, :note)"), rows)
    with open_table(Source(database.url, "notes")) as table:
        sizes = [(len(batch), batch.memory_usage(deep=True).sum()) for batch in table.batches]
    assert sum(count for count, _ in sizes) == len(rows)
    assert max(size for _, size in sizes) < 1.1 * limits.BATCH_BYTES


def test_a_source_can_be_left_half_read(db):
    with open_table(Source(db.url, query="SELECT a.id FROM orders a, orders b")) as table:
        assert table.names == ["id"]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
@pytest.mark.parametrize("source", ["--table both", "--query 'SELECT * FROM both'"])
def test_a_sqlite_union_keeps_the_cells_of_each_part(db, cleanse, source):
    db.rows(
        "CREATE VIEW both AS SELECT state, id FROM orders UNION ALL SELECT state, zip FROM orders"
    )
    cleanse(f"{source} --data-only --to-table clean")
    assert ("02108",) in db.rows("SELECT id FROM clean")


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_database_of_an_unknown_kind_gets_what_sqlalchemy_can_do(db, cleanse, monkeypatch):
    monkeypatch.delitem(connecting._KINDS, "postgresql")
    db.rows("CREATE VIEW seen AS SELECT id, state FROM orders")
    cleanse("--table seen --data-only --to-table clean")
    assert db.rows("SELECT * FROM clean WHERE id = 1") == [(1, "AB")]
    assert (
        "never writes"
        in cleanse("--table seen --data-only --to-table orders --overwrite", 1).stderr
    )
    assert "cannot tell" in cleanse("--table seen --data-only --to-table clean --append", 1).stderr
