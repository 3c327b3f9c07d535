"""What all imports of a list share: where the rows come from, and how bad rows are reported."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from dqs.errors import InputError, counted
from dqs.knowledge.lessons import DQS_NULL
from dqs.tables.places import Source

if TYPE_CHECKING:
    import pandas as pd

    from dqs.tables.lists import Listing

ListSource: TypeAlias = "str | os.PathLike[str] | Source | pd.DataFrame | Iterable[object]"

T = TypeVar("T")

_TERM_HEADINGS = ("term", "terms", "value", "word", "exclusion")


class Imported(NamedTuple):
    rows: int
    added: int
    notes: Sequence[str]


@dataclass(frozen=True)
class ListOf:
    """A list of terms: the column that is named, or headed as such, or else the first."""

    source: ListSource
    column: str | None = None
    header: bool | None = None

    def read(self) -> Listing:
        columns = [self.column] if self.column else []
        listing = read(self.source, columns, _TERM_HEADINGS, self.header)
        named = [name for name in listing.heading if name in _TERM_HEADINGS]
        return listing.picking(named[0]) if named else listing


def read(
    source: ListSource, columns: Sequence[str], headings: Collection[str], header: bool | None
) -> Listing:
    """Read a list, in which DQS's word for a blank is a blank."""
    listing = read_verbatim(source, columns, headings, header)
    rows = [
        row._replace(cells=["" if cell.strip() == DQS_NULL else cell for cell in row.cells])
        for row in listing.rows
    ]
    return replace(listing, rows=[row for row in rows if "".join(row.cells).strip()])


def read_verbatim(
    source: ListSource, columns: Sequence[str], headings: Collection[str], header: bool | None
) -> Listing:
    import pandas as pd  # edits other than imports do not need it

    from dqs.tables.lists import read_list

    if isinstance(source, str | os.PathLike):
        source = Source(os.fspath(source))
    elif not isinstance(source, Source | pd.DataFrame):
        rows = (row if isinstance(row, list | tuple) else [row] for row in iterable(source))
        source = pd.DataFrame([dict(enumerate(row)) for row in rows], dtype=object)
    return read_list(source, columns, headings, header)


def iterable(items: Iterable[T]) -> Iterable[T]:
    """Python would also step through a Spark DataFrame, and find its columns."""
    if not isinstance(items, Iterable):
        kind = f"{type(items).__module__}.{type(items).__name__}"
        raise InputError(f"Give a path, a pandas DataFrame or a list, not a {kind}.")
    return items


def refuse_bad_rows(listing: Listing, problems: Mapping[int, str]) -> None:
    if problems:
        raise InputError(
            f"Nothing was imported: {listing.name} has {counted(len(problems), 'bad row')}.",
            (f"Row {number}: {problem}" for number, problem in sorted(problems.items())),
        )
