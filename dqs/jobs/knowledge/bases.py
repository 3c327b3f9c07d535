"""Jobs on whole knowledge bases: creating, publishing, comparing, moving and deleting them."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dqs.errors import ConflictError, InputError, counted
from dqs.jobs import kb_names
from dqs.jobs.knowledge.outlines import Outline, Overview, overviews
from dqs.jobs.session import Session
from dqs.knowledge import diff as differences
from dqs.knowledge.checks import check_name, check_text
from dqs.knowledge.records import KnowledgeBase
from dqs.messages import Option, Remedy
from dqs.store import catalog
from dqs.store import versions as published
from dqs.store.bundled import REFERENCE, reference
from dqs.store.drafts import Draft
from dqs.store.formats import archive, folder_reader, folder_writer, snapshot
from dqs.store.history.recording import refuse_unseen_edits
from dqs.text.keys import key


class Details(NamedTuple):
    """A description of a version or a draft. For a draft, `version` is the newest published."""

    name: str
    description: str
    version: int | None
    unpublished_changes: bool
    content_hash: str
    domains: Sequence[Overview]


class Publication(NamedTuple):
    """The version that holds a draft after publishing. `new` is False if it existed already."""

    name: str
    version: int
    content_hash: str
    new: bool


def create(
    session: Session, name: str, *, from_: str | None = None, description: str | None = None
) -> None:
    """Create a knowledge base whose draft is empty, or is a copy of `from_`."""
    content = session.load_or_empty(from_)
    if description is not None:
        content = dataclasses.replace(content, description=check_text(description, "description"))
    with session.editing(_checked_new_name(name), create=True) as draft:
        if from_:
            draft.journal.title = f"Copied {content.label}"
        draft.replace(content)


def list_bases(session: Session) -> Sequence[catalog.Entry]:
    """List the built-in knowledge base, and then those in the store."""
    built_in = catalog.Entry(REFERENCE, None, reference().description)
    return [built_in, *catalog.entries(session.store)]


def show(session: Session, name: str) -> Details:
    """Describe the draft, or the version that the name selects."""
    kb = session.load(name, bare="draft")
    content_hash = snapshot.content_hash(kb)
    stored_name, selector = kb_names.parse(kb.label)
    if selector != "draft":
        version = selector if isinstance(selector, int) else None
        unpublished_changes = False
    elif history := versions(session, stored_name):
        version = history[-1].number
        unpublished_changes = history[-1].content_hash != content_hash
    else:
        version = None
        unpublished_changes = True
    return Details(
        name=stored_name,
        description=kb.description,
        version=version,
        unpublished_changes=unpublished_changes,
        content_hash=content_hash,
        domains=overviews(map(Outline.of_domain, kb.domains)),
    )


def publish(session: Session, name: str, message: str = "") -> Publication:
    """Freeze the draft as the next version. A draft that equals the newest version adds none."""
    with session.editing(name) as draft:
        refuse_unseen_edits(draft, "Nothing was published")
        version, is_new = published.publish(draft, check_text(message, "message"), session.actor)
    return Publication(
        name=draft.name, version=version.number, content_hash=version.content_hash, new=is_new
    )


def versions(session: Session, name: str) -> Sequence[published.Version]:
    """List the published versions, the oldest first. The built-in knowledge base has none."""
    if kb_names.is_reference(name):
        return []
    with session.reading(name) as draft:
        return published.history(draft)


def restore(session: Session, version: str) -> None:
    """Make the draft equal to `NAME@N` or `NAME@HASH`. Published versions stay as they are."""
    name, selector = kb_names.parse(version)
    kb_names.refuse_reference(name)
    if not kb_names.is_published(version):
        raise InputError(f"Name the version to restore, as in {name}@1.")
    with session.editing(name) as draft:
        refuse_unseen_edits(draft, "Nothing was restored")
        draft.journal.title = f"Restored version {published.number_of(draft, selector)}"
        draft.replace(published.load(draft, selector))


def diff(
    session: Session, old: str | os.PathLike[str], new: str | os.PathLike[str] | None = None
) -> Sequence[differences.Change]:
    """Compare versions, drafts or exported folders. Given only one, compare it with its draft."""
    return differences.diff(*states_to_compare(session, old, new))


def states_to_compare(
    session: Session, old: str | os.PathLike[str], new: str | os.PathLike[str] | None
) -> tuple[KnowledgeBase, KnowledgeBase]:
    """Load both sides of a comparison. Before its first version, a knowledge base is empty."""
    if new is None and isinstance(old, str) and _was_never_published(session, old):
        return KnowledgeBase(), session.load(old, bare="draft")
    before = session.load(old)
    if new is None:
        new = f"{kb_names.parse(before.label).name}@draft"
    return before, session.load(new)


def export(
    session: Session, name: str, path: str | os.PathLike[str], *, overwrite: bool = False
) -> str:
    """Write a version as a folder, or as a `.zip` file, and return which version that was."""
    kb = session.load(name)
    stored_name = kb_names.parse(kb.label).name
    path = Path(path)
    if path.suffix.lower() == archive.SUFFIX and not path.is_dir():
        archive.write(kb, stored_name, path, overwrite=overwrite)
    else:
        folder_writer.write(kb, stored_name, path, overwrite=overwrite)
    return kb.label


def import_(
    session: Session,
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    replace: bool = False,
) -> str:
    """Read an exported folder or `.zip` file into a draft, and return the knowledge base's name."""
    path = Path(path)
    if path.suffix.lower() == archive.SUFFIX and path.is_file():
        content = archive.read(path, str(path))
    else:
        content = folder_reader.read(path)
    return import_content(session, content, name=name, replace=replace)


