"""The routes of a project's links to a second project."""

import csv
import io
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dqs
from dqs.jobs.match.description import MatchJob
from dqs.jobs.match.tables import match_table
from dqs.jobs.output import Output
from dqs.jobs.session import Session
from dqs.tables.places import Source
from tests.jobs.projects.duplicates.people import two_tables
from tests.web.results import cleansed_project, link_projects
from tests.web.stalling import projects_folder

OWN, OTHER = two_tables()
KEYED = {"key": "Id", "with_key": "No", "with_column": {"Phone": "Reach.at"}}


def linked(client, **options):
    project, other = client.new_project(OWN, "own.csv"), client.new_project(OTHER, "other.csv")
    work = link_projects(client, project, other, **options)
    assert work["state"] == "done", work
    return project, other


def download(client, project, table="linked"):
    return client.get(f"{project}/link/download", params={"table": table, "bom": False}).content


def rows(client, project):
    """The linked table's records, by their ids."""
    records = csv.DictReader(io.StringIO(download(client, project).decode()))
    return {record["Id"]: record for record in records}


def pairs(client, project, **wanted):
    return client.get(f"{project}/link/pairs", params={"limit": 500, **wanted}).json()["items"]


def keys(pair):
    return tuple(record["key"] for record in pair["records"])


def decide(client, project, status=200, **body):
    revision = client.get(f"{project}/link").json()["revision"]
    return client.post(f"{project}/link/decisions", status, json={"revision": revision, **body})


@pytest.mark.parametrize("options", [{}, KEYED, {**KEYED, "one_to_one": True}])
def test_with_no_decisions_the_downloads_are_what_the_command_writes(program, options):
    project, _ = linked(program, **options)
    Path("own.csv").write_bytes(OWN)
    Path("other.csv").write_bytes(OTHER)
    places = {"source": Source("own.csv"), "with_": Source("other.csv"), "pairs": "pairs.csv"}
    summary = match_table(Session(), MatchJob(output=Output("linked.csv"), **places, **options))
    assert all(summary.records.values())
    assert program.get(f"{project}/link").json()["records"] == summary.records
    for table in "linked", "pairs":
        assert download(program, project, table) == Path(f"{table}.csv").read_bytes()


def test_decisions_show_in_the_download_outlast_a_new_link_and_are_undone(program):
    project, other = linked(program, **KEYED)
    before = download(program, project)
    possible = pairs(program, project)
    [(contested, count)] = Counter(keys(pair)[0] for pair in possible).most_common(1)
    assert count > 1
    rival, *_, chosen = [pair for pair in possible if keys(pair)[0] == contested]
    wrong = pairs(program, project, among="links")[0]
    decide(program, project, pairs=[chosen["id"]], same=True)
    assert (
        "cannot be the same" in decide(program, project, 409, pairs=[rival["id"]], same=True).text
    )
    decide(program, project, pairs=[wrong["id"]], same=False)

    def check_decisions():
        records = rows(program, project)
        verdict = [records[contested][f"Match {part}"] for part in ("Key", "Status", "Confidence")]
        assert (*verdict[:2], float(verdict[2])) == (keys(chosen)[1], "Matched", 1)
        assert records[keys(wrong)[0]]["Match Key"] != keys(wrong)[1]
        statuses = Counter(record["Match Status"] for record in records.values())
        assert statuses == Counter(program.get(f"{project}/link").json()["records"])
        assert list(map(keys, pairs(program, project, among="links", state="same"))) == [
            keys(chosen)
        ]
        assert keys(chosen)[1] in download(program, project, "pairs").decode()

    check_decisions()
    link_projects(program, project, other, **KEYED, must=["Street", "Phone"])
    assert keys(chosen) not in map(keys, pairs(program, project))
    check_decisions()
    link_projects(program, project, other, **KEYED)
    for _ in range(2):
        program.post(f"{project}/link/undo")
    assert download(program, project) == before


def test_a_one_to_one_link_stays_so_whatever_is_decided(program):
    project, other = linked(program, **KEYED, one_to_one=True)
    done = decide(program, project, shown_pairs={}, same=True).json()
    assert any("takes the place of" in warning for warning in done["warnings"])
    partners = Counter(record["Match Key"] for record in rows(program, project).values())
    del partners[""]
    assert set(partners.values()) == {1}

    program.post(f"{project}/link/undo")
    link_projects(program, project, other, **KEYED)
    decide(program, project, shown_pairs={}, among="links", same=True)
    refused = link_projects(program, project, other, **KEYED, one_to_one=True)
    assert "cannot be one to one" in refused["error"]


