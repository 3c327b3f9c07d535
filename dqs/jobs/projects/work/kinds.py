"""The kinds of background work. To add one:

1. Write a function that takes a `Task` and returns its outcome, as data that JSON can hold. Its
   messages are kept as messages. It may write into `task.work.folder`, which starts empty, and
   which replaces the folder of the last work of its kind if the function returns.
2. Enter it in `KINDS`.
3. Check its options in a function beside it, which then calls `WorkQueue.add`.

Work that a restart cuts short is done again from the start.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, cast

from dqs.jobs.progress import Progress
from dqs.jobs.projects.records import Project, Work
from dqs.jobs.session import Session
from dqs.messages import Wording
from dqs.tables.places import Source


@dataclass(frozen=True)
class Task:
    """What a function needs to do one piece of work. The session acts as whoever asked for it.

    `wording` is for notes that go into a program's files.
    """

    session: Session
    project: Project
    work: Work
    wording: Wording
    progress: Progress

    @property
    def source(self) -> Source:
        """The project's file, to be read as was chosen when the work was asked for."""
        return self.project.source(self.work.reading)


@dataclass(frozen=True)
class WorkKind:
    """A kind of work: what a steward calls it, and its function, written "module:name"."""

    title: str
    function: str

    def load(self) -> Callable[[Task], Mapping[str, Any]]:
        """Import the function."""
        return cast(Callable[[Task], Mapping[str, Any]], resolve_name(self.function))


KINDS = {
    "profile": WorkKind("Profiling", "dqs.jobs.projects.work.profiling:run"),
    "cleanse": WorkKind("Cleansing", "dqs.jobs.projects.work.cleansing:run"),
    "upload": WorkKind("Cleansing", "dqs.jobs.projects.work.cleansing:run_into_file"),
    "match": WorkKind("Matching", "dqs.jobs.projects.work.matching:run"),
    "link": WorkKind("Linking", "dqs.jobs.projects.work.linking:run"),
    "discover": WorkKind("Discovery", "dqs.jobs.projects.work.learning:run_discovery"),
    "extract": WorkKind("Term extraction", "dqs.jobs.projects.work.learning:run_extraction"),
}
