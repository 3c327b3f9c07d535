"""The routes of runs, and who sees the runs of a project."""

from pathlib import Path

import pandas as pd

import dqs
from dqs.jobs.runs import listing, quality
from dqs.jobs.runs.recording import recording
from dqs.jobs.session import Session
from dqs.store.runs import Filter
from dqs.tables.places import Source
from tests.web.results import cleansed_project


def test_runs_are_filtered_and_paged(geo, client):
    frame = pd.DataFrame({"Name": ["Ada Exampleton"] * 2, "State": ["TN", "Tennessee"]})
    dqs.cleanse(frame, "geo", {"State": "state"})
    dqs.match(frame, kb="geo", map={"State": "state"})
    dqs.cleanse(frame, "reference", {"State": "us-ca-state"})
    answer = client.get("runs?kb=geo&offset=1")
    assert answer.headers["Dqs-Total"] == "2"
    [run] = answer.json()
    assert (run["job"], run["kb"], run["project"]) == ("cleanse", "geo@1", None)
    assert client.get(f"runs/{run['id']}").json() == run
    assert [run["id"] for run in client.get("runs?job=cleanse").json()] == [3, 1]
    client.get("runs/4", 404)


def test_a_filter_means_the_same_on_every_database(any_store):
    dqs.kb.create("geo")
    for name, project in ("50%.csv", None), ("500.csv", "a" * 32), ("B.csv", "b" * 32):
        session = Session.in_service(None, "ann", project)
        with recording(session, "profile", Source(name)):
            pass

    def sources(**wanted):
        return [run.source for run in listing.list_runs(Session(), Filter(**wanted))]

    assert sources(source="50%") == sources(projects=frozenset()) == ["50%.csv"]
    assert sources(source="b.C", by="ann", outcome="done") == ["B.csv"]
    assert sources(projects={"a" * 32}) == ["500.csv", "50%.csv"]


def test_each_source_has_a_trend_of_its_own(geo, run):
    for name, cells in ("a.csv", "TN\nx"), ("b.csv", "x"), ("a.csv", "TN\nAB"):
        Path(name).write_text(f"s\n{cells}\n")
        run(f"cleanse {name} --kb geo --map s=state")
    run("profile a.csv")
    trends = quality.trends(listing.list_runs(Session()))
    shares = {trend.source: [quality.share_clean(each) for each in trend.runs] for trend in trends}
    assert shares == {"a.csv": [0.5, 1], "b.csv": [0]}


def test_the_run_of_a_project_exists_only_for_those_who_reach_it(team):
    owner = team.client("olga", "operator")
    content, map = "Salaried\nOhio\n", {"Salaried": "us-ca-state"}
    id = cleansed_project(owner, content, map, name="layoffs.csv")
    dqs.cleanse(pd.DataFrame({"project": ["Ohio"]}), "reference", {"project": "us-ca-state"})
    for client in owner, team.client("sue", "steward"):
        [run] = client.get("runs?source=layoffs&job=cleanse").json()
        assert run["project"] == id and "data_only" not in run["options"]
        assert f'href="/projects/{id}"' in client.get(f"/runs/{run['id']}").text
    for client in team.client("otto", "operator"), team.client("vic", "viewer"):
        assert [other["source"] for other in client.get("runs").json()] == ["data in Python"]
        assert client.get("runs?source=layoffs").headers["Dqs-Total"] == "0"
        for path in f"runs/{run['id']}", f"/runs/{run['id']}":
            client.get(path, 404)
        page = client.get("/runs").text
        assert not any(secret in page for secret in ("layoffs", "Salaried", "olga", id))
