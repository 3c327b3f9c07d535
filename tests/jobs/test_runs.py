"""The record that each job leaves of its run."""

import json
from pathlib import Path

import pytest

import dqs
from dqs.store import schema
from dqs.store.connection import Store
from tests import servers

CLEANSE = "cleanse in.csv --kb geo --map State=state"


@pytest.fixture(autouse=True)
def source(workspace):
    Path("in.csv").write_text("State\nAlberta\nHidden\n")


def test_every_job_leaves_a_record_of_how_it_ended(geo, run):
    run(CLEANSE)
    run(f"{CLEANSE} --fail-on invalid", 3)
    run(f"{CLEANSE} --map Other=state", 1)
    run("terms extract in.csv")
    assert [(recorded.job, recorded.outcome) for recorded in dqs.runs.list()] == [
        ("terms extract", "done"),
        ("cleanse", "error"),
        ("cleanse", "fail-on"),
        ("cleanse", "done"),
    ]


def test_a_record_says_what_was_cleansed_and_how(any_store, geo, run):
    run(CLEANSE)
    [recorded] = dqs.runs.list()
    assert recorded.source == "in.csv"
    assert recorded.kb == "geo@1"
    assert recorded.release == dqs.__version__
    assert recorded.content_hash == dqs.kb.versions("geo")[0].content_hash
    assert recorded.options["map"] == {"State": "state"}
    assert recorded.counts["records"]["Invalid"] == 1
    assert json.loads(run(f"runs show {recorded.id} --json").stdout)["counts"] == recorded.counts


def test_pruning_keeps_the_newest_runs(any_store, run):
    dqs.kb.create("geo")
    for _ in range(4):
        run("terms extract in.csv")
    newest = dqs.runs.list()[0]
    assert dqs.runs.prune(older_than=1) == 0
    assert run("runs prune --keep 1").stderr == "Deleted 3 runs.\n"
    assert dqs.runs.list() == [newest]


def test_an_unknown_run_points_to_the_listing_as_each_face_does(run):
    assert "See `dqs runs list`." in run("runs show 7", 1).stderr
    with pytest.raises(dqs.DqsError, match=r"No run 7\. See `dqs\.runs\.list\(\)`"):
        dqs.runs.show(7)


def test_a_record_holds_no_cell_query_or_password(geo, postgresql, run):
    url = postgresql.admin.url
    run(f"cleanse {url} --query \"SELECT 'Hidden' AS state\" --kb geo --map state=state")
    run(f"cleanse {url} --query 'Hidden nonsense' --kb geo --map state=state", 1)
    with Store.at(None).transaction() as connection:
        stored = str(connection.execute(schema.runs.select()).all())
    assert "the query in postgresql://" in stored
    assert not any(secret in stored for secret in ("Hidden", "SELECT", servers.PASSWORD))


def test_a_read_only_store_can_be_cleansed_from(geo, run):
    assert "AB" in run(f"{CLEANSE} --store 'sqlite:///file:store.db?mode=ro&uri=true'").stdout
    assert dqs.runs.list() == []


@pytest.mark.parametrize(
    "slip", ["--to-table {}", "--rejects-table {}", "-o me:hunter22@localhost:5432"]
)
def test_a_url_in_the_wrong_place_is_neither_shown_nor_kept(geo, run, slip):
    result = run(f"{CLEANSE} {slip.format('postgresql://me:hunter22@localhost/crm')}", 1)
    assert "hunter22" not in f"{result.output} {dqs.runs.list()} {[*Path().iterdir()]}"


def test_an_option_of_zero_is_recorded(geo, run):
    run(f"{CLEANSE} --auto-correct 0 --suggest 0")
    [recorded] = dqs.runs.list()
    assert recorded.options["auto_correct"] == 0
    assert recorded.options["suggest"] == 0
    assert "propose" not in recorded.options
