"""The routes of a project's result."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.web.results import cleansed_project

TEXT = "Name,State\nZoë,Tennesee\n=1+1,Narnia\n"
MAP = {"State": "us-ca-state"}


@pytest.fixture
def result(program):
    id = cleansed_project(program, TEXT, MAP, name='a;"é.csv')
    return f"projects/{id}/result"


def test_a_program_reads_decides_downloads_and_undoes(program, result):
    page = program.get(f"{result}/values", params={"column": "State"}).json()
    first = page["items"][0]
    assert (first["source"], first["output"], first["count"]) == ("Tennesee", "TN", 1)
    body = {"revision": page["revision"], "values": [{"column": "State", "id": first["id"]}]}
    done = program.post(
        f"{result}/decisions", json=body | {"action": "retype", "text": "=TX"}
    ).json()
    program.post(f"{result}/decisions", 409, json=body | {"action": "keep"})
    assert "read-only" in teach_all(program, result).json()["error"]

    [record] = program.get(f"{result}/records", params={"decided": True}).json()["items"]
    assert (record["row"], record["values"]["State"]["decision"]) == (2, "retype")
    assert program.get(f"{result}/decisions").json() == [done["decision"]]
    download = program.get(f"{result}/download", params={"data_only": True})
    assert download.content.decode() == "\ufeffName,State\nZoë,'=TX\n'=1+1,Narnia\n"
    assert download.headers["content-disposition"].endswith("''a%3B%22%C3%A9-cleansed.csv")
    program.post(done["undo"]["path"][1:], json=done["undo"]["body"])
    assert program.get(result).json()["decisions"] == 0


def teach_all(client, result):
    body = {"revision": client.get(result).json()["revision"], "shown": {"column": "State"}}
    return client.post(f"{result}/teach", 409, json=body)


def test_only_those_who_reach_a_project_reach_its_result(team, tmp_path):
    ann = team.client("ann", "operator")
    result = f"projects/{cleansed_project(ann, TEXT, MAP)}/result"
    body = {"revision": ann.get(result).json()["revision"], "shown": {"column": "State"}}
    for client, status in (team.client("bob", "operator"), 404), (team.client("vi", "viewer"), 403):
        for path in "", "/values", "/records", "/decisions", "/download":
            client.get(result + path, status)
        client.get(f"/{result}", status)
        client.post(f"{result}/decisions", status, json=body | {"action": "keep"})
        client.post(f"{result}/undo", status)
    ann.post(f"{result}/teach", 403, json=body)
    team.client("cy", "steward").get(f"{result}/download")
    ann.get(result)
    assert list(tmp_path.rglob("dqs-download-*")) == []


@pytest.fixture(scope="module")
def operations(program):
    schemathesis = pytest.importorskip("schemathesis")
    schema = schemathesis.openapi.from_dict(program.get("openapi.json").json())
    every = (operation.ok() for operation in schema.get_all_operations())
    return [operation for operation in every if "{project_id}/result" in operation.path]


@settings(max_examples=150)
@given(st.data())
def test_no_request_on_a_real_result_is_a_server_error(
    program, shared_service, result, operations, data
):
    """Made-up ids, columns and revisions would be refused at the door, so real ones are put in."""
    case = data.draw(data.draw(st.sampled_from(operations)).as_strategy())
    case.path_parameters = {"project_id": result.split("/")[1]}
    body = case.body if isinstance(case.body, dict) else {}
    for part in (
        case.query or {},
        body.get("shown") or {},
        *body.get("cells", ()),
        *body.get("values", ()),
    ):
        if "column" in part:
            part["column"] = "State"
    if "revision" in body:
        body["revision"] = program.get(result).json()["revision"]
    headers = {"Authorization": f"Bearer {shared_service.edit}"}
    assert case.call(base_url=shared_service.url, headers=headers).status_code < 500
