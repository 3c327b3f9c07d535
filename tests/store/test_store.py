import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from hypothesis import given, settings

import dqs
from dqs.errors import ConflictError
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.cleanse.tables import cleanse_table
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.store import schema
from dqs.store.bundled import bundled
from dqs.store.connection import Store
from dqs.tables.places import Source
from tests import strategies

pytestmark = pytest.mark.usefixtures("any_store")


def execute(statement):
    with Store.at(None).transaction(writing=True) as connection:
        connection.execute(statement)


def test_the_migrations_make_the_tables_of_the_schema(geo):
    assert ScriptDirectory(str(bundled("migrations"))).get_current_head() == schema.REVISION
    with Store.at(None).transaction() as connection:
        options = {"version_table": schema.REVISION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, schema.metadata) == []


def test_a_store_from_a_newer_dqs_is_refused(geo):
    execute(sa.text(f"UPDATE {schema.REVISION_TABLE} SET version_num = '9999'"))
    for job in dqs.kb.list, lambda: dqs.kb.create("other"), Store.at(None).upgrade:
        with pytest.raises(dqs.DqsError, match="newer dqs"):
            job()


def test_a_damaged_version_is_refused(geo):
    execute(schema.versions.update().values(snapshot=b"noise"))
    with pytest.raises(dqs.DqsError, match="geo@1 is damaged"):
        dqs.explain("geo", "state", "TN")


def test_no_collation_decides_what_is_one_value(geo):
    values = ["Peña", "Pena", "東京", "😀", "😁", "x" * 10_000]
    for value in values:
        dqs.value.add("geo", "state", value)
    dqs.kb.create("géo")
    assert {value.text for value in dqs.value.list("GEO", "STATE")} >= set(values)
    assert [entry.name for entry in dqs.kb.list()] == ["reference", "geo", "géo"]


def test_versions_never_change(geo):
    dqs.value.lead("geo", "state", "Alberta")
    dqs.domain.set("geo", "state", suggest=0.1)
    assert dqs.explain("geo", "state", "AB")[0].output == "AB"
    assert dqs.kb.publish("geo", "Names lead").version == 2
    assert not dqs.kb.publish("geo").new
    assert [dqs.explain(kb, "state", "AB")[0].output for kb in ("geo@1", "geo")] == [
        "AB",
        "Alberta",
    ]
    assert [(c.name, c.after) for c in dqs.kb.diff("geo@1", "geo")] == [
        ("suggest", "0.1"),
        ("AB", "synonym of Alberta"),
        ("Alberta", "leading"),
    ]
    dqs.kb.restore("geo@1")
    dqs.kb.publish("geo")
    first, second, third = dqs.kb.versions("geo")
    assert first.content_hash == third.content_hash != second.content_hash
    assert second.message == "Names lead"


def test_case_sensitivity_can_change_unless_values_would_collide(geo):
    dqs.domain.set("geo", "state", case_sensitive=True)
    dqs.value.add("geo", "state", "tn")
    with pytest.raises(dqs.DqsError, match="'TN' and 'tn' would become one"):
        dqs.domain.set("geo", "state", case_sensitive=False)
    dqs.value.remove("geo", "state", "tn")
    dqs.domain.set("geo", "state", case_sensitive=False)
    assert dqs.value.remove("geo", "state", "tn").removed == 2


def test_rename_and_delete(geo):
    dqs.kb.create("other", from_="geo")
    with pytest.raises(dqs.DqsError, match="already"):
        dqs.kb.rename("geo", "OTHER")
    dqs.kb.rename("geo", "places")
    assert dqs.explain("places@1", "state", "Alberta")[0].output == "AB"
    with pytest.raises(dqs.DqsError, match="yes=True"):
        dqs.kb.delete("places")
    dqs.kb.delete("places", yes=True)
    assert [entry.name for entry in dqs.kb.list()] == ["reference", "other"]
    assert len(dqs.value.list("other", "state")) == 4


@settings(max_examples=10)
@given(strategies.edits)
def test_editing_a_few_groups_equals_editing_the_whole_domain(geo, edits):
    jobs = {
        "add": lambda a, b: dqs.value.add("geo", "state", a),
        "synonym": lambda a, b: dqs.value.add("geo", "state", a, b),
        "correct": lambda a, b: dqs.value.correct("geo", "state", a, b),
        "merge": lambda a, b: dqs.value.merge("geo", "state", a, b),
    }
    dqs.kb.restore("geo@1")
    expected = dqs.value.list("geo", "state")
    for name, first, second in edits:
        expected = strategies.edited(expected, False, (name, first, second))
        with suppress(dqs.DqsError):
            if name in jobs:
                jobs[name](first, second)
            else:
                getattr(dqs.value, name)("geo", "state", first)
    assert set(dqs.value.list("geo", "state")) == set(expected)


def test_people_who_work_at_once_lose_nothing(any_store):
    def work(person):
        dqs.kb.create(f"own {person}")
        with suppress(ConflictError):
            dqs.kb.create("shared", from_="reference")
        for number in range(4):
            dqs.value.add("shared", "country", f"Land {person}-{number}")
            dqs.kb.publish("shared")
        with suppress(ConflictError):
            return dqs.value.add("shared", "country", f"Leader {person}", "Contested").added
        return 0

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(work, range(4))) == [0, 0, 0, 2]
    assert len(dqs.kb.list()) == 6
    numbers = [version.number for version in dqs.kb.versions("shared")]
    assert numbers == list(range(1, len(numbers) + 1))
    published = dqs.value.list(f"shared@{numbers[-1]}", "country")
    assert sum(value.text.startswith("Land ") for value in published) == 16


def test_a_running_job_keeps_its_version(geo, monkeypatch):
    def publish_meanwhile(done, share):
        dqs.value.lead("geo", "state", "Alberta")
        dqs.kb.publish("geo")

    Path("in.jsonl").write_text('{"s": "Alberta"}\n' * 100)
    job = CleanseJob(
        kb="geo",
        map={"s": "state"},
        source=Source("in.jsonl"),
        output=Output("out.csv"),
        data_only=True,
    )
    assert cleanse_table(Session(), job, progress=publish_meanwhile).kb == "geo@1"
    assert Path("out.csv").read_text() == "s\n" + "AB\n" * 100
    assert dqs.kb.show("geo").version == 2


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
