"""What an open match and an open link share: both follow a log of decisions."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dqs.jobs.projects.duplicates.descriptions import Naming
from dqs.jobs.projects.duplicates.log import Entry, Log, open_log


class LogFollower(ABC):
    """What a run has found, with a log's decisions. It is read or changed only inside `current`."""

    kept: Naming

    def __init__(self, id: str, log_path: Path, table_hash: str) -> None:
        self.id = id
        self.entries: list[Entry] = []
        self.decisions: dict[int, Entry] = {}  # those that are not undone, the oldest first
        self._log_path = log_path
        self._table_hash = table_hash
        self._lock = threading.RLock()

    @property
    def last_entry(self) -> int:
        """The id of the latest entry in the log, or 0."""
        return self.entries[-1].id if self.entries else 0

    @property
    def revision(self) -> str:
        """What stands for it as it is now. A decision says which its author saw."""
        return f"{self.id}.{self.last_entry}"

    @contextmanager
    def current(self, *, writing: bool = False) -> Iterator[Log]:
        """Catch up with the log, and keep other threads out until the block ends."""
        with self._lock, open_log(self._log_path, self._table_hash, writing=writing) as log:
            self.play(log.after(self.last_entry))
            yield log

    @abstractmethod
    def play(self, entries: Sequence[Entry]) -> None:
        """Carry out the next entries of the log."""
