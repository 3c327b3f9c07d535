"""The private folder that holds the files of all projects.

id                          names this folder in the store, so it can be moved
queue.lock                  held by the service that does the background work
incoming/ID/                a file that is still arriving
ID/source.csv               a project's file, as it was uploaded
ID/work-7/                  what one piece of work made
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from dqs.errors import StorageError
from dqs.store.connection import Store

PRIVATE = 0o700


def default_path(store: Store) -> Path:
    """Return a folder beside a SQLite store, or one in the user's data folder for a server."""
    if store.file:
        return store.file.with_name(f"{store.file.name}-projects")
    url = store.url
    place = f"{url.host}:{url.port}/{url.database}"  # without the user, who may change
    return user_data_path("dqs", False) / f"projects-{sha256(place.encode()).hexdigest()[:12]}"


class ProjectsFolder:
    """Where each file of the projects goes. Nothing is made on disk before the first upload."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.incoming = self.path / "incoming"
        self.queue_lock = self.path / "queue.lock"
        self._id_file = self.path / "id"

    def id(self) -> str:
        """Return the name by which the store knows this folder. It is empty before `create`."""
        with self.reporting():
            try:
                return self._id_file.read_text()
            except FileNotFoundError:
                return ""

    def create(self) -> None:
        """Make the folder, unless it is there."""
        with self.reporting():
            self.path.mkdir(PRIVATE, parents=True, exist_ok=True)
            self.incoming.mkdir(PRIVATE, exist_ok=True)
            if not self.id():
                with FileLock(self.path / "id.lock"):
                    if not self.id():  # another upload may have come first
                        self._id_file.write_text(secrets.token_hex(16))

    def of_project(self, id: str) -> Path:
        """Return the folder of a project."""
        return self.path / id

    def of_work(self, project_id: str, work_id: int) -> Path:
        """Return the folder of one piece of work."""
        return self.of_project(project_id) / f"work-{work_id}"

    def work_folders(self, project_id: str) -> list[Path]:
        """List the folders that work has made in a project."""
        return list(self.of_project(project_id).glob("work-*"))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a failure of the disk into an error for the user, which names no path."""
        try:
            yield
        except OSError as error:
            raise StorageError(
                f"The service cannot use its folder for projects: {error.strerror}.",
                remedy="Tell whoever runs it.",
            ) from None


def flush_to_disk(folder: Path) -> None:
    """Wait until a folder's files are on disk. The store must name none that a power cut loses."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("ab") as file:
                os.fsync(file.fileno())


def size_of(folder: Path) -> int:
    """Add up the bytes of all files in a folder, at any depth."""
    size = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # it was deleted meanwhile
            if path.is_file():
                size += path.stat().st_size
    return size
