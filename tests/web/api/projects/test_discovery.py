"""Going on from a discovery to a cleanse with its domains."""

TOWNS = b"City,State,Zip\nNashville,Tenn.,37201\nMemphis,TN,38103\n"


def discover(client, project, kb):
    client.post("kbs", 201, json={"name": kb})
    body = {"kb": kb, "map": {"City": "town"}, "create_domains": True}
    client.post(f"{project}/discover", 202, json=body)
    assert client.wait_for(project, "discover")["state"] == "done"


def test_the_other_columns_keep_their_built_in_domains_or_are_named(client):
    project = client.new_project(TOWNS)
    client.post(f"{project}/discover/use", 409)
    built_in = {"State": "us-ca-state", "Zip": "us-zip"}
    client.post(f"{project}/cleanse", 202, json={"map": built_in})
    discover(client, project, "towns")
    done = client.post(f"{project}/discover/use").json()
    assert "Copied the built-in 'us-ca-state', 'us-zip'" in done["message"]
    client.post(f"{project}/cleanse", 202)
    assert client.wait_for(project, "cleanse")["state"] == "done"
    choices = client.get(project).json()["choices"]
    assert (choices["kb"], choices["map"]) == ("towns@draft", built_in | {"City": "town"})
    assert "Copied" not in client.post(f"{project}/discover/use").json()["message"]

    discover(client, project, "other")
    [warning] = client.post(f"{project}/discover/use").json()["warnings"]
    assert "'State', 'Zip'" in warning
    assert client.get(project).json()["choices"]["map"] == {"City": "town"}
