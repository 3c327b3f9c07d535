"""Reading delimited text as batches of text cells.

A block whose quoting is regular and whose rows are all of one width goes to Arrow's parser. Any
other block goes to the standard library's, which can pad a short row and name a faulty line.
"""

import codecs
import csv
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from dqs.columnar.cells import batch_of
from dqs.errors import InputError, counted
from dqs.tables import limits
from dqs.tables.files.blocks import end_of_whole_lines, read_head
from dqs.tables.formats.csv.layout import HEAD_BYTES, Dialect, Layout, find_layout, first_rows
from dqs.tables.formats.csv.printouts import as_delimited
from dqs.tables.formats.csv.stray_quotes import NO_QUOTES_REMEDY, StrayQuotes
from dqs.tables.formats.interface import OpenFile
from dqs.tables.places import Source
from dqs.tables.table import Column, Notes, Table

_QUOTE, _CR, _LF = b'"\r\n'


def read_csv(file: OpenFile, source: Source, wanted: Sequence[str]) -> Table:
    """Read delimited text as a table in which every cell is text."""
    blocks, source = as_delimited(file.blocks, source, file.notes)
    head = read_head(blocks, HEAD_BYTES)
    layout = find_layout(head, wanted, source)
    file.notes.title_rows = layout.title_rows
    parser = _Parser(layout, head, source.name, file.notes)
    return Table(
        name=source.name,
        columns=[Column(name, pa.string()) for name in layout.columns],
        batches=parser.batches(chain([head[layout.first_byte :]], blocks)),
        notes=file.notes,
        share_read=file.share_read,
    )


def strict_rows(
    lines: Sequence[bytes], name: str, first_line: int, is_last_block: bool, dialect: Dialect
) -> Iterator[tuple[list[str], int]]:
    """Parse lines into rows, and give each row with the number of lines up to its end.

    A fault is an error that names its line, counted from `first_line`. But a quote that is still
    open at the end is a fault only in the last block, since the next block may close it.
    """
    reader = dialect.reader(map(bytes.decode, lines), strict=True)
    lines_read = 0
    try:
        for row in reader:
            lines_read = reader.line_num
            yield row, lines_read
    except csv.Error as error:
        if "field limit" in str(error):
            megabytes = limits.CELL_BYTES // limits.MEGABYTE
            cause = f"a cell is over {megabytes} MB, or a quote is never closed"
        elif "end of data" in str(error):
            if not is_last_block:
                return
            cause = "a quote is never closed"
        elif reader.line_num > lines_read + 1:
            last_line = first_line + reader.line_num - 1
            cause = f"a quote is not closed before the next, on line {last_line}"
        else:
            cause = 'text follows a closing quote. Inside quotes, write a quote twice: ""'
        raise InputError(
            f"{name}, line {first_line + lines_read}: {cause}.", remedy=NO_QUOTES_REMEDY
        ) from None


