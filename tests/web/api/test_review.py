"""The routes of the review queue."""

import csv
import io

import dqs
from dqs.jobs.review import proposing
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Proposal
from tests.web.client import Client


def offer(values, count=1):
    proposals = [Proposal("state", value, count) for value in values]
    proposing.propose(Session(), "geo", proposals, "test some")


def test_a_long_list_is_counted_before_all_of_it_is_decided(geo, client):
    offer([f"rare {number}" for number in range(1_010)])
    offer(["common"], count=9)
    assert client.get("review").json() == {"waiting": {"geo": {"state": 1_011}}}
    page = client.get("kbs/geo/candidates?max_count=1&limit=2&sort=-value&target=").json()
    assert (page["total"], page["has_more"], page["fingerprint"]) == (1_000, True, None)
    assert [candidate["value"] for candidate in page["candidates"]] == ["rare 999", "rare 998"]
    assert "1 to 50 of more than 1,000" in client.get("/kbs/geo/review?max_count=1").text

    client.post("kbs/geo/decisions/all", 422, json={"filter": {"max_cuont": 1}})
    body = {"filter": {"max_count": 1}, "action": "reject"}
    [choice] = client.post("kbs/geo/decisions/all", 409, json=body).json()["choices"]
    assert choice["label"] == "Reject all 1,010"
    assert (
        client.post("kbs/geo/decisions/all", json=body | choice["body"]).json()["decided"] == 1_010
    )
    assert [candidate.value for candidate in dqs.review.list("geo")] == ["common"]
    log = client.get("kbs/geo/decisions?offset=1009").json()
    assert (log["total"], log["has_more"]) == (1_010, False)
    assert [decision["decided_by"] for decision in log["decisions"]] == ["the service"]


def test_a_refusal_names_ids_to_a_program_and_values_to_a_steward(geo, service, client):
    offer(["Ohio"])
    [candidate] = dqs.review.list("geo")
    body = {"decisions": [{"id": candidate.id}], "action": "synonym"}
    fault = "Say which value 'Ohio' is the synonym of."
    for caller, problem in (client, f"{candidate.id}: {fault}"), (Client.signed_in(service), fault):
        assert caller.post("kbs/geo/decisions", 409, json=body).json()["problems"] == [problem]


def test_a_sheet_goes_out_and_comes_back(geo, client):
    offer(["Québec", "=1+1", "Ohio"])
    download = client.get("kbs/geo/review-sheet?format=csv&search=e")
    assert "geo-review.csv" in download.headers["content-disposition"]
    heading, row = csv.reader(download.content.decode("utf-8-sig").splitlines())
    assert "'=1+1" in client.get("kbs/geo/review-sheet?format=csv").text

    def upload(decision, status):
        row[heading.index("Decision")] = decision
        sheet = io.StringIO()
        csv.writer(sheet, delimiter=";").writerows([heading, row])
        content = sheet.getvalue().encode("cp1252")
        return client.post("kbs/geo/review-sheet?name=back.csv", status, data=content).json()

    refusal = upload("maybe", 422)
    assert "back.csv" in refusal["error"]
    assert "'maybe' is not a decision" in refusal["problems"][0]
    assert upload("Approve", 200)["decided"] == 1
    assert "decided already" in upload("Approve", 200)["warnings"][0]
    assert [decision.value for decision in dqs.review.log("geo")] == ["Québec"]
