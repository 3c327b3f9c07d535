"""Running Alembic's migrations, one process at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from dqs.errors import StorageError
from dqs.store.bundled import bundled
from dqs.store.schema import REVISION_TABLE

# Each lock ends with the connection. SQLite's is the write transaction itself.
_LOCKS = {
    "postgresql": "SELECT pg_advisory_lock(hashtext('dqs_schema'))",
    "mysql": "SELECT GET_LOCK('dqs_schema', 3600)",
    "mariadb": "SELECT GET_LOCK('dqs_schema', 3600)",
}


@contextmanager
def migrating(connection: sa.Connection) -> Iterator[None]:
    # With foreign keys on, SQLite's way of altering a table deletes the rows that point at it.
    connection.execution_options(foreign_keys=False)
    if lock := _LOCKS.get(connection.dialect.name):
        connection.exec_driver_sql(lock)
        connection.commit()
    with connection.begin():
        yield


def run_migrations(connection: sa.Connection) -> None:
    config = Config(attributes={"connection": connection, "version_table": REVISION_TABLE})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
    sqlite = connection.dialect.name == "sqlite"
    if sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise StorageError("The store has rows that point at nothing, so it was left as it was.")
