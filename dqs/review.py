"""Decide on the values that jobs have proposed. Decisions change the draft, and can be undone.

A decision covers the candidates whose ids you give, or with `all=True` every open candidate.
`cluster` adds the errors that were proposed for them. `domain` and `min_confidence` narrow them.
"""

from collections.abc import Sequence

from dqs.jobs.review import queue
from dqs.jobs.review.deciding import Decided
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.candidates import Candidate
from dqs.store.queue import Decision


def list(
    kb: str, *, domain: str | None = None, min_confidence: float = 0, store: StoreLocation = None
) -> Sequence[Candidate]:
    """List the open candidates, the most frequent first, cluster by cluster."""
    return queue.list_candidates(Session(store), kb, domain=domain, min_confidence=min_confidence)


def approve(
    kb: str,
    *ids: int,
    as_: str | None = None,
    of: str | None = None,
    all: bool = False,
    cluster: bool = False,
    domain: str | None = None,
    min_confidence: float = 0,
    store: StoreLocation = None,
) -> Decided:
    """Add candidates to the draft as they were proposed, or as what `as_` says.

    `as_` is "new", "placeholder", "synonym" or "error". For the last two, `of` is the value that
    they belong to.
    """
    return queue.approve(
        Session(store),
        kb,
        *ids,
        as_=as_,
        of=of,
        all=all,
        cluster=cluster,
        domain=domain,
        min_confidence=min_confidence,
    )


def reject(
    kb: str,
    *ids: int,
    all: bool = False,
    cluster: bool = False,
    domain: str | None = None,
    min_confidence: float = 0,
    store: StoreLocation = None,
) -> Decided:
    """Turn candidates down, so that they are not proposed or guessed again."""
    return queue.reject(
        Session(store),
        kb,
        *ids,
        all=all,
        cluster=cluster,
        domain=domain,
        min_confidence=min_confidence,
    )


def invalid(
    kb: str,
    *ids: int,
    all: bool = False,
    cluster: bool = False,
    domain: str | None = None,
    min_confidence: float = 0,
    store: StoreLocation = None,
) -> Decided:
    """Add candidates to the draft as invalid values."""
    return queue.invalid(
        Session(store),
        kb,
        *ids,
        all=all,
        cluster=cluster,
        domain=domain,
        min_confidence=min_confidence,
    )


def exclude(
    kb: str,
    *ids: int,
    all: bool = False,
    cluster: bool = False,
    domain: str | None = None,
    min_confidence: float = 0,
    store: StoreLocation = None,
) -> Decided:
    """Add candidates to the draft's exclusions."""
    return queue.exclude(
        Session(store),
        kb,
        *ids,
        all=all,
        cluster=cluster,
        domain=domain,
        min_confidence=min_confidence,
    )


def undo(kb: str, *ids: int, by: str | None = None, store: StoreLocation = None) -> int:
    """Undo the decisions on these candidates, and return how many that was.

    Without ids, the decisions that were last made together are undone. `by` is recorded in place
    of your login name.
    """
    return queue.undo(Session(store, actor=by), kb, *ids)


def log(kb: str, *, store: StoreLocation = None) -> Sequence[Decision]:
    """List the decisions, the newest first, with who made each and when."""
    return queue.log(Session(store), kb)
