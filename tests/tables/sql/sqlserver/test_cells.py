"""SQL Server keeps each cell whole, or dqs refuses to write it."""

from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.tables.sql.sqlserver.drivers import MAP, each_driver, stand_in_only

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
    [created] = [sql for sql, _ in stand_in.statements if sql.startswith("CREATE TABLE [dbo]")]
    assert created == (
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
