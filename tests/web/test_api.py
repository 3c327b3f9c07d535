import html
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

import dqs
from dqs.web import pages
from dqs.web.app import create_app

READING = {"cleanse", "explain", "extract", "lookup"}


def routes():
    described = create_app(None, {}).openapi()["paths"]
    found = [(method.upper(), path) for path, methods in described.items() for method in methods]
    found += [
        (method, route.path)
        for router in pages.ROUTERS
        for route in router.routes
        for method in route.methods
    ]
    found += [("GET", "/api/v1/openapi.json"), ("GET", "/static/app.js"), ("GET", "/nowhere")]
    return [(method, re.sub(r"\{.*?\}", "x", path)) for method, path in found]


def test_every_route_is_closed_without_a_token_and_every_write_to_the_read_token(service, call):
    assert len(routes()) > 30
    for method, path in routes():
        if path != "/api/v1/health":
            call(method, path, 401, token=None)
            call(method, path, 401, token="wrong")
        reads = path.rpartition("/")[2] in READING and "uploads" not in path
        if method != "GET":
            call(method, path, 422 if reads else 403, token=service.read)
    assert call("GET", "/health", token=None).json() == {"status": "ok"}


def test_a_browser_signs_in_and_other_sites_cannot_use_that(service, call):
    call("GET", "/health", 400, headers={"Host": "rebound.example"})
    signed = call("GET", f"/?token={service.edit}", 303, token=None)
    cookie = signed.headers["set-cookie"]
    assert "HttpOnly" in cookie and service.edit not in cookie
    headers = {"Cookie": cookie.split(";")[0], "Origin": "http://other.example"}
    page = call("GET", "/", token=None, headers=headers)
    assert not any(name.lower().startswith("access-control") for name in page.headers)
    call("POST", "kbs", 403, token=None, headers=headers, json={"name": "a"})
    headers["X-CSRF-Token"] = re.search('name="csrf" content="(.*?)"', page.text)[1]
    call("POST", "kbs", 201, token=None, headers=headers, json={"name": "a"})


def test_records_get_the_verdicts_of_the_python_api(service, call):
    records = [
        {"n": n, "State": cell} for n, cell in enumerate(["TN", "Tennesee", "Mars", None, 5])
    ]
    mapping = {"State": "us-ca-state"}
    frame = dqs.cleanse(pd.DataFrame(records, dtype=object), "reference", mapping).astype(object)
    expected = frame.where(frame.notna(), None).to_dict("records")

    def cleansed(records):
        body = {"map": mapping, "records": records}
        return call("POST", "kbs/reference/cleanse", token=service.read, json=body).json()

    assert cleansed(records) == {"kb": "reference", "records": expected}
    assert [cleansed([record])["records"][0] for record in records] == expected


def test_numbers_keep_all_their_digits(geo, call):
    dqs.domain.create("geo", "price", type="decimal")
    record = '{"p": 1234567890123456.78, "other": [12345678901234567890.12, 1e-400, 0.5]}'
    body = f'{{"map": {{"p": "price"}}, "records": [{record}]}}'
    for _ in range(2):  # the second takes the quick path
        answer = call("POST", "kbs/geo@draft/cleanse", data=body)
        [result] = answer.json(parse_float=str)["records"]
        assert result["p_Output"] == "1234567890123456.78"
        assert result["other"] == ["12345678901234567890.12", "1E-400", "0.5"]
    call("POST", "kbs/geo@draft/cleanse", 422, data=body.replace("1e-400", "1e999999999"))


def test_a_publish_takes_effect_and_each_answer_is_of_one_version(geo, call):
    body = {"map": {"s": "state"}, "records": [{"s": "AB"}, {"s": "Alberta"}], "data_only": True}

    def ask(_=None):
        answer = call("POST", "kbs/geo/cleanse", json=body).json()
        return answer["kb"], *(record["s"] for record in answer["records"])

    assert ask() == ("geo@1", "AB", "AB")
    call("POST", "kbs/geo/domains/state/values", json={"action": "lead", "values": ["Alberta"]})
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(ask, range(30))
        dqs.kb.publish("geo")
        assert set(answers) <= {("geo@1", "AB", "AB"), ("geo@2", "Alberta", "Alberta")}
    assert ask() == ("geo@2", "Alberta", "Alberta")
    call("POST", "kbs/geo/cleanse", json=body | {"records": [{"s": "AB"}]})
    for _ in range(600):  # a run that met a locked store is saved a little later
        if len(dqs.runs.list()) >= 32:
            break
        time.sleep(0.1)
    assert len(dqs.runs.list()) == 32


