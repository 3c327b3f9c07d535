"""The description of a cleanse is plain data, and is checked as a whole."""

import json
import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest

import dqs
from dqs.jobs.cleanse.description import CleanseJob
from dqs.jobs.faults import JobError
from dqs.jobs.output import Output
from dqs.tables.places import Source

SIMPLEST = {"kb": "reference", "map": {"State": "us-ca-state"}}
URL = "postgresql://me:hunter22@localhost/crm"
FULL = {
    **SIMPLEST,
    "data_only": True,
    "auto_correct": 0.99,
    "suggest": 0,
    "propose": True,
    "source": {"location": "in.csv", "delimiter": ";", "header_row": 2, "quotes": False},
    "output": {"location": URL, "to_table": "clean", "append": True, "overwrite": True},
    "rejects": "bad.csv",
    "report": "report.html",
    "summary": "summary.json",
    "fail_on": ["invalid", "new:2.5"],
}


def faults_of(data):
    with pytest.raises(JobError) as raised:
        CleanseJob.from_data(data)
    return [fault.message for fault in raised.value.faults]


@pytest.mark.parametrize("data", [SIMPLEST, FULL, SIMPLEST | {"source": {"location": "-"}}])
def test_a_job_goes_to_plain_data_and_back(data):
    job = CleanseJob.from_data(data)
    assert job.to_data() == data
    assert CleanseJob.from_data(json.loads(json.dumps(job.to_data()))) == job


def test_an_output_with_no_options_is_not_lost_on_the_way():
    job = CleanseJob(**SIMPLEST, source=Source("in.csv"), output=Output())
    assert CleanseJob.from_data(job.to_data()).destinations.result.name == "standard output"


def test_a_job_cannot_be_changed_once_it_is_checked():
    mapping = {"State": "us-ca-state"}
    job = CleanseJob(kb="reference", map=mapping)
    mapping.clear()
    assert job.map == {"State": "us-ca-state"}
    with pytest.raises(FrozenInstanceError):
        job.suggest = 8


def test_all_faults_are_told_at_once():
    wrong = {"map": {}, "sugest": 0.5, "auto_correct": 8, "fail_on": ["bad", "new:101"]}
    faults = faults_of(FULL | wrong | {"output": {"append": True}})
    expected = ["Did you mean 'suggest'?", "Map at least one", "auto_correct= cannot be 8"]
    expected += ["cannot be 'bad'", "cannot be 'new:101'", "--append is for a database table"]
    assert len(faults) == len(expected)
    for fault, complaint in zip(faults, expected, strict=True):
        assert complaint in fault


def test_a_faulty_source_does_not_hide_the_other_faults():
    faults = faults_of(FULL | {"source": {"location": "in.csv", "header_row": "2"}, "kb": 5})
    assert faults == [
        "--header-row cannot be '2'. Give a whole number.",
        "kb= cannot be 5. Give a text.",
    ]


def test_a_missing_option_does_not_hide_the_other_faults():
    faults = faults_of({"suggest": 8})
    assert [fault.split()[0] for fault in faults] == ["kb=", "Map", "suggest="]


def test_the_error_survives_the_way_from_another_process():
    with pytest.raises(JobError) as raised:
        CleanseJob(**SIMPLEST, suggest=8, data_only="no")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.problems) == (str(raised.value), raised.value.problems)


@pytest.mark.parametrize(
    "option",
    [
        {"kb": None},
        {"kb": 5},
        {"map": ["State"]},
        {"map": {"State": 5}},
        {"data_only": "no"},
        {"data_only": np.array([True, False])},
        {"propose": []},
        {"auto_correct": "0.9"},
        {"suggest": True},
        {"suggest": float("nan")},
    ],
    ids=str,
)
def test_an_option_of_the_wrong_type_is_an_error_of_dqs(option):
    with pytest.raises(dqs.DqsError):
        dqs.cleanse(pd.DataFrame({"State": ["TN"]}), **SIMPLEST | option)


def test_a_flag_may_come_from_numpy():
    assert CleanseJob(**SIMPLEST, data_only=np.True_).data_only is True


def test_beside_append_overwrite_means_the_files():
    places = CleanseJob.from_data(FULL).destinations
    assert (places.result.append, places.result.overwrite) == (True, False)
    assert places.rejects.overwrite and places.report.overwrite and places.summary.overwrite


def test_a_password_is_shown_neither_by_a_job_nor_by_its_faults():
    job = CleanseJob.from_data(FULL | {"rejects": URL, "rejects_table": "bad"})
    faults = faults_of(FULL | {"rejects": [URL], "data_only": URL})
    assert "hunter22" not in f"{job!r} {faults}"
