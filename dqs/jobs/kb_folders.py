"""Using an exported folder in place of a version, so that a job needs no store."""

import os
from dataclasses import replace
from pathlib import Path

from dqs.jobs import kb_names
from dqs.knowledge.records import KnowledgeBase
from dqs.store.formats import snapshot
from dqs.text.keys import key


def folder_named(kb: str, root: Path, store: str | os.PathLike[str] | None) -> Path | None:
    """Return the folder that a name means, if it means one. A relative path starts at `root`.

    A plain word means a folder only if no knowledge base has that name.
    """
    folder = root / os.path.expanduser(kb)  # noqa: PTH111 (Path's own raises for an unknown user)
    if kb_names.is_path(kb):
        return folder
    if not kb or not os.path.isdir(folder) or kb_names.is_reference(kb):  # noqa: PTH112
        return None
    from dqs.store import catalog  # it loads SQLAlchemy, which is slow
    from dqs.store.connection import Store

    stored = {key(entry.name) for entry in catalog.entries(Store.at(store))}
    return None if key(kb_names.parse(kb).name) in stored else folder


def load(folder: Path) -> KnowledgeBase:
    """Read a folder. It has no version number, so it is labelled `NAME@HASH`."""
    from dqs.store.formats import folder_reader

    kb = folder_reader.read(folder)
    content_hash = snapshot.content_hash(kb)
    label = f"{kb.label}@{kb_names.short_hash(content_hash)}"
    return replace(kb, label=label, content_hash=content_hash)
