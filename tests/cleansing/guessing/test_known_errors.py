"""How stored errors and invalid values take part in guessing."""

import pytest

from dqs.knowledge.records import Kind, Value
from tests.cleansing.guessing.domains import DEPARTMENTS, judge_of


def test_a_cell_near_a_known_error_is_corrected_to_its_leading_value():
    judge = judge_of(["Munich"], [Value("Muenchen", Kind.ERROR, "Munich")])
    [verdict] = judge.judge(["Muenchhen"])
    assert (verdict.output, verdict.status) == ("Munich", "Corrected")


def test_a_cell_near_an_invalid_value_is_not_changed():
    judge = judge_of(["Munich"], [Value("Atlantis City", Kind.INVALID)])
    [verdict] = judge.judge(["Atlantiss City"])
    assert (verdict.output, verdict.status) == ("Atlantiss City", "New")


def test_teaching_errors_undoes_no_correction():
    towns = ["TRUMBULL", "NEW HAVEN", "NORTH HAVEN", "STAMFORD", "STRATFORD", "BRIDGEPORT"]
    cells = ["TRUMBUL", "NEWHAVEN", "STAMCORD"]
    errors = {
        "TRUMBULL": ["TRUMBEL", "TRUMBAL", "TRUMBLE", "TRUMBELL", "TURMBUL", "TRUMBIL", "TRUBUL"],
        "NORTH HAVEN": ["NOHAVEN", "N HAVEN"],
        "STAMFORD": ["STAMORD", "STANFORD", "STAMFOD", "STAMFORT"],
        "STRATFORD": ["STATFORD", "STRAFORD"],
    }
    taught = [Value(text, Kind.ERROR, town) for town, texts in errors.items() for text in texts]
    before = judge_of(towns).judge(cells)
    after = judge_of(towns, taught).judge(cells)
    assert [verdict.output for verdict in before] == ["TRUMBULL", "NEW HAVEN", "STAMFORD"]
    assert after == before


@pytest.mark.parametrize("error", ["Bridgepotr", "Brdigeport", "Brdigepota", "Brdigepot"])
def test_an_error_between_a_cell_and_its_value_undoes_no_correction(error):
    values = ["Bridgeport", *DEPARTMENTS]
    [before] = judge_of(values).judge(["Brdigepotr"])
    [after] = judge_of(values, [Value(error, Kind.ERROR, "Bridgeport")]).judge(["Brdigepotr"])
    assert before.output == after.output == "Bridgeport"
    assert after.confidence >= before.confidence
