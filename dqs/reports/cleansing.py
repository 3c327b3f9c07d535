"""The report of a cleansing: one page that loads nothing and runs nothing."""

from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

TEMPLATES = PackageLoader("dqs.reports")


def environment(loader: Any = TEMPLATES) -> Environment:
    found = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {"count": "{:,}".format, "percent": _percent}
    return found


def render(figures: Mapping[str, Any]) -> str:
    return environment().get_template("report.html").render(figures)


def _percent(share: float) -> str:
    """Never 0% or 100% for what is not quite so."""
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"
