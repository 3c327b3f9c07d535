"""Judging one cell by a type alone."""

from dqs.cleansing.values.judge import Judge
from dqs.knowledge.records import Domain, Settings


def judged(cell, **settings):
    """Return the verdict of a domain that has these settings and no values."""
    [verdict] = Judge(Domain("d", Settings(**settings))).judge([cell])
    return verdict
