"""A cell is kept whole or refused, and a new table has the types of its source."""

from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

import dqs
from dqs.tables.sql import fit
from dqs.tables.sql.types import ColumnType, TypeKind

MAP = "--kb geo --map state=state --data-only"
POSTGRES_TYPES = (
    "CREATE DOMAIN price AS numeric(5, 2)",
    "CREATE DOMAIN sale_price AS price CHECK (VALUE > 0)",
    "CREATE DOMAIN code AS varchar(3)",
    "CREATE DOMAIN day AS date",
    "CREATE TYPE mood AS ENUM ('fine', 'it''s ok')",
    "CREATE TYPE line_item AS (n integer, amount price)",
)
UUID = "123e4567-e89b-12d3-a456-426614174000"


SAME = object()  # the cell is read back just as it was written


# For each type: the cells that it takes, with how each then reads, and the cells that it refuses.
@pytest.mark.parametrize(
    ("kind", "column", "good", "bad"),
    [
        ("postgresql", "DATE", {"2024-04-03": SAME, "infinity": SAME}, ["03/04/2024", "today"]),
        ("postgresql", "MONEY", {"12.50": "$12.50"}, ["12,50", "1.005"]),
        (
            "postgresql",
            "TIMESTAMP",
            {"2024-01-01T10:00": "2024-01-01 10:00:00"},
            ["2024-01-01T10:00+05:00", "2016-12-31 23:59:60"],
        ),
        ("postgresql", "TIMESTAMPTZ(0)", {"infinity": SAME}, ["2024-01-01 10:00:00.6Z"]),
        ("postgresql", "REAL", {"0.1": SAME, " 1e3": "1000"}, ["1234567.89", "1e-60"]),
        ("postgresql", "FLOAT8", {"0.10000000000000001": "0.1"}, ["9007199254740993"]),
        (
            "postgresql",
            "NUMERIC(5, 2)",
            {"1.5e1": "15.00"},
            ["1e-3", "-01", "1e99999999999999999999"],
        ),
        ("postgresql", "NUMERIC(5, -2)", {"1200": SAME}, ["1250"]),
        ("postgresql", "price", {"1.23": SAME}, ["1.239"]),
        ("postgresql", "sale_price", {"1.2": "1.20"}, ["1.239"]),
        ("postgresql", "code", {"abc": SAME}, ["abc "]),
        ("postgresql", "day", {"2024-04-03": SAME}, ["03/04/2024"]),
        ("postgresql", "mood", {"it's ok": SAME}, ["Fine"]),
        ("postgresql", "price[]", {"{1.23, 2.00}": "{1.23,2.00}"}, ["{1.239}"]),
        ("postgresql", "VARCHAR(3)[]", {"{abc}": SAME}, ['{"abc "}', "{abcd}"]),
        ("postgresql", "INTEGER[]", {"{1,2}": SAME}, ["{007}"]),
        ("postgresql", "DATERANGE", {"[2024-01-02,2024-03-04)": SAME}, ["[01/02/24,03/04/24)"]),
        ("postgresql", "line_item", {"(1,1.23)": SAME}, ["(1,1.239)"]),
        ("postgresql", "INTERVAL(0)", {"2 hours": "02:00:00"}, ["1.5 seconds"]),
        ("postgresql", "INTERVAL YEAR", {"P1Y": "1 year"}, ["18 months"]),
        ("postgresql", "INTERVAL", {"0.5 s": "00:00:00.5"}, ["0.1234567 s"]),
        ("postgresql", "NAME", {"é" * 31: SAME}, ["é" * 32]),
        ("postgresql", '"char"', {"a": SAME}, ["ab"]),
        ("postgresql", "BIT(3)", {"010": SAME}, ["1"]),
        ("postgresql", "POINT", {"(1.5, 2)": "(1.5,2)"}, ["(0.12345678901234567891,2)"]),
        ("postgresql", "JSONB", {'{"a":1}': '{"a": 1}'}, ['{"a": 1, "a": 2}']),
        ("postgresql", "BYTEA", {r"\x00ff": SAME, r"\001": r"\x5c303031"}, []),
        ("postgresql", "UUID", {UUID.upper(): UUID}, ["1"]),
        ("mariadb", "DATE", {"2024-04-03": SAME}, ["03/04/24", "2024-04-03 bc"]),
        (
            "mariadb",
            "DATETIME",
            {"2024-01-01 10:00:00.0": "2024-01-01 10:00:00"},
            ["2024-01-01 10:00:00.6"],
        ),
        ("mariadb", "TIME", {"-100:00:00": SAME}, ["10:00:00.6", "1000"]),
        ("mariadb", "FLOAT", {"0.1": SAME}, ["1234567.89", "inf"]),
        ("mariadb", "DOUBLE(8, 2)", {"1.25": SAME}, ["1.255"]),
        ("mariadb", "INT", {"1e3": "1000"}, ["15e-1"]),
        ("mariadb", "INT(5) ZEROFILL", {"02108": SAME}, ["002108"]),
        ("mariadb", "BOOL", {"true": "1", "0": SAME}, ["yes"]),
        (
            "mariadb",
            "ENUM('5', '1', 'it''s', 'a)\\\\')",
            {"1": SAME, "it's": SAME, "a)\\": SAME},
            ["2", "IT'S", "5 "],
        ),
        ("mariadb", "SET('x', 'y', '4')", {"x,y": SAME, "4": SAME}, ["3", "x,x", "X"]),
        ("mariadb", "BIT", {"1": r"\x01", "false": r"\x00"}, ["2", "a"]),
        ("mariadb", "BIT(8)", {"1": r"\x01", r"\x31": SAME}, ["256", "00000001"]),
        ("mariadb", "YEAR", {"2024": SAME}, ["24", "0", "2024.5"]),
        ("mariadb", "BINARY(2)", {"ab": r"\x6162"}, ["a"]),
        ("mariadb", "TINYTEXT CHARSET utf8mb4", {"é" * 127: SAME}, ["é" * 127 + "  "]),
        ("mariadb", "UUID", {UUID: SAME}, ["1"]),
        ("mariadb", "POINT", {}, ["POINT(1 2)"]),
        ("sqlite", "INTEGER", {str(2**63 - 1): SAME, "n/a": SAME}, ["1" * 20, "-007"]),
        ("sqlite", "REAL", {"0.1": SAME}, ["9007199254740993"]),
        ("sqlite", "STRING", {"0A": SAME}, ["02108"]),
        ("sqlite", "DATE", {"2024-04-03": SAME}, ["01022024"]),
    ],
)
def test_no_server_is_left_to_interpret_a_cell(new_database, run, records, kind, column, good, bad):
    db = new_database(kind)
    if kind == "postgresql":
        db.rows(*POSTGRES_TYPES)
    db.rows(f"CREATE TABLE t (state TEXT, x {column})")
    job = f"cleanse - {MAP} -o {db.url} --to-table t --append"

    def csv(*cells):
        return "state,x\n" + "".join('AB,"{}"\n'.format(cell.replace('"', '""')) for cell in cells)

    for cell in bad:
        assert "does not fit" in run(job, 1, input=csv(cell)).stderr
    run(job, input=csv(*good, ""))
    kept = [row["x"] for row in records(f"cleanse {db.url} --table t {MAP} --verbatim")]
    assert kept[: len(good)] == [cell if shown is SAME else shown for cell, shown in good.items()]


