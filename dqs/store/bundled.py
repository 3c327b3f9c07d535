"""What ships with dqs beside its code: the migrations and the built-in knowledge base."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from dqs.knowledge.records import KnowledgeBase
from dqs.store.formats import folder_reader

REFERENCE = "reference"


def bundled(name: str) -> Path:
    """A wheel has these folders inside the package; a checkout has them beside it."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


@cache
def reference() -> KnowledgeBase:
    return replace(folder_reader.read(bundled("knowledge_bases") / REFERENCE), label=REFERENCE)
