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


def test_every_job_leaves_a_record(any_store, geo, run):
    run(CLEANSE)
    run(f"{CLEANSE} --fail-on invalid", 3)
    run(f"{CLEANSE} --map Other=state", 1)
    run("terms extract in.csv")
    *later, first = dqs.runs.list()
    assert [(each.job, each.outcome) for each in later] == [
        ("terms extract", "done"),
        ("cleanse", "error"),
        ("cleanse", "fail-on"),
    ]
    assert (first.source, first.kb, first.release) == ("in.csv", "geo@1", dqs.__version__)
    assert first.content_hash == dqs.kb.versions("geo")[0].content_hash
    assert (first.options["map"], first.counts["records"]["Invalid"]) == ({"State": "state"}, 1)
    assert json.loads(run(f"runs show {first.id} --json").stdout)["counts"] == first.counts
    assert dqs.runs.prune(older_than=1) == 0
    assert run("runs prune --keep 1").stderr == "Deleted 3 runs.\n"
    assert dqs.runs.list() == later[:1]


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
    assert (recorded.options["auto_correct"], recorded.options["suggest"]) == (0, 0)
    assert "propose" not in recorded.options