def test_a_number_does_not_choose_from_an_enum_by_position(new_database, run):
    db = new_database("mariadb")
    db.rows("CREATE TABLE t (state TEXT, x ENUM('5', '1'))")
    pq.write_table(pa.table({"state": ["AB"], "x": [1]}), "in.parquet")
    run(f"cleanse in.parquet {MAP} -o {db.url} --to-table t --append")
    assert db.rows("SELECT x FROM t") == [("1",)]


@given(
    st.from_regex(r"-?(0|[1-9][0-9]{0,6})(\.[0-9]{1,5})?(e-?[0-9])?", fullmatch=True),
    st.integers(0, 4),
)
def test_a_number_fits_if_rounding_would_not_change_it(text, scale):
    rounded = round(Decimal(text), scale) != Decimal(text)
    target = ColumnType("numeric", TypeKind.DECIMAL, precision=30, scale=scale)
    assert fit.first_misfit(pa.array([text, None]), target) == (text if rounded else None)


@pytest.mark.parametrize("source", ["--table {}", "--query 'SELECT * FROM {}'"])
@pytest.mark.parametrize(
    ("kind", "column", "cells"),
    [
        ("postgresql", "NUMERIC", ["100", "0.125"]),
        ("postgresql", "FLOAT", ["NaN", "0.5"]),
        ("postgresql", "MONEY", ["$1,234.50"]),
        ("postgresql", "TSVECTOR", [""]),
        ("mariadb", "FLOAT", ["1234567.8", "16777216", "0.1"]),
        ("mariadb", "INT(5) ZEROFILL", ["00501"]),
        ("mariadb", "BIGINT UNSIGNED", ["1", str(2**64 - 1)]),
        ("mariadb", "TIME(1)", ["100:00:00.500000"]),
        ("mariadb", "YEAR", ["2024", "0"]),
        ("mariadb", "INET6", ["::1"]),
    ],
)
def test_cells_keep_their_digits(new_database, run, records, source, kind, column, cells):
    db = new_database(kind)
    values = ", ".join(f"('AB', '{cell}')" for cell in cells).replace("'0'", "0")
    db.rows(f"CREATE TABLE t (state TEXT, x {column})", f"INSERT INTO t VALUES {values}")
    job = f"cleanse {db.url} {MAP}"
    for mode in "", "--append":
        run(f"{job} {source.format('t')} --to-table clean {mode}")
    assert [row["x"] for row in records(f"{job} {source.format('clean')}")] == cells * 2


