"""A client for the tests of the service."""

import re
import time

import requests


class Client:
    """Sends requests with fixed headers, and holds each answer to a status, unless that is None.

    A path that starts with a slash is taken as it is, and any other is under /api/v1.
    """

    def __init__(self, service, headers=()):
        self._url = service.url
        self._headers = dict(headers)

    @classmethod
    def with_token(cls, service, token):
        """Call as a program does."""
        return cls(service, {"Authorization": f"Bearer {token}"})

    @classmethod
    def signed_in(cls, service):
        """Call as the pages' script does, with the cookie of a sign-in and the page's token."""
        sign_in = cls(service).get(f"/?token={service.edit}", 303)
        cookie = {"Cookie": sign_in.headers["set-cookie"].split(";")[0]}
        page = cls(service, cookie).get("/").text
        return cls(service, cookie | {"X-CSRF-Token": csrf_token_of(page)})

    def request(self, method, path, status=200, headers=(), **options):
        url = self._url + (path if path.startswith("/") else f"/api/v1/{path}")
        with requests.Session() as session:
            session.trust_env = False
            response = session.request(
                method, url, headers=self._headers | dict(headers), allow_redirects=False, **options
            )
        assert status in (None, response.status_code), (method, path, response.text)
        return response

    def get(self, path, status=200, **options):
        return self.request("GET", path, status, **options)

    def post(self, path, status=200, **options):
        return self.request("POST", path, status, **options)

    def upload(self, content, name="a.csv"):
        """Upload a file, and return its id."""
        return self.post("uploads", 201, params={"name": name}, data=content).json()["id"]

    def cleanse_upload(self, id, **options):
        """Cleanse an upload, by default its column `s` of states, and return its last status."""
        body = {"kb": "reference", "map": {"s": "us-ca-state"}, "data_only": True, **options}
        self.post(f"uploads/{id}/cleanse", 202, json=body)
        while (status := self.get(f"uploads/{id}").json())["state"] == "running":
            time.sleep(0.05)
        return status

    def new_project(self, content, name="a.csv"):
        """Make a project of a file, and return its path."""
        answer = self.post("projects", 201, params={"name": name}, data=content)
        return f"projects/{answer.json()['id']}"

    def wait_for(self, project, kind, *states):
        """Wait until a project's work of one kind has ended, or is in one of `states`."""
        states = states or ("done", "failed", "cancelled")
        while (work := self.get(project).json()["work"][kind])["state"] not in states:
            assert work["state"] in ("queued", "running"), work
            time.sleep(0.05)
        return work


def csrf_token_of(page):
    return re.search('name="csrf" content="(.*?)"', page)[1]
