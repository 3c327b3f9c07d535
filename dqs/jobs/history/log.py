"""Listing the edits of a knowledge base. Only the page that is asked for is read."""

from collections.abc import Sequence
from typing import NamedTuple

from dqs.errors import NotFoundError, not_found
from dqs.jobs import kb_names
from dqs.jobs.paging import check_page
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_text
from dqs.messages import Command, Remedy
from dqs.store import versions
from dqs.store.drafts import Draft
from dqs.store.history import listing
from dqs.store.history.entries import Entry, without_undone_pairs
from dqs.store.history.listing import Filter, LogPage
from dqs.text.keys import key


class FilterChoices(NamedTuple):
    """What the history can be narrowed to. The domains include those that are gone."""

    domains: list[str]
    authors: list[str]
    newest_version: int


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
    with session.reading(kb) as draft:
        wanted = Filter(domain, value, by, version=_version_meant(draft, kb))
        found = listing.page(draft.history, wanted, offset, limit)
        if domain and not found.total:
            _refuse_unknown_domain(draft, domain)
        return found


def entry(
    session: Session, kb: str, id: int, *, offset: int = 0, limit: int | None = None
) -> Entry:
    """Return one edit with a page of its changes, or with all of them."""
    check_page(offset, limit)
    with session.reading(kb) as draft:
        found = find(draft, id)
        start = min(offset, found.change_count)
        count = found.change_count if limit is None else min(limit, found.change_count)
        return found._replace(changes=listing.changes(draft.history, found.id, start, count))


def in_effect(session: Session, kb: str) -> Sequence[Entry]:
    """List the edits of `NAME@3` or `NAME@draft`, without those that were undone within it."""
    with session.reading(kb) as draft:
        return without_undone_pairs(draft.history.of_version(_version_meant(draft, kb) or "draft"))


def filter_choices(session: Session, kb: str) -> FilterChoices:
    """List the domains and the people that the history may speak of."""
    with session.reading(kb) as draft:
        return FilterChoices(
            domains=_domain_names(draft),
            authors=sorted(draft.history.authors(), key=key),
            newest_version=len(versions.history(draft)),
        )


def newest_id(session: Session, kb: str) -> int:
    """Return the id of the newest edit, by which an author can later say what they had seen."""
    with session.reading(kb) as draft:
        return draft.history.newest_id()


def authors(entries: Sequence[Entry]) -> list[str]:
    """Name who made some edits, in alphabetical order."""
    return sorted({entry.edited_by for entry in entries}, key=key)


def find(draft: Draft, id: int) -> Entry:
    """Return the entry that has this id, or fail."""
    if found := draft.history.among([id]):
        return found[0]
    remedy = Remedy("See ", Command("kb log", (draft.name,)), ".")
    raise NotFoundError(f"{draft.name} has no edit {id}.", remedy=remedy)


def _domain_names(draft: Draft) -> list[str]:
    """Name the present and the deleted domains and composite domains, in alphabetical order."""
    present = [*(row.name for row in draft.domains()), *draft.composites.names()]
    names = {key(name): name for name in (*draft.history.deleted_domains(), *present)}
    return sorted(names.values(), key=key)


def _refuse_unknown_domain(draft: Draft, domain: str) -> None:
    """Fail for a name that no domain has ever had, so that a slip does not read as no edits."""
    names = _domain_names(draft)
    if key(domain) in map(key, names):
        return
    if not listing.page(draft.history, Filter(domain), limit=0).total:
        raise not_found("domain", domain, names, draft.name)


def _version_meant(draft: Draft, kb: str) -> int | str | None:
    selector = kb_names.parse(kb).selector
    return versions.number_of(draft, selector) if kb_names.is_published(kb) else selector
