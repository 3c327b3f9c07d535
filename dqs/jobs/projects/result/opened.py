"""An open result, which follows the log of decisions."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa

from dqs.errors import ConflictError, not_found
from dqs.jobs.projects.open_folders import opened, reading_files
from dqs.jobs.projects.records import Project
from dqs.jobs.projects.result import files, verdicts
from dqs.jobs.projects.result.column import CleansedColumn
from dqs.jobs.projects.result.files import Manifest, Numbers
from dqs.jobs.projects.result.log import Entry, Log, open_log
from dqs.jobs.projects.result.objections import Objection, Objections
from dqs.tables.places import Source


class Result:
    """A kept result with its project's decisions. It is read or changed only inside `current`."""

    def __init__(self, folder: Path, project_folder: Path, source: Source) -> None:
        self.project_folder = project_folder
        self.source = source
        self.manifest = Manifest.read(folder)
        self.cells = files.read_table(folder, "cells")
        self.record_count = len(self.cells)
        self.columns = {
            mapped.position: CleansedColumn(folder, mapped, self.manifest.date_system)
            for mapped in self.manifest.mapped
        }
        self.entries: dict[int, Entry] = {}
        self.standing: dict[int, Entry] = {}  # the decisions that are not undone, oldest first
        self.objections = Objections(self.record_count)
        self.unchecked: list[Numbers] = []  # the records whose objections are out of date
        self._folder = folder
        self._indexes: dict[str, pa.RecordBatch] = {}
        self._severities: Numbers | None = None
        self._lock = threading.RLock()

    @property
    def last_entry(self) -> int:
        """The id of the latest entry in the log, or 0."""
        return next(reversed(self.entries), 0)

    @property
    def revision(self) -> str:
        """What stands for the result as it is now. A decision says which its author saw."""
        return f"{self.manifest.id}.{self.last_entry}"

    @property
    def severities(self) -> Numbers:
        """The status of each record, which is the worst of its cells' and of any objection."""
        if self._severities is None:
            severities = [column.severity_of_cell for column in self.columns.values()]
            if self.objections:
                severities.append(self.objections.severities())
            self._severities = reduce(np.maximum, severities)
        return self._severities

    def cell_statuses(self) -> dict[int, pa.Array]:
        """Return the status of every cell of each cleansed column, by the column's position."""
        with self.current():
            return {
                position: verdicts.statuses_of(column.severity_of_cell)
                for position, column in self.columns.items()
            }

    def column(self, name: str) -> CleansedColumn:
        """Find a cleansed column by its name."""
        by_name = {column.name: column for column in self.columns.values()}
        if name not in by_name:
            raise not_found("cleansed column", name, by_name)
        return by_name[name]

    def index(self, name: str) -> pa.RecordBatch:
        """Return one of the files that order or index the records."""
        if name not in self._indexes:
            with reading_files("result", "Cleanse"):
                self._indexes[name] = files.read_arrays(self._folder, name)
        return self._indexes[name]

    @contextmanager
    def current(self, *, writing: bool = False) -> Iterator[Log]:
        """Catch up with the log, and keep other threads out until the block ends."""
        table_hash = self.manifest.table_hash
        with self._lock, open_log(self.project_folder, table_hash, writing=writing) as log:
            for entry in log.after(self.last_entry):
                self.play(entry)
            yield log

    def play(self, entry: Entry) -> None:
        """Carry out the next entry of the log. Its changes to an unmapped column lie dormant."""
        if entry.undoes is None:
            decision = self.standing[entry.id] = entry
        else:
            decision = self.standing.pop(entry.undoes)
        for change in decision.changes:
            column = self.columns.get(change.position)
            if column is None:
                continue
            if entry.undoes is None:
                column.apply(decision, change)
            else:
                column.take_back(decision)
            if column.mapped.name in self.manifest.together:
                self.unchecked.append(change.records)
        self.entries[entry.id] = entry
        self._severities = None

    def renew_objections(
        self, checked: Numbers, findings: Iterable[tuple[Numbers, Objection]]
    ) -> None:
        """Replace the objections to all `unchecked` records, which have now been `checked`."""
        self.objections.withdraw(checked)
        for records, objection in findings:
            self.objections.add(records, objection)
        self.unchecked = []
        self._severities = None


def result_of(project: Project) -> Result:
    """Open the result of a project's last cleanse that ended well, unless it is still open."""
    work = project.finished.get("cleanse")
    if work is None:
        raise ConflictError(f"{project.name} has not been cleansed yet.")
    source = project.source(work.reading)
    with reading_files("result", "Cleanse"):
        return opened(project, work, lambda: Result(work.folder, project.folder, source))