@pytest.mark.parametrize(
    "query",
    [
        "SELECT state, x FROM t ORDER BY n DESC",
        "SELECT state, x, x FROM t ORDER BY n DESC LIMIT 2; -- the last two",
        "WITH q AS (SELECT * FROM t) SELECT state, x FROM q ORDER BY n DESC -- all",
        "SELECT state, max(x) AS x FROM t GROUP BY n, state ORDER BY n DESC",
        "SELECT state, x FROM t WHERE n = 2 UNION ALL SELECT state, x FROM t WHERE n = 1;",
    ],
)
def test_a_query_keeps_a_floats_digits_and_its_order(new_database, records, query):
    db = new_database("mariadb")
    db.rows(
        "CREATE TABLE t (n INT, state TEXT, x FLOAT)",
        "INSERT INTO t VALUES (1, 'AB', 1234567.8), (2, 'TN', 16777216)",
    )
    rows = records(f"cleanse {db.url} {MAP} --query '{query}'")
    assert [row["x"] for row in rows] == ["16777216", "1234567.8"]


def test_a_query_that_cannot_keep_a_floats_digits_is_refused(new_database, run):
    db = new_database("mariadb")
    db.rows("CREATE PROCEDURE listing() SELECT 'AB' AS state, CAST(1234567.8 AS FLOAT) AS x")
    assert "AS DOUBLE" in run(f"cleanse {db.url} {MAP} --query 'CALL listing()'", 1).stderr


def test_a_logins_settings_change_no_cell(new_database, run):
    db = new_database("postgresql")
    settings = "extra_float_digits = -5", "DateStyle = German", "TimeZone = UTC"
    db.rows(*(f"ALTER DATABASE {db.name} SET {setting}" for setting in settings))
    query = "SELECT 'AB' state, 0.123456789012::float8 f, timestamptz '2024-03-04' t"
    assert run(f'cleanse {db.url} {MAP} --query "{query}"').stdout.endswith(
        "0.123456789012,2024-03-04 00:00:00+00:00\n"
    )


def types_of(db, table):
    return {
        column["name"]: repr(column["type"]) for column in sa.inspect(db.engine).get_columns(table)
    }


@pytest.mark.parametrize("condition", ["1 = 1", "1 = 0"])
def test_a_table_from_a_query_gets_the_described_types(database, geo, run, condition):
    database.rows(
        "CREATE TABLE t (state VARCHAR(9), n SMALLINT, price NUMERIC(12, 2), zip VARCHAR(5),"
        " code CHAR(2), day DATE, at TIME(3), f DOUBLE PRECISION)",
        "INSERT INTO t (state, price) VALUES ('AB', 1.50)",
    )
    job = f"cleanse {database.url} {MAP} --to-table clean"
    run(f"{job} --query 'SELECT * FROM t WHERE {condition}'")
    assert types_of(database, "clean") | {"state": ""} == types_of(database, "t") | {"state": ""}
    database.rows("UPDATE t SET price = 1234567.25")
    run(f"{job} --query 'SELECT * FROM t' --append")
    assert database.rows("SELECT max(price) FROM clean") == [(Decimal("1234567.25"),)]


