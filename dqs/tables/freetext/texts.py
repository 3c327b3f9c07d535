"""Sources of free text: a table's column, a file with a text on each line, or a folder of files."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from dqs.errors import InputError
from dqs.system.urls import is_url
from dqs.tables import formats, limits
from dqs.tables.batches.from_rows import batches_of_rows
from dqs.tables.formats.parquet.parts import is_parquet_folder
from dqs.tables.places import Source
from dqs.tables.reading import open_file, open_table, table_of, text_blocks, with_size_limits
from dqs.tables.table import Column, Notes, Table

# The names of the columns that a source without a header gets.
KEY = "Key"
TEXT = "Text"

_LINE_END = re.compile(r"\r\n?|\n")


@contextmanager
def open_texts(source: Source, column: str | None, others: Sequence[str] = ()) -> Iterator[Table]:
    """Open a source of free text as a table.

    `column` holds the texts, and `others` are further columns that the job needs. If no column is
    named, a .txt file or standard input has no header, and each of its lines is a text.
    """
    wanted = [column, *others] if column else list(others)
    if is_folder(source):
        notes = Notes()
        rows = (read_file(source, path, notes) for path in files_in(source))
        yield _table_of_texts(source.name, [KEY, TEXT], enumerate(rows, 1), notes)
    elif column or is_url(source.location) or is_parquet_folder(source.location):
        with open_table(source, wanted) as table:
            yield table
    else:
        with open_file(source) as file:
            if file.format is formats.CSV and (source.is_text or source.location == "-"):
                lines = _lines(file.blocks, source.name)
                yield _table_of_texts(source.name, [TEXT], lines, file.notes)
            else:
                table = table_of(file, source, wanted)
                # A heading of several words may really be the first text, so the user is told.
                if file.format in (formats.CSV, formats.EXCEL) and " " in table.names[0]:
                    table.notes.heading = table.names[0]
                yield table


def is_folder(source: Source) -> bool:
    """Whether the source is a folder of texts."""
    if source.location == "-" or is_url(source.location):
        return False
    return Path(source.location).is_dir() and not is_parquet_folder(source.location)


def _table_of_texts(
    name: str, names: list[str], rows: Iterator[tuple[int, list[str]]], notes: Notes
) -> Table:
    columns = [Column(column_name, pa.string()) for column_name in names]
    return with_size_limits(Table(name, columns, batches_of_rows(rows, names), notes))


def _lines(blocks: Iterator[bytes], name: str) -> Iterator[tuple[int, list[str]]]:
    """Give each line as a numbered row. Blank lines count, except those after the last text."""
    line_count = 0
    pending = ""  # the last line with any text, which may be unfinished, and blank lines after it
    for block in blocks:
        pending += block.decode()
        end_of_text = len(pending.rstrip())
        *lines, last_line = _LINE_END.split(pending[:end_of_text])
        pending = last_line + pending[end_of_text:]
        if len(pending) > limits.ROW_BYTES:
            raise InputError(f"{name} has a line of over {limits.ROW_BYTES // limits.MEGABYTE} MB.")
        yield from enumerate(([line] for line in lines), line_count + 1)
        line_count += len(lines)
    if pending.strip():
        yield line_count + 1, _LINE_END.split(pending)[:1]


def files_in(source: Source) -> list[Path]:
    """List the files of a folder of texts and its subfolders, in order, without hidden ones."""

    def fail(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    if Path(source.location, "_SUCCESS").exists():
        raise InputError(f"{source.name} holds the parts of a table, not texts. Name one part.")
    paths = []
    for folder, subfolders, names in os.walk(source.location, onerror=fail):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        paths += [Path(folder, name) for name in names if not name.startswith(".")]
    return sorted(filter(Path.is_file, paths), key=Path.as_posix)


def read_file(source: Source, path: Path, notes: Notes) -> list[str]:
    """Read one file of a folder as a row. Its key is its path in the folder, as in `/a/b.txt`."""
    content = b""
    for block in text_blocks(replace(source, location=str(path), label=None), notes):
        content += block
        if len(content) > limits.CELL_BYTES:
            raise InputError(
                f"{path} is over the limit of {limits.CELL_BYTES // limits.MEGABYTE} MB."
            )
    name = os.fsencode(path.relative_to(source.location).as_posix())
    return [f"/{name.decode(errors='backslashreplace')}", content.decode()]
