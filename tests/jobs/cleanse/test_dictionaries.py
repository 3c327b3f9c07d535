"""Cleansing records that are dictionaries, each by its own field names."""

from decimal import Decimal

import pytest

import dqs
from dqs.errors import InputError, NotFoundError
from dqs.jobs.cleanse.dictionaries import cleanse_quickly, cleanse_records
from dqs.jobs.knowledge.library import Library
from dqs.jobs.session import Session

STATE = {"State": "us-ca-state"}


def cleansed(records, mapping=STATE, kb="reference", data_only=True):
    return cleanse_records(
        Session(), Library(Session()).get(kb), records, mapping, data_only=data_only
    )


@pytest.mark.parametrize("data_only", [True, False])
def test_a_record_gets_the_same_answer_alone_and_among_others(workspace, data_only):
    records = [
        {"State": "TN"},
        {"state": "Tenn."},
        {"Id": 1, " STATE ": "Ohio"},
        {"state": "not this one", "State": "Texas"},
        {"State": 5},
    ]
    together = cleansed(records, data_only=data_only)
    assert together == [cleansed([record], data_only=data_only)[0] for record in records]
    assert together[1]["state" if data_only else "State_Output"] == "TN"
    loaded = Library(Session()).get("reference")
    assert cleanse_quickly(loaded, records[1], STATE, data_only) == together[1]


def test_a_field_that_some_records_lack_is_blank_in_those(workspace):
    assert cleansed([{"Id": 1}, {"state": "Ohio"}]) == [{"Id": 1, "State": None}, {"state": "OH"}]


def test_a_field_that_no_record_has_is_an_error(workspace):
    with pytest.raises(NotFoundError, match="Did you mean 'Stat'"):
        cleansed([{"Stat": "TN"}, {"Id": 2}])


def test_two_fields_of_one_record_that_could_be_meant_are_an_error(workspace):
    with pytest.raises(InputError, match="both named 'State'"):
        cleansed([{"State": "TN"}, {"state": "TN", "STATE": "OH"}])


def test_mapped_names_that_differ_only_in_case_stay_apart(workspace):
    mapping = {"c": "country", "C": "us-ca-state"}
    assert cleansed([{"c": "CA"}, {"C": "Ohio"}], mapping) == [
        {"c": "Canada", "C": None},
        {"C": "OH", "c": None},
    ]


@pytest.mark.parametrize("value", [5, 2.5, 5.0, Decimal("1E-400"), True, None, [1], {"a": 1}, "5"])
def test_a_value_that_is_not_changed_keeps_its_type(workspace, value):
    [record] = cleansed([{"State": value}])
    assert repr(record["State"]) == repr(value)


@pytest.mark.parametrize(
    ("domain", "value", "expected"),
    [
        ("price", 1234.5, 1234.5),
        ("price", "1234.5", "1,234.50"),
        ("price", 999, Decimal(9)),
        ("price", -1, None),
        ("size", 1, "small"),
    ],
)
def test_a_number_stays_one_unless_it_is_corrected_to_text(workspace, domain, value, expected):
    dqs.kb.create("shop")
    dqs.domain.create("shop", "price", type="decimal", format="#,##0.00", unknown="correct")
    dqs.value.correct("shop", "price", "999", "9")
    dqs.value.placeholder("shop", "price", "-1")
    dqs.domain.create("shop", "size")
    dqs.value.add("shop", "size", "small", "1")
    assert cleansed([{"x": value}], {"x": domain}, "shop@draft") == [{"x": expected}]


@pytest.mark.parametrize("taken", ["State_Output", "state_output", "RECORD STATUS"])
def test_a_field_that_the_result_needs_is_refused_as_a_column_is(workspace, taken):
    with pytest.raises(InputError, match="The result needs a column"):
        cleansed([{"State": "TN", taken: "mine"}], data_only=False)


def test_several_records_leave_a_run_like_any_other(geo):
    cleansed([{"s": "TN"}, {"s": "Mars"}], {"s": "state"}, "geo")
    [run] = dqs.runs.list()
    assert run.options == {"map": {"s": "state"}, "data_only": True}
    assert run.counts["records"]["Invalid"] == 1
    assert run.counts["columns"] == {"s": run.counts["records"]}
