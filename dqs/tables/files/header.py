"""Finding the header among the first rows of a file or a sheet."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dqs.errors import InputError, quoted
from dqs.messages import Option, Remedy
from dqs.text.keys import key

SEARCHED_ROWS = 100
_MOST_TITLE_ROWS = 5

Rows = Sequence[Sequence[str]]


class Header(NamedTuple):
    """A row that may be the header."""

    wanted_count: int  # how many of the wanted column names it holds
    width: int
    position: int


def width(row: Sequence[str]) -> int:
    """Count a row's cells up to the last one that holds something."""
    for count in range(len(row), 0, -1):
        if row[count - 1].strip():
            return count
    return 0


def best_header(rows: Rows, wanted: Sequence[str], header_row: int | None) -> Header:
    """Choose the row that is the header, unless the user gave its number in `header_row`.

    The best row has the most of the wanted names, and then the most columns.
    """
    wanted_keys = {key(name) for name in wanted}
    positions = range(len(rows))
    if header_row:
        positions = positions[header_row - 1 : header_row]
    candidates = []
    for position in positions:
        wanted_count = len(wanted_keys.intersection(map(key, rows[position])))
        candidates.append(Header(wanted_count, width(rows[position]), position))
    if not candidates:
        return Header(wanted_count=0, width=0, position=0)
    best = max(candidates, key=lambda header: (header.wanted_count, header.width))
    if best.wanted_count:
        return _first_unless_title(rows, candidates, best)
    return _first_below_titles(candidates, widest=best)


def _first_unless_title(rows: Rows, candidates: list[Header], widest: Header) -> Header:
    """Choose between the first and the widest of the rows that hold the wanted names.

    The first may be a title that mentions them, and the widest may be a record that does. The first
    counts as a title if the widest follows it at once, or soon and after an empty row.
    """
    first = next(header for header in candidates if header.wanted_count == widest.wanted_count)
    between = rows[first.position + 1 : widest.position]
    is_set_apart = not between or width(between[-1]) == 0
    return widest if is_set_apart and len(between) < _MOST_TITLE_ROWS else first


def _first_below_titles(candidates: list[Header], widest: Header) -> Header:
    """Choose the first row that is not a title, when there is no name to go by.

    A title is at most half as wide as the table, or is narrower than it and has an empty row below.
    """
    for header, below in pairwise([*candidates, widest]):
        is_short = 2 * header.width <= widest.width
        is_set_apart = below.width == 0 and header.width < widest.width
        if not (is_short or is_set_apart):
            return header
    return widest


def column_names(rows: Rows, header: Header, name: str, header_row: int | None) -> list[str]:
    """Return the names in the header. An unnamed last column counts if the first rows use it."""
    if not header.width:
        if header_row:
            raise InputError(f"Row {header_row} of {name} is empty, so it cannot be the header.")
        raise InputError(f"{name} is empty: it has no header.")
    if header.wanted_count and not header_row:
        _refuse_rival_header(rows, header, name)
    used_width = max(width(row) for row in rows[header.position :])
    return [cell.strip() for cell in rows[header.position][:used_width]]


def _refuse_rival_header(rows: Rows, header: Header, name: str) -> None:
    """Refuse a header that may be a mere record, in a table whose real header lacks the names."""
    rows_above = rows[: header.position]
    name_count = _count_filled(rows[header.position])
    if not rows_above or width(rows_above[-1]) == 0 or name_count <= 1:
        return
    for number, row in enumerate(rows_above, 1):
        if _count_filled(row) >= name_count:
            raise InputError(
                f"The columns asked for are in row {header.position + 1} of {name}, but row"
                f" {number} looks like a header too: {quoted(', '.join(row))}.",
                remedy=Remedy("Choose with ", Option("header_row"), "."),
            )


def _count_filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def count_filled_rows(rows: Rows) -> int:
    """Count the rows that hold something."""
    return sum(1 for row in rows if width(row))
