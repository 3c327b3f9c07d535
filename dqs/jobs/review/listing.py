"""Reading the review queue and the log of decisions. Only the page that is asked for is read."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from dqs.errors import InputError
from dqs.jobs import kb_names
from dqs.jobs.session import Session
from dqs.knowledge.candidates import Candidate
from dqs.messages import Message, Option
from dqs.store.drafts import Draft
from dqs.store.drafts.queue.decisions import Decision


class CandidatePage(NamedTuple):
    """Some open candidates. `total` counts those on all pages."""

    total: int
    candidates: Sequence[Candidate]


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
    *,
    domain: str | None = None,
    min_confidence: float = 0,
    offset: int = 0,
    limit: int | None = None,
) -> Sequence[Candidate]:
    """List open candidates, the most frequent first, each new value followed by its cluster."""
    check_page(offset, limit)
    with reading(session, kb, domain) as draft:
        return draft.queue.page(domain, min_confidence, offset=offset, limit=limit)


def page_of_candidates(
    session: Session, kb: str, *, domain: str | None = None, offset: int, limit: int
) -> CandidatePage:
    """Return one page of the open candidates, with their total."""
    check_page(offset, limit)
    with reading(session, kb, domain) as draft:
        candidates = draft.queue.page(domain, offset=offset, limit=limit)
        return CandidatePage(draft.queue.count(domain), candidates)


def next_candidate(
    session: Session, kb: str, domain: str | None, skipped_ids: Collection[int]
) -> NextCandidate | None:
    """Return the first open candidate that has not been skipped, if there is one."""
    with reading(session, kb, domain) as draft:
        first_few = draft.queue.page(domain, limit=len(skipped_ids) + 1)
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
    with reading(session, kb) as draft:
        return draft.decisions.page(offset, limit)


def last_decision(session: Session, kb: str) -> Decision | None:
    """Return the actor's newest decision that has not been undone."""
    with reading(session, kb) as draft:
        return draft.decisions.last_standing(session.actor)


@contextmanager
def reading(session: Session, kb: str, domain: str | None = None) -> Iterator[Draft]:
    """Open a knowledge base to read its queue. If a domain is named, it must exist."""
    kb_names.refuse_reference(kb)
    with session.reading(kb_names.parse(kb).name) as draft:
        if domain:
            draft.domain(domain)
        yield draft


def check_page(offset: int, limit: int | None) -> None:
    """Refuse an offset or a limit that no page can have."""
    for name, number in ("offset", offset), ("limit", limit or 0):
        if not isinstance(number, int) or number < 0:
            raise InputError(
                Message(Option(name), f" takes a whole number from 0 up, not {number!r}.")
            )
