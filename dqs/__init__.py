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

_MODULES = {
    "cleanse": "cleanse.frames",
    "composite": "knowledge.composites",
    "discover": "review.discovering",
    "domain": "knowledge.domains",
    "exclusion": "knowledge.exclusions",
    "explain": "cleanse.explaining",
    "kb": "knowledge.bases",
    "relation": "knowledge.relations",
    "review": "review.queue",
    "rule": "knowledge.rules",
    "runs": "runs.listing",
    "terms": "text.terms",
    "value": "knowledge.values",
    "vectors": "text.vectors",
}

if TYPE_CHECKING:
    from dqs.jobs.cleanse.explaining import explain
    from dqs.jobs.cleanse.frames import cleanse
    from dqs.jobs.knowledge import bases as kb
    from dqs.jobs.knowledge import composites as composite
    from dqs.jobs.knowledge import domains as domain
    from dqs.jobs.knowledge import exclusions as exclusion
    from dqs.jobs.knowledge import relations as relation
    from dqs.jobs.knowledge import rules as rule
    from dqs.jobs.knowledge import values as value
    from dqs.jobs.review import queue as review
    from dqs.jobs.review.discovering import discover
    from dqs.jobs.runs import listing as runs
    from dqs.jobs.text import terms, vectors
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'dqs' has no attribute {name!r}")
        # A noun, such as `kb`, is a module of jobs. A verb is one job.
        module = import_module(f"dqs.jobs.{_MODULES[name]}")
        return getattr(module, name) if name in _VERBS else module

    def __dir__() -> list[str]:
        return __all__
