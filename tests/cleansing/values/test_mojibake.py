"""Cells whose UTF-8 was read in another encoding."""

import pytest

from dqs.cleansing.explanation import explain
from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Kind, Settings, Value

# The UTF-8 of `à`, `í`, `Å` and `Á` ends in a byte that tidying removes or Windows-1252 lacks.
NAMES = ["Türkiye", "Città", "Potosí", "Åland", "Ávila", "d’Ivoire", "Москва", "東京", "IRMÃ"]


@pytest.fixture(scope="module")
def judge():
    values = tuple(Value(name, Kind.LEADING) for name in NAMES)
    return Judge(Domain("place", Settings(guess=False), values))


def misread(text, encoding):
    """Read UTF-8 as browsers do, which give a control for a byte that the encoding lacks."""
    return "".join(bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in text.encode())


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("encodings", [["cp1252"], ["latin-1"], ["cp1252", "latin-1"]])
def test_mojibake_reaches_its_stored_value(judge, name, encodings):
    cell = name
    for encoding in encodings:
        cell = misread(cell, encoding)
    [verdict] = judge.judge([cell])
    assert (verdict.output, verdict.status) == (name, "Corrected")
    assert str(verdict.reason) == "Repaired encoding"


@pytest.mark.parametrize("cell", [" TÃ¼rkiye\u00a0", "\ufeffTÃ¼rkiye", "ï»¿TÃ¼rkiye", "tÃœRKIYE"])
def test_case_and_stray_characters_do_not_hinder_the_repair(judge, cell):
    [verdict] = judge.judge([cell])
    assert verdict.output == "Türkiye"


@pytest.mark.parametrize("cell", ["ZÃ¼rich", "TÃ?rkiye", "T\ufffdrkiye", "TÃ¼rkiyé", "SÃO PAULO"])
def test_a_text_with_no_clear_and_stored_repair_is_left_alone(judge, cell):
    [verdict] = judge.judge([cell])
    assert (verdict.output, verdict.status) == (cell, "New")


def test_a_stored_value_outranks_its_repair():
    values = Value("Ã©", Kind.LEADING), Value("é", Kind.LEADING)
    [verdict] = Judge(Domain("sign", values=values)).judge(["Ã©"])
    assert verdict.status == "Correct"


def test_an_explanation_has_the_step_only_for_mojibake(judge):
    assert "'Türkiye' is the leading value" in explain(judge, "TÃ¼rkiye").steps["Misread encoding"]
    assert "'Zürich', which no value" in explain(judge, "ZÃ¼rich").steps["Misread encoding"]
    assert "Misread encoding" not in explain(judge, "Zürich").steps