def test_values_are_searched_and_paged(any_store, geo, call):
    dqs.value.add("geo", "state", "QC", "Québec 100%")
    dqs.kb.publish("geo")
    for kb in "geo", "geo@2":
        page = call("GET", f"kbs/{kb}/domains/state/values?offset=1&limit=1").json()
        assert (page["total"], page["groups"][0]["synonyms"]) == (3, ["Québec 100%"])
        for search in "QUÉBEC", "%":
            found = call("GET", f"kbs/{kb}/domains/state/values", params={"search": search}).json()
            assert [group["value"] for group in found["groups"]] == ["QC"]


def test_terms_and_errors(geo, call):
    texts = ["The door is open.", "Shut the doors in Alberta."]
    assert call("POST", "terms/extract", json={"texts": texts}).json()["terms"] == [
        {"Term": "door", "Score": 2}
    ]
    found = call(
        "POST", "terms/lookup", json={"texts": texts, "kb": "geo", "domain": "state"}
    ).json()
    assert found == {"kb": "geo@1", "hits": [{"Row": 1, "Term": "AB", "Frequency": 1}]}
    call("POST", "terms/lookup", 422, json={"texts": texts, "terms": "/etc/passwd"})
    failed = call("POST", "kbs/geo/explain", 404, json={"domain": "stat", "value": "x"}).json()
    assert failed["error"].endswith("Did you mean 'state'?")


def test_uploads_are_limited_while_streaming_and_cleaned_up(geo, call):
    def stored():
        return [path for path in Path("temp").rglob("*") if path.is_file()]

    call("POST", "uploads?name=a.csv", 413, data=(b"x" * 65536 for _ in range(17)))
    assert stored() == []
    id = call("POST", "uploads?name=../../a.csv", 201, data=b"s\nAlberta\n").json()["id"]
    call("GET", f"uploads/{id}/result", 409)
    call(
        "POST",
        f"uploads/{id}/cleanse",
        202,
        json={"kb": "geo", "map": {"s": "state"}, "data_only": True},
    )
    while (status := call("GET", f"uploads/{id}").json())["state"] == "running":
        time.sleep(0.05)
    assert (status["name"], status["kb"]) == ("a.csv", "geo@1")
    assert call("GET", f"uploads/{id}/result").text == "s\nAB\n"
    call("DELETE", f"uploads/{id}", 204)
    assert stored() == []


def cleansed_upload(call, content, **options):
    """Return the upload's last status."""
    id = call("POST", "uploads?name=a.csv", 201, data=content).json()["id"]
    body = {"kb": "reference", "map": {"s": "us-ca-state"}, "data_only": True, **options}
    call("POST", f"uploads/{id}/cleanse", 202, json=body)
    while (status := call("GET", f"uploads/{id}").json())["state"] == "running":
        time.sleep(0.05)
    return status


def test_an_upload_is_read_and_written_as_the_request_says(call):
    options = {"encoding": "cp1251", "delimiter": "|", "quotes": False, "bom": True}
    status = cleansed_upload(call, 's|n\nOhio|"Я\n'.encode("cp1251"), **options)
    result = call("GET", f"uploads/{status['id']}/result")
    assert result.content == 's,n\nOH,"""Я"\n'.encode("utf-8-sig")


def test_a_reading_option_that_makes_no_sense_is_named(call):
    for options in {"encoding": "base64"}, {"encoding": "a\0"}, {"delimiter": "ab"}:
        error = cleansed_upload(call, b"s\nOhio\n", **options)["error"]
        assert "encoding" in error or "delimiter" in error


def test_a_fault_late_in_a_file_leads_back_to_the_reading_options(call):
    content = b"s,n\n" + b"Ohio,1\n" * 3 + b"Ohio,\xff\n"
    status = cleansed_upload(call, content, encoding="utf-8")
    link = re.search(r'href="(\?kb=.*?)"', call("GET", f"/uploads/{status['id']}").text)[1]
    page = call("GET", f"/uploads/{status['id']}{html.unescape(link)}").text
    assert '<option value="utf-8" selected>' in page
    assert "“Encoding”" in page


def test_schemathesis_finds_no_server_error(geo, service):
    Path("schemathesis.toml").write_text(
        '[parameters]\n"path.kb" = "geo"\n"path.domain" = "state"\n'
    )
    options = "--checks not_a_server_error --seed 1 --max-examples 25 --phases coverage,fuzzing"
    done = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *f"run {service.url}/api/v1/openapi.json {options} --suppress-health-check all".split(),
            *("-H", f"Authorization: Bearer {service.edit}"),
        ],
        capture_output=True,
        text=True,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
    )
    assert done.returncode == 0, done.stdout[-5000:]
