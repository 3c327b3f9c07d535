"""Creating a domain with a type and its options over HTTP, and cleansing with it."""

import re

import pytest


@pytest.fixture(scope="module")
def typed_kb(program):
    """The name of a knowledge base whose draft has domains of phones and of IBANs."""
    name = "typed"
    if name not in [kb["name"] for kb in program.get("kbs").json()]:
        program.post("kbs", 201, json={"name": name})
        phone = {"name": "phone", "type": "phone", "region": "gb", "format": "international"}
        program.post(f"kbs/{name}/domains", 201, json=phone)
        iban = {"name": "iban", "type": "id", "scheme": "iban"}
        program.post(f"kbs/{name}/domains", 201, json=iban)
    return name


def test_records_are_cleansed_by_a_domains_options(typed_kb, program):
    body = {
        "map": {"tel": "phone", "account": "iban"},
        "records": [{"tel": "02079460958", "account": "gb82west12345698765432"}],
    }
    [record] = program.post(f"kbs/{typed_kb}@draft/cleanse", json=body).json()["records"]
    assert record["tel_Output"] == "+44 20 7946 0958"
    assert record["account_Output"] == "GB82 WEST 1234 5698 7654 32"


def test_a_wrong_option_is_refused_with_the_nearest_name(typed_kb, program):
    body = {"name": "fax", "type": "phone", "region": "UK"}
    assert "'GB'" in program.post(f"kbs/{typed_kb}/domains", 422, json=body).json()["error"]


def test_a_domains_page_shows_its_options(typed_kb, steward):
    page = steward.get(f"/kbs/{typed_kb}/domains/phone").text
    assert re.search("Type: phone.*Region: GB.*Format: international", page)