def test_a_link_stays_whole_when_the_other_project_is_changed(program):
    project = program.new_project(OWN, "own.csv")
    other = f"projects/{cleansed_project(program, OTHER, {'Reach.at': 'us-phone'})}"
    link_projects(program, project, other, **KEYED)
    overview = program.get(f"{project}/link").json()
    assert overview["other_cleansed_with"]
    assert overview["out_of_date"] is None
    before = [download(program, project, table) for table in ("linked", "pairs")]

    program.request("PATCH", other, 200, json={"reading": {"header_row": 2}})
    assert "read in another way" in program.get(f"{project}/link").json()["out_of_date"]
    program.post(f"{project}/link", 422, json={"with_project": project.split("/")[1]})
    assert [download(program, project, table) for table in ("linked", "pairs")] == before


def test_deleting_the_other_project_leaves_nothing_of_it_but_keeps_the_decisions(team):
    ann = team.client("ann", "operator")
    project, other = linked(ann, **KEYED)
    decide(ann, project, pairs=[pairs(ann, project)[0]["id"]], same=True)
    before = download(ann, project)

    ann.request("DELETE", other, 204)
    left = [path for path in projects_folder().glob("*/**/*") if path.is_file()]
    assert sorted(path.name for path in left) == ["links.db", "source.csv"]
    assert ann.get(project).json()["size"] == sum(path.stat().st_size for path in left)
    ann.get(f"{project}/link/download", 409)
    assert "has been deleted" in ann.get(f"/{project}/links").text
    ann.post(f"{project}/link", 404, json={"with_project": other.split("/")[1]})

    link_projects(ann, project, ann.new_project(OTHER, "other.csv"), **KEYED)
    assert download(ann, project) == before


def test_a_policy_supplies_the_options_of_a_link(team):
    sue = team.client("sue", "steward")
    dqs.kb.create("crm")
    dqs.policy.create("crm", "partners", **KEYED, one_to_one=True)
    project, other = linked(sue, **KEYED, one_to_one=True)
    expected = download(sue, project)
    assert link_projects(sue, project, other, kb="crm@draft", policy="partners")["state"] == "done"
    assert download(sue, project) == expected
    assert "by the policy partners" in sue.get(f"/{project}/links").text
    assert "selected>partners, of crm" in sue.get(f"/{project}/links/setup").text
    assert "partners" not in sue.get(f"/{project}/duplicates/setup").text
    wrong = {"with_project": other.split("/")[1], "kb": "crm@draft", "policy": "none"}
    sue.post(f"{project}/link", 404, json=wrong)


def test_nobody_sees_through_a_link_a_project_that_they_may_not_reach(team):
    ann, bob = team.client("ann", "operator"), team.client("bob", "operator")
    sue = team.client("sue", "steward")
    project, other = ann.new_project(OWN, "own.csv"), bob.new_project(OTHER, "secret.csv")
    other_id = other.split("/")[1]
    ann.post(f"{project}/link", 404, json={"with_project": other_id})
    assert link_projects(sue, project, other, **KEYED)["state"] == "done"
    assert "secret.csv" in link_projects(sue, project, other, with_key="First Name")["error"]

    assert pairs(sue, project)
    for route in "", "/pairs", "/decisions", "/download":
        ann.get(f"{project}/link{route}", 409)
        bob.get(f"{project}/link{route}", 404)
    ann.post(f"{project}/link/undo", 409)
    pages = ["links", f"links/setup?other={other_id}"]
    ann.get(f"/{project}/progress/link", 303)
    paths = [project, "projects", "runs", "/runs", *(f"/{project}/{page}" for page in pages)]
    answers = [ann.get(path) for path in paths]
    answers.append(ann.request("PATCH", project, 200, json={"fill": True}))
    assert not [each.url for each in answers if "secret" in each.text or "Reach.at" in each.text]


@pytest.fixture(scope="module")
def project(program):
    return linked(program, **KEYED)[0]


@pytest.fixture(scope="module")
def operations(program):
    schemathesis = pytest.importorskip("schemathesis")
    schema = schemathesis.openapi.from_dict(program.get("openapi.json").json())
    every = (operation.ok() for operation in schema.get_all_operations())
    return [operation for operation in every if "{project_id}/link/" in operation.path]


@settings(max_examples=60)
@given(st.data())
def test_no_request_on_a_real_link_is_a_server_error(
    program, shared_service, project, operations, data
):
    case = data.draw(data.draw(st.sampled_from(operations)).as_strategy())
    case.path_parameters = {"project_id": project.split("/")[1]}
    if isinstance(case.body, dict) and "revision" in case.body:
        case.body["revision"] = program.get(f"{project}/link").json()["revision"]
        case.body["pairs"] = [id % 200 for id in case.body.get("pairs", [])]
    headers = {"Authorization": f"Bearer {shared_service.edit}"}
    assert case.call(base_url=shared_service.url, headers=headers).status_code < 500