def replace_draft(session: Session, name: str, content: KnowledgeBase) -> None:
    """Make the draft of a knowledge base that exists equal to what an export holds."""
    with session.editing(name) as draft:
        refuse_unseen_edits(draft, "Nothing was imported")
        _fill_from_export(draft, content)


def import_content(
    session: Session, content: KnowledgeBase, *, name: str | None = None, replace: bool = False
) -> str:
    """Put what an export holds into a draft, and return the knowledge base's name."""
    name = name or content.label
    try:
        with session.editing(_checked_new_name(name), create=True, exist_ok=replace) as draft:
            _fill_from_export(draft, content)
    except ConflictError as error:
        or_replace = ""
        if not replace and not kb_names.is_reference(name):
            or_replace = Remedy(", or replace its draft with ", Option("replace", True))
        remedy = Remedy("Give another ", Option("name"), or_replace, ".")
        raise ConflictError(error.message, remedy=remedy) from None
    return name


def rename(session: Session, name: str, new_name: str) -> None:
    """Rename a knowledge base, keeping its versions."""
    with session.editing(name) as draft:
        catalog.rename(draft, _checked_new_name(new_name))


def describe(session: Session, name: str, description: str) -> None:
    """Say what a knowledge base is for. The description is part of its draft."""
    with session.editing(name) as draft:
        draft.describe(check_text(description, "description"))


def delete(session: Session, name: str, *, yes: bool = False) -> None:
    """Delete a knowledge base. If it has versions or decisions on pairs, `yes` must confirm."""
    if kb_names.parse(name).selector is not None:
        raise InputError("A knowledge base is deleted whole, so name it without a version.")
    with session.editing(name) as draft:
        refuse_unseen_edits(draft, "Nothing was deleted")
        if not yes and (at_stake := _lost_by_deleting(draft)):
            raise ConflictError(
                f"{draft.name} has {at_stake}, which would be lost for good.",
                remedy=Remedy("Confirm with ", Option("yes", True), "."),
            )
        catalog.delete(draft)


def lost_by_deleting(session: Session, name: str) -> str:
    """Name the versions and the decisions on pairs that would go with a knowledge base, if any."""
    with session.reading(name) as draft:
        return _lost_by_deleting(draft)


def _fill_from_export(draft: Draft, content: KnowledgeBase) -> None:
    draft.journal.title = "Imported a knowledge base"
    draft.replace(content)


def _lost_by_deleting(draft: Draft) -> str:
    losses = []
    if history := published.history(draft):
        losses.append(counted(len(history), "published version"))
    if decision_count := draft.pairs.count():
        losses.append(f"{counted(decision_count, 'decision')} on pairs")
    return " and ".join(losses)


def _checked_new_name(name: str) -> str:
    name = check_name(name, "knowledge base")
    if kb_names.is_reference(name):
        raise ConflictError(f"The name {REFERENCE} belongs to the built-in knowledge base.")
    return name


def _was_never_published(session: Session, name: str) -> bool:
    entries = catalog.entries(session.store)
    return any(key(entry.name) == key(name) and entry.version is None for entry in entries)
