"""Projects over the API: who reaches them, their choices, and the quota."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

import dqs
from tests import servers
from tests.web.client import Client
from tests.web.stalling import projects_folder

STATES = b"Id,State,Born\n1,TX,Ohio\n2,Tenn.,Iowa\n"
MAP = {"State": "us-ca-state"}


def domains_in_preview(client, project):
    columns = client.get(f"{project}/preview").json()["columns"]
    return {column["name"]: column["domain"] for column in columns if column["domain"]}


def project_routes(client):
    """List the method and the path of every route of one project, whoever added it."""
    for path, methods in client.get("openapi.json").json()["paths"].items():
        if "{project_id}" in path:
            yield from ((method.upper(), path) for method in methods)


def test_each_role_reaches_and_deletes_only_what_it_may(team):
    ann, bob = team.client("ann", "operator"), team.client("bob", "operator")
    steward, admin = team.client("sue", "steward"), team.client("root", "admin")
    project = ann.new_project(STATES)
    missing = bob.get(f"projects/{'0' * 32}", 404).json()
    for method, path in project_routes(ann):
        path = path.replace("projects/{project_id}", project)
        answer = bob.request(method, path, None)
        assert answer.status_code == 403 or (answer.status_code, answer.json()) == (404, missing)
    for page in "", "/profile", "/progress/cleanse":
        bob.get(f"/{project}{page}", 404)
    team.client("val", "viewer").get(project, 403)
    listed = [len(each.get("projects").json()["projects"]) for each in (ann, bob, steward, admin)]
    assert listed == [1, 0, 1, 1]

    assert steward.get(project).json()["owner"] == "ann"
    assert "Only ann or an admin" in steward.request("DELETE", project, 403).json()["error"]
    admin.request("DELETE", project, 204)
    ann.get(project, 404)
    ann.request("DELETE", ann.new_project(STATES), 204)

    upload = ann.upload(STATES)
    bob.get(f"uploads/{upload}", 404)
    steward.get(f"uploads/{upload}")
    steward.request("DELETE", f"uploads/{upload}", 403)


def test_only_a_steward_proposes_and_a_run_names_its_file_its_user_and_its_project(geo, team):
    ann, sue = team.client("ann", "operator"), team.client("sue", "steward")
    project = ann.new_project(b"s\nAlberta\nAlbertta\nOhio\n", name="C:\\data\\Zoë.csv")
    dqs.domain.create("geo", "any", unknown="new")
    body = {"kb": "geo@draft", "map": {"s": "any"}, "propose": True}
    ann.post(f"{project}/cleanse", 403, json=body)
    ann.post(f"uploads/{ann.upload(STATES)}/cleanse", 403, json=body)
    sue.post(f"{project}/cleanse", 202, json=body)
    assert "Queued 3 candidates." in sue.wait_for(project, "cleanse")["outcome"]["notes"][-1]
    ann.post(f"{project}/cleanse", 403)  # the steward's choice is not the operator's to use
    [run] = dqs.runs.list()
    assert (run.source, run.run_by, run.kb) == ("Zoë.csv", "sue", "geo@draft")
    assert f"projects/{run.options['project']}" == project


def test_a_choice_leaves_the_others_and_the_map_is_never_guessed_again(program):
    project = program.new_project(STATES)
    assert domains_in_preview(program, project)["State"].startswith("us-ca-state")
    program.request("PATCH", project, json={"map": {"born": "US-CA-State"}, "suggest": 0.5})
    choices = program.request("PATCH", project, json={"reading": {"delimiter": ","}}).json()[
        "choices"
    ]
    assert (choices["kb"], choices["suggest"]) == ("reference", 0.5)
    assert domains_in_preview(program, project) == {"Born": "us-ca-state"}
    program.request("PATCH", project, json={"map": {}})
    assert domains_in_preview(program, project) == {}


def test_a_column_that_has_lost_its_domain_is_named(program):
    project = program.new_project(STATES)
    program.request("PATCH", project, json={"kb": "geo", "map": {"Born": "state", **MAP}})
    assert domains_in_preview(program, project) == {"Born": "state"}
    warnings = program.get(f"{project}/preview").json()["warnings"]
    assert warnings == ["geo@1 has no domain 'us-ca-state' for 'State'."]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({}, 422),
        ({"map": {"State": "nothing"}}, 404),
        ({"map": MAP, "kb": "nothing"}, 404),
        ({"map": MAP, "propose": True}, 409),
        ({"map": MAP, "auto_correct": 0.5, "suggest": 0.9}, 422),
    ],
)
def test_a_cleanse_that_cannot_work_is_refused_at_once_and_changes_nothing(program, body, status):
    project = program.new_project(STATES)
    before = program.get(project).json()
    program.post(f"{project}/cleanse", status, json=body)
    assert program.get(project).json() == before


@pytest.mark.parametrize(
    "content", [b"", b"\0\1\2", b"PK\3\4 cut off", b"PAR1\x15", b"a,a,\n1,2,3\n", b"only a header"]
)
def test_an_odd_file_gets_its_pages(steward, content):
    project = steward.new_project(content)
    preview = steward.get(f"{project}/preview").json()
    assert preview["fault"] or preview["headings"]
    for page in "", "/discover", "/terms":
        assert "store.db" not in steward.get(f"/{project}{page}").text


def test_the_preview_has_a_last_row_that_ends_in_no_line_break(program):
    rows = program.get(f"{program.new_project(STATES.strip())}/preview").json()["rows"]
    assert [(row["number"], row["cells"][1]) for row in rows] == [(2, "TX"), (3, "Tenn.")]


@pytest.mark.parametrize("text", ["\ud800", "x" * 1001], ids=["half a character", "too long"])
def test_a_choice_that_could_not_be_listed_is_refused(program, text):
    project = program.new_project(STATES)
    for body in {"map": {text: "country"}}, {"map": {"Id": text}}, {"reading": {"sheet": text}}:
        program.request("PATCH", project, 422, json=body)
    program.get("projects")


def test_the_profile_is_of_the_file_as_it_is_read_now(program):
    project = program.new_project(b"a;b,c\n1;2,3\n")
    for delimiter, names in (",", ["a;b", "c"]), (";", ["a", "b,c"]):
        program.request("PATCH", project, json={"reading": {"delimiter": delimiter}})
        program.get(f"{project}/profile", 409)
        program.post(f"{project}/profile", 202)
        program.wait_for(project, "profile", "done")
        columns = program.get(f"{project}/profile").json()["columns"]
        assert [column["name"] for column in columns] == names


def test_a_project_whose_knowledge_base_is_deleted_still_opens(geo, client):
    project = client.new_project(STATES)
    client.request("PATCH", project, json={"kb": "geo"})
    dqs.kb.delete("geo", yes=True)
    assert "This project used geo, which is no longer there." in client.get(f"/{project}").text


@pytest.fixture
def cramped(workspace):
    """A service with room for 1 MB."""
    with servers.service("--project-quota", "1") as started:
        yield started


@pytest.mark.parametrize("says_its_length", [True, False])
def test_simultaneous_uploads_never_pass_the_quota_or_evict(cramped, says_its_length):
    client = Client.with_token(cramped, cramped.edit)
    first = client.new_project(b"x" * 100_000)

    def upload(_):
        pieces = (b"x" * 50_000 for _ in range(8))
        content = b"".join(pieces) if says_its_length else pieces
        return client.post("projects?name=a.csv", None, data=content).status_code

    with ThreadPoolExecutor(6) as pool:
        accepted = list(pool.map(upload, range(6))).count(201)
    while upload(None) == 201:  # those that were refused hold no room
        accepted += 1
    assert accepted == 2
    assert client.get("projects").json()["used"] == 900_000
    assert sum(path.stat().st_size for path in projects_folder().rglob("*.csv")) == 900_000
    client.request("DELETE", first, 204)
    client.new_project(b"x" * 200_000)


def test_an_upload_that_is_cut_off_holds_its_room_only_while_it_lasts(cramped):
    client = Client.with_token(cramped, cramped.edit)
    address = urlsplit(cramped.url)
    incoming = projects_folder() / "incoming"
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(
            "POST /api/v1/projects?name=a.csv HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {cramped.edit}\r\nContent-Length: 900000\r\n\r\nhalf".encode()
        )
        while not list(incoming.glob("*/*")):
            time.sleep(0.02)
        client.post("projects?name=b.csv", 409, data=b"x" * 500_000)
    while client.post("projects?name=b.csv", None, data=b"x" * 500_000).status_code != 201:
        time.sleep(0.02)
    assert [entry["name"] for entry in client.get("projects").json()["projects"]] == ["b.csv"]
    assert list(incoming.iterdir()) == []


def test_the_folder_is_private_and_can_be_moved(workspace):
    with servers.service() as service:
        project = Client.with_token(service, service.edit).new_project(STATES)
    assert projects_folder().stat().st_mode & 0o077 == 0
    projects_folder().rename("moved")
    with servers.service("--projects", "moved") as service:
        assert (
            len(Client.with_token(service, service.edit).get(f"{project}/preview").json()["rows"])
            == 2
        )
