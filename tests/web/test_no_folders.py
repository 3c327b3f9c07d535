"""The service reads versions from its store alone, whatever a request names."""

from pathlib import Path
from urllib.parse import quote

import dqs


def test_a_request_cannot_name_a_folder(geo, client):
    dqs.kb.export("geo", "exported")
    job = {"map": {"s": "state"}}
    for kb in "exported", "./exported", str(Path("exported").resolve()):
        client.post("kbs", 404, json={"name": "copy", "from": kb})
        client.post(f"kbs/{quote(kb, safe='')}/cleanse", 404, json={"records": [], **job})
        client.get(f"kbs/{quote(kb, safe='')}/domains/state/values", 404)
        upload = client.upload(b"s\nAlberta\n")
        client.post(f"uploads/{upload}/cleanse", 404, json={"kb": kb, **job})


def test_a_request_can_name_a_hash(geo, client):
    kb = f"geo@{dqs.kb.versions('geo')[0].content_hash[:12]}"
    body = {"map": {"s": "state"}, "records": [{"s": "Alberta"}]}
    assert client.post(f"kbs/{kb}/cleanse", json=body).json()["kb"] == "geo@1"
