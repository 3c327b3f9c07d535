"""The report of a match, as one HTML page that loads nothing and runs nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

from dqs.reports.jinja_setup import environment


def render(
    figures: Mapping[str, Any], findings: Sequence[str], columns: Sequence[object], examples: object
) -> str:
    """Make the page from the figures of a match, its compared columns and some of its records."""
    template = environment().get_template("match.html")
    return template.render(figures, findings=findings, columns=columns, examples=examples)
