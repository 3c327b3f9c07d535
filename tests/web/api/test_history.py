"""The history, and the check for unseen edits, as a program uses them."""

import dqs

VALUES = "kbs/geo/domains/state/values"


def edit(client, action, *values, seen=None, status=200):
    headers = {"Dqs-Seen": seen} if seen else {}
    return client.post(VALUES, status, json={"action": action, "values": values}, headers=headers)


def test_a_program_says_what_it_saw_and_undoes_its_own_edits(geo, team):
    ann, bob = team.client("ann"), team.client("bob")
    seen = ann.get(VALUES).headers["Dqs-Seen"]
    by_bob = edit(bob, "add", "TN", "Tenn.").headers["Dqs-Edit"]
    assert "Dqs-Edit" not in edit(bob, "add", "TN", "Tenn.").headers

    refusal = edit(ann, "remove", "TN", seen=seen, status=409).json()
    assert refusal["problems"] == ["bob added the value 'Tenn.' to state."]
    own = edit(ann, "add", "KY", seen=seen).headers["Dqs-Edit"]
    edit(ann, "add", "KY", "Kentucky", seen=f"{seen},{own}")
    edit(ann, "add", "OH", seen="soon", status=422)

    ann.post("kbs/geo/publish", 409, json={}, headers={"Dqs-Seen": f"{seen},{own}"})
    shown = ann.get("kbs/geo/unpublished")
    assert [change["edited_by"] for change in shown.json()["changes"]] == ["ann", "ann", "bob"]
    headers = {"Dqs-Seen": shown.headers["Dqs-Seen"]}
    published = ann.post("kbs/geo/publish", json={}, headers=headers).json()
    assert (published["version"], published["authors"]) == (2, ["ann", "bob"])

    assert bob.post("kbs/geo/undo", json={}).json()["undone"] == int(by_bob)
    assert "by ann" in bob.post("kbs/geo/undo", 409, json={"id": int(own)}).json()["error"]
    assert bob.get("kbs/geo/edits", params={"value": "tenn."}).json()["total"] == 2
    assert bob.get(f"kbs/geo/edits/{own}").json()["changes"][0]["name"] == "KY"
    bob.get(f"kbs/geo/edits/{10**30}", 404)

    bob.post("kbs/geo/revert", json={"domain": "state", "part": "value", "name": "Tenn."})
    assert bob.get("kbs/geo/changes").json() == {"total": 0, "changes": []}
    assert bob.get("kbs/geo/compare", params={"old": "1", "new": "2"}).json()["total"] == 3
    bob.post("kbs/geo/restore", json={"version": 1})
    assert bob.get("kbs/geo/compare", params={"old": "1", "new": "draft"}).json()["total"] == 0


def test_a_listing_has_every_edit_that_its_header_counts_as_seen(any_store, geo, team):
    ann = team.client("ann")
    assert ann.get("kbs/geo/changes").json()["total"] == 0
    dqs.value.add("geo", "state", "KY")
    shown = ann.get("kbs/geo/changes")
    assert shown.headers["Dqs-Seen"] == str(dqs.kb.log("geo")[0].id)
    assert shown.json()["total"] == 1


def test_what_was_seen_of_another_knowledge_base_publishes_nothing(geo, team):
    ann = team.client("ann")
    dqs.value.add("geo", "state", "KY")
    dqs.kb.create("other", from_="geo")
    for seen in ann.get("kbs/other").headers["Dqs-Seen"], "999999":
        refusal = ann.post("kbs/geo/publish", 409, json={}, headers={"Dqs-Seen": seen})
        assert "was not the draft of geo" in refusal.json()["error"]


def test_the_schema_describes_the_headers(team):
    paths = team.client("ann").get("openapi.json").json()["paths"]
    listing = paths["/api/v1/kbs/{kb}/unpublished"]["get"]["responses"]
    editing = paths["/api/v1/kbs/{kb}/revert"]["post"]["responses"]
    assert list(listing["200"]["headers"]) == ["Dqs-Seen"]
    assert list(editing["200"]["headers"]) == ["Dqs-Edit"]
    assert "409" in editing
