"""Opening a file to read, and writing one so that it is either complete or not there."""

import io
import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from dqs.errors import ConflictError, InputError, NotFoundError, StorageError, not_found, quoted
from dqs.messages import Option, Remedy

_NAME_LENGTH_IN_TEMPORARY = 40  # so that a long name's temporary file is not too long a name


@contextmanager
def reading(location: str) -> Iterator["io.BufferedReader[Any]"]:
    """Open a file, or standard input for `-`. A wrong name gets an error with the nearest one."""
    if location == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Nothing is piped to standard input. Name a file in place of `-`.")
        with io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer)) as piped:
            yield piped
        return
    path = Path(location)
    if path.is_dir():
        raise InputError(f"Cannot read {location}: it is a folder, and not one of Parquet files.")
    try:
        stream = path.open("rb")
    except FileNotFoundError:
        if not path.parent.is_dir():
            raise NotFoundError(f"No folder {quoted(str(path.parent))} for {path.name}.") from None
        names = sorted(entry.name for entry in path.parent.iterdir() if entry.is_file())
        place = str(path.parent.resolve())
        raise not_found("file", path.name, names, place, listing=False) from None
    except OSError as error:
        raise InputError(f"Cannot read {location}: {error.strerror}.") from None
    with stream:
        yield stream


@contextmanager
def reporting(location: str) -> Iterator[None]:
    """Turn a failure to write, such as a full disk, into a `StorageError` that names the place.

    A broken pipe is let through: it only means that the program reading the output has had enough.
    """
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "the result" if location == "-" else location
        raise StorageError(f"Cannot write {name}: {error.strerror or error}.") from None


def close_quietly(stream: IO[Any] | None) -> None:
    """Close a stream and ignore a failure. Closing flushes, which on a full disk fails again."""
    with suppress(OSError):
        if stream:
            stream.close()


class StagedFile:
    """A file that is written under a temporary name, and renamed to its real one at `commit`.

    A destination that cannot be replaced by renaming, such as standard output or a pipe, is sent
    the temporary file's bytes at `commit`.
    """

    def __init__(self, location: str, overwrite: bool) -> None:
        self._location = location
        self._overwrite = overwrite
        self._path = Path(os.path.realpath(location))
        self._temporary: Path | None = None
        self.stream: IO[bytes]
        given = Path(location)
        if location != "-" and (given.is_dir() or location.endswith(("/", os.sep))):
            raise InputError(f"{location} is a folder. Name a file in it.")
        if location == "-" or (given.exists() and not given.is_file()):
            self.stream = tempfile.TemporaryFile()  # noqa: SIM115
            return
        self._refuse_existing()
        if not self._path.parent.is_dir():
            raise NotFoundError(f"No folder {quoted(str(given.parent))} for {given.name}.")
        short_name = self._path.name[:_NAME_LENGTH_IN_TEMPORARY]
        self._temporary = self._path.with_name(f".{short_name}.{secrets.token_hex(4)}.tmp")
        self.stream = self._temporary.open("x+b")
        if self._path.exists():  # a private file stays private
            self._temporary.chmod(stat.S_IMODE(self._path.stat().st_mode))

    @property
    def is_renamed(self) -> bool:
        """Whether `commit` only renames the file, and sends no bytes."""
        return self._temporary is not None

    def finish(self) -> None:
        """Make sure that all the bytes are on disk, and that the destination is still free."""
        self.stream.flush()
        if self._temporary:
            os.fsync(self.stream.fileno())
            self.stream.close()
            self._refuse_existing()

    def commit(self) -> None:
        """Put the finished file in its place."""
        if self._temporary:
            self._temporary.replace(self._path)
            return
        self.stream.seek(0)
        if self._location == "-":
            shutil.copyfileobj(self.stream, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with Path(self._location).open("wb") as device:
                shutil.copyfileobj(self.stream, device)

    def close(self) -> None:
        """Delete the temporary file, if it has not been renamed."""
        close_quietly(self.stream)
        if self._temporary:
            self._temporary.unlink(missing_ok=True)

    def _refuse_existing(self) -> None:
        if self._path.exists() and not self._overwrite:
            raise ConflictError(
                f"{self._location} already exists.",
                remedy=Remedy("Replace it with ", Option("overwrite", True), "."),
            )
