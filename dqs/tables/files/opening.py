"""Opening a file to read, and writing one so that it is whole or not there."""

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


@contextmanager
def reading(location: str) -> Iterator["io.BufferedReader[Any]"]:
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


def share_read(stream: IO[bytes]) -> float | None:
    with suppress(OSError, ZeroDivisionError):
        return stream.tell() / os.fstat(stream.fileno()).st_size
    return None


@contextmanager
def reporting(location: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "the result" if location == "-" else location
        raise StorageError(f"Cannot write {name}: {error.strerror or error}.") from None


def close_quietly(stream: IO[Any] | None) -> None:
    """Closing flushes, which on a full disk fails a second time."""
    with suppress(OSError):
        if stream:
            stream.close()


class StagedFile:
    """Written beside its destination and renamed at `commit`.

    What cannot be renamed over, such as standard output or a pipe, gets its bytes at `commit`.
    """

    def __init__(self, location: str, overwrite: bool) -> None:
        self._location, self._overwrite = location, overwrite
        self._path = Path(os.path.realpath(location))
        self._staged: Path | None = None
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
        self._staged = self._path.with_name(f".{self._path.name[:40]}.{secrets.token_hex(4)}.tmp")
        self.stream = self._staged.open("xb")
        if self._path.exists():  # a private file stays private
            self._staged.chmod(stat.S_IMODE(self._path.stat().st_mode))

    def finish(self) -> None:
        self.stream.flush()
        if self._staged:
            os.fsync(self.stream.fileno())
            self.stream.close()
            self._refuse_existing()

    def commit(self) -> None:
        if self._staged:
            self._staged.replace(self._path)
            return
        self.stream.seek(0)
        if self._location == "-":
            shutil.copyfileobj(self.stream, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with Path(self._location).open("wb") as device:
                shutil.copyfileobj(self.stream, device)

    def close(self) -> None:
        close_quietly(self.stream)
        if self._staged:
            self._staged.unlink(missing_ok=True)

    def _refuse_existing(self) -> None:
        if self._path.exists() and not self._overwrite:
            raise ConflictError(
                f"{self._location} already exists.",
                remedy=Remedy("Replace it with ", Option("overwrite", True), "."),
            )
