"""What the descriptions of all jobs that read and write tables have in common.

A description holds only what a user chose, so it can be turned into plain data and back.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from dqs.columnar.snake_names import SNAKE
from dqs.errors import InputError
from dqs.jobs.faults import (
    Faults,
    WrongValueError,
    check_type,
    chosen_options,
    from_options,
    known_options,
)
from dqs.jobs.gates import check_min_records
from dqs.jobs.output import Output
from dqs.tables.places import Destination, Source


@dataclass(frozen=True, kw_only=True)
class JobDescription:
    """The base of a job's description. A subclass adds its options, and checks them when made.

    A job has no `source` where the caller hands over the data itself, such as a DataFrame.
    """

    # The options that are groups of further options, with the class of each.
    SECTIONS: ClassVar[Mapping[str, Any]]
    # The options that name a further place, and make sense only beside `output`.
    EXTRA_PLACES: ClassVar[tuple[str, ...]]

    source: Source | None = None
    output: Output | None = None
    names: str | None = None
    min_records: int | None = None

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Make a job from what `to_data` gave, or from a user's own writing in that form."""
        faults = Faults()
        options = known_options(cls, data, "job", faults)
        for name, kind in cls.SECTIONS.items():
            if name in options:
                with faults.collecting():
                    options[name] = from_options(kind, options.pop(name), name)
        if any(name in data and name not in options for name in cls.SECTIONS):
            # A faulty section leaves the places unknown, but the other options can be checked.
            for name in "output", *cls.EXTRA_PLACES:
                options.pop(name, None)
        with faults.collecting():
            job = cls(**options)
        faults.raise_if_any()
        return job

    def to_data(self) -> dict[str, Any]:
        """Return the options that were chosen, as data that JSON and TOML can hold.

        URLs and queries are there as they were given, with any password.
        """
        data = chosen_options(self)
        for name, value in data.items():
            if name in self.SECTIONS:
                data[name] = chosen_options(value)
            elif isinstance(value, Mapping):
                data[name] = dict(value)
            elif isinstance(value, tuple):
                data[name] = list(value)
        return data

    def needed_source(self) -> Source:
        """Return the source, for a caller that has no data of its own to hand over."""
        if self.source is None:
            raise InputError("The job has no source.")
        return self.source

    def _keep(self, option: str, value: object) -> None:
        """Replace an option with its checked copy, which the caller can no longer change."""
        object.__setattr__(self, option, value)

    def _check_result_options(self) -> None:
        faults = Faults()
        if self.names not in (None, SNAKE):
            faults.add(WrongValueError("names", self.names, f"Give {SNAKE}, or leave it out."))
        with faults.collecting():
            check_min_records(self.min_records)
        faults.raise_if_any()

    def _check_place_types(self) -> None:
        faults = Faults()
        for name in self.EXTRA_PLACES:
            with faults.collecting():
                check_type(name, getattr(self, name), str | None)
        for name, kind in self.SECTIONS.items():
            with faults.collecting():
                check_type(name, getattr(self, name), kind | None)
        faults.raise_if_any()
        if self.output and not self.source:
            raise InputError("A job that has an output needs a source.")


def checked_map(mapping: object) -> dict[str, str]:
    """Copy a mapping of columns to domains. A DataFrame's labels are known by their text."""
    if not (
        isinstance(mapping, Mapping)
        and mapping
        and all(isinstance(domain, str) for domain in mapping.values())
    ):
        raise InputError("Map at least one column to a domain, as in {'State': 'us-ca-state'}.")
    return {str(column): domain for column, domain in mapping.items()}


def checked_flag(name: str, value: object) -> bool:
    """Take what equals True or False, such as NumPy's booleans, but not a text such as `no`."""
    if not (isinstance(value, Hashable) and value in {True, False, None}):
        raise WrongValueError(name, value, "Give true or false.")
    return bool(value)


def file_destination(location: str | None, overwrite: bool) -> Destination | None:
    """Return the destination of a file that may not have been asked for, such as a report."""
    return None if location is None else Destination(location, overwrite=overwrite)
