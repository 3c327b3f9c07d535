"""A sheet and its rows, in the form that the readers of .xlsx and .xls both give."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from dqs.errors import DqsError, InputError


class SheetRow(NamedTuple):
    """A row's cells. `formats` has the number format of each number, date and time, by position."""

    cells: list[Any]
    formats: dict[int, str]


class RowReader(Protocol):
    """A function that reads a sheet from its first row, each time it is called."""

    def __call__(self, checked: bool = False) -> Iterator[SheetRow]:
        """Give all rows, even empty ones. If `checked`, refuse a formula with no saved result."""


class Sheet(NamedTuple):
    """A sheet of a workbook, whose rows are read only when they are asked for."""

    name: str
    visible: bool
    rows: RowReader
    date_system: int  # the year that the workbook counts days from


@contextmanager
def reporting(name: str) -> Iterator[None]:
    """Turn any failure to parse a workbook into an `InputError` that names the file."""
    try:
        yield
    except DqsError:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere in its unpacking or parsing
        cause = str(error).partition("\n")[0][:100]
        raise InputError(
            f"Cannot read {name} as an Excel workbook: it is damaged, has a password or is of"
            f" another kind ({cause})."
        ) from None
