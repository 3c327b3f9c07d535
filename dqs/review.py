"""Decide on the values that jobs have proposed. Decisions change the draft, and can be undone.

A decision covers the candidates whose ids you give, or with `all=True` every open candidate.
`cluster` adds the errors that were proposed for them.

The keywords from `domain` to `search` narrow a list or a decision, and each bound is inclusive.
`proposed` is "new", "synonym", "error" or "placeholder", and `target` is the value that a candidate
is proposed for. `search` is any part of its own value. With no ids, any of them but `domain`
implies `all`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from dqs.jobs.review import listing, queue
from dqs.jobs.review.deciding import ReviewResult
from dqs.jobs.review.queue import Selection
from dqs.jobs.session import Session, StoreLocation
from dqs.knowledge.candidates import Candidate
from dqs.store.drafts.queue.decisions import Decision
from dqs.store.drafts.queue.filters import Filter


def list(
    kb: str,
    *,
    offset: int = 0,
    limit: int | None = None,
    domain: str | None = None,
    proposed: str | None = None,
    target: str | None = None,
    min_count: int | None = None,
    max_count: int | None = None,
    min_confidence: float = 0,
    max_confidence: float | None = None,
    search: str | None = None,
    store: StoreLocation = None,
) -> Sequence[Candidate]:
    """List the open candidates, the most frequent first, cluster by cluster.

    For one page of a long queue, pass over the first `offset` and list at most `limit`.
    """
    wanted = _filter_among(locals())
    return listing.list_candidates(Session(store), kb, wanted, offset=offset, limit=limit)


def approve(
    kb: str,
    *ids: int,
    as_: str | None = None,
    of: str | None = None,
    all: bool = False,
    cluster: bool = False,
    domain: str | None = None,
    proposed: str | None = None,
    target: str | None = None,
    min_count: int | None = None,
    max_count: int | None = None,
    min_confidence: float = 0,
    max_confidence: float | None = None,
    search: str | None = None,
    store: StoreLocation = None,
) -> ReviewResult:
    """Add candidates to the draft as they were proposed, or as what `as_` says.

    `as_` is "new", "placeholder", "synonym" or "error". For the last two, `of` is the value that
    they belong to.
    """
    selection = Selection(ids, all, cluster, _filter_among(locals()))
    return queue.approve(Session(store), kb, selection, as_=as_, of=of)


def reject(
    kb: str,
    *ids: int,
    all: bool = False,
    cluster: bool = False,
    domain: str | None = None,
    proposed: str | None = None,
    target: str | None = None,
    min_count: int | None = None,
    max_count: int | None = None,
    min_confidence: float = 0,
    max_confidence: float | None = None,
    search: str | None = None,
    store: StoreLocation = None,
) -> ReviewResult:
    """Turn candidates down, so that they are not proposed or guessed again."""
    selection = Selection(ids, all, cluster, _filter_among(locals()))
    return queue.reject(Session(store), kb, selection)


def invalid(
    kb: str,
    *ids: int,
    all: bool = False,
    cluster: bool = False,
    domain: str | None = None,
    proposed: str | None = None,
    target: str | None = None,
    min_count: int | None = None,
    max_count: int | None = None,
    min_confidence: float = 0,
    max_confidence: float | None = None,
    search: str | None = None,
    store: StoreLocation = None,
) -> ReviewResult:
    """Add candidates to the draft as invalid values."""
    selection = Selection(ids, all, cluster, _filter_among(locals()))
    return queue.invalid(Session(store), kb, selection)


def exclude(
    kb: str,
    *ids: int,
    all: bool = False,
    cluster: bool = False,
    domain: str | None = None,
    proposed: str | None = None,
    target: str | None = None,
    min_count: int | None = None,
    max_count: int | None = None,
    min_confidence: float = 0,
    max_confidence: float | None = None,
    search: str | None = None,
    store: StoreLocation = None,
) -> ReviewResult:
    """Add candidates to the draft's exclusions."""
    selection = Selection(ids, all, cluster, _filter_among(locals()))
    return queue.exclude(Session(store), kb, selection)


def undo(kb: str, *ids: int, by: str | None = None, store: StoreLocation = None) -> int:
    """Undo the decisions on these candidates, and return how many that was.

    Without ids, the decisions that you last made together are undone. `by` acts in place of
    your own name.
    """
    return len(queue.undo(Session(store, actor=by), kb, *ids))


def log(
    kb: str, *, offset: int = 0, limit: int | None = None, store: StoreLocation = None
) -> Sequence[Decision]:
    """List the decisions, the newest first, with who made each and when."""
    return listing.log(Session(store), kb, offset=offset, limit=limit)


def _filter_among(arguments: Mapping[str, Any]) -> Filter:
    """Build a filter from those of a call's arguments that are named as its fields."""
    return Filter(**{field.name: arguments[field.name] for field in fields(Filter)})
