"""A new value type needs only a class and a line in the registry. A toy type shows it."""

import re
import subprocess
import sys

import pandas as pd
import pytest

import dqs
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Kind, Rule, Settings, Value
from dqs.reasons import Reason, ReasonCode
from dqs.valuetypes.kinds import TEXTS
from dqs.valuetypes.protocol import Reading
from dqs.valuetypes.registry import TYPE_CLASSES


class PinType:
    """Four digits with any signs between them, written as `12-34`. Its values are texts."""

    kind = TEXTS
    is_free_text = False

    def __init__(self, options):
        self._separator = options.format or "-"

    def check_options(self, *, are_new):
        if len(self._separator) > 1:
            raise dqs.DqsError("The format is one sign.")

    def read(self, text, had_type=False):
        digits = re.sub(r"\D", "", text)
        if len(digits) == 3:
            return Reading(fault=Reason(ReasonCode.TOO_FEW_DIGITS), suggestion=f"0{digits}")
        if digits == "1243":
            fault = Reason(ReasonCode.SIMILAR, ("1234",))
            return Reading(fault=fault, suggestion="1234", confidence=0.6)
        if len(digits) != 4:
            return Reading(fault=Reason(ReasonCode.NOT_A_NUMBER))
        return Reading(digits)

    def write(self, value):
        return value[:2] + self._separator + value[2:]


@pytest.fixture(autouse=True)
def pin_type(monkeypatch):
    monkeypatch.setitem(TYPE_CLASSES, "pin", f"{__name__}:PinType")


def judged(cell, **parts):
    [verdict] = Judge(Domain("d", Settings(type="pin"), **parts)).judge([cell])
    return verdict


@pytest.mark.parametrize(
    ("cell", "status", "output", "suggestion"),
    [
        ("12-34", "Correct", "12-34", None),
        ("1 2 3 4", "Corrected", "12-34", None),
        ("12", "Invalid", "12", None),
        ("234", "Invalid", "234", "02-34"),
        ("1243", "Suggested", "1243", "12-34"),
    ],
)
def test_a_types_reading_decides_the_verdict(cell, status, output, suggestion):
    verdict = judged(cell)
    assert (verdict.status, verdict.output, verdict.suggestion) == (status, output, suggestion)


def test_a_stored_value_is_found_however_it_is_written():
    verdict = judged("0.0.0.0", values=(Value("00 00", Kind.PLACEHOLDER),))
    assert verdict.reason.code is ReasonCode.PLACEHOLDER


def test_rules_test_the_text_that_the_type_gives():
    rules = (Rule("r", "begins with 123"),)
    assert judged("1 2 3 4", rules=rules).status == "Corrected"
    assert judged("4 3 2 1", rules=rules).status == "Invalid"


def test_a_type_checks_its_own_options(geo):
    with pytest.raises(dqs.DqsError, match="one sign"):
        dqs.domain.create("geo", "pin", type="pin", format="upper")


def test_a_type_of_texts_writes_text_in_place_of_a_number(geo):
    dqs.domain.create("geo", "pin", type="pin", format="/")
    result = dqs.cleanse(pd.DataFrame({"x": [1234]}), "geo@draft", {"x": "pin"}, data_only=True)
    assert result["x"].tolist() == ["12/34"]


def test_a_domain_of_text_loads_no_other_types_library():
    code = """
import sys
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Rule
Judge(Domain("d", rules=(Rule("r", "length = 1"),))).judge(["a"])
sys.exit("babel" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
