"""Reading the review queue and the log of decisions. Only the page that is asked for is read."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import NamedTuple

from dqs.jobs.paging import check_page
from dqs.jobs.review.filtering import check_filter
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Candidate
from dqs.store.drafts import Draft
from dqs.store.drafts.queue.decisions import Decision
from dqs.store.drafts.queue.filters import EVERY_CANDIDATE, Filter, Order
from dqs.store.drafts.queue.listing import waiting_by_base

# To count all that a filter shows would make a page of a long queue slow.
COUNTED_AHEAD = 1_000


class CandidatePage(NamedTuple):
    """Some open candidates. `total` counts those on all pages, or with `has_more`, only some.

    If they are few, `fingerprint` stands for all of them, each as it is proposed now.
    """

    total: int
    candidates: Sequence[Candidate]
    has_more: bool = False
    fingerprint: str | None = None


class DecisionPage(NamedTuple):
    """Some decisions. `total` counts those on all pages, or with `has_more`, only some."""

    total: int
    decisions: Sequence[Decision]
    has_more: bool


class NextCandidate(NamedTuple):
    """The candidate to decide on next, with those that are proposed as its errors or synonyms.

    `left` counts the open candidates that have not been skipped, this one among them.
    """

    candidate: Candidate
    members: Sequence[Candidate]
    left: int


def list_candidates(
    session: Session,
    kb: str,
    wanted: Filter = EVERY_CANDIDATE,
    *,
    offset: int = 0,
    limit: int | None = None,
) -> Sequence[Candidate]:
    """List open candidates, the most frequent first, each new value followed by its cluster."""
    check_page(offset, limit)
    check_filter(wanted)
    with _reading_queue(session, kb, wanted.domain) as draft:
        return draft.queue.page(wanted, offset=offset, limit=limit)


def page_of_candidates(
    session: Session,
    kb: str,
    wanted: Filter = EVERY_CANDIDATE,
    *,
    order: Order = None,
    offset: int,
    limit: int,
) -> CandidatePage:
    """Return one page of the open candidates that a filter shows, with their total."""
    check_page(offset, limit)
    check_filter(wanted)
    with _reading_queue(session, kb, wanted.domain) as draft:
        queue = draft.queue
        if wanted.narrows_a_domain:
            most = offset + COUNTED_AHEAD
            ids = queue.some_ids(wanted, most + 1)
            total, has_more = min(len(ids), most), len(ids) > most
        else:
            total, has_more = queue.count(wanted.domain), False
            ids = queue.some_ids(wanted, total) if total <= COUNTED_AHEAD else []
        if has_more or total > COUNTED_AHEAD:
            return CandidatePage(total, queue.sorted_page(wanted, order, offset, limit), has_more)
        candidates = queue.sorted_page_among(ids, order, offset, limit)
        return CandidatePage(total, candidates, fingerprint=fingerprint_of(queue.proposals(ids)))


def fingerprint_of(proposals: Iterable[Sequence[object]]) -> str:
    """Hash some candidates, each given as its id, its action and its target, in any order."""
    in_order = sorted(map(tuple, proposals))
    return blake2b(json.dumps(in_order).encode(), digest_size=16).hexdigest()


def waiting(session: Session) -> dict[str, dict[str, int]]:
    """Tell where candidates wait: for each knowledge base with any, the count in each domain."""
    with session.store.transaction() as connection:
        return waiting_by_base(connection) if connection else {}


def waiting_in(session: Session, kb: str) -> dict[str, int]:
    """Count the open candidates in each domain that has any."""
    with session.reading(kb) as draft:
        return draft.queue.counts_by_domain()


def next_candidate(
    session: Session, kb: str, domain: str | None, skipped_ids: Collection[int]
) -> NextCandidate | None:
    """Return the first open candidate that has not been skipped, if there is one."""
    with _reading_queue(session, kb, domain) as draft:
        first_few = draft.queue.page(Filter(domain), limit=len(skipped_ids) + 1)
        candidate = next((first for first in first_few if first.id not in skipped_ids), None)
        if candidate is None:
            return None
        members = draft.queue.proposed_for(draft.domain(candidate.domain).queue, {candidate.value})
        return NextCandidate(
            candidate,
            members=[member for member in members if member.id not in skipped_ids],
            left=draft.queue.count(domain) - len(draft.queue.open_among(skipped_ids)),
        )


def log(
    session: Session, kb: str, *, offset: int = 0, limit: int | None = None
) -> Sequence[Decision]:
    """List the decisions, the newest first, with those that were undone."""
    check_page(offset, limit)
    with session.reading(kb) as draft:
        return draft.decisions.page(offset, limit)


def page_of_log(session: Session, kb: str, *, offset: int, limit: int) -> DecisionPage:
    """Return one page of the decisions, the newest first, with their total."""
    check_page(offset, limit)
    most = offset + COUNTED_AHEAD
    with session.reading(kb) as draft:
        count = draft.decisions.count(most + 1)
        return DecisionPage(min(count, most), draft.decisions.page(offset, limit), count > most)


def last_decision(session: Session, kb: str) -> Decision | None:
    """Return the actor's newest decision that has not been undone."""
    with session.reading(kb) as draft:
        return draft.decisions.last_standing(session.actor)


@contextmanager
def _reading_queue(session: Session, kb: str, domain: str | None) -> Iterator[Draft]:
    """Open a knowledge base to read its queue. If a domain is named, it must exist."""
    with session.reading(kb) as draft:
        if domain:
            draft.domain(domain)
        yield draft
