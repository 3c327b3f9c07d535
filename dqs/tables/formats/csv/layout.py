"""Finding a delimited file's delimiter and header from its first lines."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.files.header import (
    SEARCHED_ROWS,
    Header,
    best_header,
    column_names,
    count_filled_rows,
    width,
)
from dqs.tables.formats.csv.stray_quotes import NO_QUOTES_REMEDY
from dqs.tables.places import Source, delimiter_of

if TYPE_CHECKING:
    from _csv import Reader

HEAD_BYTES = limits.MEGABYTE  # how much of a file's start the layout is judged by
DELIMITERS = (",", ";", "\t", "|")
# A file of one column has no delimiter, so a comma in it is part of the value.
NO_DELIMITER = "\x1f"

# Excel's way of naming the delimiter, in a first line such as `sep=;`.
_SEP_LINE = re.compile(rb'"?sep=(.)"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_BYTES))


@dataclass(frozen=True)
class Dialect:
    """How a line is cut into cells."""

    delimiter: str
    quotes: bool | None = None  # as in `Source`
    spaced: bool = False  # a space follows each delimiter

    def reader(self, lines: Iterable[str], strict: bool = False) -> "Reader":
        """Make the standard library's reader for lines in this dialect."""
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            skipinitialspace=self.spaced,
            quoting=csv.QUOTE_NONE if self.quotes is False else csv.QUOTE_MINIMAL,
            strict=strict,
        )


@dataclass(frozen=True)
class Layout:
    """What a file's first lines say about how to read its records."""

    dialect: Dialect
    columns: list[str]
    cells_per_row: int  # more than there are columns if the rows end in a delimiter
    allows_spare_cells: bool  # whether empty cells past the last column are known to be harmless
    title_rows: int
    # Where the records start. Lines and rows differ once a cell holds a line break.
    first_byte: int
    first_line: int
    first_row: int


@dataclass(frozen=True)
class _Trial:
    """The file's first rows as they come out with one delimiter."""

    dialect: Dialect
    rows: list[list[str]]
    end_lines: list[int]  # for each row, the number of lines up to its end
    header: Header

    @property
    def records(self) -> list[list[str]]:
        """The rows below the header that hold something."""
        return [row for row in self.rows[self.header.position + 1 :] if width(row)]

    def rank(self) -> tuple[int, int, int]:
        """Say how well the delimiter suits the file. A higher rank is better."""
        if self.header.width == 1:
            fit = self._fit_of_one_column()
        else:
            fit = sum(1 for row in self.records if width(row) <= self.header.width)
        return self.header.wanted_count, self.header.width, fit

    def splits_only_strays(self) -> bool:
        """Whether the header is likelier a record of one column, such as `Acme, Inc.` in a list.

        The records above it would otherwise be skipped as titles.
        """
        rows_above = self.rows[: self.header.position]
        if self.header.wanted_count or not rows_above or len(rows_above[-1]) != 1:
            return False
        split_count = sum(1 for row in self.records if len(row) > 1)
        return 2 * split_count < len(self.records) or (not self.records and len(rows_above) > 1)

    def _fit_of_one_column(self) -> int:
        """Prefer no delimiter for one column, unless the header or every record ends in one."""
        records = self.records
        fit = 0
        if records and all(row[1:] == [""] for row in records):
            fit += len(records) + 1
        if len(self.rows[self.header.position]) > 1:
            fit += 2
        if self.dialect.delimiter == NO_DELIMITER:
            fit += 1
        return fit


def stated_delimiter(head: bytes, source: Source) -> tuple[str | None, int]:
    """Return the delimiter that the user or a `sep=` line gives, and the length of that line."""
    sep_line = _SEP_LINE.match(head)
    sep_line_length = sep_line.end() if sep_line else 0
    if source.delimiter:
        return delimiter_of(source.delimiter), sep_line_length
    if sep_line:
        return delimiter_of(sep_line[1].decode()), sep_line_length
    return None, 0


