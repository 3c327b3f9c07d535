"""Explaining the verdict on a value."""

from collections.abc import Sequence

from dqs.cleansing import explanation
from dqs.cleansing.plan import Compiled
from dqs.columnar.cells import render
from dqs.errors import InputError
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
    """For each value: its verdict, each step that was tried, and the nearest stored values."""
    if any(isinstance(value, list | tuple) for value in values):
        raise InputError("Give each value as an argument of its own: explain(kb, domain, *values).")
    compiled = Compiled(session.load(kb), auto_correct, suggest)
    return explain_with(compiled, domain, values)


def explain_with(
    compiled: Compiled, domain: str, values: Sequence[object]
) -> list[explanation.Explanation]:
    judge = compiled.judge(domain)
    cells = ((render(value), not isinstance(value, str)) for value in values)
    return [
        explanation.explain(judge, cell and check_text(cell, "value"), plain)
        for cell, plain in cells
    ]
