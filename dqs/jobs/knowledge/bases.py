"""Jobs on whole knowledge bases."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace as replaced
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dqs.errors import ConflictError, InputError, NotFoundError, counted
from dqs.jobs import access
from dqs.jobs.access import StoreLocation
from dqs.jobs.knowledge.domains import Overview, overviews
from dqs.knowledge import diff as differences
from dqs.knowledge.records import KnowledgeBase, check_name, check_text
from dqs.store import catalog
from dqs.store import versions as published
from dqs.store.bundled import REFERENCE, reference
from dqs.store.connection import Store
from dqs.store.formats import folder_reader, folder_writer, snapshot
from dqs.tables.places import Source
from dqs.text.keys import key

if TYPE_CHECKING:
    from dqs.jobs.knowledge.learning import Learnt


class Details(NamedTuple):
    name: str
    description: str
    version: int | None
    unpublished_changes: bool
    content_hash: str
    domains: Sequence[Overview]


class Publication(NamedTuple):
    name: str
    version: int
    content_hash: str
    new: bool


def create(
    name: str,
    *,
    from_: str | None = None,
    description: str | None = None,
    store: StoreLocation = None,
) -> None:
    """Create a knowledge base whose draft is empty, or a copy of `from_`."""
    content = access.load_if_named(from_, store)
    if description is not None:
        content = replaced(content, description=check_text(description, "description"))
    catalog.create(Store.at(store), _new_name(name), content)


def show(name: str, *, store: StoreLocation = None) -> Details:
    """The draft, or the version named."""
    kb = access.load(name, store, bare="draft")
    content_hash = snapshot.content_hash(kb)
    name, selector = access.parse(kb.label)
    version, changed = selector if isinstance(selector, int) else None, False
    if selector == "draft":
        newest = next(reversed(versions(name, store=store)), None)
        version = newest.number if newest else None
        changed = newest is None or newest.content_hash != content_hash
    return Details(name, kb.description, version, changed, content_hash, overviews(kb))


def publish(
    name: str, message: str = "", *, by: str | None = None, store: StoreLocation = None
) -> Publication:
    """Freeze the draft as the next version. A draft that equals the newest version adds none."""
    with access.editing(name, store) as draft:
        version, new = published.publish(draft, check_text(message, "message"), by)
    return Publication(draft.name, version.number, version.content_hash, new)


def versions(name: str, *, store: StoreLocation = None) -> Sequence[published.Version]:
    if access.is_reference(name):
        return []
    with access.opening(access.parse(name)[0], store) as draft:
        return published.history(draft)


def restore(version: str, *, store: StoreLocation = None) -> None:
    """Make the draft equal to `NAME@N`. Published versions stay as they are."""
    name, number = access.parse(version)
    access.refuse_reference(name)
    if not isinstance(number, int):
        raise InputError(f"Name the version to restore, as in {name}@1.")
    with access.editing(name, store) as draft:
        draft.replace(published.load(draft, number))


def diff(
    old: str | os.PathLike[str],
    new: str | os.PathLike[str] | None = None,
    *,
    store: StoreLocation = None,
) -> Sequence[differences.Change]:
    """Compare versions, drafts or folders. Given one version, compare it with the draft."""
    if new is None and isinstance(old, str) and _is_unpublished(old, store):
        return differences.diff(KnowledgeBase(), access.load(old, store, bare="draft"))
    before = _version_or_folder(old, store)
    if new is None:
        new = f"{access.parse(before.label)[0]}@draft"
    return differences.diff(before, _version_or_folder(new, store))


def export(
    name: str, path: str | os.PathLike[str], *, overwrite: bool = False, store: StoreLocation = None
) -> str:
    """Write a version as a folder, and return which version that was."""
    kb = access.load(name, store)
    folder_writer.write(kb, access.parse(kb.label)[0], Path(path), overwrite=overwrite)
    return kb.label


def import_(
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    replace: bool = False,
    store: StoreLocation = None,
) -> str:
    """Read a folder into a draft, and return the knowledge base's name."""
    kb = folder_reader.read(Path(path))
    name = name or kb.label
    try:
        catalog.create(Store.at(store), _new_name(name), kb, replace=replace)
    except ConflictError as error:
        other = "" if replace or access.is_reference(name) else ", or --replace its draft"
        raise ConflictError(f"{error} Give another --name{other}.") from None
    return name


def learn(
    name: str,
    source: "str | os.PathLike[str] | Source",
    *,
    map: Mapping[str, str] | None = None,
    store: StoreLocation = None,
) -> "Sequence[Learnt]":
    """Add to the draft what an earlier cleansing result shows, and queue its guesses."""
    from dqs.jobs.knowledge import learning  # the other jobs here need no pandas

    return learning.learn(name, source, map=map, store=store)


def rename(name: str, new_name: str, *, store: StoreLocation = None) -> None:
    with access.editing(name, store) as draft:
        catalog.rename(draft, _new_name(new_name))


def delete(name: str, *, yes: bool = False, store: StoreLocation = None) -> None:
    """Delete a knowledge base. One that has published versions needs `yes`."""
    if access.parse(name)[1] is not None:
        raise InputError("A knowledge base is deleted whole, so name it without a version.")
    with access.editing(name, store) as draft:
        if not yes and (history := published.history(draft)):
            raise ConflictError(
                f"{draft.name} has {counted(len(history), 'published version')}, which would be"
                " lost for good. Confirm with --yes."
            )
        catalog.delete(draft)


def list(*, store: StoreLocation = None) -> Sequence[catalog.Entry]:
    built_in = catalog.Entry(REFERENCE, None, reference().description)
    return [built_in, *catalog.entries(Store.at(store))]


def _new_name(name: str) -> str:
    name = check_name(name, "knowledge base")
    if access.is_reference(name):
        raise ConflictError(f"The name {REFERENCE} belongs to the built-in knowledge base.")
    return name


def _is_unpublished(name: str, store: StoreLocation) -> bool:
    entries = catalog.entries(Store.at(store))
    return any(key(entry.name) == key(name) and not entry.version for entry in entries)


def _version_or_folder(spec: str | os.PathLike[str], store: StoreLocation) -> KnowledgeBase:
    if not isinstance(spec, str) or "/" in spec or "\\" in spec:
        return folder_reader.read(Path(spec))
    try:
        return access.load(spec, store)
    except NotFoundError:
        if not Path(spec).is_dir():
            raise
    return folder_reader.read(Path(spec))
