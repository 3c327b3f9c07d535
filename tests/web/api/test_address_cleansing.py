"""Standardizing addresses over HTTP."""

from tests.web.client import Client


def test_an_address_is_standardized_or_left_with_its_suggestion(shared_service):
    reader = Client.with_token(shared_service, shared_service.read)
    records = [{"A": "2820 West North Avenue"}, {"A": "100 Fox Hollow"}]
    body = {"map": {"A": "us-address"}, "records": records}
    clear, unclear = reader.post("kbs/reference/cleanse", json=body).json()["records"]
    assert clear["A_Output"] == "2820 W NORTH AVE"
    assert (unclear["A_Output"], unclear["A_Suggestion"]) == ("100 Fox Hollow", "100 FOX HOLW")
