"""Listing the edits of a knowledge base. Only the page that is asked for is read."""

from collections.abc import Sequence
from typing import NamedTuple

from dqs.errors import NotFoundError
from dqs.jobs import kb_names
from dqs.jobs.review.listing import check_page, reading
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_text
from dqs.messages import Command, Remedy
from dqs.store import versions
from dqs.store.drafts import Draft
from dqs.store.history.entries import Entry, Filter, without_undone_pairs
from dqs.store.rows import LARGEST_INTEGER

CHANGES_LISTED = 20  # with each entry


class LogPage(NamedTuple):
    """Some entries of the history. `total` counts those on all pages."""

    total: int
    edits: Sequence[Entry]


def page(
    session: Session,
    kb: str,
    *,
    domain: str | None = None,
    value: str | None = None,
    by: str | None = None,
    offset: int = 0,
    limit: int | None = None,
) -> LogPage:
    """List edits, the newest first, each with its first changes.

    `NAME@3` means the edits that version 3 froze, and `NAME@draft` those that none has.
    """
    check_page(offset, limit)
    for noun, text in ("domain", domain), ("value", value), ("name", by):
        check_text(text or "", noun)
    with reading(session, kb) as draft:
        wanted = Filter(domain, value, by, version=_version_meant(draft, kb))
        entries = draft.history.page(wanted, offset, limit)
        with_lines = draft.history.with_lines(entries, wanted, CHANGES_LISTED)
        return LogPage(draft.history.count(wanted), with_lines)


def entry(
    session: Session, kb: str, id: int, *, offset: int = 0, limit: int | None = None
) -> Entry:
    """Return one edit with a page of its changes, or with all of them."""
    check_page(offset, limit)
    with reading(session, kb) as draft:
        found = find(draft, id)
        start = min(offset, found.change_count)
        end = min(start + (LARGEST_INTEGER if limit is None else limit), found.change_count)
        return found._replace(changes=draft.history.lines(found.id, start, end - start))


def in_effect(session: Session, kb: str) -> Sequence[Entry]:
    """List the edits of `NAME@3` or `NAME@draft`, without those that were undone within it."""
    with reading(session, kb) as draft:
        return without_undone_pairs(draft.history.page(Filter(version=_version_meant(draft, kb))))


def newest_id(session: Session, kb: str) -> int:
    """Return the id of the newest edit, by which an author can later say what they had seen."""
    with reading(session, kb) as draft:
        return draft.history.newest_id()


def authors(entries: Sequence[Entry]) -> list[str]:
    """Name who made some edits, in alphabetical order."""
    return sorted({entry.edited_by for entry in entries}, key=str.casefold)


def find(draft: Draft, id: int) -> Entry:
    """Return the entry that has this id, or fail."""
    if found := draft.history.among([id]):
        return found[0]
    listing = Remedy("See ", Command("kb log", (draft.name,)), ".")
    raise NotFoundError(f"{draft.name} has no edit {id}.", remedy=listing)


def _version_meant(draft: Draft, kb: str) -> int | str | None:
    selector = kb_names.parse(kb).selector
    return versions.number_of(draft, selector) if kb_names.is_published(kb) else selector
