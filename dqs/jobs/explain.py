"""Explaining the verdict on a value."""

from dqs.cleansing import explanation
from dqs.cleansing.judge import Judge
from dqs.jobs import access
from dqs.jobs.access import StoreLocation
from dqs.text.cells import render


def explain(
    kb: str,
    domain: str,
    *values: object,
    auto_correct: float | None = None,
    suggest: float | None = None,
    store: StoreLocation = None,
) -> list[explanation.Explanation]:
    """For each value: its verdict, each step that was tried, and the nearest stored values."""
    judge = Judge(access.load(kb, store).domain(domain), auto_correct, suggest)
    return [explanation.explain(judge, render(value)) for value in values]
