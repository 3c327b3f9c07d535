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
from dqs.tables.csv.layout import HEAD_BYTES, Dialect, Layout, find_layout, first_rows
from dqs.tables.csv.printouts import as_delimited
from dqs.tables.csv.stray_quotes import IF_TEXT, StrayQuotes
from dqs.tables.places import Source
from dqs.tables.table import Column, Notes, Table

_QUOTE, _CR, _LF = b'"\r\n'


def read_csv(
    blocks: Iterator[bytes], name: str, wanted: Sequence[str], source: Source, notes: Notes
) -> Table:
    blocks, source = as_delimited(blocks, source, notes)
    head = b""
    while len(head) < HEAD_BYTES and (block := next(blocks, None)) is not None:
        head += block
    layout = find_layout(head, name, wanted, source)
    notes.title_rows = layout.title_rows
    batches = _Parser(layout, head, name, notes).batches(chain([head[layout.start :]], blocks))
    return Table(name, [Column(each, pa.string()) for each in layout.columns], batches, notes)


def strict_rows(
    lines: Sequence[bytes], name: str, line: int, final: bool, dialect: Dialect
) -> Iterator[tuple[list[str], int]]:
    """Rows, each with the number of lines up to its end. `line` is the number of the first."""
    reader = dialect.reader(map(bytes.decode, lines), strict=True)
    done = 0
    try:
        for row in reader:
            done = reader.line_num
            yield row, done
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is over {limits.CELL_BYTES >> 20} MB, or a quote is never closed"
        elif "end of data" in str(error):
            if not final:
                return
            cause = "a quote is never closed"
        elif reader.line_num > done + 1:
            cause = f"a quote is not closed before the next, on line {line + reader.line_num - 1}"
        else:
            cause = 'text follows a closing quote. Inside quotes, write a quote twice: ""'
        raise InputError(f"{name}, line {line + done}: {cause}.", remedy=IF_TEXT) from None