def test_a_float_from_a_query_keeps_its_declared_decimals(new_database, run):
    db = new_database("mariadb")
    db.rows("CREATE TABLE t (state TEXT, a FLOAT(10, 6), b DOUBLE(8, 2), c FLOAT)")
    run(f"cleanse {db.url} --query 'SELECT * FROM t' {MAP} --to-table clean")
    assert types_of(db, "clean") | {"state": ""} == types_of(db, "t") | {"state": ""}


@pytest.mark.parametrize("kinds", [("postgresql", "mariadb"), ("mariadb", "postgresql")])
def test_a_query_with_no_rows_keeps_its_types_in_another_kind_of_database(new_database, run, kinds):
    source, destination = map(new_database, kinds)
    source.rows("CREATE TABLE t (state TEXT, n INTEGER, price NUMERIC(12, 2), day DATE)")
    run(f"cleanse {source.url} --query 'SELECT * FROM t' {MAP} -o {destination.url} --to-table t")
    types = types_of(destination, "t")
    assert "precision=12, scale=2" in types["price"]
    assert "BIGINT" in types["n"] and "DATE" in types["day"]


@pytest.mark.parametrize("kind", ["postgresql", "mariadb", "sqlite"])
def test_decimals_of_no_declared_size_leave_room_for_larger_ones(new_database, run, kind):
    source, destination = new_database("postgresql"), new_database(kind)
    for amount, mode in ("1.50", ""), ("1234567.25", "--append"):
        query = f"SELECT 'AB' AS state, {amount} AS x"
        run(
            f'cleanse {source.url} --query "{query}" {MAP} -o {destination.url} --to-table t {mode}'
        )
    assert destination.rows("SELECT sum(x) FROM t") == [(Decimal("1234568.75"),)]


def test_nanoseconds_are_kept_as_text(database, geo, run):
    times = {
        "fine": pa.array([1], pa.timestamp("ns")),
        "coarse": pa.array([1000], pa.timestamp("ns")),
    }
    pq.write_table(pa.table({"state": ["AB"], **times}), "in.parquet")
    run(f"cleanse in.parquet {MAP} -o {database.url} --to-table t")
    assert database.rows("SELECT fine FROM t") == [("1970-01-01 00:00:00.000000001",)]
    assert "TIME" in types_of(database, "t")["coarse"]


@pytest.mark.parametrize("kind", ["postgresql", "mariadb"])
def test_a_corrected_number_is_not_rounded_to_its_sources_type(new_database, run, kind):
    dqs.domain.create("geo", "rate", type="decimal")
    dqs.value.add("geo", "rate", "1.239", "9")
    dqs.kb.publish("geo")
    db = new_database(kind)
    db.rows(
        "CREATE TABLE t (x NUMERIC(5, 2))",
        "CREATE TABLE twin (x NUMERIC(5, 2))",
        "INSERT INTO t VALUES (9)",
    )
    job = f"cleanse {db.url} --table t --kb geo --map x=rate --data-only"
    assert "does not fit" in run(f"{job} --to-table twin --append", 1).stderr
    run(f"{job} --to-table clean")
    assert db.rows("SELECT x FROM clean") == [(Decimal("1.239"),)]


@pytest.mark.parametrize("charset", ["utf8", "utf8mb4"])
def test_a_described_length_is_in_characters(new_database, run, charset):
    db = new_database("mariadb")
    db.rows("CREATE TABLE t (state TEXT, zip VARCHAR(12))")
    run(f"cleanse {db.url}?charset={charset} --query 'SELECT * FROM t' {MAP} --to-table clean")
    assert types_of(db, "clean")["zip"] == "VARCHAR(length=12)"


def test_a_servers_mode_does_not_make_empty_text_null(new_database, run):
    db = new_database("mariadb")
    url = f"{db.url}?sql_mode=ANSI_QUOTES,EMPTY_STRING_IS_NULL"
    for mode in "", "--append":
        run(f"cleanse - {MAP} -o {url} --to-table t {mode}", input='state,x\nAB,""\n')
    assert db.rows("SELECT x FROM t") == [("",), ("",)]
