"""The routes of knowledge, as a program uses them. The browser's tests cover the edits."""

import io
import zipfile

import dqs

STATE = "kbs/geo/domains/state"


def test_what_is_saved_is_read_back_from_the_draft_and_from_a_version(geo, client):
    saved = {
        f"{STATE}/rules": {"name": "short", "rule": "length < 30"},
        f"{STATE}/rewrites": {"name": "dots", "pattern": r"\.", "replacement": ""},
        f"{STATE}/relations": {"term": "N", "replacement": "North", "suffix": False},
    }
    for path, body in saved.items():
        client.post(path, json=body)
    client.post(f"{STATE}/settings", json={"required": True})
    copy = {"original": {"kb": "reference", "domain": "country"}}
    client.post("kbs/geo/copy-domain", 201, json=copy)
    place = {"name": "place", "members": ["state", "country"], "delimiter": "|"}
    client.post("kbs/geo/composites", 201, json=place)
    client.post("kbs/geo/composites/place/combinations", json={"values": ["TN", "Canada"]})
    client.post("kbs/geo/policies", 201, json={"name": "p", "map": {"S": "state"}})
    client.post("kbs/geo/policies/p/rename", json={"name": "nightly"})
    client.post("kbs/geo/exclusions", json={"terms": ["b", "A", "é"]})
    dqs.kb.publish("geo")

    for kb in "geo", "geo@2":

        def read(path, kb=kb):
            return client.get(f"kbs/{kb}/{path}").json()

        rule, rewrite, relation = saved.values()
        assert read("domains/state/rules") == [rule]
        assert read("domains/state/rewrites") == [rewrite]
        assert read("domains/state/relations") == {"total": 1, "relations": [relation]}
        assert read("domains/state/settings")["required"] is True
        assert read("composites")[0]["combinations"] == 1
        assert read("composites/place/settings")["delimiter"] == "|"
        assert read("composites/place/combinations")["combinations"] == [["TN", "Canada"]]
        [policy] = read("policies")
        assert (policy["name"], policy["map"]) == ("nightly", {"S": "state"})
        assert read("exclusions?offset=1&limit=1") == {"total": 3, "terms": ["b"]}
        assert read("exclusions?search=E")["terms"] == ["é"]

    export = client.get("kbs/geo@2/export").content
    assert "place.csv" in zipfile.ZipFile(io.BytesIO(export)).namelist()
    for path in "kbs/geo@1/import", "kbs/reference/import":
        client.post(path, 409, data=export)
    client.post("kbs/nowhere/import", 404, data=export)
    client.post("import-kb", 409, data=export)
    client.post(f"{STATE}/try", 422, json={"values": [], "rule": rule, "rewrite": rewrite})
