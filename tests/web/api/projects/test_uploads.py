"""Uploading a file, cleansing it and downloading the result."""

import time

import pytest

from tests.web.client import Client
from tests.web.stalling import projects_folder


def stored_files():
    return list(projects_folder().glob("*/**/*"))


def test_no_file_is_left_by_an_upload_that_is_too_large_or_is_deleted(client):
    just_over_a_megabyte = (b"x" * 65536 for _ in range(17))
    client.post("uploads?name=a.csv", 413, data=just_over_a_megabyte)
    assert stored_files() == []
    id = client.upload(b"s\nAlberta\n")
    assert client.cleanse_upload(id)["state"] == "done"
    client.request("DELETE", f"uploads/{id}", 204)
    assert stored_files() == []


def test_an_upload_is_cleansed_with_the_newest_version(program):
    id = program.upload(b"s\nAlberta\n")
    assert program.cleanse_upload(id, kb="geo", map={"s": "state"})["kb"] == "geo@1"
    assert program.get(f"uploads/{id}/result").text == "s\nAB\n"


def test_the_folders_in_an_uploads_name_are_dropped(program):
    id = program.upload(b"s\nAlberta\n", name="../../a.csv")
    assert program.get(f"uploads/{id}").json()["name"] == "a.csv"


@pytest.mark.parametrize("route", ["uploads", "kbs/geo/domains/state/import-values"])
def test_a_file_in_a_form_is_refused(client, route):
    form = b'--x\r\nContent-Disposition: form-data; name="file"\r\n\r\ns\nOhio\r\n--x--\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    refusal = client.post(f"{route}?name=a.csv", 415, data=form, headers=headers)
    assert "not in a form" in refusal.text


def test_there_is_no_result_before_cleansing(program):
    id = program.upload(b"s\nAlberta\n")
    program.get(f"uploads/{id}/result", 409)


def test_an_upload_is_read_and_written_as_the_request_says(program):
    id = program.upload('s|n\nOhio|"Я\n'.encode("cp1251"))
    program.cleanse_upload(id, encoding="cp1251", delimiter="|", quotes=False, bom=True)
    assert program.get(f"uploads/{id}/result").content == 's,n\nOH,"""Я"\n'.encode("utf-8-sig")


@pytest.mark.parametrize(
    ("option", "value"), [("encoding", "base64"), ("encoding", "a\0"), ("delimiter", "ab")]
)
def test_a_reading_option_that_makes_no_sense_is_named(program, option, value):
    id = program.upload(b"s\nOhio\n")
    assert option in program.cleanse_upload(id, **{option: value})["error"]


def test_the_reading_token_fetches_an_upload_but_reaches_no_project(shared_service, program):
    reader = Client.with_token(shared_service, shared_service.read)
    id = program.upload(b"s\nAlberta\n")
    program.cleanse_upload(id)
    assert reader.get(f"uploads/{id}").json()["records"] == 1
    assert reader.get(f"uploads/{id}/result").text == "s\nAB\n"
    project = program.new_project(b"s\nAlberta\n")
    assert id in program.get("runs").text
    assert id not in reader.get("runs").text
    reader.get(project, 403)
    reader.get(project.replace("projects", "uploads"), 404)


def test_uploads_that_are_never_deleted_do_not_pile_up_and_push_no_project_out(client):
    project = client.new_project(b"s\nOhio\n")
    stale, used_again = client.upload(b"s\nOhio\n"), client.upload(b"s\nOhio\n")
    time.sleep(1)  # the store's times are in whole seconds
    client.get(f"uploads/{used_again}")
    ids = [client.upload(b"s\nOhio\n") for _ in range(20)]
    for id in used_again, *ids:
        client.get(f"uploads/{id}")
    client.get(f"uploads/{stale}", 404)
    listed = client.get("projects").json()
    assert [f"projects/{entry['id']}" for entry in listed["projects"]] == [project]
    assert listed["used"] == 22 * len("s\nOhio\n")
