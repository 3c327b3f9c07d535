"""Published versions, which are written once and never changed."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

import sqlalchemy as sa

from dqs.errors import InputError, NotFoundError, StorageError
from dqs.knowledge.records import KnowledgeBase
from dqs.messages import Command, Remedy
from dqs.store.drafts import Draft
from dqs.store.drafts.summary import checksum_of
from dqs.store.formats import snapshot
from dqs.store.schema import knowledge_bases, versions
from dqs.store.stamps import in_utc, now, user


class Version(NamedTuple):
    """What is recorded about a version, apart from its content."""

    number: int
    published_at: datetime
    published_by: str
    message: str
    content_hash: str


def history(draft: Draft) -> list[Version]:
    """List the versions of a knowledge base, oldest first."""
    query = sa.select(*versions.c[Version._fields]).where(versions.c.kb_id == draft.id)
    rows = draft.connection.execute(query.order_by(versions.c.number))
    return [Version(*row)._replace(published_at=in_utc(row.published_at)) for row in rows]


def publish(draft: Draft, message: str, by: str | None) -> tuple[Version, bool]:
    """Publish the draft. Return the version that holds it, and whether that version is new.

    A draft that has not changed since the newest version adds none.
    """
    for row in draft.domains():
        row.unlisted.settle()
    content = draft.load()
    data, content_hash = snapshot.encode(content)
    checksums = {row.name: row.summary.checksum() for row in draft.domains()}
    _set_published_fingerprint(draft, _fingerprint(content, checksums))
    earlier = history(draft)
    if earlier and earlier[-1].content_hash == content_hash:
        return earlier[-1], False
    version = Version(
        number=len(earlier) + 1,
        published_at=now(),
        published_by=by or user(),
        message=message,
        content_hash=content_hash,
    )
    columns = {"kb_id": draft.id, "format": snapshot.FORMAT, "snapshot": data, **version._asdict()}
    draft.connection.execute(versions.insert().values(columns))
    draft.history.mark_published(version.number)
    return history(draft)[-1], True


def load(draft: Draft, selector: int | str | None) -> KnowledgeBase:
    """Load the version with that number or that start of a hash, or else the newest."""
    number = number_of(draft, selector)
    query = sa.select(*versions.c["snapshot", "format", "content_hash"])
    query = query.where(versions.c.kb_id == draft.id, versions.c.number == number)
    data, format, content_hash = draft.connection.execute(query).one()
    return snapshot.decode(data, format, content_hash, f"{draft.name}@{number}")


def number_of(draft: Draft, selector: int | str | None) -> int:
    """Return the number of the version that a selector means, or fail if there is none."""
    newest = len(history(draft))
    if not newest:
        publishing = Command("kb publish", (draft.name,))
        raise NotFoundError(
            f"{draft.name} has never been published.",
            remedy=Remedy("Run ", publishing, f", or name {draft.label}."),
        )
    if isinstance(selector, str):
        number = _number_of_hash(draft, selector)
    else:
        number = newest if selector is None else selector
    if not 1 <= number <= newest:
        known = f"versions are 1 to {newest}" if newest > 1 else "only version is 1"
        raise NotFoundError(f"No version {number} of {draft.name}. Its {known}.")
    return number


def _number_of_hash(draft: Draft, start: str) -> int:
    """Find the newest version whose hash starts so. A restored version repeats an earlier hash."""
    matching = [version for version in history(draft) if version.content_hash.startswith(start)]
    listing = Remedy("See ", Command("kb versions", (draft.name,)), ".")
    if not matching:
        raise NotFoundError(f"No version of {draft.name} has the hash {start}.", remedy=listing)
    if len({version.content_hash for version in matching}) > 1:
        raise InputError(f"Several hashes of {draft.name} start with {start}.", remedy=listing)
    return matching[-1].number


def stamp(draft: Draft, selector: int | str | None) -> object:
    """Return a key for a cache, which changes whenever the selector comes to mean other content.

    The selector is a version's number, the start of its hash, `draft`, or None for the newest.
    """
    if selector == "draft":
        return draft.name, draft.edits
    if isinstance(selector, str):
        selector = _number_of_hash(draft, selector)
    matching = [version for version in history(draft) if selector in (None, version.number)]
    if not matching:
        return None
    return draft.name, matching[-1].number, matching[-1].content_hash


def has_unpublished_changes(draft: Draft) -> bool:
    """Tell whether publishing would add a version, without loading the draft's values."""
    rows = draft.domains()
    outline = KnowledgeBase(
        description=draft.description,
        domains=tuple(row.outline() for row in rows),
        exclusions=draft.exclusions(),
        composites=tuple(map(draft.composites.load, draft.composites.names())),
        policies=draft.policies.load_all(),
    )
    fingerprint = _fingerprint(outline, {row.name: row.summary.checksum() for row in rows})
    query = sa.select(knowledge_bases.c.published_fingerprint)
    published: str | None = draft.connection.scalar(query.where(knowledge_bases.c.id == draft.id))
    return published != fingerprint


def rebuild_fingerprint(draft: Draft) -> None:
    """Compute the fingerprint of the newest version again, from its content."""
    # There may be no version. A damaged one is reported when it is used, and must not lock
    # everyone out of the store.
    with suppress(NotFoundError, StorageError):
        content = load(draft, None)
        checksums = {
            domain.name: checksum_of(domain.values) ^ checksum_of(domain.rejections)
            for domain in content.domains
        }
        _set_published_fingerprint(draft, _fingerprint(content, checksums))


def _fingerprint(kb: KnowledgeBase, checksums: dict[str, int]) -> str:
    """Hash a knowledge base, with each domain's checksum in place of its values and rejections."""
    outlines = tuple(replace(domain, values=(), rejections=()) for domain in kb.domains)
    outline_hash = snapshot.content_hash(replace(kb, domains=outlines))
    in_order = [f"{checksums[name]:x}" for name in sorted(checksums)]
    return sha256(" ".join([outline_hash, *in_order]).encode()).hexdigest()


def _set_published_fingerprint(draft: Draft, fingerprint: str) -> None:
    update = knowledge_bases.update().where(knowledge_bases.c.id == draft.id)
    draft.connection.execute(update.values(published_fingerprint=fingerprint))
