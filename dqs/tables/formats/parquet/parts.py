"""The files of a Parquet table that is a folder, as Spark, Hive and pyarrow write one."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from dqs.errors import InputError
from dqs.tables.files import opening

_NULL_IN_PATH = "__HIVE_DEFAULT_PARTITION__"
# Their folders keep files that the table no longer has, and only a log says which.
_LOGGED_FORMATS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}


class Part(NamedTuple):
    """One file of the table.

    `partition` has the cells that its path gives to all its rows: `state=TN/` gives a column
    `state` that holds `TN`.
    """

    path: Path
    partition: dict[str, str | None]


def is_parquet_folder(location: str) -> bool:
    """Whether the location is a folder that holds the parts of a Parquet table."""
    if location == "-" or not os.path.isdir(location):  # noqa: PTH112 (a URL may be too long a path)
        return False
    paths = list(_data_files(Path(location)))
    return any(path.suffix == ".parquet" for path in paths) or any(map(_is_parquet, paths[:1]))


def parts_of(location: str) -> list[Part]:
    """List a folder's parts in order, and refuse a folder that is more than Parquet files."""
    folder = Path(location)
    for log, kind in _LOGGED_FORMATS.items():
        if (folder / log).is_dir():
            raise InputError(
                f"{location} is a {kind} table, whose files may hold deleted rows. Save it as"
                " plain Parquet."
            )
    parts = []
    for path in _data_files(folder):
        if not _is_parquet(path):
            raise InputError(f"{path} is not Parquet, unlike the rest of {location}.")
        parts.append(Part(path, _partition(path.relative_to(folder))))
    return parts


def _partition(relative_path: Path) -> dict[str, str | None]:
    cells: dict[str, str | None] = {}
    for folder_name in relative_path.parent.parts:
        if "=" in folder_name:
            column, cell = map(unquote, folder_name.split("=", 1))
            cells[column] = None if cell == _NULL_IN_PATH else cell
    return cells


def _data_files(folder: Path) -> Iterator[Path]:
    """Give the files in order, without markers like `_SUCCESS`, checksums or unfinished work."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
    for path in paths:
        if path.name.startswith(".") or (path.name.startswith("_") and "=" not in path.name):
            continue
        # A link to a folder further up would lead round in a loop.
        if path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):
            yield from _data_files(path)
        elif path.is_file():
            yield path


def _is_parquet(path: Path) -> bool:
    with opening.reading(str(path)) as stream:
        return stream.read(4) == b"PAR1"
