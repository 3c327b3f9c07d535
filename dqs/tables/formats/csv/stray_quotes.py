"""Telling a quoted cell from records that lie between two stray quotes, such as inch marks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from dqs.errors import InputError
from dqs.messages import Option, Remedy

NO_QUOTES_REMEDY = Remedy(
    "If quotes are ordinary text in this file, give ", Option("quotes", False), "."
)

_FEWEST_REAL_CELLS = 3  # so many cells of several lines show that a file really has such cells
_LINE_END = re.compile(r"\r\n?|\n")
# A line such as "Dear Al," may be prose, or a record whose last cell is empty.
_INCONCLUSIVE_LINE = re.compile(r"\s*|[^,]+,")
_ENDS_LIKE_INCHES = re.compile(r"(?<!\d)\d{1,3}\Z")


class _Appearance(Enum):
    """What a quoted cell looks like."""

    TEXT = auto()
    RECORDS = auto()  # most of its lines could be records
    MARKED_RECORDS = auto()  # every line is one, and the quotes stand as ditto or inch marks do


@dataclass(frozen=True)
class StrayQuotes:
    """Checks the quoted cells of one file for records that they have swallowed.

    `widths` are the numbers of cells that a whole record may have. `spaced` says that a space
    follows each delimiter. `first_rows` are read only if some cell is in doubt.
    """

    delimiter: str
    widths: range
    spaced: bool
    first_rows: Iterable[Sequence[str]]

    def refuse(self, row: Sequence[str], name: str, first_line: int, last_line: int) -> None:
        """Raise an error if one of the row's cells seems to lie between two stray quotes."""
        appearances = (self._appearance(*placed) for placed in _cells_with_neighbours(row))
        if not any(map(self._is_doubtful, appearances)):
            return
        if last_line > first_line:
            fault = (
                f"a quote opens and closes on line {last_line}, and makes one cell of what looks"
                " like whole records"
            )
        else:
            fault = "a quote opens, and makes one cell of what looks like several"
        raise InputError(
            f"{name}, line {first_line}: {fault}.",
            remedy=Remedy(
                NO_QUOTES_REMEDY, " If it is one cell, give ", Option("quotes", True), "."
            ),
        )

    def are_in(self, columns: Sequence[pa.Array]) -> bool:
        """Whether any row of these columns would be refused."""
        for before, column in enumerate(columns):
            after = len(columns) - before - 1
            for cell in column.filter(pc.match_substring_regex(column, r"[\r\n]")).to_pylist():
                if self._is_doubtful(self._appearance(cell, before, after)):
                    return True
        return False

    def _is_doubtful(self, appearance: _Appearance) -> bool:
        if appearance is _Appearance.RECORDS:
            return not self._has_real_line_breaks
        return appearance is _Appearance.MARKED_RECORDS

    @cached_property
    def _has_real_line_breaks(self) -> bool:
        """Whether the file has many cells that really are text of several lines.

        Among those, a few are bound to look like records by chance.
        """
        appearances = []
        for row in self.first_rows:
            for cell, before, after in _cells_with_neighbours(row):
                if _LINE_END.search(cell):
                    appearances.append(self._appearance(cell, before, after))
        return appearances.count(_Appearance.TEXT) >= max(_FEWEST_REAL_CELLS, len(appearances) / 2)

    def _appearance(self, cell: str, before: int, after: int) -> _Appearance:
        """Judge whether a cell's lines look like records.

        `before` and `after` count the other cells in its row, which would belong to the first
        record and to the last.
        """
        is_one_column = self.widths.start == 1
        if self.delimiter not in cell and not is_one_column:
            return _Appearance.TEXT
        lines = _LINE_END.split(cell)
        # A ditto mark is a cell of its own, so a border of a cell comes right after or before it.
        borders = (self.delimiter, "\r", "\n")
        has_dittos = cell.startswith(borders) and cell.rstrip(" ").endswith(borders)
        has_marks = has_dittos or bool(_ENDS_LIKE_INCHES.search(cell[-4:]))
        if is_one_column:  # then any line is a whole record, and only the marks can tell
            is_suspect = has_marks and len(lines) > 1 and not cell[0].isdigit()
            return _Appearance.RECORDS if is_suspect else _Appearance.TEXT
        row_has_wrong_width = before + 1 + after not in self.widths
        if len(lines) == 1:  # two ditto marks side by side would make one cell of several
            if row_has_wrong_width and has_dittos and self._is_record(cell, before + after):
                return _Appearance.MARKED_RECORDS
            return _Appearance.TEXT
        first, *between, last = lines
        lines_with_other_cells = [(first, before), *((line, 0) for line in between), (last, after)]
        are_records = [
            self._is_record(line, other_cells)
            for line, other_cells in lines_with_other_cells
            if other_cells or (has_dittos and line) or not _INCONCLUSIVE_LINE.fullmatch(line)
        ]
        if has_marks and len(are_records) > 1 and all(are_records):
            return _Appearance.MARKED_RECORDS
        most_are_records = are_records.count(True) > max(len(are_records) / 2, 1)
        if most_are_records or (row_has_wrong_width and any(are_records)):
            return _Appearance.RECORDS
        return _Appearance.TEXT

    def _is_record(self, line: str, other_cells: int) -> bool:
        """Whether a line, together with so many other cells, would make a whole record."""
        delimiters = line.count(self.delimiter)
        # Where the file has no space after a delimiter, commas that all have one are prose.
        prose = self.delimiter in ",;" and 0 < delimiters == line.count(f"{self.delimiter} ")
        return other_cells + delimiters + 1 in self.widths and (self.spaced or not prose)


def _cells_with_neighbours(row: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Give each cell with the numbers of cells before it and after it."""
    return ((cell, before, len(row) - before - 1) for before, cell in enumerate(row))
