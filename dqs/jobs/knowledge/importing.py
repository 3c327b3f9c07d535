"""What all imports of a list share: where the rows come from, and how bad rows are reported."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from dqs.errors import ConflictError, InputError, counted
from dqs.knowledge.result_lines import DQS_NULL
from dqs.messages import Message
from dqs.tables.places import Source

if TYPE_CHECKING:
    import pandas as pd

    from dqs.jobs.session import Session
    from dqs.store.drafts import Draft
    from dqs.tables.lists.reader import Listing

ListSource: TypeAlias = "str | os.PathLike[str] | Source | pd.DataFrame | Iterable[object]"

T = TypeVar("T")

ROWS_PREVIEWED = 10

_TERM_HEADINGS = ("term", "terms", "value", "word", "exclusion")


class ImportResult(NamedTuple):
    """How many rows an import read, how many entries it added, and what the user should know."""

    rows: int
    added: int
    notes: Sequence[str]


class ImportPreview(NamedTuple):
    """What an import would do. With any `problems`, it would do nothing.

    `heading` is the list's header, if it has one and no columns were named.
    """

    rows: int
    added: int
    heading: Sequence[str]
    first_rows: Sequence[Sequence[str]]
    problems: Sequence[str]
    notes: Sequence[str]


@dataclass(frozen=True)
class ListOf:
    """Where to find a list of terms, and how to read it."""

    source: ListSource
    column: str | None = None
    header: bool | None = None

    def read(self) -> Listing:
        """Read the named column, or one with a heading such as `Term`, or else the first."""
        columns = [self.column] if self.column else []
        listing = read(self.source, columns, _TERM_HEADINGS, self.header)
        term_headings = [heading for heading in listing.heading if heading in _TERM_HEADINGS]
        return listing.picking(term_headings[0]) if term_headings else listing


def read(
    source: ListSource,
    columns: Sequence[str],
    headings: Collection[str],
    header: bool | None,
    optional: Sequence[str] = (),
) -> Listing:
    """Read a list as `read_verbatim` does, but take `DQS_NULL` for the blank that it stands for."""
    listing = read_verbatim(source, columns, headings, header, optional)
    rows = []
    for row in listing.rows:
        cells = ["" if cell.strip() == DQS_NULL else cell for cell in row.cells]
        if "".join(cells).strip():
            rows.append(row._replace(cells=cells))
    return replace(listing, rows=rows)


def read_verbatim(
    source: ListSource,
    columns: Sequence[str],
    headings: Collection[str],
    header: bool | None,
    optional: Sequence[str] = (),
) -> Listing:
    """Read the named columns of a list, or all of them if none is named.

    Where `header` is None, a first row that starts with one of `headings` is taken for a header.
    """
    import pandas as pd  # edits other than imports do not need it

    from dqs.tables.lists.reader import read_list

    if isinstance(source, str | os.PathLike):
        source = Source(os.fspath(source))
    elif not isinstance(source, Source | pd.DataFrame):
        rows = (row if isinstance(row, list | tuple) else [row] for row in iterable(source))
        source = pd.DataFrame([dict(enumerate(row)) for row in rows], dtype=object)
    return read_list(source, columns, headings, header, optional)


def iterable(items: Iterable[T]) -> Iterable[T]:
    """Return a caller's list after checking that it really is one.

    Python would also step through a Spark DataFrame, and yield its columns.
    """
    if not isinstance(items, Iterable):
        kind = f"{type(items).__module__}.{type(items).__name__}"
        raise InputError(f"Give a path, a pandas DataFrame or a list, not a {kind}.")
    return items


def refuse_bad_rows(listing: Listing, problems: Mapping[int, str]) -> None:
    """Raise one error that lists the problem of each bad row, if there are any."""
    if problems:
        raise InputError(
            f"Nothing was imported: {listing.name} has {counted(len(problems), 'bad row')}.",
            [Message(f"Row {number}: ", problem) for number, problem in sorted(problems.items())],
        )


def preview(
    session: Session, kb: str, listing: Listing, store: Callable[[Draft], ImportResult]
) -> ImportPreview:
    """Tell what an import would do, by letting `store` do it in a rehearsal."""
    problems: Sequence[str] = []
    result = ImportResult(len(listing.rows), 0, listing.notes.lines())
    with session.rehearsing(kb) as draft:
        try:
            result = store(draft)
        except (InputError, ConflictError) as error:
            problems = error.problems or [error.message]
    first_rows = [row.cells for row in listing.rows[:ROWS_PREVIEWED]]
    return ImportPreview(
        result.rows, result.added, listing.heading, first_rows, problems, result.notes
    )


def column_names(source: Source) -> list[str]:
    """Name the columns of a table, so that a user can choose among them."""
    from dqs.tables.reading import open_table

    with open_table(source) as table:
        return list(table.names)
