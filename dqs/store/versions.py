"""Published versions, which are written once and never changed."""

from datetime import UTC, datetime
from typing import NamedTuple

import sqlalchemy as sa

from dqs.errors import NotFoundError
from dqs.knowledge.records import KnowledgeBase
from dqs.store.drafts import Draft
from dqs.store.formats import snapshot
from dqs.store.schema import versions
from dqs.store.stamps import now, user


class Version(NamedTuple):
    number: int
    published_at: datetime
    published_by: str
    message: str
    content_hash: str


def history(draft: Draft) -> list[Version]:
    query = sa.select(*versions.c[Version._fields]).where(versions.c.kb_id == draft.id)
    found = (Version(*row) for row in draft.connection.execute(query.order_by(versions.c.number)))
    return [v._replace(published_at=v.published_at.replace(tzinfo=UTC)) for v in found]


def publish(draft: Draft, message: str, by: str | None) -> tuple[Version, bool]:
    """The version that holds the draft, and whether it is new: an unchanged draft adds none."""
    for row in draft.domains():
        row.unlisted.settle()
    data, content_hash = snapshot.encode(draft.load())
    earlier = history(draft)
    if earlier and earlier[-1].content_hash == content_hash:
        return earlier[-1], False
    columns = Version(len(earlier) + 1, now(), by or user(), message, content_hash)._asdict()
    draft.connection.execute(
        versions.insert().values(kb_id=draft.id, format=snapshot.FORMAT, snapshot=data, **columns)
    )
    return history(draft)[-1], True


def load(draft: Draft, number: int | None) -> KnowledgeBase:
    """That version, or the newest."""
    newest = len(history(draft))
    if not newest:
        raise NotFoundError(
            f"{draft.name} has never been published. Run `dqs kb publish {draft.name}`, or name"
            f" {draft.name}@draft."
        )
    number = newest if number is None else number
    if not 1 <= number <= newest:
        known = f"versions are 1 to {newest}" if newest > 1 else "only version is 1"
        raise NotFoundError(f"No version {number} of {draft.name}. Its {known}.")
    query = sa.select(*versions.c["snapshot", "format", "content_hash"])
    query = query.where(versions.c.kb_id == draft.id, versions.c.number == number)
    data, format, content_hash = draft.connection.execute(query).one()
    return snapshot.decode(data, format, content_hash, f"{draft.name}@{number}")


def stamp(draft: Draft, selector: int | str | None) -> object:
    """What stays equal for as long as that version, the newest, or the draft means the same."""
    if selector == "draft":
        return draft.name, draft.edits
    found = [each for each in history(draft) if selector in (None, each.number)]
    return (draft.name, found[-1].number, found[-1].content_hash) if found else None
