"""SQL Server: on a stand-in for each driver, and on a real one if DQS_TEST_MSSQL_URL names it."""

import sys

import pytest

from tests import servers
from tests.sqlserver_stand_in import StandIn
from tests.tables.sql.sqlserver.drivers import MAP, URLS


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