def first_rows(
    lines: Sequence[bytes], dialect: Dialect, most: int
) -> Iterator[tuple[list[str], int]]:
    """Parse up to `most` rows, and give each with the number of lines up to its end.

    A fault only ends the rows here. It is reported when the file is really read.
    """
    reader = dialect.reader(line.decode(errors="ignore") for line in lines)
    with suppress(csv.Error):
        for row in islice(reader, most):
            yield row, reader.line_num


def find_layout(head: bytes, wanted: Sequence[str], source: Source) -> Layout:
    """Try each delimiter on the start of a file, and lay the file out by the one that suits it."""
    stated, sep_line_length = stated_delimiter(head, source)
    lines = head[sep_line_length : sep_line_length + HEAD_BYTES].splitlines(keepends=True)
    delimiters = [stated] if stated else [*DELIMITERS, NO_DELIMITER]
    trials = [_try_delimiter(delimiter, lines, wanted, source) for delimiter in delimiters]
    if not (stated or source.header_row):
        trials = [trial for trial in trials if not trial.splits_only_strays()] or trials
    best = max(trials, key=_Trial.rank)

    columns = column_names(best.rows, best.header, source.name, source.header_row)
    header_cells = best.rows[best.header.position]
    header_number = best.header.position + 1
    header_end_line = best.end_lines[best.header.position]
    first_byte = sep_line_length + sum(len(line) for line in lines[:header_end_line])
    if first_byte >= HEAD_BYTES:
        megabytes = HEAD_BYTES // limits.MEGABYTE
        raise InputError(f"{source.name}: the header does not end in the first {megabytes} MB.")
    if header_end_line == len(lines) and re.search(r"[\r\n]$", header_cells[-1]):
        raise InputError(
            f"{source.name}, row {header_number}: a quote is never closed.", remedy=NO_QUOTES_REMEDY
        )
    if sep_line_length:
        header_end_line += 1
    record_lengths = [len(row) for row in best.records]
    return Layout(
        dialect=best.dialect,
        columns=columns,
        cells_per_row=max(len(columns), min(record_lengths, default=0)),
        # If only some rows end in a delimiter, it looks just like a stray one inside the row.
        allows_spare_cells=len(header_cells) > len(columns) or len(columns) not in record_lengths,
        title_rows=count_filled_rows(best.rows[: best.header.position]),
        first_byte=first_byte,
        first_line=header_end_line + 1,
        first_row=header_number + 1,
    )


def _try_delimiter(
    delimiter: str, lines: Sequence[bytes], wanted: Sequence[str], source: Source
) -> _Trial:
    most_rows = SEARCHED_ROWS + (source.header_row or 0)
    dialect = Dialect(delimiter, source.quotes)
    parsed = list(first_rows(lines, dialect, most_rows))
    if is_spaced([row for row, _ in parsed], delimiter):
        dialect = Dialect(delimiter, source.quotes, spaced=True)
        parsed = list(first_rows(lines, dialect, most_rows))
    rows = [row for row, _ in parsed]
    return _Trial(
        dialect=dialect,
        rows=rows,
        end_lines=[end_line for _, end_line in parsed],
        header=best_header(rows, wanted, source.header_row),
    )


def is_spaced(rows: list[list[str]], delimiter: str) -> bool:
    """Whether the file has a space after each delimiter, judged by two rows or more."""
    if delimiter == " ":
        return False
    # A cell that needs quotes says nothing: a careful program puts no space before the quote.
    needs_quotes = {delimiter, '"', "\n"}
    split_rows = [row for row in rows if any(row[1:])]
    cells: list[str] = []
    for row in split_rows:
        cells += [cell for cell in row[1:] if cell and needs_quotes.isdisjoint(cell)]
    return len(split_rows) > 1 and len(cells) > 0 and all(cell[0] == " " for cell in cells)
