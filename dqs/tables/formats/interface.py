"""What the reader and the writer of a file format are given, and what they must provide.

They deal only with the format itself. Standard input and output, gzip, the source's encoding, the
limits on sizes and writing all or nothing are handled for them by reading.py and writing.py.
"""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import IO, Protocol

import pandas as pd

from dqs.tables.formats import FileFormat
from dqs.tables.places import Destination, Source
from dqs.tables.table import Column, Notes, Table

# The rows of a job's summary, each of texts and counts. Only a workbook has a place for them.
Summary = Sequence[Sequence[object]]


@dataclass
class OpenFile:
    """A source file whose format is known. A reader takes either `blocks` or `seekable()`."""

    format: FileFormat
    # The content from its start, unpacked if it was gzipped. For a text format it is UTF-8.
    blocks: Iterator[bytes]
    notes: Notes
    stream: IO[bytes]  # the file as it was opened
    stream_is_content: bool  # false if the blocks are unpacked or converted from the stream
    cleanup: ExitStack  # is closed together with the file

    def seekable(self) -> IO[bytes]:
        """Give the content as a stream that can seek, by copying it to a temporary file if need be.

        Call this only once.
        """
        if not (self.stream_is_content and self.stream.seekable()):
            self.stream = self.cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self.stream.writelines(self.blocks)
        self.stream.seek(0)
        return self.stream

    def share_read(self) -> float | None:
        """Say how much of the file has been read, from 0 to 1. A pipe's size is not known."""
        with suppress(OSError, ZeroDivisionError):
            return self.stream.tell() / os.fstat(self.stream.fileno()).st_size
        return None


class FormatReader(Protocol):
    """A function that reads one format."""

    def __call__(self, file: OpenFile, source: Source, wanted: Sequence[str]) -> Table:
        """Find the file's columns, and return a table whose batches are read when asked for.

        `wanted` names the columns that the job needs, as a help in finding the header. The table
        has the other columns too. A fault in the file is raised as an `InputError`.

        Batches are made from rows by `batches_of_rows` in batches/from_rows.py, or from Arrow
        arrays by `batch_of` in dqs/columnar/cells.py. Rows are numbered from 1, and errors quote
        those numbers.
        """


class FormatWriter(Protocol):
    """Writes batches to a stream in one format. A subclass needs only `write` and `__init__`.

    A format that needs each column's type before its first row can keep the batches in a `Spool`
    (batches/spool.py), and write them in `finish`.
    """

    @property
    def guarded(self) -> int:
        """How many cells got an apostrophe, so that a spreadsheet would not run them."""
        return 0

    def write(self, batch: pd.DataFrame) -> None:
        """Take the next rows. This is never called if the result has none."""

    def finish(self, summary: Summary) -> None:
        """Write whatever follows the last batch. The stream is left open."""
        return

    def close(self) -> None:
        """Release any temporary files. This is also called after a failure."""
        return


# A writer is made from the stream to write to, the user's options and the result's columns.
FormatWriterClass = Callable[[IO[bytes], Destination, Sequence[Column]], FormatWriter]
