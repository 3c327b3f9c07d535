"""The description of a cleanse. Every face makes one, and here alone it is checked.

It holds only what a user chose, so it can be turned into plain data and back.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

from dqs.columnar.column_names import find_column
from dqs.errors import InputError
from dqs.jobs.cleanse.in_place_options import check_in_place_options
from dqs.jobs.cleanse.limits import Limit
from dqs.jobs.cleanse.nightly_options import check_nightly_options, no_table_error
from dqs.jobs.description import JobDescription, checked_flag, checked_map, file_destination
from dqs.jobs.faults import (
    Faults,
    WrongValueError,
    check_type,
)
from dqs.jobs.output import Output
from dqs.knowledge.records import Settings
from dqs.system.urls import is_url
from dqs.tables.places import Destination, Source


@dataclass(frozen=True)
class Destinations:
    """The places that a cleanse writes to. Without `result`, the result is only previewed."""

    result: Destination | None = None
    rejects: Destination | None = None
    report: Destination | None = None
    summary: Destination | None = None

    def due(self, failed: bool) -> "Destinations":
        """Return the places that are committed in the end. A job that failed has no result.

        Such a job is run again, so it must not have appended its rejects already.
        """
        if not failed:
            return self
        appends_rejects = self.rejects is not None and self.rejects.append
        return replace(self, result=None, rejects=None if appends_rejects else self.rejects)


@dataclass(frozen=True, kw_only=True)
class CleanseJob(JobDescription):
    """What to cleanse, with which knowledge, and where the result goes.

    Making one raises a `JobError` that lists all its faults. A job has no `source` where the
    caller hands over the data itself, as a DataFrame or as records.
    """

    SECTIONS: ClassVar = {"source": Source, "output": Output}
    EXTRA_PLACES: ClassVar = ("rejects", "rejects_table", "report", "summary")

    kb: str
    map: Mapping[str, str]
    data_only: bool = False
    fill: bool = False
    auto_correct: float | None = None
    suggest: float | None = None
    propose: bool = False
    rejects: str | None = field(default=None, repr=False)
    rejects_table: str | None = None
    report: str | None = None
    summary: str | None = None
    fail_on: Sequence[str] = ()
    key: Sequence[str] = ()
    merge: bool = False
    since: str | None = None
    full: bool = False
    in_place: bool = False
    changes_table: str | None = None

    def __post_init__(self) -> None:
        faults = Faults()
        with faults.collecting():
            check_type("kb", self.kb, str)
        with faults.collecting():
            self._keep("map", checked_map(self.map))
        for flag in "data_only", "fill", "propose", "merge", "full", "in_place":
            with faults.collecting():
                self._keep(flag, checked_flag(flag, getattr(self, flag)))
        with faults.collecting():
            check_thresholds(self.auto_correct, self.suggest)
        with faults.collecting():
            self._keep("fail_on", _checked_limits(self.fail_on))
            self._check_limited_columns()
        with faults.collecting():
            self._keep("key", _checked_key(self.key))
        with faults.collecting():
            check_type("since", self.since, str | None)
        with faults.collecting():
            self._check_result_options()
        with faults.collecting():
            check_in_place_options(self)
            self._check_places()
        faults.raise_if_any()

    def without_places(self) -> "CleanseJob":
        """Return only what decides the result's cells, for a worker that is handed its batches."""
        no_places: dict[str, Any] = dict.fromkeys([*self.SECTIONS, *self.EXTRA_PLACES])
        no_places |= {"merge": False, "since": None, "full": False, "key": ()}
        return replace(self, in_place=False, changes_table=None, **no_places)

    @property
    def limits(self) -> list[Limit]:
        """The limits of `fail_on`, parsed."""
        return [Limit.parse(text) for text in self.fail_on]

    @cached_property
    def destinations(self) -> Destinations:
        """The places that the options add up to."""
        if self.source is None or self.output is None:
            return Destinations()
        overwrite = self.output.overwrite
        for_tables = self.output
        has_rejects_file = self.rejects and not is_url(self.rejects)
        if self.merge:  # a table that is merged into keeps its rows, as one that is appended to
            for_tables = replace(self.output, append=True, overwrite=False)
        elif self.output.append and (self.report or self.summary or has_rejects_file):
            # Beside `append`, `overwrite` can only mean the files.
            for_tables = replace(self.output, overwrite=False)
        result = rejects = None
        if not self.in_place:
            result, rejects = for_tables.with_rejects(self.source, self.rejects, self.rejects_table)
        elif self.rejects or self.rejects_table:
            only_rejects = replace(for_tables, location=self.rejects, to_table=self.rejects_table)
            rejects = only_rejects.destination(self.source)
        if rejects and not rejects.table:
            rejects = replace(rejects, overwrite=overwrite)
        return Destinations(
            result=None if result is None or result.preview else result,
            rejects=rejects,
            report=file_destination(self.report, overwrite),
            summary=file_destination(self.summary, overwrite),
        )

    def _check_limited_columns(self) -> None:
        for limit in self.limits:
            if limit.column and isinstance(self.map, dict):
                find_column(limit.column, list(self.map), "the map")

    def _check_places(self) -> None:
        self._check_place_types()
        if not self.output and any(getattr(self, name) is not None for name in self.EXTRA_PLACES):
            raise InputError("A job that has rejects, a report or a summary needs an output.")
        if self.output:
            key = () if self.in_place else self.key
            check_nightly_options(
                self.output, key=key, merge=self.merge, since=self.since, full=self.full
            )
        result = self.destinations.result  # options that contradict each other add up to none
        if self.output and (self.merge or self.since) and not (result and result.table):
            raise no_table_error(self.merge)


def check_thresholds(auto_correct: Any, suggest: Any) -> None:
    """Hold the thresholds of one run to the rules that a domain's own thresholds have."""
    faults = Faults()
    for name, value in ("auto_correct", auto_correct), ("suggest", suggest):
        try:
            Settings(**{name: value})
        except InputError:
            faults.add(WrongValueError(name, value, "Give a confidence from 0 to 1, such as 0.95."))
    faults.raise_if_any()
    Settings(auto_correct=auto_correct, suggest=suggest)


def _checked_limits(texts: object) -> tuple[str, ...]:
    """An empty text is no limit, so that a script may pass a variable that is not set."""
    if not isinstance(texts, list | tuple):
        raise WrongValueError("fail_on", texts, "Give a list, such as ['invalid:2.5'].")
    limits = tuple(text for text in texts if text != "")
    faults = Faults()
    for text in limits:
        with faults.collecting():
            Limit.parse(text)
    faults.raise_if_any()
    return limits


def _checked_key(columns: object) -> tuple[str, ...]:
    """Take the name of one column, or a list of the columns that together identify a record."""
    names = [columns] if isinstance(columns, str) else columns
    if not (
        isinstance(names, list | tuple)
        and all(isinstance(name, str) and name.strip() for name in names)
    ):
        raise WrongValueError("key", columns, "Give the name of a column, or several.")
    return tuple(dict.fromkeys(names))
