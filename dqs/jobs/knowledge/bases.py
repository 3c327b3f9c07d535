"""Jobs on whole knowledge bases."""

import os
from collections.abc import Sequence
from dataclasses import replace as replaced
from pathlib import Path
from typing import NamedTuple

from dqs.errors import ConflictError, InputError, NotFoundError, counted
from dqs.jobs import kb_names
from dqs.jobs.knowledge.domains import Overview, overviews
from dqs.jobs.session import Session
from dqs.knowledge import diff as differences
from dqs.knowledge.checks import check_name, check_text
from dqs.knowledge.records import KnowledgeBase
from dqs.store import catalog
from dqs.store import versions as published
from dqs.store.bundled import REFERENCE, reference
from dqs.store.formats import folder_reader, folder_writer, snapshot
from dqs.text.keys import key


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
    session: Session, name: str, *, from_: str | None = None, description: str | None = None
) -> None:
    """Create a knowledge base whose draft is empty, or a copy of `from_`."""
    content = session.load_or_empty(from_)
    if description is not None:
        content = replaced(content, description=check_text(description, "description"))
    with session.editing(_new_name(name), create=True) as draft:
        draft.replace(content)


def show(session: Session, name: str) -> Details:
    """The draft, or the version named."""
    kb = session.load(name, bare="draft")
    content_hash = snapshot.content_hash(kb)
    name, selector = kb_names.parse(kb.label)
    version, changed = selector if isinstance(selector, int) else None, False
    if selector == "draft":
        newest = next(reversed(versions(session, name)), None)
        version = newest.number if newest else None
        changed = newest is None or newest.content_hash != content_hash
    return Details(name, kb.description, version, changed, content_hash, overviews(kb))


def publish(session: Session, name: str, message: str = "") -> Publication:
    """Freeze the draft as the next version. A draft that equals the newest version adds none."""
    with session.editing(name) as draft:
        version, new = published.publish(draft, check_text(message, "message"), session.actor)
    return Publication(draft.name, version.number, version.content_hash, new)


def versions(session: Session, name: str) -> Sequence[published.Version]:
    if kb_names.is_reference(name):
        return []
    with session.reading(kb_names.parse(name)[0]) as draft:
        return published.history(draft)


def restore(session: Session, version: str) -> None:
    """Make the draft equal to `NAME@N`. Published versions stay as they are."""
    name, number = kb_names.parse(version)
    kb_names.refuse_reference(name)
    if not isinstance(number, int):
        raise InputError(f"Name the version to restore, as in {name}@1.")
    with session.editing(name) as draft:
        draft.replace(published.load(draft, number))


def diff(
    session: Session, old: str | os.PathLike[str], new: str | os.PathLike[str] | None = None
) -> Sequence[differences.Change]:
    """Compare versions, drafts or folders. Given one version, compare it with the draft."""
    if new is None and isinstance(old, str) and _is_unpublished(session, old):
        return differences.diff(KnowledgeBase(), session.load(old, bare="draft"))
    before = _version_or_folder(session, old)
    if new is None:
        new = f"{kb_names.parse(before.label)[0]}@draft"
    return differences.diff(before, _version_or_folder(session, new))


def export(
    session: Session, name: str, path: str | os.PathLike[str], *, overwrite: bool = False
) -> str:
    """Write a version as a folder, and return which version that was."""
    kb = session.load(name)
    folder_writer.write(kb, kb_names.parse(kb.label)[0], Path(path), overwrite=overwrite)
    return kb.label


def import_(
    session: Session,
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    replace: bool = False,
) -> str:
    """Read a folder into a draft, and return the knowledge base's name."""
    kb = folder_reader.read(Path(path))
    name = name or kb.label
    try:
        with session.editing(_new_name(name), create=True, exist_ok=replace) as draft:
            draft.replace(kb)
    except ConflictError as error:
        other = "" if replace or kb_names.is_reference(name) else ", or --replace its draft"
        raise ConflictError(f"{error} Give another --name{other}.") from None
    return name


def rename(session: Session, name: str, new_name: str) -> None:
    with session.editing(name) as draft:
        catalog.rename(draft, _new_name(new_name))


def delete(session: Session, name: str, *, yes: bool = False) -> None:
    """Delete a knowledge base. One that has published versions needs `yes`."""
    if kb_names.parse(name)[1] is not None:
        raise InputError("A knowledge base is deleted whole, so name it without a version.")
    with session.editing(name) as draft:
        if not yes and (history := published.history(draft)):
            raise ConflictError(
                f"{draft.name} has {counted(len(history), 'published version')}, which would be"
                " lost for good. Confirm with --yes."
            )
        catalog.delete(draft)


def list_bases(session: Session) -> Sequence[catalog.Entry]:
    built_in = catalog.Entry(REFERENCE, None, reference().description)
    return [built_in, *catalog.entries(session.store)]


def _new_name(name: str) -> str:
    name = check_name(name, "knowledge base")
    if kb_names.is_reference(name):
        raise ConflictError(f"The name {REFERENCE} belongs to the built-in knowledge base.")
    return name


def _is_unpublished(session: Session, name: str) -> bool:
    entries = catalog.entries(session.store)
    return any(key(entry.name) == key(name) and not entry.version for entry in entries)


def _version_or_folder(session: Session, spec: str | os.PathLike[str]) -> KnowledgeBase:
    if not isinstance(spec, str) or "/" in spec or "\\" in spec:
        return folder_reader.read(Path(spec))
    try:
        return session.load(spec)
    except NotFoundError:
        if not Path(spec).is_dir():
            raise
    return folder_reader.read(Path(spec))
