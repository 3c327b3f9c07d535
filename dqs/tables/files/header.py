"""Finding the header among the first rows of a file or a sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from dqs.errors import InputError, quoted
from dqs.messages import Option, Remedy
from dqs.text.keys import key

SEARCHED_ROWS = 100
_MOST_TITLE_ROWS = 5

Rows = Sequence[Sequence[str]]


class Header(NamedTuple):
    """A row that may be the header. The best has the most wanted names, then the most columns."""

    found: int
    width: int
    position: int


def width(row: Sequence[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((i for i in range(len(row), 0, -1) if row[i - 1].strip()), 0)


def best_header(rows: Rows, wanted: Sequence[str], header_row: int | None) -> Header:
    keys = {key(name) for name in wanted}
    positions = range(len(rows))[header_row - 1 : header_row] if header_row else range(len(rows))
    candidates = [
        Header(len(keys & {key(cell) for cell in rows[i]}), width(rows[i]), i) for i in positions
    ]
    best = max(candidates, key=lambda header: header[:2], default=Header(0, 0, 0))
    if best.found:
        # A title may hold the names too. But so may a record, far below the header.
        first = next(header for header in candidates if header.found == best.found)
        between = rows[first.position + 1 : best.position]
        titled = len(between) < _MOST_TITLE_ROWS and not (between and width(between[-1]))
        return best if titled else first
    # With no name to go by, it is the first row that is more than a title: one that is
    # short, or narrower than the table and set apart from it.
    widths = [header.width for header in candidates] + [best.width]
    fitting = (
        header
        for header, below in zip(candidates, widths[1:], strict=False)
        if 2 * header.width > best.width and (below or header.width == best.width)
    )
    return next(fitting, best)


def column_names(rows: Rows, header: Header, name: str, header_row: int | None) -> list[str]:
    """The header's names. An unnamed column at the end counts if the first rows use it."""
    if not header.width:
        raise InputError(
            f"Row {header_row} of {name} is empty, so it cannot be the header."
            if header_row
            else f"{name} is empty: it has no header."
        )
    above, row = rows[: header.position], rows[header.position]
    if above and width(above[-1]) and not header_row:
        # The name may be a mere value in a table whose real header lacks it.
        full = [i for i, cells in enumerate(above) if 1 < _filled(row) <= _filled(cells)]
        if full and header.found:
            raise InputError(
                f"The columns asked for are in row {header.position + 1} of {name}, but row"
                f" {full[0] + 1} looks like a header too: {quoted(', '.join(above[full[0]]))}.",
                remedy=Remedy("Choose with ", Option("header_row"), "."),
            )
    used = min(len(row), max(width(cells) for cells in rows[header.position :]))
    return [cell.strip() for cell in row[:used]]


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
