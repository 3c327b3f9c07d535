"""The drivers that the SQL Server tests run on, and the options that their jobs share."""

import pytest

MAP = "--kb geo --map state=state --data-only"
# Neither host exists. The stand-in is in the driver's place before any URL is used.
URLS = {
    "mssql_python": "mssql://steward:secret@db.invalid/master",
    "pyodbc": "mssql://steward:secret@db.invalid/master?driver=ODBC+Driver+18+for+SQL+Server",
}
stand_in_only = pytest.mark.parametrize("server", ["mssql_python"], indirect=True)
each_driver = pytest.mark.parametrize("server", [*URLS, "real"], indirect=True)
