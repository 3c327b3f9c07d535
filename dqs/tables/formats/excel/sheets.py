"""A sheet and its cells, in the form that the readers of .xlsx and .xls both give."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dqs.columnar.cells import render
from dqs.errors import DqsError, InputError

Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
# An Arrow array, or else a NumPy array of Python objects of any types.
Values: TypeAlias = pa.Array | NDArray[np.object_]

NO_FORMAT = -1
SHEETS_OF_A_RESULT = ["Result", "Summary"]  # in a workbook that dqs writes


@dataclass(frozen=True)
class Cells:
    """The cells of some rows that hold a value, row by row and from left to right.

    Each array has an item for each cell. A cell's value is `pools[pool][place]`, so that a million
    cells need neither a million Python objects nor copies of the strings that they share.
    """

    row: Ints  # from 1
    position: Ints  # of the column, from 0
    pool: Ints
    place: Ints
    format: Ints  # the place of a number's or a date's format in `codes`, or NO_FORMAT
    pools: Sequence[Values]
    codes: Sequence[str]
    # For each row with a formula that adds up the cells above it: the first row that it adds.
    sums: dict[int, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, chosen: slice | Ints | Bools) -> Self:
        return replace(
            self,
            row=self.row[chosen],
            position=self.position[chosen],
            pool=self.pool[chosen],
            place=self.place[chosen],
            format=self.format[chosen],
        )

    def split(self, row: int) -> tuple[Self, Self]:
        """Return the cells above a row, and the others."""
        count = np.searchsorted(self.row, row)
        return self[:count], self[count:]

    def values(self) -> NDArray[np.object_]:
        """Return the cells' values as Python objects."""
        values = np.empty(len(self), object)
        for pool, is_in_pool in self._by_pool():
            taken = pool.take(self.place[is_in_pool])
            values[is_in_pool] = (
                taken if isinstance(taken, np.ndarray) else taken.to_numpy(zero_copy_only=False)
            )
        return values

    def text_lengths(self) -> Ints:
        """Return about how long each text is, and -1 for any other value."""
        lengths = np.full(len(self), -1)
        for pool, is_in_pool in self._by_pool():
            places = self.place[is_in_pool]
            if isinstance(pool, np.ndarray):
                lengths[is_in_pool] = [
                    len(value) if isinstance(value, str) else -1 for value in pool[places]
                ]
            elif pool.type == pa.string():
                offsets = np.frombuffer(pool.buffers()[1], np.int32)[pool.offset :]
                lengths[is_in_pool] = offsets[places + 1] - offsets[places]
        return lengths

    def _by_pool(self) -> Iterator[tuple[Values, Bools]]:
        for number in np.flatnonzero(np.bincount(self.pool)).tolist():
            yield self.pools[number], self.pool == number


def objects(values: Sequence[object]) -> NDArray[np.object_]:
    """Make a pool of Python objects."""
    return np.array(values, object)


class CellReader(Protocol):
    """A function that reads a sheet from its first row, each time it is called."""

    def __call__(self, checked: bool = False) -> Iterator[Cells]:
        """Give the cells, some rows at a time. If `checked`, refuse a formula with no result."""


class Sheet(NamedTuple):
    """A sheet of a workbook, whose cells are read only when they are asked for."""

    name: str
    visible: bool
    cells: CellReader
    date_system: int  # the year that the workbook counts days from

    def texts(self, checked: bool = False) -> Iterator[list[str]]:
        """Give each row up to the last that has a value, with its cells rendered as text."""
        row_count = 0
        for cells in self.cells(checked):
            addressed = zip(
                cells.row.tolist(), cells.position.tolist(), cells.values(), strict=True
            )
            for number, row_cells in groupby(addressed, itemgetter(0)):
                yield from ([] for _ in range(row_count + 1, number))
                row: list[str] = []
                for _, position, value in row_cells:
                    row += [""] * (position - len(row))
                    row.append(render(value) or "")
                yield row
                row_count = number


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
