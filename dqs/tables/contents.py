"""Finding out whether an earlier result is there, and whether it has records."""

from pathlib import Path

from dqs.errors import InputError, NotFoundError
from dqs.tables.places import Destination, Source
from dqs.tables.reading import open_table


def exists(source: Source) -> bool:
    """Whether the file or the table is there, with or without records."""
    if not source.table:
        return Path(source.location).exists()
    try:
        with open_table(source):
            return True
    except NotFoundError:
        return False


def has_records(destination: Destination) -> bool:
    """Whether the table, the file or the folder of parts is there, with at least one record."""
    if destination.table:
        try:
            return _has_a_row(Source(destination.location, destination.table))
        except NotFoundError:
            return False
    if destination.location == "-":
        return False
    path = Path(destination.location)
    files = path.glob("part-*") if path.is_dir() else [path]
    return any(_file_has_records(file) for file in files if file.is_file())


def _file_has_records(file: Path) -> bool:
    try:
        return _has_a_row(Source(str(file)))
    except InputError:  # what cannot be read as a table may still be worth keeping
        return file.stat().st_size > 0


def _has_a_row(source: Source) -> bool:
    with open_table(source) as table:
        return any(len(batch) for batch in table.batches)
