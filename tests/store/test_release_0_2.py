"""What users stored with release 0.2.0 opens, whole. The files are never written again.

`write_samples.py`, as it was in that release, says what they hold.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
import sqlalchemy as sa

import dqs
from dqs.store import schema
from dqs.store.connection import Store
from tests import servers
from tests.store import old_stores
from tests.web.client import Client
from tests.web.team import PASSWORD, Team

RELEASED = Path(__file__).with_name("released") / "0.2.0"
HASH = "cb7bc54b68cee4cf9b4e5c8102a7fb04e5530a7ce437f25d30ab8eaf338fb54f"


@pytest.fixture
def stored():
    """All that the release wrote, in the test's folder. The store is the default one."""
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    for name in "store", "crm":
        with closing(sqlite3.connect(f"{name}.db")) as connection:
            connection.executescript(Path(f"{name}.sql").read_text("utf-8"))
    shutil.unpack_archive("projects.zip", "store.db-projects")


def crm(query):
    with closing(sqlite3.connect("crm.db")) as connection, connection:
        return connection.execute(query).fetchall()


def test_the_store_opens_whole_in_each_kind_of_database(any_store):
    columns = old_stores.fill(any_store, "0010")
    Store.at(None).upgrade()
    with any_store.engine.connect() as connection:
        for table in columns:
            assert connection.scalar(sa.select(sa.func.count()).select_from(table)), table.name
    assert any_store.rows(f"SELECT * FROM {schema.REVISION_TABLE}") == [(schema.REVISION,)]
    assert dqs.kb.show("shop@2").content_hash == HASH
    assert dqs.explain("shop@1", "place", "Kebek, QC")[0].output == "Québec, QC"
    assert [(change.name, change.edited_by) for change in dqs.kb.changes("shop")] == [
        ("Draft only", "steward")
    ]
    assert [pair.second for pair in dqs.pair.list("shop")] == ["19", "18"]
    assert [user.name for user in dqs.user.list()] == ["ann", "nightly"]


def test_a_stored_edit_can_be_undone(stored):
    dqs.kb.undo("shop", dqs.kb.log("shop")[0].id)
    assert dqs.kb.show("shop").content_hash == HASH


def test_a_stored_review_can_go_on_in_its_sheet(stored, run):
    sheet = pd.read_excel("review.xlsx", dtype=str, engine="openpyxl")
    assert sheet["Value"].tolist() == [candidate.value for candidate in dqs.review.list("shop")]
    sheet.assign(Decision="approve").to_csv("decided.csv", index=False)
    run("review import shop decided.csv")
    assert dqs.review.list("shop") == []
    assert dqs.explain("shop@draft", "city", "Sprinfield")[0].reason == "Known error"


def test_stored_runs_are_listed(stored):
    jobs = {run.job for run in dqs.runs.list()}
    assert {"cleanse", "match", "discover", "profile", "vectors build"} <= jobs


@pytest.mark.parametrize("export", ["export", "export.zip"])
def test_an_export_keeps_its_hash(export):
    dqs.kb.import_(RELEASED / export)
    assert dqs.kb.publish("shop").content_hash == HASH


def test_exported_decisions_are_imported():
    dqs.kb.create("other")
    dqs.pair.import_("other", "customers", RELEASED / "pair-decisions.csv")
    decisions = {pair.first: pair.decision for pair in dqs.pair.list("other")}
    assert decisions == {"7": "same", "6": "different"}


def test_a_folder_of_vectors_loads():
    vectors = dqs.vectors.load(RELEASED / "vectors")
    assert vectors.matrix.shape == (6, 8)
    assert len(vectors.keys) == 6
    assert vectors.matrix.sum() > 0


def test_the_job_goes_on_from_its_mark_with_its_weights_decisions_and_ids(stored):
    ids = dict(crm('SELECT Id, "Cluster Id" FROM matched'))
    crm("INSERT INTO customers (Id, Phone, Updated) VALUES ('25', '4135550199', '2025-08-01')")
    night = dqs.run("job.toml")
    assert sum(night.cleanse.records.values()) == 1
    assert crm("SELECT Phone FROM clean WHERE Id = '25'") == [("+1 413-555-0199",)]
    new_ids = dict(crm("SELECT Id, \"Cluster Id\" FROM matched WHERE Id != '25'"))
    assert new_ids == ids
    assert ids["1"] == ids["13"]
    assert ids["7"] == ids["18"]
    assert ids["6"] != ids["19"]


def test_a_run_in_place_is_reverted(stored):
    assert dqs.revert("sqlite:///crm.db", table="customers").restored == 2
    assert crm("SELECT State FROM customers WHERE Id = '3'") == [("Tenn.",)]


def test_users_sign_in_and_projects_have_their_results_and_decisions(stored):
    downloads = {
        "result.csv": "result/download?format=csv",
        "golden.csv": "match/download?table=golden",
        "pairs.csv": "match/download?table=pairs",
        "linked.csv": "link/download?table=linked",
    }
    with servers.service("--keep-projects", "0") as service:
        nightly = Client.with_token(service, Path("token.txt").read_text())
        assert nightly.get("me").json()["name"] == "nightly"
        Team(service).try_password("ann", PASSWORD)
        ann = Team(service).client("ann")
        ids = {project["name"]: project["id"] for project in ann.get("projects").json()["projects"]}
        project = f"projects/{ids['shop.csv']}"
        assert ann.get(f"{project}/profile").json()["records"] == 24
        for name, path in downloads.items():
            assert ann.get(f"{project}/{path}").content == Path("downloads", name).read_bytes()
        for kind, name in ("result", "result.csv"), ("match", "golden.csv"), ("link", "linked.csv"):
            ann.post(f"{project}/{kind}/undo", json={})
            undone = ann.get(f"{project}/{downloads[name]}").content
            assert undone != Path("downloads", name).read_bytes()
