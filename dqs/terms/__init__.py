"""Terms in free text. Counting a batch is apart from scoring totals, so batches run anywhere.

This package also has the name that users call `dqs.terms.extract` by, so it passes on those jobs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["extract", "lookup"]

if TYPE_CHECKING:
    from dqs.jobs.terms import extract, lookup
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'dqs.terms' has no attribute {name!r}")
        return getattr(import_module("dqs.jobs.terms"), name)
