"""The Reconciliation API, on a real server."""

import json
import random
import re
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest
import requests

import dqs
from dqs.web.reconcile.origins import allowed_origins
from tests import servers
from tests.web.client import Client

TOKEN = "a+reading/token+of+the+tests=="
EDIT_TOKEN = "the-editing-token-of-the-tests"
OPENREFINE = "http://127.0.0.1:3333"
AWKWARD = "R&D #1? 50% a/b $& <b>é</b>"
GEO = "/reconcile/my geo"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = tmp_path_factory.mktemp("reconcile") / "store.db"
    dqs.kb.create("my geo", store=store)
    for domain, *groups in [
        ("state", ["TN", "Tennessee"], ["GA", "Georgia"], ["MA", "Massachusetts"]),
        ("country", ["Georgia"], ["Australia"], [AWKWARD, "awkward"]),
    ]:
        dqs.domain.create("my geo", domain, store=store)
        for group in groups:
            dqs.value.add("my geo", domain, *group, store=store)
    dqs.domain.create("my geo", "amount", type="integer", store=store)
    dqs.kb.publish("my geo", store=store)
    dqs.value.add("my geo", "state", "AB", "Alberta", store=store)
    dqs.kb.create("unpublished", store=store)
    dqs.user.add("vi", role="viewer", store=store)
    return store


@pytest.fixture(scope="module")
def service(store):
    variables = {"DQS_STORE": str(store), "DQS_READ_TOKEN": TOKEN, "DQS_EDIT_TOKEN": EDIT_TOKEN}
    with servers.service("--reconcile", **variables) as started:
        yield started


@pytest.fixture
def reader(service):
    return Client.with_token(service, TOKEN)


@pytest.fixture
def stranger(service):
    return Client(service)


def results(client, queries, path=GEO):
    batch = {f"q{number}": query for number, query in enumerate(queries)}
    answer = client.post(path, data={"queries": json.dumps(batch)}).json()
    assert list(answer) == list(batch)
    return [entry["result"] for entry in answer.values()]


def briefly(client, text, **query):
    [candidates] = results(client, [{"query": text, **query}])
    return [(candidate["id"], candidate["match"]) for candidate in candidates]


def path_of(service, url):
    assert url.startswith(service.url)
    return url.removeprefix(service.url)


def test_it_is_off_unless_asked_for(program):
    program.get("/reconcile/geo", 404)
    preflight = {"Origin": OPENREFINE, "Access-Control-Request-Method": "POST"}
    answer = program.request("OPTIONS", "/reconcile/geo", 404, headers=preflight)
    assert "access-control-allow-origin" not in answer.headers


def test_the_manifest_offers_the_domains_that_list_values(reader):
    manifest = reader.get(GEO).json()
    assert manifest["versions"] == ["0.2"]
    assert [each["id"] for each in manifest["defaultTypes"]] == ["country", "state"]
    assert manifest["name"] and manifest["identifierSpace"] and manifest["schemaSpace"]
    assert "token=" not in json.dumps(manifest)


def test_a_batch_is_answered_alike_by_post_and_by_get(reader):
    batch = {"queries": json.dumps({"a": {"query": "tennessee", "type": "state"}})}
    candidate = {
        "id": "state:TN",
        "name": "TN",
        "description": "Corrected to leading value",
        "type": [{"id": "state", "name": "state"}],
        "score": 1,
        "match": True,
        "features": [],
    }
    assert reader.post(GEO, data=batch).json() == {"a": {"result": [candidate]}}
    assert reader.get(GEO, params=batch).json() == {"a": {"result": [candidate]}}


@pytest.mark.parametrize("domain", ["country", "us-ca-state", "currency-code"])
def test_matches_and_scores_are_those_of_a_cleanse(reader, domain):
    chance = random.Random(1)
    cells = ["No", "all", "44", "L.A.", "N.Y.", "n/a", "", " ", "TÃ¼rkiye", "Narnia", "a\x00b"]
    for value in chance.sample(dqs.value.list("reference", domain), 60):
        cut = chance.randrange(len(value.text))
        cells += [value.text, value.text.lower(), value.text[:cut] + value.text[cut + 1 :]]
    cleansed = dqs.cleanse(pd.DataFrame({"x": cells}), kb="reference", map={"x": domain})
    queries = [{"query": cell, "type": domain} for cell in cells]
    answers = results(reader, queries, "/reconcile/reference")
    assert {"Correct", "Corrected", "Suggested"} <= set(cleansed["x_Status"])
    for row, candidates in zip(cleansed.itertuples(), answers, strict=True):
        matches = [(each["name"], each["score"]) for each in candidates if each["match"]]
        if row.x_Status in ("Correct", "Corrected") and row.x_Output.strip():
            assert matches == [(row.x_Output, row.x_Confidence)], row
        else:
            assert matches == [], row
        if row.x_Status == "Suggested":
            best = candidates[0]
            assert (best["name"], best["score"]) == (row.x_Suggestion, row.x_Confidence), row
        scores = [each["score"] for each in candidates]
        assert scores == sorted(scores, reverse=True)


