"""Opening any source as a table, whether it is a file, a folder of parts or a database."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import IO, cast

import pandas as pd
import pyarrow.compute as pc

from dqs.columnar.cells import arrow_of, as_text, columns_of
from dqs.errors import InputError, quoted
from dqs.messages import Message, Option
from dqs.system.urls import is_url
from dqs.tables import formats, limits
from dqs.tables.files import opening
from dqs.tables.files.blocks import read_head
from dqs.tables.files.code_fence import without_fence
from dqs.tables.files.decoding import utf8_blocks
from dqs.tables.files.units_and_totals import records_only
from dqs.tables.formats.interface import OpenFile
from dqs.tables.formats.parquet.parts import is_parquet_folder
from dqs.tables.places import Source
from dqs.tables.table import Notes, Table

_TELLING_BYTES = 100  # enough to recognise a format by
_GZIP_START = b"\x1f\x8b"
_SQLITE_START = b"SQLite format 3\0"
_MARKUP_START = re.compile(rb"\s*<(\?xml |!doctype html|html[ >]|table[ >])", re.IGNORECASE)


@contextmanager
def open_table(source: Source, wanted: Sequence[str] = ()) -> Iterator[Table]:
    """Open a source as a table, whose batches can be read inside the `with` block.

    `wanted` names the columns that the job needs. A file's header is the row that holds them.
    """
    if is_url(source.location):
        from dqs.tables.sql.reader import read_sql

        with read_sql(source) as table:
            yield with_size_limits(table)
    elif is_parquet_folder(source.location):
        from dqs.tables.formats.parquet.reader import read_parquet_folder

        _refuse_sheet_option(source)
        yield with_size_limits(read_parquet_folder(source.location, source.name))
    else:
        with open_file(source) as file:
            yield table_of(file, source, wanted)


@contextmanager
def open_file(source: Source) -> Iterator[OpenFile]:
    """Open a file and find out its format.

    The content counts for more than the name, since standard input has no name to go by.
    """
    with ExitStack() as cleanup:
        stream = cleanup.enter_context(opening.reading(source.location))
        content: IO[bytes] = stream
        if stream.peek(len(_GZIP_START)).startswith(_GZIP_START):
            content = cast(IO[bytes], cleanup.enter_context(gzip.open(stream)))
        start, blocks = _peek(_blocks(content, source.name))
        if start.startswith(_SQLITE_START):
            raise InputError(
                f"{source.name} is a database.", remedy=f"Name it as sqlite:///{source.name}."
            )
        notes = Notes()
        file_format = formats.binary_format_of(start)
        if file_format is not formats.EXCEL:
            _refuse_sheet_option(source)
        if file_format is None:
            blocks = utf8_blocks(blocks, source.name, source.encoding, notes)
            if not source.is_text:
                blocks = without_fence(blocks, source.name)
            start, blocks = _peek(blocks)
            file_format = _text_format(source, start)
        yield OpenFile(
            format=file_format,
            blocks=blocks,
            notes=notes,
            stream=stream,
            stream_is_content=content is stream and not file_format.is_text,
            cleanup=cleanup,
        )


def table_of(file: OpenFile, source: Source, wanted: Sequence[str]) -> Table:
    """Read an open file with the reader of its format."""
    read = file.format.load_reader()
    table = with_size_limits(read(file, source, wanted))
    if file.format in (formats.CSV, formats.EXCEL):
        table.batches = records_only(table.batches, table.notes)
    return table


def sheet_names(source: Source) -> list[str]:
    """List a workbook's visible sheets that hold something. Any other file has none."""
    with open_file(replace(source, sheet=None)) as file:
        if file.format is not formats.EXCEL:
            return []
        from dqs.tables.formats.excel.reader import filled_sheet_names

        return filled_sheet_names(file.seekable(), source)


def text_blocks(source: Source, notes: Notes) -> Iterator[bytes]:
    """Read a file as blocks of UTF-8, without asking whether it is in some format."""
    with opening.reading(source.location) as stream:
        yield from utf8_blocks(_blocks(stream, source.name), source.name, source.encoding, notes)


def with_size_limits(table: Table) -> Table:
    """Refuse a table with too many columns, and make its batches refuse a cell that is too long."""
    if len(table.columns) > limits.COLUMNS:
        raise InputError(
            f"{table.name} has {len(table.columns):,} columns. The limit is {limits.COLUMNS:,}."
        )
    table.batches = (_refuse_long_cells(batch, table.name) for batch in table.batches)
    return table


def _text_format(source: Source, start_of_text: bytes) -> formats.FileFormat:
    file_name = source.location.lower().removesuffix(".gz")
    # A file that is named as plain text stays so, even if its first line looks like JSON.
    file_format = (
        formats.CSV if source.is_text else formats.text_format_of(file_name, start_of_text)
    )
    # Many programs save an HTML or XML table under the name of a workbook.
    is_markup = _MARKUP_START.match(start_of_text) and file_name.endswith((".xls", ".xlsx", ".xml"))
    if is_markup and file_format is formats.CSV:  # that is, if no other format has claimed it
        raise InputError(
            f"{source.name} is HTML or XML, which dqs cannot read.",
            remedy="Open it in a spreadsheet, and save it as .xlsx or CSV.",
        )
    return file_format


def _refuse_sheet_option(source: Source) -> None:
    if source.sheet:
        raise InputError(
            Message(Option("sheet"), f" is for Excel workbooks, and {source.name} is not one.")
        )


def _blocks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    try:
        yield from iter(partial(stream.read, limits.BATCH_BYTES), b"")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {name}: {error}.") from None


def _peek(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Return the start of the content, and all the blocks including that start."""
    first = read_head(blocks, _TELLING_BYTES)
    return first, chain([first], blocks)


def _refuse_long_cells(batch: pd.DataFrame, name: str) -> pd.DataFrame:
    for column in columns_of(batch):
        array = arrow_of(column)
        size = column.memory_usage(deep=True) if array is None else array.get_total_buffer_size()
        if size <= limits.CELL_BYTES:  # even all its cells together are within the limit
            continue
        is_too_long = pc.greater(pc.binary_length(as_text(column)), limits.CELL_BYTES)
        position = pc.index(is_too_long, True).as_py()
        if position >= 0:
            raise InputError(
                f"{name}, row {batch.index[position]}: the cell under {quoted(str(column.name))}"
                f" is over the limit of {limits.CELL_BYTES // limits.MEGABYTE} MB."
            )
    return batch
