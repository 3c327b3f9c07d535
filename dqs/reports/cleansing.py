"""The report of a cleanse, as one HTML page that loads nothing and runs nothing."""

from collections.abc import Mapping
from typing import Any

from jinja2 import BaseLoader, Environment, PackageLoader, StrictUndefined

TEMPLATES = PackageLoader("dqs.reports")

# With one decimal, a smaller share than this would be rounded to 0.0%.
_SMALLEST_SHOWN_SHARE = 0.0005


def environment(loader: BaseLoader = TEMPLATES) -> Environment:
    """Set Jinja up as the report and the service's pages both need it: all text is escaped."""
    jinja = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {"count": "{:,}".format, "percent": _percent}
    return jinja


def render(figures: Mapping[str, Any]) -> str:
    """Make the report's page from the figures of a cleanse."""
    return environment().get_template("report.html").render(figures)


def _percent(share: float) -> str:
    """Write a share as a percentage, which is 0% or 100% only if it is exactly that."""
    if share in (0, 1):
        return f"{share:.0%}"
    if share < _SMALLEST_SHOWN_SHARE:
        return "<0.1%"
    if share >= 1 - _SMALLEST_SHOWN_SHARE:
        return ">99.9%"
    return f"{share:.1%}"
