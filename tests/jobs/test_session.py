"""A session says who is acting, and lets several jobs share one transaction."""

import getpass

import pandas as pd
import pytest

import dqs
from dqs.jobs.knowledge import bases, domains, values
from dqs.jobs.review.discovering import discover
from dqs.jobs.session import Session


def build_geo(session):
    bases.create(session, "geo")
    domains.create(session, "geo", "state", {})
    values.add(session, "geo", "state", "TN", "Tennessee")
    bases.publish(session, "geo")


def stored_states():
    return [value.text for value in dqs.value.list("geo", "state")]


def test_jobs_in_one_transaction_are_stored_together_in_a_new_store(any_store):
    with Session().transaction() as together:
        build_geo(together)
    assert stored_states() == ["TN", "Tennessee"]
    assert dqs.kb.show("geo").version == 1


def test_a_failed_transaction_leaves_nothing_in_a_new_store(any_store):
    with pytest.raises(dqs.DqsError, match="No domain 'city'"), Session().transaction() as together:
        build_geo(together)
        values.add(together, "geo", "city", "Nashville")
    assert [entry.name for entry in dqs.kb.list()] == ["reference"]


def test_a_job_whose_error_is_caught_leaves_nothing_and_the_others_are_stored(any_store):
    with Session().transaction() as together:
        build_geo(together)
        with pytest.raises(dqs.DqsError, match="already a knowledge base"):
            bases.create(together, "geo")
        with pytest.raises(dqs.DqsError, match="Halfway"), together.editing("geo") as draft:
            draft.describe("Never stored")
            raise dqs.DqsError("Halfway.")
        values.add(together, "geo", "state", "AB")
    assert stored_states() == ["AB", "TN", "Tennessee"]
    assert dqs.kb.show("geo").description == ""


def test_others_do_not_see_a_transaction_until_it_ends(any_store, geo):
    with Session().transaction() as together:
        values.add(together, "geo", "state", "KY")
        assert "KY" not in stored_states()
    assert "KY" in stored_states()


def test_a_run_is_recorded_inside_a_transaction(geo):
    with Session(actor="Ann").transaction() as together:
        discover(together, pd.DataFrame({"State": ["Ohio"]}), "geo", {"State": "state"})
    assert [run.run_by for run in dqs.runs.list()] == ["Ann"]


@pytest.mark.parametrize("actor", [None, "Ann"])
def test_a_version_records_the_actor_or_else_the_login_name(actor):
    build_geo(Session(actor=actor))
    [version] = dqs.kb.versions("geo")
    assert version.published_by == (actor or getpass.getuser())


@pytest.mark.parametrize(
    "line",
    [
        "kb create other",
        "kb import exported --replace",
        "kb publish geo",
        "kb restore geo@1",
        "kb rename geo other",
        "kb delete geo --yes",
        "domain set geo state --required",
        "value add geo state OH",
        "relation add geo state Mount Mt.",
        "rule add geo state short 'length = 2'",
        "composite delete geo place",
        "exclusion add geo model",
        "review approve geo --all",
        "review undo geo",
    ],
)
def test_every_change_to_a_knowledge_base_passes_through_editing(geo, run, monkeypatch, line):
    def refuse(*arguments, **options):
        raise dqs.DqsError("No edits today.")

    dqs.kb.export("geo", "exported")
    monkeypatch.setattr(Session, "editing", refuse)
    assert "No edits today." in run(line, 1).stderr
