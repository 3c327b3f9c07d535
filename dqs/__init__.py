"""Cleanse data against knowledge bases, from Python.

Each noun of the command line is a module here, such as `dqs.kb`, and each verb is a function, such
as `dqs.cleanse`. They load on first use, so that importing the package stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dqs.errors import DqsError, GateError
from dqs.release import RELEASE

__version__ = RELEASE
__all__ = [
    "DqsError",
    "GateError",
    "changes",
    "cleanse",
    "composite",
    "discover",
    "domain",
    "exclusion",
    "explain",
    "kb",
    "match",
    "pair",
    "policy",
    "profile",
    "relation",
    "revert",
    "review",
    "rewrite",
    "rule",
    "run",
    "runs",
    "terms",
    "token",
    "user",
    "value",
    "vectors",
]
_VERBS = ("changes", "cleanse", "discover", "explain", "match", "profile", "revert", "run")

if TYPE_CHECKING:
    from dqs import (
        composite,
        domain,
        exclusion,
        kb,
        pair,
        policy,
        relation,
        review,
        rewrite,
        rule,
        runs,
        terms,
        token,
        user,
        value,
        vectors,
    )
    from dqs.verbs import changes, cleanse, discover, explain, match, profile, revert, run
else:

    def __getattr__(name: str) -> object:
        if name in _VERBS:
            return getattr(import_module("dqs.verbs"), name)
        if name in __all__:
            return import_module(f"dqs.{name}")
        raise AttributeError(f"module 'dqs' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
