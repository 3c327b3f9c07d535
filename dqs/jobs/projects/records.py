"""What a project is: a file, the choices that were made for it, and its background work."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from dqs.jobs.cleanse.description import CleanseJob
from dqs.store.bundled import REFERENCE
from dqs.store.projects import ACTIVE_STATES, WorkState
from dqs.tables.places import Source

_FILE_ENDING = re.compile(r"(\.[A-Za-z]{1,8}){0,2}\Z")  # such as `.csv` or `.csv.gz`


@dataclass(frozen=True)
class Reading:
    """How a project's file is read. Each option is detected unless it is given."""

    sheet: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quotes: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Choices:
    """How a project is read and cleansed. `map` is None until someone has chosen one."""

    reading: Reading = field(default_factory=Reading)
    kb: str = REFERENCE
    map: Mapping[str, str] | None = None
    fill: bool = False
    auto_correct: float | None = None
    suggest: float | None = None
    propose: bool = False

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Make choices from what `to_data` gave."""
        return cls(**{**data, "reading": Reading(**data["reading"])})

    def to_data(self) -> dict[str, Any]:
        """Return the choices as data that JSON can hold."""
        return asdict(self)

    def cleanse_job(self, source: Source) -> CleanseJob:
        """Describe the cleanse that these choices ask for. That checks them too."""
        return CleanseJob(
            source=source,
            kb=self.kb,
            map=self.map or {},
            fill=self.fill,
            auto_correct=self.auto_correct,
            suggest=self.suggest,
            propose=self.propose,
        )


@dataclass(frozen=True, kw_only=True)
class Work:
    """One piece of background work on a project, such as a cleanse. Its files are in `folder`.

    `options` always has `reading`. `outcome` is what the work returned, or its `error`.
    """

    id: int
    kind: str
    actor: str
    state: WorkState
    attempts: int
    changed_at: datetime
    options: Mapping[str, Any]
    outcome: Mapping[str, Any]
    folder: Path
    ahead: int = 0  # how many others are before it in the queue

    @property
    def is_active(self) -> bool:
        """Whether it runs, or waits for its turn."""
        return self.state in ACTIVE_STATES

    @property
    def reading(self) -> Reading:
        """How the file is read for this work. The project's own choice may have changed since."""
        return Reading(**self.options["reading"])

    @property
    def other_project(self) -> str | None:
        """The id of a second project whose records this work copies, if there is one."""
        return self.options.get("with_project")

    @property
    def other_owner(self) -> str | None:
        """The owner of that second project. It is still known once that has been deleted."""
        return self.options.get("other_owner")

    @property
    def error(self) -> str | None:
        """Why it failed, if it did, as a message that each face can word."""
        return self.outcome["error"] if self.state is WorkState.FAILED else None


@dataclass(frozen=True, kw_only=True)
class Project:
    """An uploaded file and all that belongs to it. Its files are in `folder`, which is private.

    For each kind of work, `latest` has the last that was asked for, and `finished` the last that
    ended well. So a result stays until a new one is whole. A temporary project is a program's
    upload: it is not listed, and is not kept for long.
    """

    id: str
    name: str
    owner: str
    size: int
    created_at: datetime
    used_at: datetime
    is_temporary: bool
    choices: Choices
    folder: Path
    latest: Mapping[str, Work]
    finished: Mapping[str, Work]

    @property
    def active_work(self) -> list[Work]:
        """The work that runs or waits, in its order."""
        active = [work for work in self.latest.values() if work.is_active]
        return sorted(active, key=lambda work: work.id)

    def source(self, reading: Reading | None = None) -> Source:
        """Return the file as a source, to be read as the project says unless `reading` is given."""
        location = str(self.folder / stored_name(self.name))
        return Source(location, label=self.name, **asdict(reading or self.choices.reading))


def stored_name(name: str) -> str:
    """Name an uploaded file on disk. Of the name that the user gave it, only the ending is used."""
    ending = _FILE_ENDING.search(name)
    return f"source{ending[0] if ending else ''}"
