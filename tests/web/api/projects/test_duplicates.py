"""The routes of a project's duplicates."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.jobs.projects.duplicates.desk import CUSTOMERS
from tests.web.results import matched_project


@pytest.fixture
def project(program):
    return matched_project(program, CUSTOMERS.read_bytes(), "é.csv", key="Id")


def test_a_program_matches_decides_downloads_and_undoes(program, project):
    match = f"{project}/match"
    page = program.get(f"{match}/pairs", params={"search": "hana"}).json()
    [pair] = page["items"]
    assert [record["key"] for record in pair["records"]] == ["12", "16"]
    body = {"revision": page["revision"], "pairs": [pair["id"]]}
    done = program.post(f"{match}/decisions", json=body | {"same": True}).json()
    program.post(f"{match}/decisions", 409, json=body | {"same": False})
    assert program.get(f"{match}/golden").json()["total"] == 10
    assert program.get(f"{match}/clusters", params={"state": "same"}).json()["total"] == 1
    download = program.get(f"{match}/download")
    assert download.content.startswith(b"\xef\xbb\xbfId,")
    assert "12; 16" in download.text
    assert download.headers["content-disposition"].endswith("''%C3%A9-golden.csv")

    program.post(match, 202)
    program.wait_for(project, "match")
    overview = program.get(match).json()
    assert (overview["key"], overview["decisions"], overview["out_of_date"]) == ("Id", 1, None)
    program.post(done["undo"]["path"][1:], json=done["undo"]["body"])
    assert program.get(f"{match}/decisions").json() == []


def test_a_wrong_set_up_is_told_and_leaves_the_last_match(program, project):
    match = f"{project}/match"
    assert "needs a column" in program.post(match, 422, json={"survive": ["newest"]}).text
    program.post(match, 404, json={"kb": "reference", "policy": "none"})
    program.post(match, 202, json={"key": "City"})
    assert "'Springfield' in both" in program.wait_for(project, "match")["error"]
    assert program.get(match).json()["key"] == "Id"
    assert "'Springfield' in both" in program.get(f"/{project}/duplicates/setup").text.replace(
        "&#39;", "'"
    )


def test_the_page_of_a_damaged_match_offers_a_new_one(team, tmp_path):
    ann = team.client("ann", "operator")
    project = matched_project(ann, CUSTOMERS.read_bytes())
    [pairs] = tmp_path.rglob("pairs.arrow")
    pairs.write_bytes(b"")
    page = ann.get(f"/{project}/duplicates").text
    assert "missing or damaged" in page
    assert 'id="match-setup"' in page


def test_only_those_who_reach_a_project_reach_its_duplicates(team):
    ann = team.client("ann", "operator")
    project = matched_project(ann, CUSTOMERS.read_bytes())
    for client, status in (team.client("bob", "operator"), 404), (team.client("vi", "viewer"), 403):
        for route in "", "/pairs", "/clusters", "/golden", "/decisions", "/download":
            client.get(f"{project}/match{route}", status)
        for route in "", "/decisions", "/take-out", "/undo":
            client.post(f"{project}/match{route}", status, json={})
        for page in "duplicates", "duplicates/setup":
            client.get(f"/{project}/{page}", status)
    ann.post(f"{project}/match/policy", 403, json={"kb": "crm", "name": "p"})
    team.client("sue", "steward").get(f"{project}/match/download")


@pytest.fixture(scope="module")
def operations(program):
    schemathesis = pytest.importorskip("schemathesis")
    schema = schemathesis.openapi.from_dict(program.get("openapi.json").json())
    every = (operation.ok() for operation in schema.get_all_operations())
    return [operation for operation in every if "{project_id}/match/" in operation.path]


@settings(max_examples=120)
@given(st.data())
def test_no_request_on_a_real_match_is_a_server_error(
    program, shared_service, project, operations, data
):
    """Made-up ids and revisions would be refused at the door, so likelier ones are put in."""
    case = data.draw(data.draw(st.sampled_from(operations)).as_strategy())
    case.path_parameters = {"project_id": project.split("/")[1]}
    body = case.body if isinstance(case.body, dict) else {}
    if "revision" in body:
        body["revision"] = program.get(f"{project}/match").json()["revision"]
    for name in body.keys() & {"pairs", "clusters", "records"}:
        body[name] = [id % 17 for id in body[name]]
    headers = {"Authorization": f"Bearer {shared_service.edit}"}
    assert case.call(base_url=shared_service.url, headers=headers).status_code < 500
