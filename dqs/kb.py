"""Create, publish, compare and move knowledge bases."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from dqs.jobs.history import log as history
from dqs.jobs.history import reverting, undoing, unpublished
from dqs.jobs.knowledge import bases
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.diff import Change
from dqs.store.catalog import Entry
from dqs.store.history import entries
from dqs.store.versions import Version
from dqs.tables.places import Source

if TYPE_CHECKING:
    from dqs.jobs.knowledge.impact import VerdictChange
    from dqs.jobs.knowledge.learning import LearningResult


def create(
    name: str,
    *,
    from_: str | None = None,
    description: str | None = None,
    store: StoreLocation = None,
) -> None:
    """Create a knowledge base whose draft is empty, or is a copy of `from_`."""
    bases.create(Session(store), name, from_=from_, description=description)


def list(*, store: StoreLocation = None) -> Sequence[Entry]:
    """List the knowledge bases, each with its newest version."""
    return bases.list_bases(Session(store))


def show(name: str, *, store: StoreLocation = None) -> bases.Details:
    """Describe the draft, or the version `NAME@N`, with its domains."""
    return bases.show(Session(store), name)


def publish(
    name: str, message: str = "", *, by: str | None = None, store: StoreLocation = None
) -> bases.Publication:
    """Freeze the draft as the next version. A draft that equals the newest version adds none.

    `by` is recorded as the publisher, in place of your login name.
    """
    return bases.publish(Session(store, actor=by), name, message)


def changes(
    name: str, *, offset: int = 0, limit: int | None = None, store: StoreLocation = None
) -> Sequence[unpublished.UnpublishedChange]:
    """List what publishing would freeze, and who changed each thing."""
    return unpublished.page(Session(store), name, offset=offset, limit=limit).changes


def log(
    name: str,
    *,
    domain: str | None = None,
    value: str | None = None,
    by: str | None = None,
    offset: int = 0,
    limit: int | None = None,
    store: StoreLocation = None,
) -> Sequence[entries.Entry]:
    """List the edits of the draft, the newest first, each with its first changes.

    `NAME@3` lists the edits that version 3 froze, and `NAME@draft` the unpublished ones.
    """
    return history.page(
        Session(store), name, domain=domain, value=value, by=by, offset=offset, limit=limit
    ).edits


def log_entry(name: str, id: int, *, store: StoreLocation = None) -> entries.Entry:
    """Return one edit with all of its changes."""
    return history.entry(Session(store), name, id)


def undo(
    name: str, id: int | None = None, *, by: str | None = None, store: StoreLocation = None
) -> undoing.Undone:
    """Take back the edit with this id, or else your last. `by` acts in place of your own name."""
    return undoing.undo(Session(store, actor=by), name, id)


def revert(kb: str, part: str, name: str, *, domain: str = "", store: StoreLocation = None) -> int:
    """Make one thing that `changes` lists again as the newest version has it.

    Return how many changes that took back.
    """
    return reverting.revert(Session(store), kb, part, name, domain=domain)


def versions(name: str, *, store: StoreLocation = None) -> Sequence[Version]:
    """List the published versions, the oldest first."""
    return bases.versions(Session(store), name)


def restore(version: str, *, store: StoreLocation = None) -> None:
    """Replace the draft, and its unpublished changes, with the version `NAME@N`."""
    bases.restore(Session(store), version)


def diff(
    old: str | os.PathLike[str],
    new: str | os.PathLike[str] | None = None,
    *,
    on: object = None,
    map: Mapping[str, str] | None = None,
    store: StoreLocation = None,
) -> "Sequence[Change] | Sequence[VerdictChange]":
    """List what changed between two versions, drafts or exported folders.

    Without `new`, `old` is compared with its own draft. With a frame or a file `on` which to try
    both, and the `map` of its columns, it lists the values that get another verdict instead.
    """
    if on is not None or map is not None:
        from dqs.jobs.knowledge import impact  # it loads pandas

        return impact.verdict_changes(Session(store), old, new, on, map)
    return bases.diff(Session(store), old, new)


def export(
    name: str, path: str | os.PathLike[str], *, overwrite: bool = False, store: StoreLocation = None
) -> str:
    """Write a version or a draft as a folder of text files, and return which one it was."""
    return bases.export(Session(store), name, path, overwrite=overwrite)


def import_(
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    replace: bool = False,
    store: StoreLocation = None,
) -> str:
    """Read an exported folder into a draft, and return the knowledge base's name.

    The name is the one in the folder, unless you give another. If a knowledge base has that name
    already, `replace` lets its draft be replaced.
    """
    return bases.import_(Session(store), path, name=name, replace=replace)


def learn(
    name: str,
    source: str | os.PathLike[str] | Source,
    *,
    map: Mapping[str, str] | None = None,
    store: StoreLocation = None,
) -> "Sequence[LearningResult]":
    """Add to the draft what an earlier cleansing result shows, and queue its guesses for review.

    Each column `X_Source` teaches the domain `X`, unless `map` chooses columns and their domains.
    """
    from dqs.jobs.knowledge import learning  # it loads pandas, which nothing else here needs

    return learning.learn(Session(store), name, source, map=map)


def rename(name: str, new_name: str, *, store: StoreLocation = None) -> None:
    """Rename a knowledge base, keeping its versions."""
    bases.rename(Session(store), name, new_name)


def describe(name: str, description: str, *, store: StoreLocation = None) -> None:
    """Say what a knowledge base is for. The description is part of its draft."""
    bases.describe(Session(store), name, description)


def delete(name: str, *, yes: bool = False, store: StoreLocation = None) -> None:
    """Delete a knowledge base. If it has published versions, confirm with `yes=True`."""
    bases.delete(Session(store), name, yes=yes)
