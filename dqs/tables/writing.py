"""Writing a result to any destination, so that either all of it arrives or none of it does."""

import gzip
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Protocol

import pandas as pd

from dqs.errors import ConflictError, InputError, counted, joined_with_and
from dqs.messages import Message, Option, Remedy
from dqs.system.urls import is_url
from dqs.tables import formats
from dqs.tables.files import opening
from dqs.tables.formats.interface import FormatWriter, Summary
from dqs.tables.formats.parquet.parts import is_parquet_folder
from dqs.tables.places import Destination, Source
from dqs.tables.table import Column

# A name with an unknown ending gets CSV, except that these endings would promise something else.
# They are refused unless a format in `FORMATS` has them.
_MISLEADING_SUFFIXES = {
    *(".xls", ".xlsm", ".xlsb", ".ods", ".json", ".xml", ".html", ".pdf", ".feather"),
    *(".zip", ".bz2", ".xz", ".zst", ".db", ".sqlite", ".sqlite3"),
}
_GZIP_LEVEL = 4


class Writer(FormatWriter, Protocol):
    """Writes to a file or a database table, which changes only at `commit`.

    Call `write` for each batch, then `finish`, which may still fail, and then `commit`.
    """

    def commit(self) -> None:
        """Put the finished result in its place."""


def open_writers(
    source: Source | None, destinations: Sequence[Destination | None], columns: Sequence[Column]
) -> AbstractContextManager[list[Writer | None]]:
    """Open the writers for results that come from one source, and all have the same columns."""
    sources = [source] if source else []
    return open_results(sources, [(destination, columns) for destination in destinations])


@contextmanager
def open_results(
    sources: Sequence[Source], results: Sequence[tuple[Destination | None, Sequence[Column]]]
) -> Iterator[list[Writer | None]]:
    """Open a writer for each destination and its columns, or give None where there is none.

    No destination may be one of the sources. Whatever is not committed by the end of the `with`
    block is undone.
    """
    destinations = [destination for destination, _ in results]
    refuse_overlap(None, destinations)
    for source in sources:
        refuse_overlap(source, destinations)
    with ExitStack() as stack:
        tables = [(place, columns) for place, columns in results if place and place.table]
        if tables:  # these are opened together, since they may have to share a transaction
            from dqs.tables.sql.writer import open_table_writers

            table_writers = iter(stack.enter_context(open_table_writers(sources, tables)))
        writers: list[Writer | None] = []
        for destination, columns in results:
            if destination is None:
                writers.append(None)
            elif destination.table:
                writers.append(next(table_writers))
            else:
                writers.append(stack.enter_context(closing(_FileWriter(destination, columns))))
        yield writers


@contextmanager
def staged_text(destination: Destination) -> Iterator[Callable[[str], None]]:
    """Give a function that writes the whole text of a file, such as a report.

    The file appears only when the `with` block ends without an error.
    """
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
    """Finish every writer and then commit them, so that a failure changes no destination."""
    for writer in writers:
        writer.finish(summary)
    # A database can still refuse a commit, and a pipe its bytes, so they go before any renaming.
    tables = [writer for writer in writers if not isinstance(writer, _FileWriter)]
    files = [writer for writer in writers if isinstance(writer, _FileWriter)]
    files.sort(key=lambda writer: writer.is_renamed)
    for writer in [*tables, *files]:
        writer.commit()


class _FileWriter:
    """Has a format's writer fill a temporary file, which is renamed at `commit`."""

    def __init__(self, destination: Destination, columns: Sequence[Column]) -> None:
        self._location = destination.location
        with opening.reporting(self._location), ExitStack() as stack:
            self._file = opening.StagedFile(self._location, destination.overwrite)
            stack.callback(self._file.close)
            self._gzip: IO[bytes] | None = None
            if self._location.lower().endswith(".gz"):
                self._gzip = gzip.GzipFile("", "wb", _GZIP_LEVEL, self._file.stream, mtime=0)  # type: ignore[assignment]
                stack.callback(opening.close_quietly, self._gzip)
            writer_class = _format_for(destination).load_writer()
            self._format_writer = writer_class(
                self._gzip or self._file.stream, destination, columns
            )
            stack.callback(self._format_writer.close)
            self._cleanup = stack.pop_all()
        self.is_renamed = self._file.is_renamed

    @property
    def guarded(self) -> int:
        return self._format_writer.guarded

    def write(self, batch: pd.DataFrame) -> None:
        with opening.reporting(self._location):
            self._format_writer.write(batch)

    def finish(self, summary: Summary) -> None:
        with opening.reporting(self._location):
            self._format_writer.finish(summary)
            if self._gzip:
                self._gzip.close()
            self._file.finish()

    def commit(self) -> None:
        with opening.reporting(self._location):
            self._file.commit()

    def close(self) -> None:
        self._cleanup.close()


def _format_for(destination: Destination) -> formats.FileFormat:
    """Choose a file's format by its name, and refuse a name that promises what is not written."""
    file_format = formats.format_with_suffix(destination.suffix)
    if file_format is None and destination.suffix not in _MISLEADING_SUFFIXES:
        return formats.CSV
    is_gzipped = destination.location.lower().endswith(".gz")
    if file_format is not None and (file_format.is_text or not is_gzipped):
        return file_format
    binary_suffixes: list[str] = []
    text_suffixes: list[str] = []
    for entry in formats.FORMATS:
        if entry.is_text:
            text_suffixes += entry.suffixes
        else:
            binary_suffixes += entry.suffixes
    raise InputError(
        f"dqs cannot write {destination.location}. It writes {', '.join(binary_suffixes)}, and"
        f" {joined_with_and(text_suffixes)} with or without .gz; a database is given as a URL."
    )


def refuse_overlap(source: Source | None, destinations: Sequence[Destination | None]) -> None:
    """Refuse to write a file that is the source, or to write two results to one file.

    Database tables are checked in sql/overlap.py.
    """
    source_path = _path_of(source)
    locations = [place.location for place in destinations if place and not place.table]
    for position, location in enumerate(locations):
        if location != "-":
            _refuse_writing_source(source_path, location)
        if any(_same_file(earlier, location) for earlier in locations[:position]):
            raise ConflictError(f"Two results cannot go to the same place, {location}.")


def _path_of(source: Source | None) -> str:
    """Return the file or folder that holds the source, or the null device if none does."""
    if source is None:
        return os.devnull
    if not is_url(source.location):
        return source.location
    from dqs.system import databases

    return str(databases.sqlite_file(databases.parse_url(source.location)) or os.devnull)


def _refuse_writing_source(source_path: str, location: str) -> None:
    source, destination = Path(source_path), Path(location)
    is_inside = source.is_dir() and destination.resolve().is_relative_to(source.resolve())
    if is_inside and is_parquet_folder(source_path):
        raise ConflictError(
            f"{location} would be part of the source.", remedy="Name a file outside it."
        )
    if destination.is_file() and (is_inside or _same_file(source_path, location)):
        raise ConflictError(
            f"{location} is the source, which dqs never writes.", remedy="Name another file."
        )


def _same_file(first: str, second: str) -> bool:
    """Whether two paths lead to one file. The first may be `-`, for standard input."""
    with suppress(OSError, ValueError):
        status = os.fstat(0) if first == "-" else Path(first).stat()
        return os.path.samestat(status, Path(second).stat())
    return os.path.realpath(first) == os.path.realpath(second)