def test_a_query_with_no_type_matches_only_if_one_domain_claims_it(reader):
    both = [("country:Georgia", False), ("state:GA", False)]
    assert briefly(reader, "Tennessee") == [("state:TN", True)]
    assert briefly(reader, "Tennessee", type="") == [("state:TN", True)]
    assert briefly(reader, "Georgia") == both
    assert briefly(reader, "Georgia", type=["state", "country"]) == both
    assert briefly(reader, "Georgia", limit=1) == both[:1]
    assert briefly(reader, "Georgia", type=["state", "STATE"]) == [("state:GA", True)]


def test_a_real_value_near_a_listed_one_is_no_match(reader):
    assert not any(is_match for _, is_match in briefly(reader, "Austria", type="country"))


def test_a_domain_with_no_list_has_no_entities(reader):
    assert briefly(reader, "12", type="amount") == []


def test_a_draft_is_never_served(reader):
    assert briefly(reader, "Alberta", type="state") == []
    assert reader.get(f"{GEO}/suggest/entity?prefix=Alb").json() == {"result": []}
    reader.get(f"{GEO}/preview/state:AB", 404)
    for path in "", "/suggest/entity", "/suggest/type", "/preview/state:AB":
        reader.get(f"{GEO}@Draft{path}", 404)
    reader.get("/entities/my geo%2540draft/state:AB", 404)
    assert "draft" not in reader.get("/reconcile/unpublished", 404).text


def test_a_publish_takes_effect_and_ids_last(reader, store):
    dqs.kb.create("shop", store=store)
    dqs.domain.create("shop", "size", store=store)
    dqs.value.add("shop", "size", "Extra large", store=store)
    dqs.kb.publish("shop", store=store)
    queries = [{"query": "extra large"}, {"query": "XL"}]
    [[first], []] = results(reader, queries, "/reconcile/shop")
    dqs.value.add("shop", "size", "Extra large", "XL", store=store)
    dqs.kb.publish("shop", store=store)
    [[second], [synonym]] = results(reader, queries, "/reconcile/shop")
    assert first["id"] == second["id"] == synonym["id"] == "size:Extra%20large"
    assert results(reader, queries, "/reconcile/shop@1") == [[first], []]


def test_nothing_is_recorded_or_queued(reader, store):
    runs = dqs.runs.list(store=store)
    briefly(reader, "Tennesse", type="state")
    assert dqs.runs.list(store=store) == runs
    assert len(dqs.review.list("my geo", store=store)) == 0


def test_entities_and_types_are_suggested(reader):
    def suggested(kind, **parameters):
        answer = reader.get(f"{GEO}/suggest/{kind}", params=parameters).json()
        return [each["id"] for each in answer["result"]]

    assert suggested("entity", prefix="geo") == ["country:Georgia", "state:GA"]
    assert suggested("entity", prefix="geo", cursor=1) == ["state:GA"]
    assert suggested("entity", prefix="geo", type="state") == ["state:GA"]
    assert suggested("entity", prefix="Masachusets") == ["state:MA"]
    assert suggested("type", prefix="") == ["country", "state"]
    assert suggested("type", prefix="ST") == ["state"]


def test_an_address_with_a_token_is_all_that_a_client_needs(service, stranger, reader):
    manifest = stranger.get(f"{GEO}?token={TOKEN}").json()
    [[candidate]] = results(stranger, [{"query": "awkward"}], f"{GEO}?token={TOKEN}")
    assert candidate["name"] == AWKWARD
    for suggest in manifest["suggest"].values():
        path = path_of(service, suggest["service_url"] + suggest["service_path"])
        assert stranger.get(path, params={"prefix": "t"}).json()["result"]

    as_specified = manifest["preview"]["url"].replace("{{id}}", quote(candidate["id"], safe=""))
    as_openrefine = quote(manifest["preview"]["url"].replace("{{id}}", candidate["id"]), ":/?=+")
    for url in as_specified, as_openrefine:
        preview = stranger.get(path_of(service, url))
        assert "&lt;b&gt;é" in preview.text and "<b>" not in preview.text
        assert TOKEN not in preview.text
        assert preview.headers["referrer-policy"] == "no-referrer"
        assert f"frame-ancestors {OPENREFINE} " in preview.headers["content-security-policy"]

    assert "token" not in manifest["view"]["url"] + manifest["identifierSpace"]
    view = path_of(service, manifest["view"]["url"].replace("{{id}}", quote(candidate["id"])))
    stranger.get(view, 303)
    link = re.search('class="button" href="(.*?)"', reader.get(view).text)[1]
    assert "awkward" in reader.get(link).text


@pytest.mark.parametrize("path", ["", "/suggest/entity", "/suggest/type", "/preview/state:TN"])
def test_every_route_needs_a_token(stranger, path):
    stranger.get(GEO + path, 401)
    assert "a-wrong-one" not in stranger.get(f"{GEO}{path}?token=a-wrong-one", 401).text


