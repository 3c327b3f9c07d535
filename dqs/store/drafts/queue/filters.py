"""Narrowing and ordering the open candidates."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, TypeAlias

import sqlalchemy as sa

from dqs.store.rows import Condition
from dqs.store.schema import candidates, key_hash
from dqs.store.schema.columns import HASH
from dqs.store.searching import contains, search_key

# A minus sign puts the highest first. None is the order of the queue, cluster by cluster.
Order: TypeAlias = Literal["value", "-value", "count", "-count", "confidence", "-confidence"] | None

_COLUMNS_TO_ORDER_BY = {
    "value": candidates.c.search_key,
    "count": candidates.c.frequency,
    "confidence": candidates.c.confidence,
}


@dataclass(frozen=True)
class Filter:
    """Which candidates are wanted. They meet all that is given, and each bound is inclusive.

    `proposed` is an action, and `target` a whole value in any letter case. `search` is any part
    of a candidate's value, regardless of case and accents.
    """

    domain: str | None = None
    _: KW_ONLY
    proposed: str | None = None
    target: str | None = None
    min_count: int | None = None
    max_count: int | None = None
    min_confidence: float = 0
    max_confidence: float | None = None
    search: str | None = None

    @property
    def narrows_a_domain(self) -> bool:
        """Whether it asks for anything besides a domain."""
        return bool(replace(self, domain=None).conditions())

    def conditions(self) -> list[Condition]:
        """Build the conditions that a wanted candidate meets."""
        conditions = []
        if self.proposed is not None:
            conditions.append(candidates.c.action == self.proposed)
        if self.target is not None:
            conditions.append(candidates.c.target_hash == key_hash(self.target))
        if self.min_count is not None:
            conditions.append(candidates.c.frequency >= self.min_count)
        if self.max_count is not None:
            conditions.append(candidates.c.frequency <= self.max_count)
        if self.min_confidence:
            conditions.append(candidates.c.confidence >= self.min_confidence)
        if self.max_confidence is not None:
            conditions.append(candidates.c.confidence <= self.max_confidence)
        if fragment := search_key(self.search or ""):
            conditions.append(contains(candidates.c.search_key, fragment))
        if self.domain:
            conditions.append(candidates.c.domain_hash == key_hash(self.domain))
        return conditions

    def conditions_for_a_scan(self) -> list[Condition]:
        """Build the same conditions for a query that may have to look at every candidate.

        The cast keeps SQLite from the index on the domain, which would have it fetch each row.
        """
        conditions = replace(self, domain=None).conditions()
        if self.domain:
            conditions.append(sa.cast(candidates.c.domain_hash, HASH) == key_hash(self.domain))
        return conditions


EVERY_CANDIDATE = Filter()


def columns_of(order: Order) -> list[sa.ColumnElement[Any]]:
    """Return what to sort by. Candidates that are alike stay in the order of the queue."""
    if order is None:
        return [candidates.c.place]
    column = _COLUMNS_TO_ORDER_BY[order.removeprefix("-")]
    return [column.desc() if order.startswith("-") else column, candidates.c.place]
