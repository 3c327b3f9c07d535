"""Opening any destination, which takes batches and then the whole result or none of it."""

import gzip
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Protocol

import pandas as pd

from dqs.errors import ConflictError, InputError, counted
from dqs.messages import Message, Option, Remedy
from dqs.system.urls import is_url
from dqs.tables.csv.writer import CsvWriter
from dqs.tables.files import opening
from dqs.tables.jsonl import JsonLinesWriter
from dqs.tables.parquet.parts import is_parquet_folder
from dqs.tables.places import Destination, Source
from dqs.tables.table import Column

# Names that promise a format which dqs does not write. Any other name gets CSV.
_UNWRITTEN = {".xls", ".xlsm", ".xlsb", ".ods", ".json", ".xml", ".html", ".pdf", ".feather"}
_UNWRITTEN |= {".zip", ".bz2", ".xz", ".zst", ".db", ".sqlite", ".sqlite3"}

Summary = Sequence[Sequence[object]]


class Encoder(Protocol):
    """Turns batches into one format. `guarded` counts the cells that got an apostrophe."""

    @property
    def guarded(self) -> int: ...
    def write(self, batch: pd.DataFrame) -> None: ...
    def finish(self, summary: Summary) -> None: ...
    def close(self) -> None: ...


class Writer(Encoder, Protocol):
    """`write` each batch, then `finish`, which may still fail, then `commit`."""

    def commit(self) -> None: ...


@contextmanager
def open_writers(
    source: Source | None, destinations: Sequence[Destination | None], columns: Sequence[Column]
) -> Iterator[list[Writer | None]]:
    """A writer for each destination. What is not committed when this ends is undone."""
    refuse_overlap(source, destinations)
    with ExitStack() as stack:
        writers: list[Writer | None] = []
        tables = [each for each in destinations if each and each.table]
        if tables:
            from dqs.tables.sql.writer import open_table_writers

            table_writers = iter(stack.enter_context(open_table_writers(source, tables, columns)))
        for destination in destinations:
            if destination is None or destination.table:
                writers.append(next(table_writers) if destination else None)
            else:
                writers.append(stack.enter_context(closing(_FileWriter(destination, columns))))
        yield writers


@contextmanager
def staged_text(destination: Destination) -> Iterator[Callable[[str], None]]:
    """A function that takes a file's whole text. The file appears when this ends without error."""
    with opening.reporting(destination.location):
        file = opening.StagedFile(destination.location, destination.overwrite)

    def write(text: str) -> None:
        with opening.reporting(destination.location):
            file.stream.write(text.encode(errors="backslashreplace"))
            file.finish()

    with closing(file):
        yield write
        with opening.reporting(destination.location):
            file.commit()


def guard_notes(cell_count: int) -> list[str]:
    """Return the summary's note on the cells that got an apostrophe, if any did."""
    if not cell_count:
        return []
    note = f"Put an apostrophe before {counted(cell_count, 'cell')} that a spreadsheet would run. "
    return [Message(note, Remedy(Option("verbatim", True), " turns that off."))]


def commit(writers: Sequence[Writer], summary: Summary) -> None:
    """All that can fail is done for every writer before any destination changes."""
    for writer in writers:
        writer.finish(summary)
    for writer in sorted(writers, key=lambda writer: isinstance(writer, _FileWriter)):
        writer.commit()  # a database can still refuse, so it goes before a mere rename


class _FileWriter:
    def __init__(self, destination: Destination, columns: Sequence[Column]) -> None:
        self._location = destination.location
        with opening.reporting(self._location), ExitStack() as stack:
            self._file = opening.StagedFile(self._location, destination.overwrite)
            stack.callback(self._file.close)
            self._packer: IO[bytes] | None = None
            if self._location.lower().endswith(".gz"):
                self._packer = gzip.GzipFile("", "wb", 4, self._file.stream, mtime=0)  # type: ignore[assignment]
                stack.callback(opening.close_quietly, self._packer)
            self._encoder = _encoder(self._packer or self._file.stream, destination, columns)
            stack.callback(self._encoder.close)
            self._cleanup = stack.pop_all()

    @property
    def guarded(self) -> int:
        return self._encoder.guarded

    def write(self, batch: pd.DataFrame) -> None:
        with opening.reporting(self._location):
            self._encoder.write(batch)

    def finish(self, summary: Summary) -> None:
        with opening.reporting(self._location):
            self._encoder.finish(summary)
            if self._packer:
                self._packer.close()
            self._file.finish()

    def commit(self) -> None:
        with opening.reporting(self._location):
            self._file.commit()

    def close(self) -> None:
        self._cleanup.close()


def _encoder(stream: IO[bytes], destination: Destination, columns: Sequence[Column]) -> Encoder:
    name = destination.location.lower()
    if destination.suffix in _UNWRITTEN or name.endswith((".xlsx.gz", ".parquet.gz")):
        raise InputError(
            f"dqs cannot write {destination.location}. It writes .xlsx, .parquet, and .csv, .tsv"
            " and .jsonl with or without .gz; a database is given as a URL."
        )
    if destination.format == "excel":
        from dqs.tables.excel.writer import ExcelWriter

        return ExcelWriter(stream, columns)
    if destination.format == "parquet":
        from dqs.tables.parquet.writer import ParquetWriter

        return ParquetWriter(stream, columns)
    if destination.format == "jsonl":
        return JsonLinesWriter(stream, columns)
    names = [column.name for column in columns]
    return CsvWriter(
        stream, names, destination.separator, destination.verbatim, destination.encoding
    )


def refuse_overlap(source: Source | None, destinations: Sequence[Destination | None]) -> None:
    """The source is never written, and no two results go to one file."""
    read = source.location if source else os.devnull
    if is_url(read):
        from dqs.system import databases

        read = str(databases.sqlite_file(databases.parse_url(read)) or os.devnull)
    locations = [each.location for each in destinations if each and not each.table]
    for position, location in enumerate(locations):
        inside = Path(read).is_dir() and Path(location).resolve().is_relative_to(
            Path(read).resolve()
        )
        if location != "-" and inside and is_parquet_folder(read):
            raise ConflictError(f"{location} would be part of the source. Name a file outside it.")
        if location != "-" and Path(location).is_file() and (inside or _same_file(read, location)):
            raise ConflictError(
                f"{location} is the source, which dqs never writes. Name another file."
            )
        if any(_same_file(other, location) for other in locations[:position]):
            raise ConflictError(f"Two results cannot go to the same place, {location}.")


def _same_file(first: str, second: str) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(0) if first == "-" else Path(first).stat()
        return os.path.samestat(status, Path(second).stat())
    return os.path.realpath(first) == os.path.realpath(second)