def test_a_token_that_can_edit_is_not_taken_from_an_address(service, stranger):
    assert EDIT_TOKEN not in stranger.get(f"{GEO}?token={EDIT_TOKEN}", 403).text
    Client.with_token(service, EDIT_TOKEN).get(GEO)


def test_a_viewers_token_works_until_it_is_revoked_and_only_here(stranger, store):
    token = dqs.token.create("vi", store=store)
    stranger.get(f"{GEO}?token={token.secret}")
    stranger.get(f"kbs?token={token.secret}", 401)
    dqs.token.revoke(token.id, store=store)
    stranger.get(f"{GEO}?token={token.secret}", 401)


def test_only_listed_origins_may_read_and_only_these_routes(reader, stranger):
    def allowed(client, path, origin, method="GET", **headers):
        answer = client.request(method, path, None, {"Origin": origin, **headers})
        assert "access-control-allow-credentials" not in answer.headers
        return answer.headers.get("access-control-allow-origin")

    preflight = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    assert allowed(reader, GEO, OPENREFINE) == OPENREFINE
    assert allowed(stranger, GEO, OPENREFINE) == OPENREFINE
    assert allowed(stranger, GEO, OPENREFINE, "OPTIONS", **preflight) == OPENREFINE
    assert allowed(reader, GEO, "http://other.example") is None
    assert allowed(stranger, GEO, "null", "OPTIONS", **preflight) is None
    for path in "kbs", "/", "/entities/reference/country:Peru":
        assert allowed(reader, path, OPENREFINE) is None
        assert allowed(stranger, path, OPENREFINE, "OPTIONS", **preflight) is None
    assert reader.get(f"{GEO}?callback=steal").text.startswith("{")


def test_with_no_users_it_takes_the_printed_token_and_no_cookie(workspace):
    with servers.service("--reconcile", "--allow-origin", "HTTPS://Refine.example:443/") as service:
        path = f"/reconcile/reference?token={service.read}"
        for origin, is_allowed in ("https://refine.example", True), (OPENREFINE, False):
            headers = Client(service).get(path, headers={"Origin": origin}).headers
            assert ("access-control-allow-origin" in headers) == is_allowed
        Client(service).get("/reconcile/reference", 401)
        Client.signed_in(service).get("/reconcile/reference", 401)


@pytest.mark.parametrize("origin", ["*", "null", "localhost:3333", "http://a/b", "http://a;b"])
def test_what_is_not_an_origin_is_refused(origin):
    with pytest.raises(dqs.DqsError, match="is not an origin"):
        allowed_origins([origin])


@pytest.mark.parametrize(
    ("queries", "status", "words"),
    [
        ("", 422, "the field `queries`"),
        ("{", 422, "not JSON"),
        ("[" * 5000, 422, "not JSON"),
        ('{"a": {"query": "\\ud800"}}', 422, "not JSON"),
        (b"\xff", 422, "not text"),
        ("[]", 422, "an object"),
        ('{"a": "TN"}', 422, "a: "),
        ('{"a": {}}', 422, "has no `query`"),
        ('{"a": {"query": "TN", "limit": 0}}', 422, "a.limit"),
        ('{"a": {"query": "TN", "typ": "state"}}', 422, "a.typ"),
        ('{"a": {"query": "TN", "type": "stat"}}', 404, "Did you mean 'state'"),
        (json.dumps({"a": {"query": "x" * 10_001}}), 413, "10,000 characters"),
        (json.dumps({key: {"query": "TN"} for key in range(501)}), 413, "500 queries"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_with_its_cause(reader, queries, status, words):
    assert words in reader.post(GEO, status, data={"queries": queries}).text


def test_a_large_body_is_refused_unread(reader):
    assert "2 MB" in reader.post(GEO, 413, headers={"Content-Length": str(3 << 20)}).text


@pytest.mark.filterwarnings("ignore:The inplace keyword")
def test_the_reconciler_package_is_served(service, monkeypatch):
    reconciler = pytest.importorskip("reconciler")
    monkeypatch.setattr(np, "NaN", np.nan, raising=False)  # it uses this name of NumPy 1
    monkeypatch.setattr(reconciler.webutils.http, "trust_env", False)
    address = f"{service.url}/reconcile/reference?token="
    column = pd.Series(
        ["Tenn.", "Tennesee", "L.A.", None, *["AL", "AK", "AZ", "AR", "CA", "CO", "CT", "DE"]]
    )
    with reconciler.webutils.http:
        table = reconciler.reconcile(column, "us-ca-state", reconciliation_endpoint=address + TOKEN)
        with pytest.raises(requests.HTTPError):
            reconciler.reconcile(column, reconciliation_endpoint=address + "wrong")
    assert list(table["name"][:2]) == ["TN", "TN"]
    assert list(table["match"]) == [True, True, False, *[True] * 8]
    assert set(table["type_id"]) == {"us-ca-state"}
