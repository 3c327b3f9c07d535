"""What the readers of .xlsx and .xls both give."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from dqs.errors import DqsError, InputError


class SheetRow(NamedTuple):
    """`formats` has the number format of each number, date and time, by its position."""

    cells: list[Any]
    formats: dict[int, str]


class RowReader(Protocol):
    def __call__(self, checked: bool = False) -> Iterator[SheetRow]:
        """Every row, empty ones too. If `checked`, a formula with no saved result is an error."""


class Sheet(NamedTuple):
    name: str
    visible: bool
    rows: RowReader
    date_system: int  # the year that the workbook counts days from


@contextmanager
def reporting(name: str) -> Iterator[None]:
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
