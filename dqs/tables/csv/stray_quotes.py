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

IF_TEXT = Remedy("If quotes are ordinary text in this file, give ", Option("quotes", False), ".")

_SEVERAL_CELLS = 3
_LINE_END = re.compile(r"\r\n?|\n")
_SAYS_NOTHING = re.compile(r"\s*|[^,]+,")  # "Dear Al," may be prose, or a record with an empty cell
_INCHES = re.compile(r"(?<!\d)\d{1,3}\Z")


class _Looks(Enum):
    """What a quoted cell looks like."""

    TEXT = auto()
    RECORDS = auto()
    MARKED_RECORDS = auto()  # every line is one, and the quotes stand as ditto or inch marks do


@dataclass(frozen=True)
class StrayQuotes:
    """The check for one file. `widths` are the numbers of cells that a whole record may have.

    `first_rows` are read only if some cell is in doubt.
    """

    delimiter: str
    widths: range
    spaced: bool
    first_rows: Iterable[Sequence[str]]

    def refuse(self, row: Sequence[str], name: str, first_line: int, last_line: int) -> None:
        if not any(self._is_doubtful(self._looks(*cell)) for cell in _placed(row)):
            return
        end = f" and closes on line {last_line}" if last_line > first_line else ""
        raise InputError(
            f"{name}, line {first_line}: a quote opens{end}, and makes one cell of what looks like"
            f" {'whole records' if end else 'several'}.",
            remedy=Remedy(IF_TEXT, " If it is one cell, give ", Option("quotes", True), "."),
        )

    def are_in(self, columns: Sequence[pa.Array]) -> bool:
        """Whether any row of these columns would be refused."""
        for before, column in enumerate(columns):
            after = len(columns) - before - 1
            for cell in column.filter(pc.match_substring_regex(column, r"[\r\n]")).to_pylist():
                if self._is_doubtful(self._looks(cell, before, after)):
                    return True
        return False

    def _is_doubtful(self, looks: _Looks) -> bool:
        if looks is _Looks.RECORDS:
            return not self._has_real_line_breaks
        return looks is _Looks.MARKED_RECORDS

    @cached_property
    def _has_real_line_breaks(self) -> bool:
        """Among many cells of several lines, a few are bound to look like records."""
        cells = (cell for row in self.first_rows for cell in _placed(row))
        broken = [self._looks(*cell) for cell in cells if _LINE_END.search(cell[0])]
        return broken.count(_Looks.TEXT) >= max(_SEVERAL_CELLS, len(broken) / 2)

    def _looks(self, cell: str, before: int, after: int) -> _Looks:
        """Judge the cell's lines as records, with so many cells before it and after it."""
        one_column = self.widths.start == 1
        if self.delimiter not in cell and not one_column:
            return _Looks.TEXT
        lines, borders = _LINE_END.split(cell), (self.delimiter, "\r", "\n")
        dittos = cell.startswith(borders) and cell.rstrip(" ").endswith(borders)
        marked = dittos or bool(_INCHES.search(cell[-4:]))
        if one_column:  # then any line is a whole record, and only the marks can tell
            suspect = marked and len(lines) > 1 and not cell[0].isdigit()
            return _Looks.RECORDS if suspect else _Looks.TEXT
        misfits = before + 1 + after not in self.widths
        if len(lines) == 1:
            side_by_side = misfits and dittos and self._is_record(cell, before + after)
            return _Looks.MARKED_RECORDS if side_by_side else _Looks.TEXT
        first, *between, last = lines
        counted = [(first, before), *((line, 0) for line in between), (last, after)]
        records = [
            self._is_record(line, other_cells)
            for line, other_cells in counted
            if other_cells or (dittos and line) or not _SAYS_NOTHING.fullmatch(line)
        ]
        if marked and len(records) > 1 and all(records):
            return _Looks.MARKED_RECORDS
        most = sum(records) > max(len(records) / 2, 1)
        return _Looks.RECORDS if most or (misfits and any(records)) else _Looks.TEXT

    def _is_record(self, line: str, other_cells: int) -> bool:
        delimiters = line.count(self.delimiter)
        # Where the file has no space after a delimiter, commas that all have one are prose.
        prose = self.delimiter in ",;" and 0 < delimiters == line.count(f"{self.delimiter} ")
        return other_cells + delimiters + 1 in self.widths and (self.spaced or not prose)


def _placed(row: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Each cell, with how many come before it and after it."""
    return ((cell, before, len(row) - before - 1) for before, cell in enumerate(row))