class _Parser:
    """Turns the blocks that follow a file's header into batches, counting lines and rows."""

    def __init__(self, layout: Layout, head: bytes, name: str, notes: Notes) -> None:
        self._layout = layout
        self._dialect = layout.dialect
        self._width = len(layout.columns)
        self._name = name
        self._notes = notes
        self._next_line = layout.first_line
        self._next_row = layout.first_row
        self._stray_quotes = StrayQuotes(
            delimiter=layout.dialect.delimiter,
            widths=range(self._width, layout.cells_per_row + 1),
            spaced=layout.dialect.spaced,
            first_rows=_records_in_head(head, layout),
        )

    def batches(self, blocks: Iterator[bytes]) -> Iterator[pd.DataFrame]:
        """Parse the whole rows of each block, and keep what is left over for the next block."""
        pending = b""
        for block in chain(blocks, [None]):
            is_last_block = block is None
            pending += block or b""
            end = self._end_of_lines(pending, is_last_block)
            if end:
                parsed = self._parse_with_arrow(pending, end)
                columns, end = parsed or self._parse_with_python(pending[:end], is_last_block)
                self._next_line += _line_count(pending, end)
                pending = pending[end:]
                batch = self._batch(columns)
                if len(batch):
                    yield batch
            if len(pending) > limits.ROW_BYTES:
                raise InputError(
                    f"{self._name}, line {self._next_line}: the row is over"
                    f" {limits.ROW_BYTES // limits.MEGABYTE} MB, or a quote is never closed."
                )
        self._notes.empty_rows += len(pending.splitlines())

    def _end_of_lines(self, data: bytes, is_last_block: bool) -> int:
        """Find the end of the lines that can be parsed now."""
        end = len(data) if is_last_block else end_of_whole_lines(data)
        if self._width > 1:
            return end
        # In one column a blank line is a value only if a value follows, so those at the end wait.
        end_of_text = len(data[:end].rstrip())
        if not end_of_text:
            return 0
        blank_lines = data[end_of_text:end].splitlines(keepends=True)
        return end_of_text + len(blank_lines[0]) if blank_lines else end_of_text

    def _parse_with_arrow(self, data: bytes, end: int) -> tuple[list[pa.Array], int] | None:
        """Parse rows quickly. Return their columns, and the number of bytes that they took.

        Return None wherever Arrow might read them otherwise than `_parse_with_python` does.
        """
        layout, dialect = self._layout, self._dialect
        has_quotes = dialect.quotes is not False and data.find(b'"', 0, end) >= 0
        if has_quotes:
            end = _end_of_regular_rows(np.frombuffer(data, np.uint8, end), ord(dialect.delimiter))
        if not end or dialect.spaced or data.startswith(codecs.BOM_UTF8):
            return None
        names = [str(position) for position in range(layout.cells_per_row)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(data).slice(0, end)),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=end + 1, column_names=names),
                pyarrow.csv.ParseOptions(
                    delimiter=dialect.delimiter,
                    quote_char='"' if has_quotes else False,
                    newlines_in_values=has_quotes,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, pa.string())
                ),
            )
        except pa.ArrowInvalid:
            return None
        columns = [
            column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
            for column in table.columns
        ]
        if any(_lengths(spare).any() for spare in columns[self._width :]):
            return None
        if (
            has_quotes
            and dialect.quotes is None
            and _has_line_breaks_in_cells(data, end, len(table))
            and self._stray_quotes.are_in(columns)
        ):
            return None
        return columns[: self._width], end

    def _parse_with_python(self, data: bytes, is_last_block: bool) -> tuple[list[pa.Array], int]:
        """Parse rows one by one. Return their columns, and the number of bytes that they took."""
        lines = data.splitlines(keepends=True)
        rows = []
        start = 0  # the index of the line on which the row starts
        for row, end in strict_rows(
            lines, self._name, self._next_line, is_last_block, self._dialect
        ):
            is_unusual = end > start + 1 or len(row) < self._width
            if is_unusual and self._dialect.quotes is None and b'"' in lines[start]:
                first_line = self._next_line + start
                last_line = self._next_line + end - 1
                self._stray_quotes.refuse(row, self._name, first_line, last_line)
            if len(row) != self._width:
                row = self._fit_to_header(row, self._next_line + start)
            rows.append(row)
            start = end
        columns = zip(*rows, strict=True) if rows else [()] * self._width
        return [pa.array(cells, pa.string()) for cells in columns], sum(map(len, lines[:start]))

    def _fit_to_header(self, row: list[str], line: int) -> list[str]:
        """Pad a short row. Cut a long one if that loses nothing, and otherwise refuse it."""
        if row == ["```"]:  # one that encloses the whole file is gone by now
            raise InputError(
                f"{self._name}, line {line}: this is a Markdown code fence, and no record.",
                remedy="Delete the two fences, and any text outside them.",
            )
        if len(row) < self._width:
            cells = [] if len(row) == 1 and row[0].isspace() else row
            return cells + [""] * (self._width - len(cells))
        harmless = self._layout.allows_spare_cells or not any(row)
        if harmless and not "".join(row[self._width :]).strip():
            return row[: self._width]
        raise InputError(
            f"{self._name}, line {line}: {len(row):,} cells, but the header has"
            f" {counted(self._width, 'column')}. A cell that holds {self._dialect.delimiter!r}"
            " needs quotes around it."
        )

    def _batch(self, columns: list[pa.Array]) -> pd.DataFrame:
        """Number the rows, and drop the empty ones unless the table has only one column."""
        index = pd.RangeIndex(self._next_row, self._next_row + len(columns[0]))
        self._next_row = index.stop
        batch = batch_of(self._layout.columns, columns, index)
        if self._width == 1:
            return batch
        is_empty = np.ones(len(batch), bool)
        for column in columns:
            is_empty &= _lengths(column) == 0
            if not is_empty.any():
                return batch
        self._notes.empty_rows += int(is_empty.sum())
        return batch[~is_empty]


def _records_in_head(head: bytes, layout: Layout) -> Iterator[list[str]]:
    lines = head[layout.first_byte :].splitlines(keepends=True)
    yield from (row for row, _ in first_rows(lines, layout.dialect, len(lines)))


def _lengths(column: pa.Array) -> np.ndarray:
    return np.asarray(pc.binary_length(column))


def _has_line_breaks_in_cells(data: bytes, end: int, row_count: int) -> bool:
    """Whether the rows in the first `end` bytes take up more lines than there are rows."""
    line_count = _line_count(data, end)
    if data[end - 1] not in (_CR, _LF):
        line_count += 1
    return line_count > row_count


def _line_count(data: bytes, end: int) -> int:
    """Count the line ends in the first `end` bytes. CR, LF and CR LF each count as one."""
    view = np.frombuffer(data, np.uint8, end)
    count = np.count_nonzero(view == _LF)
    if data.find(b"\r", 0, end) >= 0:
        count += np.count_nonzero((view[:-1] == _CR) & (view[1:] != _LF))
        if view[-1] == _CR:
            count += 1
    return int(count)


def _end_of_regular_rows(data: np.ndarray, delimiter: int) -> int:
    """Find where the last whole row ends, or return 0 if a quote neither opens nor closes a cell.

    Arrow's parser would accept such a quote silently, and swallow the rows after it.
    """
    quotes = np.flatnonzero(data == _QUOTE)
    opening, closing = quotes[0::2], quotes[1::2]
    is_border = np.zeros(256, bool)  # for each byte, whether it may stand just outside a quote
    is_border[[delimiter, _QUOTE, _CR, _LF]] = True
    bytes_before = data[opening[opening > 0] - 1]
    bytes_after = data[closing[closing < len(data) - 1] + 1]
    if not (is_border[bytes_before].all() and is_border[bytes_after].all()):
        return 0
    if len(opening) == len(closing):
        return len(data)
    # The last quote is still open. A row ends at a line end that follows an even number of quotes.
    line_ends = np.flatnonzero((data == _LF) | (data == _CR))
    row_ends = line_ends[np.searchsorted(quotes, line_ends) % 2 == 0]
    return int(row_ends[-1]) + 1 if len(row_ends) else 0
