"""How a delimited file is laid out, judged from its first lines."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.csv.stray_quotes import IF_TEXT
from dqs.tables.files.header import SEARCHED_ROWS, best_header, column_names, width
from dqs.tables.places import Source, delimiter_of

if TYPE_CHECKING:
    from _csv import Reader

HEAD_BYTES = 1 << 20
DELIMITERS = (",", ";", "\t", "|")
# A file of one column has no delimiter, so a comma in it is part of the value.
NO_DELIMITER = "\x1f"

_SEP_LINE = re.compile(rb'"?sep=(.)"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_BYTES))


@dataclass(frozen=True)
class Dialect:
    """How a line is cut into cells."""

    delimiter: str
    quotes: bool | None = None  # as in `Source`
    spaced: bool = False  # a space follows each delimiter

    def reader(self, lines: Iterable[str], strict: bool = False) -> "Reader":
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            skipinitialspace=self.spaced,
            quoting=csv.QUOTE_NONE if self.quotes is False else csv.QUOTE_MINIMAL,
            strict=strict,
        )


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    columns: list[str]
    cells: int  # in a usual row: more than the columns where rows end in a delimiter
    spare_cells: bool  # whether empty cells past the last column are known to be harmless
    title_rows: int
    start: int  # the byte, the line and the row at which records start
    line: int
    row: int


def stated_delimiter(head: bytes, source: Source) -> tuple[str | None, int]:
    """The delimiter that the user or a `sep=` line gives, and that line's length."""
    line = _SEP_LINE.match(head)
    given = source.delimiter or (line[1].decode() if line else None)
    return delimiter_of(given) if given else None, line.end() if line else 0


def first_rows(
    lines: Sequence[bytes], dialect: Dialect, most: int
) -> Iterator[tuple[list[str], int]]:
    """Rows, each with the number of lines up to its end. Faults are left to the real reading."""
    reader = dialect.reader(line.decode(errors="ignore") for line in lines)
    with suppress(csv.Error):
        for row in islice(reader, most):
            yield row, reader.line_num


def find_layout(head: bytes, name: str, wanted: Sequence[str], source: Source) -> Layout:
    stated, skipped = stated_delimiter(head, source)
    lines = head[skipped : skipped + HEAD_BYTES].splitlines(keepends=True)
    most = SEARCHED_ROWS + (source.header_row or 0)
    trials = []
    for delimiter in [stated] if stated else [*DELIMITERS, NO_DELIMITER]:
        dialect = Dialect(delimiter, source.quotes)
        parsed = list(first_rows(lines, dialect, most))
        if is_spaced([row for row, _ in parsed], delimiter):
            dialect = Dialect(delimiter, source.quotes, spaced=True)
            parsed = list(first_rows(lines, dialect, most))
        header = best_header([row for row, _ in parsed], wanted, source.header_row)
        body = [row for row, _ in parsed[header.position + 1 :] if width(row)]
        fitting = sum(width(row) <= header.width for row in body)
        if header.width == 1:  # then a delimiter is one only if every row ends in it
            fitting = len(body) + 1 if body and all(row[1:] == [""] for row in body) else 0
            fitting += (delimiter == NO_DELIMITER) + 2 * (len(parsed[header.position][0]) > 1)
        rank = header.found, header.width, fitting
        trials.append((rank, dialect, parsed, header, body))
    _, dialect, parsed, header, body = max(trials, key=lambda trial: trial[0])

    rows = [row for row, _ in parsed]
    columns = column_names(rows, header, name, source.header_row)
    header_cells, header_end = len(rows[header.position]), parsed[header.position][1]
    start = skipped + sum(len(line) for line in lines[:header_end])
    if start >= HEAD_BYTES:
        raise InputError(f"{name}: the header does not end in the first {HEAD_BYTES >> 20} MB.")
    if header_end == len(lines) and re.search(r"[\r\n]$", rows[header.position][-1]):
        raise InputError(
            f"{name}, row {header.position + 1}: a quote is never closed.", remedy=IF_TEXT
        )
    exact = [row for row in body if len(row) == len(columns)]
    return Layout(
        dialect,
        columns,
        cells=max(len(columns), min((len(row) for row in body), default=0)),
        # In only some rows, a delimiter at the end looks just like a stray one inside the row.
        spare_cells=header_cells > len(columns) or not exact,
        title_rows=sum(bool(width(row)) for row in rows[: header.position]),
        start=start,
        line=bool(skipped) + header_end + 1,
        row=header.position + 2,
    )


def is_spaced(rows: list[list[str]], delimiter: str) -> bool:
    later = [[cell for cell in row[1:] if cell] for row in rows]
    later = [cells for cells in later if cells]
    # A cell that needs quotes has them right after the delimiter, if a careful program wrote it.
    bare = [[c for c in cells if not {delimiter, '"', "\n"} & set(c)] for cells in later]
    spaced = all(cell[0] == " " for cells in bare for cell in cells)
    return delimiter != " " and len(later) > 1 and any(bare) and spaced
