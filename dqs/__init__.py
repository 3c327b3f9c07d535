"""The Python face of dqs. Names load on first use, so that importing the package costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING

from dqs.errors import DqsError

__version__ = "0.1.0"
__all__ = [
    "DqsError",
    "cleanse",
    "composite",
    "discover",
    "domain",
    "exclusion",
    "explain",
    "kb",
    "relation",
    "review",
    "rule",
    "runs",
    "terms",
    "value",
    "vectors",
]
_VERBS = ("cleanse", "discover", "explain")

if TYPE_CHECKING:
    from dqs import terms
    from dqs.jobs import (
        composite,
        domain,
        exclusion,
        kb,
        relation,
        review,
        rule,
        runs,
        value,
        vectors,
    )
    from dqs.jobs.cleanse import cleanse
    from dqs.jobs.discover import discover
    from dqs.jobs.explain import explain
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'dqs' has no attribute {name!r}")
        # A noun, such as `kb`, is a module of jobs. A verb is the job that its module is named for.
        module = import_module("dqs.terms" if name == "terms" else f"dqs.jobs.{name}")
        return getattr(module, name) if name in _VERBS else module

    def __dir__() -> list[str]:
        return __all__
