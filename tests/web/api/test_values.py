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
    assert "&lt;/?b&gt;" in client.get("/kbs/geo/domains/state").text
