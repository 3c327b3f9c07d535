"""Setting Jinja up for the reports and for the service's pages."""

from jinja2 import BaseLoader, Environment, PackageLoader, StrictUndefined

TEMPLATES = PackageLoader("dqs.reports")

# With one decimal, a smaller share than this would be rounded to 0.0%.
_SMALLEST_SHOWN_SHARE = 0.0005


def environment(loader: BaseLoader = TEMPLATES) -> Environment:
    """Make an environment that escapes all text, and can write counts and percentages."""
    jinja = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {"count": "{:,}".format, "percent": _percent}
    return jinja


def _percent(share: float) -> str:
    """Write a share as a percentage, which is 0% or 100% only if it is exactly that."""
    if share in (0, 1):
        return f"{share:.0%}"
    if share < _SMALLEST_SHOWN_SHARE:
        return "<0.1%"
    if share >= 1 - _SMALLEST_SHOWN_SHARE:
        return ">99.9%"
    return f"{share:.1%}"
