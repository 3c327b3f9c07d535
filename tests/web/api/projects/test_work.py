"""Background work: its order, Cancel, and what happens when something is stopped or killed."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests import servers
from tests.web.client import Client
from tests.web.stalling import projects_folder, stalled

STATES = b"State\nTX\nTenn.\n"
CLEANSE = {"map": {"State": "us-ca-state"}}

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="it finds processes in /proc")


def id_of(project):
    return project.partition("/")[2]


def work_folders(project):
    return sorted(path.name for path in (projects_folder() / id_of(project)).glob("work-*"))


def wait_until(is_so):
    while not is_so():
        time.sleep(0.02)


@contextmanager
def serving():
    """Start a service, and give a client and the service's process."""
    command = [sys.executable, "-m", "dqs", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        url, _, token = process.stderr.readline().split()[-1].partition("/?token=")
        try:
            yield Client.with_token(servers.Service(url, token, ""), token), process
        finally:
            process.terminate()


def children_of(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(pid) for path in lists for pid in path.read_text().split()]


def has_ended(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def test_work_waits_its_turn_and_a_cancelled_cleanse_leaves_the_old_result(client):
    first, second, third = (client.new_project(STATES) for _ in range(3))
    client.post(f"{first}/cleanse", 202, json=CLEANSE)
    old = client.wait_for(first, "cleanse", "done")
    client.get(f"{first}/preview")  # so that the pages need not read the stalled file
    with stalled(id_of(first)):
        started = [
            client.post(f"{each}/cleanse", 202, json=CLEANSE) for each in (first, second, third)
        ]
        assert [each.json()["work"]["cleanse"]["ahead"] for each in started] == [0, 1, 2]
        running = client.wait_for(first, "cleanse", "running")
        for page in "", "/profile", "/discover", "/terms":
            assert "Cleansing has been started." in client.get(f"/{first}{page}").text
        assert "Waiting" in client.get("/projects").text
        repeated = client.post(f"{first}/cleanse", 202, json=CLEANSE).json()
        assert repeated["work"]["cleanse"]["id"] == running["id"]
        client.post(f"{first}/cleanse", 409, json={"map": {"State": "country"}})
        client.request("DELETE", f"{second}/work/cleanse")
        assert client.get(third).json()["work"]["cleanse"]["ahead"] == 1
        client.request("DELETE", f"{first}/work/cleanse")
        client.wait_for(third, "cleanse", "done")
    assert [client.wait_for(each, "cleanse")["state"] for each in (first, second)] == [
        "cancelled"
    ] * 2
    assert work_folders(first) == [f"work-{old['id']}"]

    client.post(f"{first}/cleanse", 202, json={"reading": {"sheet": "none"}})
    client.wait_for(first, "cleanse", "failed")
    wait_until(lambda: work_folders(first) == [f"work-{old['id']}"])
    client.post(f"{first}/cleanse", 202, json={"reading": {}})
    new = client.wait_for(first, "cleanse", "done")
    wait_until(lambda: work_folders(first) == [f"work-{new['id']}"])
    assert client.request("DELETE", f"{first}/work/cleanse").json()["work"]["cleanse"] == new


def test_a_project_that_is_deleted_while_it_works_leaves_nothing_and_holds_nobody_up(client):
    doomed, other = client.new_project(STATES), client.new_project(STATES)
    with stalled(id_of(doomed)):
        for project in doomed, other:
            client.post(f"{project}/cleanse", 202, json=CLEANSE)
        client.wait_for(doomed, "cleanse", "running")
        client.request("DELETE", doomed, 204)
        client.wait_for(other, "cleanse", "done")
    client.get(doomed, 404)
    assert not (projects_folder() / id_of(doomed)).exists()


@needs_proc
@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_work_is_taken_up_again_after_a_stop_or_a_kill(workspace, signal_number):
    with serving() as (client, process):
        running, waiting = client.new_project(STATES), client.new_project(STATES)
        with stalled(id_of(running)):
            for project in running, waiting:
                client.post(f"{project}/cleanse", 202, json=CLEANSE)
            wait_until(lambda: children_of(process))
            [worker] = children_of(process)
            process.send_signal(signal_number)
            process.wait()
            wait_until(lambda: has_ended(worker))
        assert "Traceback" not in process.stderr.read()
    with serving() as (client, _):
        for project in running, waiting:
            assert client.wait_for(project, "cleanse", "done")["outcome"]["records"] == 2


@needs_proc
def test_work_whose_process_keeps_dying_fails_and_the_service_goes_on(workspace):
    with serving() as (client, process):
        project = client.new_project(STATES)
        with stalled(id_of(project)):
            client.post(f"{project}/cleanse", 202, json=CLEANSE)
            killed = set()
            for _ in range(3):
                wait_until(lambda: set(children_of(process)) - killed)
                [worker] = set(children_of(process)) - killed
                os.kill(worker, signal.SIGKILL)
                killed.add(worker)
            assert "cut short 3 times" in client.wait_for(project, "cleanse", "failed")["error"]
        client.post(f"{project}/cleanse", 202)
        client.wait_for(project, "cleanse", "done")


def test_two_services_on_one_folder_do_each_work_once(client):
    with serving() as (other, _):
        projects = [each.new_project(STATES) for each in (client, other)]
        for each, project in zip((other, client), projects, strict=True):
            each.post(f"{project}/cleanse", 202, json=CLEANSE)
        for project in projects:
            other.wait_for(project, "cleanse", "done")
    assert len(client.get("runs").json()) == 2
