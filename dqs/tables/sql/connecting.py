"""Opening a database of any kind, to read or to write."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sa

from dqs.errors import NotFoundError
from dqs.system import databases
from dqs.tables.sql.database import Database
from dqs.tables.sql.vendors.mariadb import MariaDb
from dqs.tables.sql.vendors.postgres import Postgres
from dqs.tables.sql.vendors.sqlite import Sqlite
from dqs.tables.sql.vendors.sqlserver import SqlServer

_KINDS: dict[str, type[Database]] = {
    "sqlite": Sqlite,
    "postgresql": Postgres,
    "mysql": MariaDb,
    "mssql": SqlServer,
}


@contextmanager
def connect(url: sa.URL, *, writing: bool = False) -> Iterator[Database]:
    """Connect to a database and begin a transaction, which is rolled back if not committed."""
    if not writing and (file := databases.sqlite_file(url)) and not file.is_file():
        raise NotFoundError(f"There is no database at {file}.")
    action = "write" if writing else "read"
    with databases.reporting(action, url):
        connection = databases.create_engine(url, writing=writing).connect()
    try:
        with databases.reporting(action, url):
            connection.begin()  # SQLAlchemy would not notice that the driver began one
            database_class = _KINDS.get(databases.family(connection.dialect), Database)
            database = database_class(connection)
            for statement in database.before_writing if writing else database.before_reading:
                database.execute(statement)
        yield database
    finally:
        with suppress(sa.exc.SQLAlchemyError):  # a lost connection has been reported already
            connection.close()


@contextmanager
def reporting(action: str, database: Database) -> Iterator[None]:
    """Turn a database's failure into a `StorageError`.

    This includes the driver's own errors, since COPY and streaming bypass SQLAlchemy.
    """
    driver_error = database.connection.dialect.loaded_dbapi.Error
    with databases.reporting(action, database.url, driver_error):
        yield
