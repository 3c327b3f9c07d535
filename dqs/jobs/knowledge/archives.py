"""Moving a knowledge base out of the service and into it, as a zip file.

As in `browsing`, a name without `@` means the draft.
"""

import io
from collections.abc import Sequence
from typing import NamedTuple

from dqs.jobs import kb_names
from dqs.jobs.knowledge import browsing
from dqs.jobs.knowledge.library import Library
from dqs.knowledge.diff import Change, diff
from dqs.knowledge.records import KnowledgeBase
from dqs.store.formats import archive


class Archive(NamedTuple):
    """A zip file, and a name for it such as `geo-3.zip`."""

    file_name: str
    content: bytes


def export(library: Library, spec: str) -> Archive:
    """Pack a draft or a version."""
    kb = browsing.state_of(library, spec).kb
    file_name = kb.label.replace("@", "-") + archive.SUFFIX
    return Archive(file_name, archive.packed(kb, kb_names.parse(kb.label).name))


def read(sent: Archive) -> KnowledgeBase:
    """Read the knowledge base in a zip file. Its label is the name that the file holds."""
    return archive.read(io.BytesIO(sent.content), sent.file_name)


def changes_by_import(library: Library, kb: str | None, content: KnowledgeBase) -> Sequence[Change]:
    """List what an import would change in a draft, or with None, what a new one would hold."""
    if kb is None:
        return diff(KnowledgeBase(), content)
    kb_names.refuse_uneditable(kb)
    return diff(browsing.state_of(library, kb).kb, content)
