"""Finds what ships with dqs beside its code: the migrations and the built-in knowledge base."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from dqs.knowledge.records import KnowledgeBase

REFERENCE = "reference"


def bundled(name: str) -> Path:
    """Return the path of a folder that ships with dqs.

    A wheel has such folders inside the package, and a checkout has them beside it.
    """
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


@cache
def reference() -> KnowledgeBase:
    """Return the built-in knowledge base. It is read once in a process."""
    from dqs.store.formats import folder_reader  # at the top, it would slow every start

    kb = folder_reader.read(bundled("knowledge_bases") / REFERENCE, is_built_in=True)
    return replace(kb, label=REFERENCE)
