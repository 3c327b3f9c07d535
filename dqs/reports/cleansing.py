"""The report of a cleanse, as one HTML page that loads nothing and runs nothing."""

from collections.abc import Mapping
from typing import Any

from dqs.reports.jinja_setup import environment


def render(figures: Mapping[str, Any]) -> str:
    """Make the report's page from the figures of a cleanse."""
    return environment().get_template("report.html").render(figures)
