"""Explaining how a value comes to its verdict."""

from collections.abc import Sequence

from dqs.cleansing import explanation
from dqs.cleansing.judges import Judges
from dqs.columnar.cells import render
from dqs.errors import InputError
from dqs.jobs.cleanse.description import check_thresholds
from dqs.jobs.faults import check_type
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_text


def explain(
    session: Session,
    kb: str,
    domain: str,
    *values: object,
    auto_correct: float | None = None,
    suggest: float | None = None,
) -> list[explanation.Explanation]:
    """Give each value's verdict, each step that was tried, and the nearest stored values."""
    if any(isinstance(value, list | tuple) for value in values):
        raise InputError("Give each value as an argument of its own: explain(kb, domain, *values).")
    check_type("kb", kb, str)
    check_type("domain", domain, str)
    check_thresholds(auto_correct, suggest)
    return explain_with(Judges(session.load(kb), auto_correct, suggest), domain, values)


def explain_with(
    judges: Judges, domain: str, values: Sequence[object]
) -> list[explanation.Explanation]:
    """Explain values with a knowledge base that is loaded already."""
    judge = judges.judge(domain)
    explanations = []
    for value in values:
        text = render(value)
        if text:
            text = check_text(text, "value")
        had_type = not isinstance(value, str)
        explanations.append(explanation.explain(judge, text, had_type))
    return explanations
