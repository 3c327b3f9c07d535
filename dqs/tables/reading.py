"""Opening any source as batches."""

import gzip
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import IO, Literal, cast

import pandas as pd
import pyarrow.compute as pc

from dqs.columnar.cells import arrow_of, as_text, columns_of
from dqs.errors import InputError, quoted
from dqs.messages import Message, Option
from dqs.system.urls import is_url
from dqs.tables import limits
from dqs.tables.csv.reader import read_csv
from dqs.tables.excel.reader import filled_sheets, read_excel
from dqs.tables.excel.workbooks import XLS, XLSX, open_sheets
from dqs.tables.files import opening
from dqs.tables.files.decoding import utf8_blocks
from dqs.tables.jsonl import read_jsonl
from dqs.tables.parquet.parts import is_parquet_folder
from dqs.tables.places import Source
from dqs.tables.table import Notes, Table

_JSON = re.compile(rb'\s*\[?\s*\{\s*"')
# Many programs save such a table under the name .xls.
_MARKUP_TABLE = re.compile(rb"\s*<(\?xml |!doctype html|html[ >]|table[ >])", re.IGNORECASE)


@dataclass
class OpenFile:
    """Text comes as blocks of UTF-8. The other kinds come as a stream that can seek."""

    kind: Literal["delimited", "jsonl", "excel", "parquet"]
    stream: IO[bytes]
    blocks: Iterator[bytes]
    notes: Notes


@contextmanager
def open_table(source: Source, wanted: Sequence[str] = ()) -> Iterator[Table]:
    """`wanted` names the columns that the job needs, by which a file's header is found."""
    if is_url(source.location):
        from dqs.tables.sql.reader import read_sql

        with read_sql(source) as table:
            yield limited(table)
    elif is_parquet_folder(source.location):
        from dqs.tables.parquet.reader import read_parquet_folder

        _refuse_sheet(source)
        yield limited(read_parquet_folder(source.location, source.name))
    else:
        with open_file(source) as file:
            yield table_of(file, source, wanted)


@contextmanager
def open_file(source: Source) -> Iterator[OpenFile]:
    """A file is known by its first bytes, since standard input has no name to go by."""
    with ExitStack() as stack:
        raw = stack.enter_context(opening.reading(source.location))
        stream: IO[bytes] = raw
        if raw.peek(2).startswith(b"\x1f\x8b"):
            stream = cast(IO[bytes], stack.enter_context(gzip.open(raw)))
        blocks = _blocks(stream, source.name)
        first = next(blocks, b"")
        blocks, notes = chain([first], blocks), Notes()

        def seekable(blocks: Iterable[bytes]) -> IO[bytes]:
            copy = stack.enter_context(tempfile.TemporaryFile())
            copy.writelines(blocks)
            copy.seek(0)
            return copy

        if first.startswith(b"SQLite format 3\0"):
            raise InputError(
                f"{source.name} is a database.", remedy=f"Name it as sqlite:///{source.name}."
            )
        excel = first.startswith((XLSX, XLS))
        if not excel:
            _refuse_sheet(source)
        if excel or first.startswith(b"PAR1\x15"):
            stream = raw if stream is raw and raw.seekable() else seekable(blocks)
            stream.seek(0)
            yield OpenFile("excel" if excel else "parquet", stream, iter(()), notes)
            return
        blocks = utf8_blocks(blocks, source.name, source.encoding, notes)
        blocks = chain([first := next(blocks, b"")], blocks)
        named = source.location.lower().removesuffix(".gz")
        if _MARKUP_TABLE.match(first) and named.endswith((".xls", ".xlsx", ".xml")):
            raise InputError(
                f"{source.name} is HTML or XML, which dqs cannot read. Open it in a spreadsheet,"
                " and save it as .xlsx or CSV."
            )
        if named.endswith((".jsonl", ".ndjson")) or (_JSON.match(first) and not source.is_text):
            yield OpenFile("jsonl", seekable(blocks), iter(()), notes)
        else:
            yield OpenFile("delimited", raw, blocks, notes)


def _refuse_sheet(source: Source) -> None:
    if source.sheet:
        raise InputError(
            Message(Option("sheet"), f" is for Excel workbooks, and {source.name} is not one.")
        )


def table_of(file: OpenFile, source: Source, wanted: Sequence[str]) -> Table:
    if file.kind == "excel":
        table = read_excel(file.stream, source, wanted, file.notes)
    elif file.kind == "jsonl":
        table = read_jsonl(file.stream, source.name, file.notes)
    elif file.kind == "parquet":
        from dqs.tables.parquet.reader import read_parquet

        table = read_parquet(file.stream, source.name)
    else:
        table = read_csv(file.blocks, source.name, wanted, source, file.notes)
        table.share_read = partial(opening.share_read, file.stream)
    return limited(table)


def sheet_names(source: Source) -> list[str]:
    """Those of a workbook's visible sheets that hold something. Any other file has none."""
    with open_file(replace(source, sheet=None)) as file:
        sheets = open_sheets(file.stream, source.name) if file.kind == "excel" else []
        return [
            sheet.name for sheet, _ in filled_sheets(sheets, replace(source, header_row=None), ())
        ]


def text_blocks(source: Source, notes: Notes) -> Iterator[bytes]:
    """A file that can only be text, as blocks of UTF-8."""
    with opening.reading(source.location) as stream:
        yield from utf8_blocks(_blocks(stream, source.name), source.name, source.encoding, notes)


def _blocks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    try:
        yield from iter(partial(stream.read, limits.BATCH_BYTES), b"")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {name}: {error}.") from None


def limited(table: Table) -> Table:
    if len(table.columns) > limits.COLUMNS:
        raise InputError(
            f"{table.name} has {len(table.columns):,} columns. The limit is {limits.COLUMNS:,}."
        )
    table.batches = (_checked(batch, table.name) for batch in table.batches)
    return table


def _checked(batch: pd.DataFrame, name: str) -> pd.DataFrame:
    for column in columns_of(batch):
        array = arrow_of(column)
        size = column.memory_usage(deep=True) if array is None else array.get_total_buffer_size()
        if size <= limits.CELL_BYTES:
            continue
        over = pc.index(pc.greater(pc.binary_length(as_text(column)), limits.CELL_BYTES), True)
        if over.as_py() >= 0:
            raise InputError(
                f"{name}, row {batch.index[over.as_py()]}: the cell under"
                f" {quoted(str(column.name))} is over the limit of {limits.CELL_BYTES >> 20} MB."
            )
    return batch
