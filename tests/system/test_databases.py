"""Database URLs, and the passwords in them."""

import shlex
import sys
from pathlib import Path
from urllib.parse import quote, quote_plus

import pytest

import dqs
from dqs.system import databases
from dqs.system.urls import hide_passwords
from tests import servers
from tests.sqlserver_stand_in import StandIn

MAP = "--kb geo --map state=state"


@pytest.mark.parametrize(
    ("url", "driver", "windows_sign_in"),
    [
        ("mssql://me:pw@host/crm", "mssqlpython", False),
        (r"mssql://host\SQLEXPRESS/crm?TrustServerCertificate=yes", "mssqlpython", True),
        ("mssql://host/crm?Authentication=ActiveDirectoryInteractive", "mssqlpython", False),
        ("mssql+pyodbc://me:pw@host/crm", "pyodbc", False),
        ("mssql://me:pw@host/crm?driver=ODBC+Driver+18+for+SQL+Server", "pyodbc", False),
        ("mssql:///?odbc_connect=DSN%3Dcrm", "pyodbc", False),
        ("mssql://me:pw@crm_dsn", "pyodbc", False),
    ],
)
def test_which_driver_a_sql_server_url_gets(url, driver, windows_sign_in):
    parsed = databases.parse_url(url)
    assert parsed.drivername == f"mssql+{driver}"
    assert ("Trusted_Connection" in parsed.query) == windows_sign_in


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("UID=me;PWD={ab;cd};Encrypt=no", "UID=me;PWD=***;Encrypt=no"),
        ("PWD={ab}};c d};Encrypt=no", "PWD=***;Encrypt=no"),
        ("UID=me;Pwd = ab cd&ef", "UID=me;Pwd = ***"),
        ('Password="ab;""cd";Encrypt=no', "Password=***;Encrypt=no"),
        ("host=db password='ab cd' user=me", "host=db password=*** user=me"),
        ("?odbc_connect=PWD%3D%7Bab%3Bcd%7D and so", "?odbc_connect=PWD%3D*** and so"),
        ("?sslpassword=ab&sslmode=require", "?sslpassword=***&sslmode=require"),
        ("KeyStoreSecret=ab;Encrypt=no", "KeyStoreSecret=***;Encrypt=no"),
        ("mssql://me:ab cd@host/crm", "mssql://me:***@host/crm"),
        ("me:abcd@host/crm", "me:***@host/crm"),
    ],
)
def test_a_password_is_hidden_whole(text, shown):
    assert hide_passwords(text) == shown


@pytest.mark.parametrize("url", ["mariadb://me@host:3306/crm", "mariadb://host:3306/crm"])
def test_a_port_is_not_taken_for_a_password(url):
    text = f"{url}: denied for 'me'@'here'"
    assert hide_passwords(text) == text


ODBC = "Driver={ODBC Driver 18};Server=db.invalid;UID=me;PWD={hush;}}mum}"


@pytest.mark.parametrize(
    "url",
    [
        ODBC,
        f"mssql+pyodbc:///?odbc_connect={ODBC}",
        f"mssql+pyodbc:///?odbc_connect={quote_plus(ODBC)}",
        f"mssql://me:{quote('hush;}mum', safe='')}@db.invalid/crm",
        "mssql://db.invalid/crm?UID=me&PWD=hush;mum",
        "mssql://db.invalid/crm?UID=me&PWD={hush&mum=1}",
        "mssql://db.invalid/crm?UID=me&PWD=hush@mum",
        "mssql://db.invalid:1433/crm?UID=me&PWD=hush@mum",
        "mssql://db.invalid/crm;UID=me;PWD={hush;mum}",
        "jdbc:sqlserver://db.invalid;user=me;password={hush;mum}",
        "sqlserver://db.invalid;user=me;password=hush mum",
    ],
)
def test_a_driver_that_repeats_its_connection_string_shows_no_password(geo, run, monkeypatch, url):
    def refuse(text, **options):
        raise RuntimeError(f"Cannot parse:\n  {text}")

    for name in "mssql_python", "pyodbc":
        driver = StandIn().driver(name)
        driver.connect = refuse
        monkeypatch.setitem(sys.modules, name, driver)
    with pytest.raises(dqs.DqsError) as error:
        dqs.kb.list(store=url)
    typed = shlex.quote(url)
    shown = [
        str(error.value),
        run(f"cleanse {typed} --table t {MAP}", 1).output,
        run(f"cleanse {typed} {MAP}", 1).output,
        run(f"cleanse in.csv {typed} {MAP}", 2).output,
        Path("store.db").read_text(errors="replace"),
    ]
    assert [text for text in shown if "hush" in text or "mum" in text] == []


@pytest.mark.parametrize(
    "line",
    [
        "cleanse {url} --table nothing {map}",
        "cleanse {wrong} --table t {map}",
        "cleanse {url} --query nonsense {map}",
        "cleanse {url} {map}",
        "cleanse {url} {url} --table t {map}",
        "cleanse {at_sign} --table t {map}",
        "cleanse {one_slash} --table t {map}",
        "cleanse in.csv {map} -o {wrong} --to-table t",
        "cleanse in.csv {map} -o {url}",
        "kb show nothing --store {url}",
        "kb list --store {wrong}",
        "kb import {url}",
    ],
)
def test_no_message_shows_a_password(postgresql, geo, run, line):
    url, password = postgresql.admin.url, servers.PASSWORD
    Path("in.csv").write_text("state\nTN\n")
    urls = {
        "url": url,
        "wrong": url.replace(password, f"{password}2"),
        "at_sign": url.replace(password, f"a@{password}"),
        "one_slash": url.replace("://", ":/"),
    }
    result = run(line.format(map=MAP, **urls), status=2 if "{url} {url}" in line else 1)
    assert password not in result.output


def test_a_wrong_option_is_an_error_and_no_traceback(mariadb, geo, run):
    assert "colour" in run(f"cleanse {mariadb.admin.url}?colour=red --table t {MAP}", 1).stderr
