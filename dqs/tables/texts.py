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
from dqs.tables import limits
from dqs.tables.parquet.parts import is_parquet_folder
from dqs.tables.places import Source
from dqs.tables.reading import limited, open_file, open_table, table_of, text_blocks
from dqs.tables.rows import batches_of_rows
from dqs.tables.table import Column, Notes, Table

KEY, TEXT = "Key", "Text"

_LINE_END = re.compile(r"\r\n?|\n")


@contextmanager
def open_texts(source: Source, column: str | None, others: Sequence[str] = ()) -> Iterator[Table]:
    """With no column named, a .txt file and standard input have no header."""
    wanted = [column, *others] if column else list(others)
    if is_folder(source):
        notes = Notes()
        rows = (read_file(source, path, notes) for path in files_in(source))
        yield _table(source.name, [KEY, TEXT], enumerate(rows, 1), notes)
    elif column or is_url(source.location) or is_parquet_folder(source.location):
        with open_table(source, wanted) as table:
            yield table
    else:
        with open_file(source) as file:
            if file.kind == "delimited" and (source.is_text or source.location == "-"):
                lines = _lines(file.blocks, source.name)
                yield _table(source.name, [TEXT], lines, file.notes)
            else:
                table = table_of(file, source, wanted)
                if file.kind in ("delimited", "excel") and " " in table.names[0]:
                    table.notes.heading = table.names[0]
                yield table


def is_folder(source: Source) -> bool:
    """Whether the source is a folder of texts."""
    if source.location == "-" or is_url(source.location):
        return False
    return Path(source.location).is_dir() and not is_parquet_folder(source.location)


def _table(
    name: str, names: list[str], rows: Iterator[tuple[int, list[str]]], notes: Notes
) -> Table:
    columns = [Column(each, pa.string()) for each in names]
    return limited(Table(name, columns, batches_of_rows(rows, names), notes))


def _lines(blocks: Iterator[bytes], name: str) -> Iterator[tuple[int, list[str]]]:
    """As in any table of one column, blank lines count until the last text."""
    number, pending = 0, ""
    for block in blocks:
        pending += block.decode()
        filled = len(pending.rstrip())
        *lines, last = _LINE_END.split(pending[:filled])
        pending = last + pending[filled:]
        if len(pending) > limits.ROW_BYTES:
            raise InputError(f"{name} has a line of over {limits.ROW_BYTES >> 20} MB.")
        yield from enumerate(([line] for line in lines), number + 1)
        number += len(lines)
    if pending.strip():
        yield number + 1, _LINE_END.split(pending)[:1]


def files_in(source: Source) -> list[Path]:
    """In order. Hidden files and folders are no part of a corpus."""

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
    """The key and the text of one file of a folder."""
    data = b""
    for block in text_blocks(replace(source, location=str(path), label=None), notes):
        if len(data := data + block) > limits.CELL_BYTES:
            raise InputError(f"{path} is over the limit of {limits.CELL_BYTES >> 20} MB.")
    name = os.fsencode(path.relative_to(source.location).as_posix())
    return [f"/{name.decode(errors='backslashreplace')}", data.decode()]
