"""Write a populated sample of every stored format, for later releases to be tested on.

Run it once for each release, from the clone's folder: `python -m tests.store.write_samples`.
"""

import os
import shlex
import shutil
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

from typer.testing import CliRunner

import dqs
from dqs.cli.main import app
from dqs.release import RELEASE
from tests import servers
from tests.web.results import link_projects
from tests.web.team import Team

EXAMPLES = Path(__file__).parents[2].resolve() / "examples"
RELEASED = Path(__file__).with_name("released").resolve()

ORDERS = """Order,Given,Surname,Tel
A7,Carmen,Placeholdr,9165550123
A8,Ivan,Madeupov,615-555-0190
A9,Zoe,Elsewhere,
"""

# Each part of a knowledge base, two versions, a queue, decisions, and an unpublished change.
KNOWLEDGE = r"""
kb create shop
kb describe shop "Every kind of knowledge"
domain create shop city --auto-correct 0.99 --required
value add shop city Québec "Quebec City"
value add shop city Reno
value correct shop city Kebek Québec
value invalid shop city Atlantis
value placeholder shop city N/A
relation add shop city Saint St.
rewrite add shop city ward ' Ward \d+$' ''
domain create shop state --unknown invalid
value add shop state TN Tennessee Tenn.
value add shop state QC
value add shop state NV
domain create shop day --type date --locale en_GB --format dd/mm/yyyy
rule add shop day recent '>= 2000-01-01'
domain create shop phone --type phone --region US --format international
domain create shop iban --type id --scheme iban
composite create shop place city state --delimiter ,
composite add shop place Québec QC
composite add shop place Reno NV
rule add shop place qc 'if city equals Québec then state equals QC'
exclusion add shop customer
kb publish shop -m First
discover shop.csv --kb shop --map City=city
review reject shop 5
review approve shop 1 --cluster
policy create shop customers --key Id --survive Street=newest:Updated
policy fit shop customers shop.csv
kb publish shop -m Second
value add shop city Undone
kb undo shop
value add shop city 'Draft only'
pair track shop customers shop.csv --key Id
pair same shop customers 7 18
pair different shop customers 6 19
"""

# What users keep outside the store.
FILES = """
kb export shop export
kb export shop export.zip
review export shop -o review.xlsx
pair export shop customers -o pair-decisions.csv
vectors build repairs.txt -o vectors
cleanse shop.csv --kb reference --map Email=email --data-only -o sqlite:///crm.db \
    --to-table customers
cleanse sqlite:///crm.db --table customers --kb shop --map State=state --in-place --key Id
cleanse sqlite:///crm.db --table customers --kb export --map Phone=phone --data-only \
    --to-table clean --key Id --merge --since Updated --save-job job.toml
match sqlite:///crm.db --table clean --kb shop --policy customers --to-table matched \
    --golden-table golden
match sqlite:///crm.db --table clean --kb shop --policy customers --to-table matched \
    --previous-table matched --golden-table golden --overwrite --save-job job.toml
"""
KEPT = "export.zip", "review.xlsx", "pair-decisions.csv", "job.toml", "token.txt"
KEPT_FOLDERS = "export", "vectors", "downloads"

# The downloads of the project that has decisions, by the files that keep them.
DOWNLOADS = {
    "result.csv": "result/download?format=csv",
    "golden.csv": "match/download?table=golden",
    "pairs.csv": "match/download?table=pairs",
    "linked.csv": "link/download?table=linked",
}


def run_commands(lines):
    for line in lines.strip().splitlines():
        result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == 0, (line, result.output)


def finish_work(client, project, kind, **options):
    client.post(f"{project}/{kind}", 202, json=options)
    work = client.wait_for(project, kind)
    assert work["state"] == "done", work


def decide_on_first_pair(client, path, same, **wanted):
    page = client.get(f"{path}/pairs", params=wanted).json()
    body = {"revision": page["revision"], "pairs": [page["items"][0]["id"]], "same": same}
    client.post(f"{path}/decisions", json=body)


def work_in_the_service():
    """Add users, and a project with a profile, a result, a match, a link and decisions on each."""
    with servers.service() as service:
        team = Team(service)
        team.add("nightly", "operator")
        Path("token.txt").write_text(dqs.token.create("nightly").secret)
        ann = team.browser_client("ann", "admin")
        project = ann.new_project(Path("shop.csv").read_bytes(), "shop.csv")
        finish_work(ann, project, "profile")
        domains = {"State": "us-ca-state", "ZIP": "us-zip"}
        finish_work(ann, project, "cleanse", kb="reference", map=domains)
        wanted = {"column": "ZIP", "search": "1104"}
        page = ann.get(f"{project}/result/values", params=wanted).json()
        value = {"column": "ZIP", "id": page["items"][0]["id"]}
        body = {"revision": page["revision"], "action": "approve", "values": [value]}
        ann.post(f"{project}/result/decisions", json=body)

        finish_work(ann, project, "match", key="Id", cleansed=False)
        decide_on_first_pair(ann, f"{project}/match", same=True)
        orders = ann.new_project(ORDERS.encode(), "orders.csv")
        assert link_projects(ann, project, orders, key="Id", with_key="Order")["state"] == "done"
        decide_on_first_pair(ann, f"{project}/link", same=False, among="links")

        Path("downloads").mkdir()
        for name, path in DOWNLOADS.items():
            Path("downloads", name).write_bytes(ann.get(f"{project}/{path}").content)


def dump(database, destination):
    with closing(sqlite3.connect(database)) as connection:
        destination.write_text("\n".join(connection.iterdump()) + "\n", "utf-8")


def write_samples(samples):
    """Use dqs in the current folder, and copy what it stored to `samples`."""
    os.environ.update(DQS_STORE="store.db", DQS_USER="steward")
    for name in "shop.csv", "repairs.txt":
        shutil.copy(EXAMPLES / name, name)
    run_commands(KNOWLEDGE)
    run_commands(FILES)
    work_in_the_service()

    samples.mkdir()
    dump("store.db", samples / "store.sql")
    dump("crm.db", samples / "crm.sql")
    shutil.make_archive(samples / "projects", "zip", "store.db-projects")
    for name in KEPT:
        shutil.copy(name, samples)
    for name in KEPT_FOLDERS:
        shutil.copytree(name, samples / name)


if __name__ == "__main__":
    if (RELEASED / RELEASE).exists():
        sys.exit(f"{RELEASE} has its samples, and those are never written again.")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_samples(RELEASED / RELEASE)
