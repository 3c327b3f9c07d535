"""Listing the guesses that were rejected in a draft's domain, and allowing one again."""

from dqs.errors import NotFoundError, quoted
from dqs.jobs.knowledge.outlines import means_draft
from dqs.jobs.session import Session
from dqs.knowledge.checks import check_text
from dqs.store.drafts.rejections import Guess, RejectionRows


def count(session: Session, kb: str, domain: str) -> int:
    """Count a domain's rejected guesses."""
    _refuse_version(kb)
    with session.reading(kb) as draft:
        return RejectionRows(draft.connection, draft.domain(domain).id).count()


def page(session: Session, kb: str, domain: str, offset: int, limit: int) -> list[Guess]:
    """List some of a domain's rejected guesses, each as a cell and what it was taken for."""
    _refuse_version(kb)
    with session.reading(kb) as draft:
        return RejectionRows(draft.connection, draft.domain(domain).id).page(offset, limit)


def allow(session: Session, kb: str, domain: str, value: str, target: str) -> None:
    """Lift the rejection of one guess. Other guesses for that cell stay rejected."""
    for text in value, target:
        check_text(text, "value")
    with session.editing(kb) as draft:
        row = draft.domain(domain)
        if not RejectionRows(draft.connection, row.id).rejected_among([(value, target)]):
            raise NotFoundError(f"The guess {quoted(target)} for {quoted(value)} is not rejected.")
        row.edit_rejections(remove=[(value, target)])


def _refuse_version(kb: str) -> None:
    if not means_draft(kb):
        raise NotFoundError(f"Rejected guesses are listed for a draft, and {kb} is none.")
