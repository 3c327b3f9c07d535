"""Comparing the versions and the draft of one knowledge base, in a long-running process."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from dqs.jobs import kb_names
from dqs.jobs.knowledge import bases
from dqs.jobs.knowledge.library import Library, LoadedVersion
from dqs.knowledge.diff import Change, diff
from dqs.knowledge.records import KnowledgeBase

_NOTHING = LoadedVersion(KnowledgeBase())
# The differences that have been paged through, by the new state and then by the old, for as long
# as the library keeps both.
_compared: WeakKeyDictionary[LoadedVersion, WeakKeyDictionary[LoadedVersion, Sequence[Change]]]
_compared = WeakKeyDictionary()


def between(library: Library, kb: str, old: str, new: str) -> Sequence[Change]:
    """List what changed from one state to another. Each is `draft` or a number, and 0 is empty."""
    name = kb_names.parse(kb).name
    kb_names.refuse_reference(name)
    before, after = (
        library.get(f"{name}@{state}") if state.strip("0") else _NOTHING for state in (old, new)
    )
    by_old_state = _compared.setdefault(after, WeakKeyDictionary())
    if before not in by_old_state:
        by_old_state[before] = diff(before.kb, after.kb)
    return by_old_state[before]


def with_newest_version(library: Library, kb: str) -> Sequence[Change]:
    """List how the draft differs from the newest version, or from nothing if there is none."""
    newest = len(bases.versions(library.session, kb))
    return between(library, kb, str(newest), "draft")
