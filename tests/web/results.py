"""Making a project that has a result or a match, through the API."""

import time

SECONDS_TO_CLEANSE = 600


def cleansed_project(client, content, map, kb="reference", name="a.csv"):
    """Upload a file, cleanse it, and return the project's id."""
    data = content.encode() if isinstance(content, str) else content
    id = client.post("projects", 201, params={"name": name}, data=data).json()["id"]
    client.post(f"projects/{id}/cleanse", 202, json={"kb": kb, "map": map})
    deadline = time.monotonic() + SECONDS_TO_CLEANSE
    while time.monotonic() < deadline:
        work = client.get(f"projects/{id}").json()["work"]["cleanse"]
        if work["state"] == "done":
            return id
        assert not work["error"], work
        time.sleep(0.05)
    raise AssertionError("The cleanse did not end.")


def matched_project(client, content, name="a.csv", **options):
    """Upload a file, match it, and return the project's path."""
    project = client.new_project(content, name)
    client.post(f"{project}/match", 202, json=options)
    work = client.wait_for(project, "match")
    assert work["state"] == "done", work
    return project


def link_projects(client, project, other, **options):
    """Link two projects, given by their paths, and return how that work ended."""
    client.post(f"{project}/link", 202, json={"with_project": other.split("/")[1], **options})
    return client.wait_for(project, "link")
