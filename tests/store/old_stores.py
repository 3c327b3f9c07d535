"""Putting what a release stored into any kind of database, in the tables of that release."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command

from dqs.store import migration, schema
from dqs.store.connection import Store

RELEASED = Path(__file__).with_name("released")
FOLDERS_BY_REVISION = {"0001": "0.1.0", "0006": "revision-0006", "0010": "0.2.0"}


def fill(database, revision):
    """Fill the test's store, and return the names of each filled table's columns."""
    upgrade = command.upgrade
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(command, "upgrade", lambda config, _: upgrade(config, revision))
        patch.setattr(migration, "_rebuild_derived_columns", lambda connection: None)
        Store.at(None).upgrade()
    dump = RELEASED / FOLDERS_BY_REVISION[revision] / "store.sql"
    with closing(sqlite3.connect("released.db")) as connection:
        connection.executescript(dump.read_text("utf-8"))
    released = sa.create_engine("sqlite:///released.db", poolclass=sa.NullPool)
    columns = {}
    with released.connect() as source, database.engine.connect() as destination:
        for table in schema.metadata.sorted_tables:
            if not sa.inspect(source).has_table(table.name):
                continue  # a later migration adds it
            names = tuple(column["name"] for column in sa.inspect(source).get_columns(table.name))
            for row in source.execute(sa.select(*table.c[names])).mappings():
                destination.execute(table.insert().values(dict(row)))
            columns[table] = names
    return columns
