"""Bringing a store's tables up to date with Alembic, one process at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from dqs.errors import StorageError
from dqs.knowledge.records import KnowledgeBase
from dqs.store import versions
from dqs.store.bundled import bundled
from dqs.store.drafts import Draft
from dqs.store.history.recording import record_earlier_edits
from dqs.store.schema import REVISION_TABLE, knowledge_bases

# Each lock ends with the connection. SQLite's is the write transaction itself.
_LOCKS = {
    "postgresql": "SELECT pg_advisory_lock(hashtext('dqs_schema'))",
    "mysql": "SELECT GET_LOCK('dqs_schema', 3600)",
    "mariadb": "SELECT GET_LOCK('dqs_schema', 3600)",
}


@contextmanager
def migrating(connection: sa.Connection) -> Iterator[None]:
    """Hold a transaction during which no other process migrates the store."""
    # With foreign keys on, SQLite's way of altering a table deletes the rows that point at it.
    connection.execution_options(foreign_keys=False)
    if lock := _LOCKS.get(connection.dialect.name):
        connection.exec_driver_sql(lock)
        connection.commit()
    with connection.begin():
        yield


def run_migrations(connection: sa.Connection) -> None:
    """Run the migrations that the store lacks, and then rebuild its derived columns."""
    config = Config(attributes={"connection": connection, "version_table": REVISION_TABLE})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
    _rebuild_derived_columns(connection)
    sqlite = connection.dialect.name == "sqlite"
    if sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise StorageError("The store has rows that point at nothing, so it was left as it was.")


def _rebuild_derived_columns(connection: sa.Connection) -> None:
    """Fill in what the schema marks as derived.

    This is no part of a migration, because only the present release's code knows how. It shares a
    transaction with the change of revision, so if it is cut short the next upgrade does it again.
    """
    query = sa.select(*knowledge_bases.c["id", "name", "description", "edits"])
    for row in connection.execute(query).mappings().all():
        draft = Draft(connection, **row)
        draft.rebuild_derived_columns()
        versions.rebuild_fingerprint(draft)
        _begin_history(draft)


def _begin_history(draft: Draft) -> None:
    """Give the unpublished changes of a release without a history an entry, to be listed by."""
    if draft.history.newest_id() or not versions.has_unpublished_changes(draft):
        return
    with suppress(StorageError):  # a damaged version is reported when it is used
        published = versions.load(draft, None) if versions.history(draft) else KnowledgeBase()
        record_earlier_edits(draft, published)
