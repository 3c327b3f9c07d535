"""The store's tables, and stores from other releases, on each kind of database."""

import shutil
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

import dqs
from dqs.store import schema
from dqs.store.bundled import bundled
from dqs.store.connection import Store


def test_the_migrations_make_the_tables_of_the_schema(geo):
    assert ScriptDirectory(str(bundled("migrations"))).get_current_head() == schema.REVISION
    with Store.at(None).transaction() as connection:
        options = {"version_table": schema.REVISION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        missing = [difference[1].name for difference in compare_metadata(context, schema.metadata)]
        is_sqlite = connection.dialect.name == "sqlite"
        assert missing == ([] if is_sqlite else ["dqs_candidates_filters"])


def test_a_store_from_a_newer_dqs_is_refused(geo):
    execute(sa.text(f"UPDATE {schema.REVISION_TABLE} SET version_num = '9999'"))
    for job in dqs.kb.list, lambda: dqs.kb.create("other"), Store.at(None).upgrade:
        with pytest.raises(dqs.DqsError, match="newer dqs"):
            job()


def test_only_a_sqlite_store_migrates_itself(geo, any_store, run, later_release):
    before = dqs.kb.show("geo@1")
    later_release()
    if not any_store.url.startswith("sqlite"):
        assert "dqs store upgrade" in run("kb list", 1).stderr
        run("store upgrade")
    assert dqs.kb.show("geo@1") == before
    assert dqs.kb.diff("geo") == []
    assert any_store.rows("SELECT added FROM dqs_domains") == [(None,)]


@pytest.fixture
def later_release(monkeypatch):
    """Add a migration that rebuilds a table which others point at, as a later release may."""

    def release():
        shutil.copytree(bundled("migrations"), "migrations")
        Path("migrations/versions/9000.py").write_text(LATER_MIGRATION)
        monkeypatch.setattr("dqs.store.migration.bundled", Path)
        monkeypatch.setattr("dqs.store.connection.REVISION", "9000")

    return release


LATER_MIGRATION = f"""
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{schema.REVISION}"

def upgrade():
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("dqs_domains", recreate=recreate) as table:
        table.add_column(sa.Column("added", sa.Integer))
"""


def execute(statement):
    """Change the store behind dqs's back."""
    with Store.at(None).transaction(writing=True) as connection:
        connection.execute(statement)


pytestmark = pytest.mark.usefixtures("any_store")
