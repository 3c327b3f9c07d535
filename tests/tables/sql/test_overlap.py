"""The source is never written, by whatever way it reaches the destination."""

import pytest
import sqlalchemy as sa

from tests import servers

MAP = "--kb geo --map state=state --data-only"
ORDERS = "CREATE TABLE orders (n INTEGER, state TEXT)", "INSERT INTO orders VALUES (1, 'Alberta')"
TABLES_THAT_SHARE_ROWS = (
    "CREATE TABLE whole (n integer, state text) PARTITION BY RANGE (n)",
    "CREATE TABLE low PARTITION OF whole FOR VALUES FROM (0) TO (10) PARTITION BY RANGE (n)",
    "CREATE TABLE lowest PARTITION OF low FOR VALUES FROM (0) TO (10)",
    "CREATE TABLE rest PARTITION OF whole DEFAULT",
    "INSERT INTO whole VALUES (1, 'Alberta')",
    "CREATE VIEW seen AS SELECT * FROM lowest",
    "CREATE TABLE parent (n integer, state text)",
    "CREATE TABLE heir () INHERITS (parent)",
)


@pytest.fixture
def refused(run):
    """Run a job, and assert that it is refused because it would write its own source."""

    def refused(url, source, table, mode="--overwrite"):
        result = run(f"cleanse '{url}' {source} {MAP} --to-table {table} {mode}", 1)
        assert "never writes the source" in result.stderr

    return refused


@pytest.mark.parametrize(
    ("source", "table"),
    [
        ("lowest", "whole"),
        ("lowest", "low"),
        ("whole", "lowest"),
        ("seen", "whole"),
        ("parent", "heir"),
        ("heir", "parent"),
    ],
)
def test_tables_that_share_rows_are_one_source(new_database, refused, source, table):
    db = new_database("postgresql")
    db.rows(*TABLES_THAT_SHARE_ROWS)
    mode = "--append" if table == "parent" else "--overwrite"
    refused(db.url, f"--table {source}", table, mode)
    refused(db.url, f"--query 'SELECT * FROM {source}'", table, mode)


def test_one_partition_may_be_written_from_another(new_database, run):
    db = new_database("postgresql")
    db.rows(*TABLES_THAT_SHARE_ROWS)
    query = "SELECT n + 10 AS n, state FROM lowest"
    run(f"cleanse {db.url} --query '{query}' {MAP} --to-table rest --overwrite")
    assert db.rows("SELECT * FROM whole ORDER BY n") == [(1, "Alberta"), (11, "AB")]


def test_a_partitioned_table_is_overwritten_from_elsewhere(new_database, run):
    db = new_database("postgresql")
    db.rows(*TABLES_THAT_SHARE_ROWS, *ORDERS)
    run(f"cleanse {db.url} --table orders {MAP} --to-table whole --overwrite")
    assert db.rows("SELECT * FROM lowest") == [(1, "AB")]


@pytest.mark.parametrize(("table", "changed"), [("parent", "heir"), ("whole", "child")])
def test_overwriting_changes_no_other_table(new_database, run, table, changed):
    db = new_database("postgresql")
    db.rows(
        *TABLES_THAT_SHARE_ROWS,
        *ORDERS,
        "ALTER TABLE lowest ADD UNIQUE (n)",
        "CREATE TABLE child (n integer REFERENCES lowest (n) ON DELETE CASCADE)",
    )
    result = run(f"cleanse {db.url} --table orders {MAP} --to-table {table} --overwrite", 1)
    assert f"would also change {changed}" in result.stderr


def test_overwriting_does_not_cascade_to_a_namesake_in_another_database(new_database, run):
    db, other = new_database("mariadb"), new_database("mariadb")
    db.rows(*ORDERS, "CREATE TABLE t (n INT PRIMARY KEY, state TEXT)")
    other.rows(f"CREATE TABLE t (n INT REFERENCES {db.name}.t (n) ON DELETE CASCADE)")
    result = run(f"cleanse {db.url} --table orders {MAP} --to-table t --overwrite", 1)
    assert "would also change t" in result.stderr


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM {db}.public.orders",
        'SELECT*FROM"public"."orders"o',
        "SELECT * FROM public /* the */ . /* source */ orders",
        "SELECT * FROM -- all of it.\n orders",
        "TABLE ONLY ORDERS",
        'SELECT * FROM U&"\\006Frders"',
        "SELECT * FROM listed()",
        "SELECT * FROM composed()",
        "SELECT * FROM other.through_function",
        "SELECT * FROM other.stored",
    ],
)
def test_a_postgresql_query_reaches_its_table_in_many_ways(new_database, refused, query):
    db = new_database("postgresql")
    db.rows(
        *ORDERS,
        "CREATE SCHEMA other",
        "CREATE FUNCTION listed() RETURNS TABLE (n int, state text) AS 'TABLE orders' LANGUAGE sql",
        "CREATE FUNCTION composed() RETURNS TABLE (n int, state text) LANGUAGE plpgsql"
        " AS $$ BEGIN RETURN QUERY EXECUTE 'TABLE ord' || 'ers'; END $$",
        "CREATE VIEW other.through_function AS SELECT * FROM listed()",
        "CREATE MATERIALIZED VIEW other.stored AS TABLE orders",
    )
    refused(db.url, f"--query '{query.format(db=db.name)}'", "orders")
    assert db.rows("SELECT state FROM orders") == [("Alberta",)]


