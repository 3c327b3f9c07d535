"""Checking the description of a job, so that its user learns of all its faults at once."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, fields
from typing import Any, TypeVar

from dqs.errors import DqsError, InputError, not_found, quoted
from dqs.messages import Message, Option
from dqs.system.urls import hide_passwords

Description = TypeVar("Description")

_ADVICE_FOR_TYPE: dict[object, str] = {
    str: "Give a text.",
    str | None: "Give a text.",
    bool: "Give true or false.",
    bool | None: "Give true or false.",
    int | None: "Give a whole number.",
}


class _DescriptionError(InputError):
    def __reduce__(self) -> tuple[Any, ...]:
        """Let a worker process pickle the error, though its constructor takes more than a text."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class WrongValueError(_DescriptionError):
    """A value that an option can never have. On the command line, this is wrong usage."""

    def __init__(self, option: str, value: object, advice: str) -> None:
        self.option = Option(option)
        self.advice = advice
        super().__init__(Message(self.option, f" cannot be {_shown(value)}."), remedy=advice)


class JobError(_DescriptionError):
    """All that is wrong with the description of a job. A single fault is told as it is."""

    def __init__(self, faults: Sequence[DqsError]) -> None:
        self.faults = tuple(faults)
        if len(faults) == 1:
            super().__init__(faults[0].cause, remedy=faults[0].remedy)
        else:
            problems = [fault.message for fault in faults]
            super().__init__(f"The job has {len(faults)} faults:", problems)


class Faults:
    """Collects the errors of several checks."""

    def __init__(self) -> None:
        self._errors: list[DqsError] = []

    @property
    def any_noted(self) -> bool:
        """Whether a fault has been noted."""
        return bool(self._errors)

    def add(self, error: DqsError) -> None:
        """Note a fault, or each fault of a `JobError`. One that is noted already is left out."""
        for fault in error.faults if isinstance(error, JobError) else [error]:
            if all(fault.message != noted.message for noted in self._errors):
                self._errors.append(fault)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Note the error that ends this block, and go on after it."""
        try:
            yield
        except DqsError as error:
            self.add(error)

    def raise_if_any(self) -> None:
        """Raise a `JobError` if a fault was noted."""
        if self._errors:
            raise JobError(self._errors)


def check_type(option: str, value: object, expected: Any) -> None:
    """Refuse a value that is not of the expected type, or of one in a union of types."""
    if not isinstance(value, expected):
        raise WrongValueError(option, value, _ADVICE_FOR_TYPE.get(expected, "Give its options."))


def known_options(kind: Any, data: object, name: str, faults: Faults) -> dict[str, Any]:
    """Pick out of plain data the options that a dataclass has, and note any other as a fault.

    A needed option that is missing comes back as None, for the check of its type to refuse.
    """
    if not isinstance(data, Mapping):
        raise WrongValueError(name, data, "Give a table of options.")
    options = dict.fromkeys(field.name for field in fields(kind) if field.default is MISSING)
    names = [field.name for field in fields(kind)]
    for option, value in data.items():
        if option in names:
            options[option] = value
        else:
            faults.add(not_found("option", str(option), names, f"the {name}", listing=False))
    return options


def from_options(kind: type[Description], data: object, name: str) -> Description:
    """Build a dataclass of texts, numbers and flags from plain data, checking each key and type."""
    faults = Faults()
    options = known_options(kind, data, name, faults)
    for option, value in options.items():
        with faults.collecting():
            check_type(option, value, kind.__annotations__[option])
    faults.raise_if_any()
    return kind(**options)


def chosen_options(description: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that differ from their defaults."""
    return {
        field.name: getattr(description, field.name)
        for field in fields(description)
        if getattr(description, field.name) != field.default
    }


def _shown(value: object) -> str:
    """Quote a simple value. Of any other, only the type is named, since it may hold a secret."""
    if isinstance(value, str):
        return quoted(hide_passwords(value))
    if value is None or isinstance(value, int | float):
        return repr(value)
    return f"of the type {type(value).__name__}"
