"""Listing a domain's values over HTTP."""

import dqs


def test_a_draft_and_a_version_are_paged_and_searched_alike(any_store, geo, client):
    dqs.value.add("geo", "state", "QC", "Québec 100%")
    dqs.kb.publish("geo")
    for kb in "geo", "geo@2":
        path = f"kbs/{kb}/domains/state/values"
        page = client.get(path, params={"offset": 1, "limit": 1}).json()
        assert page["total"] == 3
        assert page["groups"][0]["synonyms"] == ["Québec 100%"]
        for search in "QUÉBEC", "%":
            matches = client.get(path, params={"search": search}).json()
            assert [group["value"] for group in matches["groups"]] == ["QC"]


def test_a_domains_rewrites_are_counted_and_shown_as_text(geo, client):
    dqs.rewrite.add("geo", "state", "bold", "</?b>", "")
    [domain] = client.get("kbs/geo").json()["domains"]
    assert domain["rewrites"] == 1
    assert "&lt;/?b&gt;" in client.get("/kbs/geo/rewrites/state").text


def test_a_draft_and_a_version_are_filtered_and_completed_alike(any_store, geo, client):
    dqs.value.correct("geo", "state", "Tenesee", "Tennessee")
    dqs.value.add("geo", "state", "TX", "Texas")
    dqs.value.invalid("geo", "state", "Atlantis")
    dqs.value.placeholder("geo", "state", "?")
    dqs.kb.publish("geo")
    for kb in "geo", "geo@2":
        path = f"kbs/{kb}/domains/state"
        for query, expected in [
            ("", ["AB", "TN", "TX", "Atlantis", "?"]),
            ("kind=leading&search=te", ["TN", "TX"]),
            ("kind=synonym", ["Alberta", "Tennessee", "Texas"]),
            ("kind=synonym&search=ten", ["Tennessee"]),
            ("kind=error", ["Tenesee"]),
            ("kind=invalid&search=a", ["Atlantis"]),
            ("kind=placeholder", ["?"]),
        ]:
            page = client.get(f"{path}/values?{query}").json()
            assert [group["value"] for group in page["groups"]] == expected
            assert page["total"] == len(expected)
        for search, expected in ("t", ["TN", "TX", "Tennessee", "Texas"]), ("XA", ["Texas"]):
            completions = client.get(f"{path}/completions?search={search}").json()["completions"]
            assert [completion["value"] for completion in completions] == expected


def test_an_addition_that_could_be_meant_otherwise_stores_nothing(geo, client):
    path = "kbs/geo/domains/state/add-values"
    before = dqs.value.list("geo", "state")
    error = {"values": ["Tnn"], "kind": "error", "target": "Tenness"}
    choices = client.post(path, 409, json=error).json()["choices"]
    assert [choice["body"] for choice in choices] == [{"target": "Tennessee"}, {"new": True}]
    client.post(path, 422, json=error | {"kind": "invalid", "target": "TN"})
    client.post(path, 422, json={"values": ["TX\tTexas"], "kind": "leading"})
    client.post(path, 422, json={"values": ["TX", "OH"], "kind": "leading", "synonyms": ["Ohio"]})
    assert dqs.value.list("geo", "state") == before


def test_a_list_is_read_from_the_request_and_never_from_its_name(geo, client):
    path = "kbs/geo/domains/state/import-values?name=../../états.csv"
    content = "value;synonym\nQC;Québec\n".encode("utf-16")
    assert client.post(path, data=content).json()["added"] == 2
    assert "../../états.csv is empty" in client.post(path, 422, data=b"").json()["error"]
