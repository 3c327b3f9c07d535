"""An explanation names an option in the words of the face that shows it."""

import json

import pytest

import dqs


@pytest.fixture
def days(geo):
    dqs.domain.create("geo", "day", type="date")


def test_python_names_the_option_that_would_decide_as_a_keyword(days):
    [explanation] = dqs.explain("geo@draft", "day", "03/04/2024")
    assert explanation.steps["Type and rules"].endswith("The domain's locale= would decide.")


def test_the_command_line_names_it_as_a_flag(days, run):
    [explanation] = json.loads(run("explain geo@draft day 03/04/2024 --json").stdout)
    assert explanation["steps"]["Type and rules"].endswith("The domain's --locale would decide.")


def test_no_option_is_named_where_none_would_decide(days):
    [explanation] = dqs.explain("geo@draft", "day", "31224")
    assert explanation.steps["Type and rules"] == f"{explanation.reason}."