class _Parser:
    def __init__(self, layout: Layout, head: bytes, name: str, notes: Notes) -> None:
        self._layout, self._name, self._notes = layout, name, notes
        self._line, self._row = layout.line, layout.row
        self._width = len(layout.columns)
        self._dialect = dialect = layout.dialect
        widths = range(self._width, layout.cells + 1)
        self._strays = StrayQuotes(dialect.delimiter, widths, dialect.spaced, _rows(head, layout))

    def batches(self, blocks: Iterator[bytes]) -> Iterator[pd.DataFrame]:
        pending = b""
        for block in chain(blocks, [None]):
            final = block is None
            pending += block or b""
            end = self._end_of_lines(pending, final)
            if end:
                columns, end = self._fast(pending, end) or self._slow(pending[:end], final)
                self._line += _line_count(pending, end)
                pending = pending[end:]
                if len(batch := self._batch(columns)):
                    yield batch
            if len(pending) > limits.ROW_BYTES:
                raise InputError(
                    f"{self._name}, line {self._line}: the row is over"
                    f" {limits.ROW_BYTES >> 20} MB, or a quote is never closed."
                )
        self._notes.empty_rows += len(pending.splitlines())

    def _end_of_lines(self, data: bytes, final: bool) -> int:
        """Where the whole lines end. A last CR may yet be followed by its LF."""
        end = len(data) if final else max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
        if self._width > 1:
            return end
        # In one column a blank line is a value only if a value follows, so those at the end wait.
        filled = len(data[:end].rstrip())
        return filled and filled + sum(map(len, data[filled:end].splitlines(True)[:1]))

    def _fast(self, data: bytes, end: int) -> tuple[list[pa.Array], int] | None:
        layout, dialect = self._layout, self._dialect
        quoted = dialect.quotes is not False and data.find(b'"', 0, end) >= 0
        if quoted:
            end = _end_of_regular_rows(np.frombuffer(data, np.uint8, end), ord(dialect.delimiter))
        if not end or dialect.spaced or data.startswith(codecs.BOM_UTF8):
            return None
        names = [str(position) for position in range(layout.cells)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(data).slice(0, end)),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=end + 1, column_names=names),
                pyarrow.csv.ParseOptions(
                    delimiter=dialect.delimiter,
                    quote_char='"' if quoted else False,
                    newlines_in_values=quoted,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, pa.string())
                ),
            )
        except pa.ArrowInvalid:
            return None
        columns = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
        if any(_lengths(spare).any() for spare in columns[self._width :]):
            return None
        doubtful = quoted and dialect.quotes is None and _has_more_lines(data, end, len(table))
        if doubtful and self._strays.are_in(columns):
            return None
        return columns[: self._width], end

    def _slow(self, data: bytes, final: bool) -> tuple[list[pa.Array], int]:
        lines = data.splitlines(keepends=True)
        rows, done = [], 0
        for row, end in strict_rows(lines, self._name, self._line, final, self._dialect):
            unusual = end > done + 1 or len(row) < self._width
            if unusual and self._dialect.quotes is None and b'"' in lines[done]:
                self._strays.refuse(row, self._name, self._line + done, self._line + end - 1)
            if len(row) != self._width:
                row = self._fit(row, self._line + done)
            rows.append(row)
            done = end
        columns = zip(*rows, strict=True) if rows else [()] * self._width
        return [pa.array(cells, pa.string()) for cells in columns], sum(map(len, lines[:done]))

    def _fit(self, row: list[str], line: int) -> list[str]:
        if len(row) < self._width:
            cells = [] if len(row) == 1 and row[0].isspace() else row
            return cells + [""] * (self._width - len(cells))
        harmless = self._layout.spare_cells or not any(row)
        if harmless and not "".join(row[self._width :]).strip():
            return row[: self._width]
        raise InputError(
            f"{self._name}, line {line}: {len(row):,} cells, but the header has"
            f" {counted(self._width, 'column')}. A cell that holds {self._dialect.delimiter!r}"
            " needs quotes around it."
        )

    def _batch(self, columns: list[pa.Array]) -> pd.DataFrame:
        index = pd.RangeIndex(self._row, self._row + len(columns[0]))
        self._row = index.stop
        batch = batch_of(self._layout.columns, columns, index)
        if self._width == 1:
            return batch
        empty = np.ones(len(batch), bool)
        for column in columns:
            empty &= _lengths(column) == 0
            if not empty.any():
                return batch
        self._notes.empty_rows += int(empty.sum())
        return batch[~empty]


def _rows(head: bytes, layout: Layout) -> Iterator[list[str]]:
    lines = head[layout.start :].splitlines(keepends=True)
    yield from (row for row, _ in first_rows(lines, layout.dialect, len(lines)))


def _lengths(column: pa.Array) -> np.ndarray:
    return np.asarray(pc.binary_length(column))


def _has_more_lines(data: bytes, end: int, rows: int) -> bool:
    """Whether some of the rows that end there span several lines."""
    unended = data[end - 1] not in (_CR, _LF)
    return _line_count(data, end) + unended > rows


def _line_count(data: bytes, end: int) -> int:
    view = np.frombuffer(data, np.uint8, end)
    count = np.count_nonzero(view == _LF)
    if data.find(b"\r", 0, end) >= 0:
        count += np.count_nonzero((view[:-1] == _CR) & (view[1:] != _LF)) + (view[-1] == _CR)
    return int(count)


def _end_of_regular_rows(data: np.ndarray, delimiter: int) -> int:
    """Where the last whole row ends, or 0 if some quote neither opens nor closes a cell.

    Arrow's parser would take such a quote without a word, and swallow the rows after it.
    """
    quotes = np.flatnonzero(data == _QUOTE)
    opening, closing = quotes[0::2], quotes[1::2]
    borders = np.zeros(256, bool)
    borders[[delimiter, _QUOTE, _CR, _LF]] = True
    before, after = data[opening[opening > 0] - 1], data[closing[closing < len(data) - 1] + 1]
    if not (borders[before].all() and borders[after].all()):
        return 0
    if len(opening) == len(closing):
        return len(data)
    line_ends = np.flatnonzero((data == _LF) | (data == _CR))
    outside = line_ends[np.searchsorted(quotes, line_ends) % 2 == 0]
    return int(outside[-1]) + 1 if len(outside) else 0
