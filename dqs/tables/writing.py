"""Opening any destination, which takes batches and then the whole result or none of it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pandas as pd

from dqs.errors import ConflictError
from dqs.tables import files
from dqs.tables.csv_writer import CsvWriter
from dqs.tables.places import Destination, Source


class FileWriter:
    """`write` each batch, then `finish`, which may still fail, then `commit`."""

    def __init__(self, destination: Destination, columns: Sequence[str]) -> None:
        self._location = destination.location
        with files.reporting(self._location):
            self._file = files.StagedFile(destination.location, destination.overwrite)
            self._csv = CsvWriter(self._file.stream, columns, ",", destination.verbatim)

    @property
    def guarded(self) -> int:
        return self._csv.guarded

    def write(self, batch: pd.DataFrame) -> None:
        with files.reporting(self._location):
            self._csv.write(batch)

    def finish(self) -> None:
        with files.reporting(self._location):
            self._file.finish()

    def commit(self) -> None:
        with files.reporting(self._location):
            self._file.commit()

    def close(self) -> None:
        self._file.close()


@contextmanager
def open_writer(destination: Destination, columns: Sequence[str]) -> Iterator[FileWriter]:
    with closing(FileWriter(destination, columns)) as writer:
        yield writer


def refuse_overlap(source: Source, destinations: Sequence[Destination]) -> None:
    """The source is never written, and no two results go to one place."""
    for position, destination in enumerate(destinations):
        if destination.location != "-" and _same_file(source.location, destination.location):
            raise ConflictError(
                f"{destination.location} is the source, which dqs never writes. Name another file."
            )
        if any(
            _same_file(other.location, destination.location) for other in destinations[:position]
        ):
            raise ConflictError("The result and the rejects cannot go to the same place.")


def _same_file(first: str, second: str) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(0) if first == "-" else Path(first).stat()
        return os.path.samestat(status, Path(second).stat())
    return os.path.realpath(first) == os.path.realpath(second)
