"""Showing a long list a page at a time. A page beyond the end is shown as the last one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Protocol, Self, TypeVar

from fastapi import Query

PAGE_SIZE = 50
PageNumber = Annotated[int, Query(ge=1, le=10**6)]


class _Counted(Protocol):
    @property
    def total(self) -> int:
        """How many items there are on all pages."""


_Page = TypeVar("_Page", bound=_Counted)


@dataclass(frozen=True)
class Paging:
    """Which page of a list is shown. Pages count from 1.

    With `has_more`, counting stopped at `total`, which is some pages beyond this one.
    """

    page: int
    total: int
    size: int = PAGE_SIZE
    has_more: bool = False

    @classmethod
    def nearest(cls, page: int, total: int, size: int = PAGE_SIZE) -> Self:
        """Choose the page that is asked for, or the last one if there are fewer."""
        return cls(min(page, cls(page, total, size).last_page), total, size)

    @property
    def last_page(self) -> int:
        """The number of the last page. An empty list has one page."""
        return max(1, (self.total + self.size - 1) // self.size)

    @property
    def offset(self) -> int:
        """How many items come before this page."""
        return (self.page - 1) * self.size

    @property
    def end(self) -> int:
        """How many items come before the next page."""
        return min(self.offset + self.size, self.total)


def fetch_page(
    page: int, fetch: Callable[[int, int], _Page], size: int = PAGE_SIZE
) -> tuple[_Page, Paging]:
    """Get a page from `fetch(offset, limit)`, for a job that tells the total along with a page."""
    items = fetch((page - 1) * size, size)
    paging = Paging.nearest(page, items.total, size)
    if paging.page != page:
        items = fetch(paging.offset, size)
    return items, replace(paging, has_more=getattr(items, "has_more", False))
