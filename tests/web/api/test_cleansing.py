"""Cleansing records and explaining verdicts over HTTP."""

import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import dqs
from tests.web.client import Client

LONG_NUMBERS = (
    '{"map": {"p": "price"}, "records":'
    ' [{"p": 1234567890123456.78, "other": [12345678901234567890.12, 1e-400, 0.5]}]}'
)


@pytest.fixture(scope="module")
def prices(shared_store):
    """The name of a draft that has the decimal domain `price`."""
    if "prices" not in [entry.name for entry in dqs.kb.list(store=shared_store)]:
        dqs.kb.create("prices", store=shared_store)
        dqs.domain.create("prices", "price", type="decimal", store=shared_store)
    return "prices@draft"


def test_records_get_the_verdicts_of_the_python_api(shared_service):
    cells = ["TN", "Tennesee", "Mars", None, 5]
    records = [{"n": number, "State": cell} for number, cell in enumerate(cells)]
    mapping = {"State": "us-ca-state"}
    frame = dqs.cleanse(pd.DataFrame(records, dtype=object), "reference", mapping).astype(object)
    expected = frame.where(frame.notna(), None).to_dict("records")
    reader = Client.with_token(shared_service, shared_service.read)

    def cleansed(records):
        body = {"map": mapping, "records": records}
        return reader.post("kbs/reference/cleanse", json=body).json()

    assert cleansed(records) == {"kb": "reference", "records": expected}
    assert [cleansed([record])["records"][0] for record in records] == expected


@pytest.mark.parametrize("record_count", [1, 2])
@pytest.mark.parametrize(("cell", "confidence"), [("Canada", 1), ("Qqqq", 0)])
def test_a_whole_confidence_is_written_without_a_point(program, record_count, cell, confidence):
    body = {"map": {"c": "country"}, "records": [{"c": cell}] * record_count}
    records = program.post("kbs/reference/cleanse", json=body).json(parse_float=str)["records"]
    assert records[0]["c_Confidence"] == confidence


def test_numbers_keep_all_their_digits(program, prices):
    for _ in range(2):  # the second takes the quick path
        answer = program.post(f"kbs/{prices}/cleanse", data=LONG_NUMBERS)
        [record] = answer.json(parse_float=str)["records"]
        assert record["p_Output"] == "1234567890123456.78"
        assert record["other"] == ["12345678901234567890.12", "1E-400", "0.5"]


def test_a_number_too_large_to_write_out_is_refused(program, prices):
    program.post(f"kbs/{prices}/cleanse", 422, data=LONG_NUMBERS.replace("1e-400", "1e999999999"))


def test_a_wrong_domain_gets_the_nearest_name(program):
    failure = program.post("kbs/geo/explain", 404, json={"domain": "stat", "value": "x"}).json()
    assert failure["error"].endswith("Did you mean 'state'?")


def test_during_a_publish_each_batch_is_of_one_version_and_is_recorded(geo, client):
    body = {"map": {"s": "state"}, "records": [{"s": "AB"}, {"s": "Alberta"}], "data_only": True}

    def version_and_outputs(_=None):
        answer = client.post("kbs/geo/cleanse", json=body).json()
        return answer["kb"], *(record["s"] for record in answer["records"])

    before = ("geo@1", "AB", "AB")
    after = ("geo@2", "Alberta", "Alberta")
    assert version_and_outputs() == before
    client.post("kbs/geo/domains/state/values", json={"action": "lead", "values": ["Alberta"]})
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(version_and_outputs, range(30))
        dqs.kb.publish("geo")
        assert set(answers) <= {before, after}
    assert version_and_outputs() == after

    client.post("kbs/geo/cleanse", json=body | {"records": [{"s": "AB"}]})  # one record is no run
    batches_sent = 1 + 30 + 1
    for _ in range(600):  # a run that met a locked store is saved a little later
        if len(dqs.runs.list()) >= batches_sent:
            break
        time.sleep(0.1)
    assert len(dqs.runs.list()) == batches_sent
