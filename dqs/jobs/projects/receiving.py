"""Taking in an uploaded file, within the quota. It becomes a project only once it is whole."""

import secrets
import shutil
import threading
import time
from contextlib import suppress
from pathlib import PureWindowsPath

from dqs.errors import ConflictError
from dqs.jobs.projects import stored_data
from dqs.jobs.projects.folder import PRIVATE, ProjectsFolder, flush_to_disk
from dqs.jobs.projects.records import Choices, Project, stored_name
from dqs.jobs.projects.shelf import MEGABYTE, Shelf

# A sender that is silent for this long has lost its connection.
SILENCE_SECONDS = 60
_ABANDONED_AFTER_SECONDS = 5 * SILENCE_SECONDS
# Programs need not delete their uploads. Beyond so many of one owner, the stalest are dropped.
_TEMPORARY_KEPT = 20


class Intake:
    """Shares out the room that the quota leaves among the files that are arriving."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self._claims: dict[str, int] = {}
        self._lock = threading.Lock()

    def begin(self, name: str, owner: str, size: int, *, is_temporary: bool = False) -> "Arrival":
        """Get ready for a file, or refuse it at once. `size` is 0 if its sender does not say."""
        self.shelf.folder.create()
        if is_temporary:
            self._drop_stale_uploads(owner)
        arrival = Arrival(self, name, owner, is_temporary)
        try:
            arrival.open(size)
        except BaseException:
            arrival.close()
            raise
        return arrival

    def claim(self, id: str, size: int, spare: int = 0) -> int:
        """Set room aside for an arriving file, with up to `spare` more. Return how much that is."""
        with self._lock:
            # The claims are read first, so a file that has just been stored is never left out.
            others = sum(claim for other, claim in self._claims.copy().items() if other != id)
            free = _checked_room(self.shelf, size, taken=others + self.shelf.used_bytes())
            self._claims[id] = min(size + spare, free)
            return self._claims[id]

    def release(self, id: str) -> None:
        """Give back the room that was set aside for a file."""
        self._claims.pop(id, None)

    def _drop_stale_uploads(self, owner: str) -> None:
        idle = [
            project
            for project in self.shelf.all()
            if project.is_temporary and project.owner == owner and not project.active_work
        ]
        for project in idle[_TEMPORARY_KEPT:]:
            # Of those that were used in the same second, any may be among the last.
            if project.used_at < idle[_TEMPORARY_KEPT - 1].used_at:
                self.shelf.remove(project.id)


class Arrival:
    """A file on its way in. Call `write` for each piece, then `finish`, and always `close`."""

    def __init__(self, intake: Intake, name: str, owner: str, is_temporary: bool) -> None:
        self._intake = intake
        self._shelf = intake.shelf
        self._id = secrets.token_hex(16)
        self._name = "".join(filter(str.isprintable, PureWindowsPath(name).name)) or "upload"
        self._owner = owner
        self._is_temporary = is_temporary
        self._folder = self._shelf.folder.incoming / self._id
        self._path = self._folder / stored_name(self._name)
        self._size = 0
        self._room = 0

    def open(self, expected_size: int) -> None:
        """Claim room, and make the empty file."""
        self._room = self._intake.claim(self._id, expected_size)
        with self._shelf.folder.reporting():
            self._folder.mkdir(PRIVATE)
            self._path.touch()

    def write(self, piece: bytes) -> None:
        """Add the next piece, if there is room for it."""
        self._size += len(piece)
        if self._size > self._room:
            self._room = self._intake.claim(self._id, self._size, spare=MEGABYTE)
        with self._shelf.folder.reporting(), self._path.open("ab") as file:
            file.write(piece)

    def finish(self, choices: Choices) -> Project:
        """Make a project of the file."""
        home = self._shelf.folder.of_project(self._id)
        with self._shelf.folder.reporting():
            flush_to_disk(self._folder)
        with self._shelf.rows(writing=True) as rows:
            # Another service on the same folder knows nothing of this one's claims.
            _checked_room(self._shelf, self._size, taken=rows.total_size())
            rows.add(
                id=self._id,
                name=self._name,
                owner=self._owner,
                size=self._size,
                is_temporary=self._is_temporary,
                choices=stored_data.dumps(choices.to_data()),
            )
            with self._shelf.folder.reporting():
                self._folder = self._folder.rename(home)
            project = self._shelf.load(rows, self._id)[0]
        self._folder = self._shelf.folder.incoming / self._id  # so that `close` leaves it alone
        return project

    def close(self) -> None:
        """Give back the room, and delete the file unless it has become a project."""
        shutil.rmtree(self._folder, ignore_errors=True)
        self._intake.release(self._id)


def _checked_room(shelf: Shelf, size: int, *, taken: int) -> int:
    """Return how many bytes the quota leaves, and refuse a file that needs more."""
    quota = shelf.keeping.quota_megabytes
    free = max(quota * MEGABYTE - taken, 0)
    if size > free:
        raise ConflictError(
            f"There is no room for this file: {free / MEGABYTE:,.1f} MB are free,"
            f" of the {quota:,} MB that all projects may take.",
            remedy="Delete a project that is no longer needed, and upload the file again.",
        )
    return free


def remove_abandoned(folder: ProjectsFolder) -> None:
    """Delete the files that were arriving when a service was killed."""
    for arriving in folder.incoming.glob("*"):
        with suppress(OSError):  # it has just become a project
            changed_at = max(path.stat().st_mtime for path in [arriving, *arriving.iterdir()])
            if time.time() - changed_at > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(arriving)
