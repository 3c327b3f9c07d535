from contextlib import suppress

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from hypothesis import given, settings

import dqs
from dqs.store import schema
from dqs.store.bundled import bundled
from dqs.store.connection import Store
from tests import strategies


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
    with pytest.raises(dqs.DqsError, match="--yes"):
        dqs.kb.delete("places")
    dqs.kb.delete("places", yes=True)
    assert [entry.name for entry in dqs.kb.list()] == ["reference", "other"]
    assert len(dqs.value.list("other", "state")) == 4


@settings(max_examples=20)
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