@pytest.mark.parametrize("source", ["--table orders", "--query 'TABLE orders'"])
@pytest.mark.parametrize("table", ["orders", "public.orders"])
def test_a_table_later_in_the_search_path_is_known(new_database, refused, source, table):
    db = new_database("postgresql")
    db.rows(*ORDERS, "CREATE SCHEMA dqs")  # which is the login's name, and so comes first
    refused(db.url, source, table)


@pytest.mark.parametrize(("source", "table"), [("mirror", "orders"), ("orders", "mirror")])
def test_a_foreign_table_that_leads_back_is_the_source(new_database, refused, source, table):
    db = new_database("postgresql")
    login = f"user 'dqs', password '{servers.PASSWORD}'"
    address = f"host '127.0.0.1', port '{db.engine.url.port}', dbname '{db.name}'"
    db.rows(
        *ORDERS,
        "CREATE EXTENSION postgres_fdw",
        f"CREATE SERVER here FOREIGN DATA WRAPPER postgres_fdw OPTIONS ({address})",
        f"CREATE USER MAPPING FOR dqs SERVER here OPTIONS ({login})",
        "CREATE FOREIGN TABLE mirror (n int, state text) SERVER here OPTIONS (table_name 'orders')",
    )
    refused(db.url, f"--table {source}", table)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM `{db}` . `orders`",
        "SELECT * FROM /*! {db}.orders */",
        "SELECT * FROM across",
        "SELECT first_state() AS state",
        "CALL listing()",
    ],
)
def test_a_mariadb_query_reaches_another_database(new_database, refused, query):
    db, other = new_database("mariadb"), new_database("mariadb")
    db.rows(*ORDERS, "CREATE VIEW inside AS SELECT * FROM orders")
    other.rows(
        f"CREATE VIEW across AS SELECT * FROM {db.name}.inside",
        "CREATE FUNCTION first_state() RETURNS TEXT RETURN (SELECT min(state) FROM across)",
        "CREATE PROCEDURE listing() SELECT * FROM across",
    )
    refused(other.url, f"--query '{query.format(db=db.name)}'", f"{db.name}.orders")


@pytest.mark.parametrize("source", ["--table secret", "--query 'SELECT * FROM secret'"])
def test_a_view_that_the_login_may_not_look_into(new_database, run, refused, source):
    db = new_database("mariadb")
    db.rows(
        *ORDERS,
        "CREATE TABLE clean LIKE orders",
        "CREATE VIEW secret AS SELECT * FROM orders",
        f"GRANT SELECT, INSERT, DELETE ON {db.name}.* TO {db.name}@'127.0.0.1' IDENTIFIED BY 'a'",
    )
    url = sa.make_url(db.url).set(username=db.name, password="a").render_as_string(False)
    run(f"cleanse {url} {source} {MAP} --to-table clean --overwrite")
    refused(url, source, "orders")
    assert db.rows("SELECT state FROM clean UNION ALL SELECT state FROM orders") == [
        ("AB",),
        ("Alberta",),
    ]


def test_a_sqlite_virtual_table_leads_to_its_content(new_database, refused):
    db = new_database("sqlite")
    db.rows(*ORDERS, "CREATE VIRTUAL TABLE searched USING fts5(n, state, content='orders')")
    refused(db.url, "--table searched", "main.orders")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM orders WHERE state <> 'clean'",
        "SELECT * FROM orders o WHERE n = 1 OR lower(o.state)='clean'",
        "SELECT * FROM orders WHERE state NOT IN ('new', 'clean') AND state NOT LIKE '%clean%'",
        "SELECT CASE n WHEN 1 THEN 'clean' ELSE 'raw' END AS n, state FROM orders",
    ],
)
def test_a_value_that_is_spelt_like_the_destination_is_not_it(new_database, run, query):
    db = new_database("sqlite")
    db.rows(*ORDERS, "CREATE TABLE clean (n TEXT, state TEXT)")
    run(f'cleanse {db.url} --query "{query}" {MAP} --to-table clean --overwrite')
    assert db.rows("SELECT state FROM clean") == [("AB",)]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM 'orders' WHERE state <> 'orders'",
        "SELECT * FROM other WHERE n IN 'orders'",
        "SELECT 'where n = ' AS n, state FROM orders WHERE state LIKE '%'",
        "SELECT * FROM other JOIN other b ON b.state = 'x', 'orders'",
    ],
)
def test_a_name_among_values_still_counts(new_database, refused, query):
    db = new_database("sqlite")
    db.rows("CREATE TABLE orders (state TEXT)", "CREATE TABLE other (n INTEGER, state TEXT)")
    query = f"SELECT 'AB' AS state FROM ({query})"
    refused(db.url, f'--query "{query}"', "orders")


@pytest.mark.parametrize(
    ("source", "table"),
    [
        ("--query 'SELECT * FROM orders'", "clean.orders"),
        ("--query 'SELECT * FROM public.orders'", "clean.orders"),
        ("--table clean.latest", "clean.orders"),
        ("--query 'SELECT state, n AS result FROM orders'", "result"),
        ("--table 'orders 2024'", "orders"),
    ],
)
def test_a_mere_namesake_may_be_overwritten(new_database, run, source, table):
    db = new_database("postgresql")
    db.rows(
        *ORDERS,
        "CREATE SCHEMA clean",
        "CREATE VIEW clean.latest AS TABLE orders",
        'CREATE TABLE "orders 2024" AS TABLE orders',
    )
    for _ in range(2):
        run(f"cleanse {db.url} {source} {MAP} --to-table {table} --overwrite")
    assert db.rows(f"SELECT state FROM {table}") == [("AB",)]
