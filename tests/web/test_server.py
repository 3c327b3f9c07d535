"""The service as a process: clients that misbehave, a store that is busy, and stopping."""

import json
import mimetypes
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

import dqs
from dqs.web.app import create_app

TOKEN = "a-token-of-twenty-characters"
TWO_RECORDS = {"map": {"s": "us-ca-state"}, "records": [{"s": "TN"}, {"s": "Ohio"}]}
CLEANSE = "/api/v1/kbs/reference/cleanse"
UPLOAD = "/api/v1/uploads?name=a.csv"


class ServiceProcess:
    """`dqs serve`, with its process and its standard error at hand."""

    def __init__(self, process):
        self.process = process
        self.url = urlsplit(process.stderr.readline().split()[-1])
        process.stderr.readline()

    def post(self, path, body):
        with requests.Session() as session:
            session.trust_env = False
            headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
            return session.post(f"http://{self.url.netloc}{path}", body, headers=headers)

    def half_a_request(self, path):
        """Send a request's head, and return its socket once the service waits for the body."""
        client = socket.create_connection((self.url.hostname, self.url.port))
        client.sendall(
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
            "Expect: 100-continue\r\nContent-Length: 100\r\n\r\n{".encode()
        )
        assert b"100 Continue" in client.recv(100)
        return client

    def stop(self, signal_number=signal.SIGTERM):
        """Stop the service, and return what it printed after its two opening lines."""
        self.process.send_signal(signal_number)
        self.process.wait(60)
        return self.process.stderr.read()


@pytest.fixture
def served(workspace):
    Path("temp").mkdir()
    variables = os.environ | {"DQS_EDIT_TOKEN": TOKEN, "TMPDIR": str(Path("temp").absolute())}
    with subprocess.Popen(
        [sys.executable, "-m", "dqs", "serve", "--port", "0"],
        stderr=subprocess.PIPE,
        text=True,
        env=variables,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        yield ServiceProcess(process)
        process.kill()


def test_a_client_that_hangs_up_leaves_no_traceback(served):
    for path in CLEANSE, UPLOAD, "/api/v1/kbs":
        served.half_a_request(path).close()
    assert served.stop() == ""


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGHUP])
def test_it_stops_and_cleans_up_though_clients_have_stalled(served, signal_number):
    with served.half_a_request(CLEANSE), served.half_a_request(UPLOAD):
        assert served.stop(signal_number) == ""
    assert list(Path("temp").iterdir()) == []


def test_json_that_cannot_be_carried_is_refused(served):
    huge_numbers = ["1e" + "9" * 23, "9" * 5000]
    deep_lists = ["[" * depth + "]" * depth for depth in (300, 600, 50_000)]
    for cell in huge_numbers + deep_lists:
        body = f'{{"map": {{"s": "country"}}, "records": [{{"s": {cell}, "n": 1e-400}}]}}'
        assert served.post(CLEANSE, body).status_code == 422
        assert served.post("/api/v1/kbs", f'{{"name": {cell}}}').status_code in (400, 422)
    assert served.stop() == ""


def test_a_run_is_recorded_in_a_named_store_that_did_not_exist(served):
    assert not Path(os.environ["DQS_STORE"]).exists()
    served.post(CLEANSE, json.dumps(TWO_RECORDS))
    assert [run.source for run in dqs.runs.list()] == ["a request"]


def test_a_run_is_recorded_once_another_process_is_done_writing(geo, served):
    with closing(sqlite3.connect(os.environ["DQS_STORE"], isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert served.post(CLEANSE, json.dumps(TWO_RECORDS)).ok
    for _ in range(600):
        if runs := dqs.runs.list():
            break
        time.sleep(0.1)
    assert [run.source for run in runs] == ["a request"]


def test_media_types_do_not_depend_on_the_registry(workspace):
    suffixes = [path.suffix for path in Path(dqs.__file__).parent.glob("web/static/**/*.*")]
    for suffix in suffixes:
        mimetypes.add_type("text/plain", suffix)
    create_app(None, {})
    media_types = {mimetypes.guess_type(f"file{suffix}")[0] for suffix in suffixes}
    assert media_types == {"text/javascript", "text/css", "image/svg+xml"}
